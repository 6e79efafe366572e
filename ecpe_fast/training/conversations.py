"""What conversations add to the training of a clause network."""

from collections.abc import Sequence

from ecpe_fast.analysis.semeval import has_cause_spans
from ecpe_fast.documents import Document
from ecpe_fast.networks import network_class
from ecpe_fast.settings import Values
from ecpe_fast.text import Span
from ecpe_fast.text.alignment import word_spans

# Half the turns of a conversation are emotions, which gives a network more to learn from than a
# news story does. So it needs less dropout, less weight on the emotions, and half the epochs.
# With so many true anchors, the searchers need no predicted ones to learn from. An ensemble is
# worth its cost, since the labels are noisy and one network's answers vary much with the seed.
_SLSN_RECIPE = Values(
    ensemble=3,
    batch_size=8,
    teacher_forcing=True,
    learning_rate=0.005,
    rate_decay=0.9,
    word_dropout=0.25,
    clause_dropout=0.2,
    positive_weight=1.5,
    adversarial=0.15,
)


def conversation_settings(model: str, preset: str, documents: Sequence[Document]) -> Values:
    """What the default preset changes for these documents. A paper's stays as published."""
    if preset != "default":
        return {}
    is_talk = any(one.unit == "utterance" for one in documents)
    wanted = Values(
        speakers=any(one.speakers for one in documents),
        category_context=is_talk,
        cause_spans=any(map(has_cause_spans, documents)),
    )
    network = network_class(model)
    offered = network.PRESETS[model].get(preset, {})
    if is_talk and model == "slsn":
        return wanted | _SLSN_RECIPE | {"epochs": network.duration(len(documents))["epochs"] // 2}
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
