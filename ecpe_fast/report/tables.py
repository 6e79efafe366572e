"""The report's opening as a table: in CSV, and as plain text for a terminal."""

from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

from ecpe_fast.analysis.summary import GroupSummary
from ecpe_fast.analysis.themes import Cause, Theme
from ecpe_fast.export.rows import LONGEST_CELL, free_names
from ecpe_fast.formats.delimited import cell
from ecpe_fast.text.showing import counted, one_line, shortened

NO_THEME = "(no theme)"

_ALL = "(all)"
_EXAMPLES = 3
_COLUMNS: tuple[str, ...] = ("texts", "category", "texts_with_category", "share", "theme", "count")
_COLUMNS += (*(f"example_{number + 1}" for number in range(_EXAMPLES)), "rows")
_THEMES_SHOWN, _THEMES_SHOWN_A_GROUP = 8, 3
_QUOTE_CHARACTERS = 60


def csv(whole: GroupSummary, groups: Sequence[GroupSummary], by: str | None) -> str:
    """A row for each theme, and for each category's other causes; then the same for each group."""
    rows: list[list[object]] = [[*free_names([by] if by else [], _COLUMNS), *_COLUMNS]]
    for group in (whole, *groups):
        first = [_ALL if group is whole else group.name] if by else []
        rows += [[*first, group.texts, *row] for row in _rows(group)]
    return "\ufeff" + "".join(",".join(map(cell, row)) + "\r\n" for row in rows)


def text(whole: GroupSummary, groups: Sequence[GroupSummary], by: str | None) -> str:
    """The largest themes, with a quote each; then each group's, in brief."""
    lines = []
    for category in whole.categories.values():
        shown, rest = category.themes[:_THEMES_SHOWN], category.themes[_THEMES_SHOWN:]
        lines += ["", f"{category.name}: {category.share:.1%} of texts ({category.texts:,})"]
        width = max((_width(theme.name) for theme, _ in shown), default=0)
        for theme, _ in shown:
            name = theme.name + " " * (width - _width(theme.name))
            quote = shortened(theme.examples[0], _QUOTE_CHARACTERS)
            lines.append(f'{theme.count:8,}  {name}  "{quote}"')
        if rest:
            count = sum(theme.count for theme, _ in rest)
            lines.append(f"{count:8,}  (in {counted(len(rest), 'smaller theme')})")
        if category.ungrouped:
            lines.append(f"{category.ungrouped:8,}  {NO_THEME}")
    width = max((_width(one.name) for one in whole.categories.values()), default=0)
    for group in groups:
        lines += ["", f"{by} {group.name}: {counted(group.texts, 'text')}"]
        for category in group.categories.values():
            top = category.themes[:_THEMES_SHOWN_A_GROUP]
            names = ", ".join(f"{theme.name} ({len(causes):,})" for theme, causes in top)
            lines.append(f"{category.share:8.1%}  {category.name:{width}}  {names}".rstrip())
    return "\n".join(map(one_line, lines))


def _rows(group: GroupSummary) -> Iterator[list[object]]:
    if not group.categories:
        yield [None] * (len(_COLUMNS) - 1)
    for category in group.categories.values():
        start = category.name, category.texts, round(category.share, 4)
        for theme, causes in category.themes:
            yield [*start, theme.name, len(causes), *_examples(theme, causes), _row_numbers(causes)]
        yield [*start, NO_THEME, category.ungrouped, *[None] * (_EXAMPLES + 1)]


def _examples(theme: Theme, causes: list[Cause]) -> list[str]:
    """From these causes alone, with the theme's own examples first."""
    texts = dict.fromkeys(cause.text for cause in causes)
    ordered = dict.fromkeys([*filter(texts.__contains__, theme.examples), *texts])
    return [*ordered, *[""] * _EXAMPLES][:_EXAMPLES]


def _row_numbers(causes: list[Cause]) -> str:
    numbers = " ".join(map(str, dict.fromkeys(cause.prediction + 1 for cause in causes)))
    if len(numbers) <= LONGEST_CELL:
        return numbers
    return numbers[: LONGEST_CELL - 3].rpartition(" ")[0] + " ..."


def _width(words: str) -> int:
    return len(words) + sum(east_asian_width(letter) in "WF" for letter in words)
