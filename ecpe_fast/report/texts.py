"""The report's texts: whole, beside their gold labels if any, and as excerpts under a theme."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ecpe_fast.analysis.matching import match, phrases_of
from ecpe_fast.analysis.themes import Cause
from ecpe_fast.documents import Document
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.markup import Mark, as_text, highlighted
from ecpe_fast.text import Span
from ecpe_fast.text.showing import shortened

_CONTEXT = 120  # characters on each side of an excerpt's phrases
_LONGEST_EXCERPT = 500  # without that context
_MOST_NAMES = 2000  # of the texts of a theme that are not shown
_QUOTE_CHARACTERS = 200


class Source(NamedTuple):
    """A text that has a cause. `text` is None once the report holds too much text to keep more."""

    name: str
    text: str | None


def legend(with_gold: bool, with_shades: bool) -> str:
    kinds = {"emotion": "emotion", "cause": "cause", "emotion ecpe-cause": "both"}
    kinds |= {"gold": "labelled"} if with_gold else {}
    marks = " ".join(f'<mark class="ecpe-{kind}">{name}</mark>' for kind, name in kinds.items())
    if with_shades:
        marks += ' <mark class="ecpe-shade" style="--weight: 0.8">counted most</mark>'
    return f'<h2>The texts <span class="ecpe-legend">{marks}</span></h2>'


def whole(found: Prediction, name: str, gold: Document | None) -> str:
    if gold is None or gold.pairs is None:
        return _entry(name, found.highlighted())
    return _entry(name, found.highlighted(_gold_marks(found, gold)) + _verdicts(found, gold))


def of_causes(causes: Sequence[Cause], sources: Mapping[int, Source], limit: int) -> str:
    """An excerpt for each of the first causes, and then the names of the other texts."""
    parts = [_excerpt(cause, sources[cause.prediction]) for cause in causes[:limit]]
    if rest := list(dict.fromkeys(cause.prediction for cause in causes[limit:])):
        names = ", ".join(shortened(sources[at].name, 40) for at in rest[:_MOST_NAMES])
        more = f", and {len(rest) - _MOST_NAMES:,} more" if len(rest) > _MOST_NAMES else ""
        parts.append(f'<div class="ecpe-quiet">Also in {as_text(names)}{more}.</div>')
    return "".join(parts)


def _entry(name: str, markup: str) -> str:
    return (
        f'<div class="ecpe-text"><div class="ecpe-name">{as_text(shortened(name, 200))}</div>'
        f"<div>{markup}</div></div>"
    )


def _excerpt(cause: Cause, source: Source) -> str:
    if source.text is None:
        words = shortened(cause.text, _LONGEST_EXCERPT)
        return _entry(source.name, highlighted(words, [Mark((0, len(words)), "cause")]))
    first, *_, last = sorted((*cause.span, *cause.emotion_span))
    if last - first > _LONGEST_EXCERPT:
        first, last = cause.span[0], min(cause.span[1], cause.span[0] + _LONGEST_EXCERPT)
    start, end = max(first - _CONTEXT, 0), min(last + _CONTEXT, len(source.text))
    if len(source.text) <= _LONGEST_EXCERPT + _CONTEXT:
        start, end = 0, len(source.text)
    before, after = "…" * (start > 0), "…" * (end < len(source.text))
    shift = len(before) - start
    marks = [
        Mark((max(span[0], start) + shift, min(span[1], end) + shift), kind)
        for span, kind in ((cause.span, "cause"), (cause.emotion_span, "emotion"))
        if span[0] < end and span[1] > start
    ]
    return _entry(source.name, highlighted(before + source.text[start:end] + after, marks))


def _gold_marks(found: Prediction, gold: Document) -> list[Mark]:
    if gold.spans is not None and gold.text == found.text:
        labels = [(cue, category) for cue, _, category in gold.spans]
        causes = [cause for label in gold.spans for cause in label.causes]
    else:
        spans = found.source.layout.clause_spans
        labels = [(spans[at], gold.emotions.get(at)) for at in sorted(gold.emotion_clauses)]
        causes = [spans[at] for at in gold.cause_clauses]
    marks = [Mark(cue, "gold", f"labelled {name or 'emotion'}") for cue, name in labels]
    return marks + [Mark(cause, "gold") for cause in causes]


def _verdicts(found: Prediction, gold: Document) -> str:
    """A line for each pair that is right, false or missed."""
    judge = _judged_phrases if gold.has_phrases else _judged_clauses

    def quoted(span: Span) -> str:
        words = found.text[span[0] : min(span[1], span[0] + _QUOTE_CHARACTERS + 1)]
        return f'<q dir="auto">{as_text(shortened(words, _QUOTE_CHARACTERS))}</q>'

    return "".join(
        f'<div class="ecpe-verdict"><b class="ecpe-{verdict}">{verdict}: </b>'
        f"{quoted(cue)} ← {quoted(cause)}</div>"
        for verdict, cue, cause in judge(found, gold)
    )


def _judged_phrases(found: Prediction, gold: Document) -> Iterator[tuple[str, Span, Span]]:
    labels, answers, right = gold.spans or [], phrases_of(found), set()
    for answer, (label, cause_fits) in zip(answers, match(labels, answers), strict=True):
        if answer.causes:
            yield "right" if cause_fits else "false", answer.cue, answer.causes[0]
        if cause_fits:
            right.add(label)
    for label in labels:
        if label.causes and label not in right:
            yield "missed", label.cue, label.causes[0]


def _judged_clauses(found: Prediction, gold: Document) -> Iterator[tuple[str, Span, Span]]:
    spans, true = found.source.layout.clause_spans, set(gold.pairs or ())
    pairs = {pair[:2]: pair for pair in found.pairs}
    for clauses, pair in pairs.items():
        yield "right" if clauses in true else "false", pair.emotion_span, pair.cause_span
    for emotion, cause in sorted(true - pairs.keys()):
        yield "missed", spans[emotion], spans[cause]
