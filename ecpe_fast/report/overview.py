"""The report's opening: each emotion's share of the texts and its themes, overall and by group."""

from collections.abc import Mapping, Sequence

from ecpe_fast.analysis.summary import CategorySummary, GroupSummary
from ecpe_fast.analysis.themes import Theme
from ecpe_fast.markup import as_text
from ecpe_fast.report import texts
from ecpe_fast.text.showing import counted, shortened

_TOP_THEMES, _LISTED_THEMES = 8, 40  # of a category
_TOP_TEXTS, _LISTED_TEXTS = 100, 20  # shown under a theme
_MOST_CATEGORIES = 24
_THEMES_A_CELL = 3
_QUOTES, _QUOTE_CHARACTERS = 2, 70
_HUES = {"joy": 150, "sadness": 215, "anger": 4, "fear": 275, "surprise": 36, "disgust": 75}


def categories(whole: GroupSummary, sources: Mapping[int, texts.Source]) -> str:
    """A strip of shares, and then a card for each category."""
    shown = list(whole.categories.values())[:_MOST_CATEGORIES]
    shares = "".join(
        f'<div style="{_colour(one)}"><b>{_percent(one.share)}</b> {as_text(one.name)}'
        f"{_bar(one.share)}</div>"
        for one in shown
    )
    cards = "".join(_card(one, number, sources) for number, one in enumerate(shown))
    return (
        f'<h2>Share of texts with each emotion</h2><div class="ecpe-shares">{shares}</div>'
        '<h2>What causes them <span class="ecpe-quiet">Open a theme to read its texts.</span></h2>'
        f'<div class="ecpe-cards">{cards}</div>'
    )


def breakdown(whole: GroupSummary, groups: Sequence[GroupSummary], by: str) -> str:
    """A row a group and a column a category, each cell with its share and its top themes."""
    shown = dict(list(whole.categories.items())[:_MOST_CATEGORIES])
    anchors = {
        id(theme): _anchor(number, rank)
        for number, category in enumerate(shown.values())
        for rank, (theme, _) in enumerate(category.themes[:_LISTED_THEMES])
    }
    header = "".join(f"<th>{as_text(one.name)}</th>" for one in shown.values())
    rows = "".join(
        f'<tr><th>{as_text(group.name)} <span class="ecpe-quiet">{counted(group.texts, "text")}'
        f"</span></th>{''.join(_cell(group.categories.get(key), anchors) for key in shown)}</tr>"
        for group in groups
    )
    return (
        f'<h2>By {as_text(by)}</h2><div class="ecpe-scroll"><table class="ecpe-groups">'
        f"<tr><th></th>{header}</tr>{rows}</table></div>"
    )


def _card(category: CategorySummary, number: int, sources: Mapping[int, texts.Source]) -> str:
    themes = [theme for theme, _ in category.themes]
    entries = [
        _theme(theme, rank, themes[0].count, _anchor(number, rank), sources)
        for rank, theme in enumerate(themes[:_LISTED_THEMES])
    ]
    if unlisted := themes[_LISTED_THEMES:]:
        entries.append(f'<div class="ecpe-quiet">and {len(unlisted):,} smaller ones</div>')
    body = "".join(entries[:_TOP_THEMES])
    if rest := themes[_TOP_THEMES:]:
        title = f"{counted(sum(one.count for one in rest), 'cause')} in "
        title += counted(len(rest), "smaller theme")
        body += f'<details class="ecpe-rest"><summary>{title}</summary>'
        body += f"{''.join(entries[_TOP_THEMES:])}</details>"
    if category.ungrouped:
        body += f'<div class="ecpe-rest">{counted(category.ungrouped, "cause")} in no theme</div>'
    return (
        f'<section style="{_colour(category)}"><h3>{as_text(category.name)} '
        f'<span class="ecpe-quiet">{counted(category.texts, "text")} · '
        f"{counted(category.causes, 'cause')}</span></h3>{body}</section>"
    )


def _theme(
    theme: Theme, rank: int, largest: int, anchor: str, sources: Mapping[int, texts.Source]
) -> str:
    quotes = " ".join(
        f'<q dir="auto">{as_text(shortened(one, _QUOTE_CHARACTERS))}</q>'
        for one in theme.examples[:_QUOTES]
    )
    inside = texts.of_causes(
        theme.causes, sources, _TOP_TEXTS if rank < _TOP_THEMES else _LISTED_TEXTS
    )
    # The anchor is inside, since a browser opens the <details> around the target of a link.
    return (
        f'<details class="ecpe-theme"><summary><b dir="auto">{as_text(theme.name)}</b>'
        f'{_bar(theme.count / largest)}<span class="ecpe-count">{theme.count:,}</span>'
        f'<span class="ecpe-quotes">{quotes}</span></summary>'
        f'<div class="ecpe-excerpts" id="{anchor}">{inside}</div></details>'
    )


def _cell(category: CategorySummary | None, anchors: Mapping[int, str]) -> str:
    if category is None:
        return '<td class="ecpe-quiet">0%</td>'
    lines = []
    for theme, causes in category.themes[:_THEMES_A_CELL]:
        name = as_text(theme.name)
        if anchor := anchors.get(id(theme)):
            name = f'<a href="#{anchor}">{name}</a>'
        lines.append(f'<div>{name} <span class="ecpe-quiet">{len(causes):,}</span></div>')
    return (
        f'<td style="{_colour(category)}"><b>{_percent(category.share)}</b>'
        f"{_bar(category.share)}{''.join(lines)}</td>"
    )


def _anchor(category: int, rank: int) -> str:
    return f"ecpe-theme-{category + 1}-{rank + 1}"


def _bar(share: float) -> str:
    return f'<span class="ecpe-bar"><span style="width: {share:.1%}"></span></span>'


def _colour(category: CategorySummary) -> str:
    return f"--hue: {_HUES.get(category.name, 190)}"


def _percent(share: float) -> str:
    return "&lt;0.1%" if share < 0.001 else f"{share:.{int(share < 0.1)}%}"
