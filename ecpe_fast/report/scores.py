"""The scores of a report with gold labels."""

from collections.abc import Iterable, Sequence

from ecpe_fast.analysis.scores import Score, Scores
from ecpe_fast.markup import as_text

_FARTHEST = 3  # pairs this far apart, or farther, share a row


def html(scores: Scores) -> str:
    detail = _by_category(scores) if scores.by_category else _by_distance(scores)
    return f'<div class="ecpe-scroll ecpe-scores">{_overall(scores)}{detail}</div>'


def _overall(scores: Scores) -> str:
    kinds = {"Pairs": scores.pair, "Emotions": scores.emotion, "Cause clauses": scores.cause}
    rows = [[name, *_measures(one)] for name, one in kinds.items()]
    if scores.category_accuracy is not None:
        rows.append(["Category accuracy", f"{scores.category_accuracy:.3f}", "", ""])
    if scores.false_alarms is not None:
        rows.append(["Emotion-free texts given one", f"{scores.false_alarms:.3f}", "", ""])
    if scores.candidate_recall is not None:
        rows.append(["Step one's candidates", "", f"{scores.candidate_recall:.3f}", ""])
    return _table([f"{scores.documents:,} labelled texts", "Precision", "Recall", "F1"], rows)


def _by_category(scores: Scores) -> str:
    rows = [
        [as_text(name), f"{one.emotion.gold:,}", f"{one.emotion.f1:.3f}", *_measures(one.pair)]
        for name, one in scores.by_category.items()
    ]
    return _table(["Category", "Labelled", "Emotion F1", "Pair precision", "Recall", "F1"], rows)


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
    return _table(header, rows)


def _measures(one: Score) -> list[str]:
    precision = f"{one.precision:.3f}" if one.predicted else "–"
    return [precision, f"{one.recall:.3f}" if one.gold else "–", f"{one.f1:.3f}"]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are markup."""
    body = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    return f"<table><tr><th>{'</th><th>'.join(header)}</th></tr>{body}</table>"
