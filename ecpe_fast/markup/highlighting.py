"""Running text with marks on it. Marks may overlap, so the text is cut at each of their ends."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from ecpe_fast.text import Span

# These cannot be saved as UTF-8 or shown, or they would reorder the text around them.
_UNSHOWABLE = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Mark(NamedTuple):
    """A stretch of a text to set off.

    Attributes:
        kind: Its style is `.ecpe-KIND` in style.css: `emotion`, `cause`, `gold` or `shade`.
        tag: Small words after it. An empty span gives a tag alone.
        weight: From 0 to 1, how strongly a `shade` is drawn.
    """

    span: Span
    kind: str
    tag: str = ""
    weight: float = 0.0


def answer_marks(
    emotions: Sequence[tuple[Span, str | None]], pairs: Iterable[tuple[Span, Span, float]]
) -> list[Mark]:
    """For (cue, category) and (cue, cause, score). Of several emotions, each has a number."""
    numbers = {cue: f" {n}" if len(emotions) > 1 else "" for n, (cue, _) in enumerate(emotions, 1)}
    marks = [Mark(cue, "emotion", (name or "emotion") + numbers[cue]) for cue, name in emotions]
    return marks + [
        Mark(cause, "cause", f"cause{numbers.get(cue, '')} · {score:.2f}")
        for cue, cause, score in pairs
    ]


def highlighted(text: str, marks: Iterable[Mark], remark: str = "") -> str:
    """The text as a block of HTML, with `remark` after it."""
    starting, ending = defaultdict(list), defaultdict(list)
    for mark in marks:
        starting[mark.span[0]].append(mark)
        ending[mark.span[1]].append(mark)
    parts, done, weight = [], 0, 0.0
    kinds: Counter[str] = Counter()
    for at in sorted({len(text), *starting, *ending}):
        parts.append(_stretch(text[done:at], sorted(+kinds), weight))
        done = at
        for sign, changing in ((1, starting[at]), (-1, ending[at])):
            for mark in changing:
                kinds[mark.kind] += sign
                weight += sign * mark.weight
        parts += [
            f'<span class="ecpe-tag ecpe-of-{mark.kind}">{as_text(mark.tag)}</span>'
            for mark in ending[at]
            if mark.tag
        ]
    if remark:
        parts.append(f' <span class="ecpe-remark">({as_text(remark)})</span>')
    return f'<div class="ecpe-words" dir="auto">{"".join(parts)}</div>'


def styled(markup: str, more_style: str = "") -> str:
    """Wrapped with the styles that it needs, which apply to nothing outside it."""
    style = Path(__file__).with_name("style.css").read_text("utf-8") + more_style
    return f'<div class="ecpe-report"><style>{style}</style>\n{markup}\n</div>'


def as_text(words: str) -> str:
    """The one way in which a user's words enter a page."""
    return escape(_UNSHOWABLE.sub("\ufffd", words))


def _stretch(words: str, kinds: list[str], weight: float) -> str:
    if not (words and kinds):
        return as_text(words)
    classes = " ".join(f"ecpe-{kind}" for kind in kinds)
    shade = f' style="--weight: {abs(weight):.2f}"' if "shade" in kinds else ""
    return f'<mark class="{classes}"{shade}>{as_text(words)}</mark>'
