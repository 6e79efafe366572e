"""Warnings about labels that someone typed, but that would not count as they meant them to."""

from collections import Counter
from difflib import get_close_matches

from ecpe_fast.categories import categories_in
from ecpe_fast.documents import Document
from ecpe_fast.errors import warn
from ecpe_fast.text.showing import shortened

_RARE = 2  # uses of a category that may be slips of the keyboard
_COMMON_CATEGORIES = 30


def has_unconfirmed_labels(document: Document) -> bool:
    labels = document.suggestion or document
    return document.pairs is None and bool(labels.pairs or labels.emotions or labels.spans)


def warn_of_doubtful_labels(documents: list[Document], name: str) -> None:
    if waiting := list(filter(has_unconfirmed_labels, documents)):
        why = "are not marked done" if waiting[0].suggestion else "give no pairs, not even []"
        ids = shortened(", ".join(one.id for one in waiting[:6] if one.id), 60)
        warn(
            f"{name}: {len(waiting):,} of {len(documents):,} documents have labels but {why}, "
            f"so they are neither trained on nor scored{f' (such as {ids})' if ids else ''}"
        )
    labels = (label for document in documents for label in document.emotions.values())
    counts = Counter(category for label in labels for category in categories_in(label))
    common = [one for one, count in counts.most_common(_COMMON_CATEGORIES) if count > _RARE]
    for rare in (one for one, count in counts.items() if count <= _RARE):
        for meant in get_close_matches(rare, common, n=1, cutoff=0.8):
            warn(f"{name}: {rare!r} counts as a category of its own: is it a slip for {meant!r}?")
