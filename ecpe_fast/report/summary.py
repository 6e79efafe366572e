"""The top of a report: counts by category and, with gold labels, scores."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ecpe_fast.analysis.scores import Score, Scores
from ecpe_fast.inference.predictions import Pair, Prediction
from ecpe_fast.report.markup import as_text

_EXAMPLE_CHARACTERS = 90
_FARTHEST = 3  # pairs this far apart, or farther, share a row


class Tally:
    """Counts over any number of predictions, in the memory of a few."""

    def __init__(self) -> None:
        self.texts = self.texts_with_pairs = 0
        self.unanswered: Counter[str] = Counter()
        self.emotions: Counter[str | None] = Counter()
        self.pairs: Counter[str | None] = Counter()
        self.surest: dict[str | None, Pair] = {}

    def add(self, found: Prediction) -> None:
        self.texts += 1
        self.texts_with_pairs += bool(found.pairs)
        if found.status != "ok":
            self.unanswered[found.status] += 1
        for emotion in found.emotions:
            self.emotions[emotion.category] += 1
        for pair in found.pairs:
            self.pairs[pair.category] += 1
            if pair.score > self.surest.setdefault(pair.category, pair).score:
                self.surest[pair.category] = pair


def html(tally: Tally, scores: Scores | None) -> str:
    counts = {"texts": tally.texts, "with a pair": tally.texts_with_pairs}
    counts |= {"pairs": tally.pairs.total(), **tally.unanswered}
    line = " · ".join(f"<b>{count:,}</b> {what}" for what, count in counts.items())
    tables = [_by_category(tally)] if tally.emotions else []
    if scores:
        tables += [_overall(scores), _by_distance(scores)]
    return (
        f'<div class="ecpe-title"><b role="heading" aria-level="1">Emotions and their causes</b>'
        f'<span class="ecpe-quiet">{line}</span></div>'
        f'<div class="ecpe-tables">{"".join(tables)}</div>'
    )


def _by_category(tally: Tally) -> str:
    most = max(tally.pairs.values(), default=1)
    rows = []
    for category in sorted(tally.emotions, key=lambda one: -tally.pairs[one]):
        pairs = tally.pairs[category]
        bar = f'<span class="ecpe-bar" style="width: {7 * pairs / most:.2f}em"></span>'
        cause = tally.surest[category].cause_text if pairs else ""
        example = as_text(cause[:_EXAMPLE_CHARACTERS]) + "…" * (len(cause) > _EXAMPLE_CHARACTERS)
        name = as_text(category or "no category")
        rows.append([name, f"{tally.emotions[category]:,}", f"{pairs:,}", bar, example])
    return _table("ecpe-categories", ["Category", "Emotions", "Pairs", "", "Surest cause"], rows)


def _overall(scores: Scores) -> str:
    kinds = {"Pairs": scores.pair, "Emotion clauses": scores.emotion, "Cause clauses": scores.cause}
    rows = [[name, *_measures(one)] for name, one in kinds.items()]
    if scores.category_accuracy is not None:
        rows.append(["Category accuracy", f"{scores.category_accuracy:.3f}", "", ""])
    if scores.candidate_recall is not None:
        rows.append(["Step one's candidates", "", f"{scores.candidate_recall:.3f}", ""])
    return _table("", [f"{scores.documents:,} labelled texts", "Precision", "Recall", "F1"], rows)


def _by_distance(scores: Scores) -> str:
    merged: dict[int, Score] = {}
    for distance, one in scores.by_distance.items():
        total = merged.setdefault(max(-_FARTHEST, min(distance, _FARTHEST)), Score())
        total.correct += one.correct
        total.predicted += one.predicted
        total.gold += one.gold
    rows = []
    for distance, one in merged.items():
        far = f"{abs(distance)}{'+' * (abs(distance) == _FARTHEST)}"
        place = f"{far} {'before' if distance < 0 else 'after'}" if distance else "same clause"
        counts = one.correct, one.gold - one.correct, one.predicted - one.correct
        rows.append([place, *(f"{count:,}" for count in counts), *_measures(one)])
    header = ["Cause's distance", "Right", "Missed", "False", "Precision", "Recall", "F1"]
    return _table("", header, rows)


def _measures(one: Score) -> list[str]:
    precision = f"{one.precision:.3f}" if one.predicted else "–"
    return [precision, f"{one.recall:.3f}" if one.gold else "–", f"{one.f1:.3f}"]


def _table(kind: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are markup."""
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f'<table class="{kind}"><tr><th>{"</th><th>".join(header)}</th></tr>{body}</table>'
