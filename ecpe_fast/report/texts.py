"""One text of a report: a row for each emotion and cause, and an arrow between them.

The rows and arrows share a CSS grid, so that the arrows follow the text however it wraps.
"""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from ecpe_fast.documents import Document
from ecpe_fast.inference.predictions import WHY_NONE, Prediction
from ecpe_fast.report.markup import as_text

_LANES = 5  # of arrows side by side


class _Link(NamedTuple):
    emotion: int
    cause: int
    verdict: str  # found; or against gold labels right, false or missed
    score: float | None


def legend(with_gold: bool) -> str:
    verdicts = ("right", "false", "missed") if with_gold else ()
    return (
        '<div class="ecpe-legend"><span class="ecpe-emotion">emotion</span>'
        '<span class="ecpe-cause">cause</span><span class="ecpe-emotion ecpe-cause">both</span>'
        + "".join(f'<span class="ecpe-tag ecpe-{one}">{one} pair</span>' for one in verdicts)
        + '<span class="ecpe-quiet">An arrow runs from a cause to its emotion.</span></div>'
    )


def html(found: Prediction, name: str, gold: Document | None) -> str:
    links = _links(found, gold)
    tags = _tags(found, links, gold)
    emotions = {emotion.clause for emotion in found.emotions}
    causes = {pair.cause for pair in found.pairs}
    own_row = {clause for link in links for clause in link[:2]} | emotions

    rows: list[str] = []
    row_of = {}
    # Neighbouring clauses that play no part share a row.
    for at, run in groupby(
        enumerate(found.clause_texts), lambda one: one[0] if one[0] in own_row else -1
    ):
        text = as_text(" ".join(clause for _, clause in run))
        row_of[at] = len(rows) + 1
        kinds = "ecpe-emotion " * (at in emotions) + "ecpe-cause" * (at in causes)
        kinds = kinds or ("ecpe-quiet" if at < 0 else "ecpe-unfound")
        rows.append(
            f'<div class="ecpe-row"><span class="ecpe-number">{at + 1 or ""}</span>'
            f'<div><span class="{kinds}" dir="auto">{text}</span> {" ".join(tags[at])}</div></div>'
        )
    remark = "" if emotions else f'<div class="ecpe-remark">{WHY_NONE[found.status]}</div>'
    return (
        f'<div class="ecpe-text"><div class="ecpe-name">{as_text(name)}</div>'
        f'<div class="ecpe-rows">{"".join(rows)}{remark}{_arrows(links, row_of)}</div></div>'
    )


def _links(found: Prediction, gold: Document | None) -> list[_Link]:
    scores = {(pair.emotion, pair.cause): pair.score for pair in found.pairs}
    if gold is None or gold.pairs is None:
        return [_Link(*pair, "found", score) for pair, score in scores.items()]
    true = set(gold.pairs)
    links = [_Link(*pair, "right" if pair in true else "false", s) for pair, s in scores.items()]
    return links + [_Link(*pair, "missed", None) for pair in gold.pairs if pair not in scores]


def _tags(found: Prediction, links: list[_Link], gold: Document | None) -> dict[int, list[str]]:
    """What stands beside each emotion clause: its category, and then its causes."""
    tags = defaultdict(list)
    categories = {emotion.clause: emotion.category for emotion in found.emotions}
    paired = {pair.emotion for pair in found.pairs}
    for at, _, certainty, category, *_ in found.emotions:
        if category:
            tags[at].append(f'<span class="ecpe-category">{as_text(category)}</span>')
        if at not in paired:
            tags[at].append(f'<span class="ecpe-remark">{certainty:.2f}, no cause found</span>')
    for at, label in gold.emotions.items() if gold else ():
        if label.lower() != categories.get(at):
            tags[at].append(f'<span class="ecpe-remark">(labelled {as_text(label)})</span>')
    for emotion, cause, verdict, score in links:
        words = ("" if verdict == "found" else f"{verdict}: ") + f"cause {cause + 1}"
        words += "" if score is None else f" · {score:.2f}"
        tags[emotion].append(f'<span class="ecpe-tag ecpe-{verdict}">{words}</span>')
    return tags


def _arrows(links: list[_Link], row_of: dict[int, int]) -> str:
    arrows = []
    taken_until = [0] * _LANES
    for emotion, cause, verdict, _ in sorted(links, key=lambda one: (max(one[:2]), -min(one[:2]))):
        top, bottom = sorted((row_of[emotion], row_of[cause]))
        lane = next((at for at, row in enumerate(taken_until) if row < top), _LANES - 1)
        taken_until[lane] = bottom
        shape = "loop" if top == bottom else "up" if emotion < cause else "down"
        arrows.append(
            f'<span class="ecpe-arrow ecpe-{shape} ecpe-{verdict}" '
            f'style="grid-row: {top} / {max(bottom, top + 1)}; width: {15 + 6 * lane}px"></span>'
        )
    return "".join(arrows)
