"""What conversations add to the training of a clause network."""

from collections.abc import Sequence

from ecpe_fast.analysis.semeval import has_cause_spans
from ecpe_fast.documents import Document
from ecpe_fast.networks import network_class
from ecpe_fast.settings import Values
from ecpe_fast.text import Span
from ecpe_fast.text.alignment import word_spans


def conversation_settings(model: str, preset: str, documents: Sequence[Document]) -> Values:
    """What the default preset turns on for these documents. A paper's stays as published."""
    if preset != "default":
        return {}
    wanted = Values(
        speakers=any(one.speakers for one in documents),
        category_context=any(one.unit == "utterance" for one in documents),
        cause_spans=any(map(has_cause_spans, documents)),
    )
    offered = network_class(model).PRESETS[model].get(preset, {})
    return {name: value for name, value in wanted.items() if name in offered}


def cause_words(document: Document, words: list[list[str]]) -> dict[tuple[int, int], list[Span]]:
    """Each pair's causes as (first word, last word + 1), among the `words` of their turn."""
    if not has_cause_spans(document):
        return {}
    layout = document.layout
    found: dict[tuple[int, int], set[Span]] = {}
    for cue, causes, _ in document.span_labels:
        for start, end in causes:
            turn = layout.clause_of((start, end))
            shift = layout.clause_spans[turn][0]
            places = word_spans(document.clauses[turn], words[turn], document.segmented)
            if inside := [
                i for i, (a, b) in enumerate(places) if start - shift < b and a < end - shift
            ]:
                pair = layout.clause_of(cue), turn
                found.setdefault(pair, set()).add((inside[0], inside[-1] + 1))
    return {pair: sorted(spans) for pair, spans in found.items()}
