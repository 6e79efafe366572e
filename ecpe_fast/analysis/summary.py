"""What many predictions add up to: the share of texts with each emotion, and its themes."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ecpe_fast.analysis import groups
from ecpe_fast.analysis.themes import Cause, HasVectors, Theme, causes_of, grouped
from ecpe_fast.inference.predictions import TOO_LONG, Prediction

NO_CATEGORY = "emotion"


@dataclass
class CategorySummary:
    """One category of emotion, within a group of texts.

    Attributes:
        texts: How many have this emotion.
        themes: Each theme with those of its causes that are in the group, the largest first.
        ungrouped: How many causes fit no theme.
    """

    name: str
    texts: int
    share: float
    causes: int
    themes: list[tuple[Theme, list[Cause]]] = field(default_factory=list)

    @property
    def ungrouped(self) -> int:
        return self.causes - sum(len(causes) for _, causes in self.themes)


@dataclass
class GroupSummary:
    """All the texts, or those with like values in one column. The commonest category is first."""

    name: str
    texts: int
    categories: dict[str | None, CategorySummary]


class Tally:
    """Takes predictions one by one. It keeps their causes, and a few numbers for each text."""

    def __init__(self) -> None:
        self.texts = self.texts_with_emotion = 0
        self.unanswered: Counter[str] = Counter()
        self.causes: list[Cause] = []
        self._values: dict[str, int] = {}  # each distinct value of the column, with its number
        self._value_of_text = array("i")
        self._emotions: Counter[tuple[int, str | None]] = Counter()  # texts, by value and category

    def add(self, found: Prediction | None, cell: object = None) -> None:
        """`found` is None for a text over a limit. `cell` is the value to group it by."""
        value = self._values.setdefault(groups.value_of(cell), len(self._values))
        self._value_of_text.append(value)
        if found is None:
            self.unanswered[TOO_LONG] += 1
        elif found.emotions:
            self.texts_with_emotion += 1
            self._emotions.update({(value, emotion.category) for emotion in found.emotions})
            self.causes += causes_of(found, self.texts)
        elif found.status != "ok":
            self.unanswered[found.status] += 1
        self.texts += 1

    def summary(self, model: HasVectors | None) -> tuple[GroupSummary, list[GroupSummary]]:
        """Of all the texts, and of each group. The groups share one set of themes."""
        themes = grouped(self.causes, model)
        [whole] = self._summaries(themes, dict.fromkeys(self._values, "")) or [
            GroupSummary("", 0, {})
        ]
        return whole, self._summaries(themes, groups.groups_of(self._value_counts()))

    @property
    def has_ambiguous_dates(self) -> bool:
        return groups.is_ambiguous(self._value_counts())

    def _value_counts(self) -> dict[str, int]:
        counts = Counter(self._value_of_text)
        return {value: counts[number] for value, number in self._values.items()}

    def _summaries(self, themes: Iterable[Theme], names: dict[str, str]) -> list[GroupSummary]:
        name_of_value = [names[value] for value in self._values]
        name_of_text = [name_of_value[value] for value in self._value_of_text]
        texts = Counter(name_of_text)
        causes = Counter((name_of_text[cause.prediction], cause.category) for cause in self.causes)
        emotions: Counter[tuple[str, str | None]] = Counter()
        for (value, category), count in self._emotions.items():
            emotions[name_of_value[value], category] += count

        found = {name: GroupSummary(name, texts[name], {}) for name in names.values()}
        for name, category in sorted(emotions, key=lambda key: (-emotions[key], key[1] or "")):
            count = emotions[name, category]
            found[name].categories[category] = CategorySummary(
                category or NO_CATEGORY, count, count / texts[name], causes[name, category]
            )
        for theme in themes:
            parts = defaultdict(list)
            for cause in theme.causes:
                parts[name_of_text[cause.prediction]].append(cause)
            for name, part in parts.items():
                found[name].categories[theme.category].themes.append((theme, part))
        for group in found.values():
            for one in group.categories.values():
                one.themes.sort(key=lambda entry: -len(entry[1]))
        return list(found.values())
