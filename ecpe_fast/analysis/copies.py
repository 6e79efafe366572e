"""Copies of a text, which flatter a score if one is trained on and another is scored."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np

from ecpe_fast.arrays import Ints
from ecpe_fast.documents import Document
from ecpe_fast.errors import warn

# All but letters, digits, the marks that Indic and Thai letters carry, and emoji.
_IGNORED = re.compile(r"[^\w\u0900-\u0963\u0966-\u0eff\u2600-\u27bf\U0001f000-\U0001faff]+|_")


def fingerprints(documents: Iterable[Document]) -> Ints:
    """A hash of each text, without regard to case, spacing or punctuation."""
    return np.frombuffer(b"".join(_fingerprint(one.text) for one in documents), "<i8")


def groups_of(documents: Sequence[Document]) -> list[list[int]]:
    """The indices of each text's copies, in the order in which the texts first appear."""
    groups: dict[int, list[int]] = {}
    for at, fingerprint in enumerate(fingerprints(documents).tolist()):
        groups.setdefault(fingerprint, []).append(at)
    return list(groups.values())


def labelled_groups(documents: Sequence[Document]) -> list[list[int]]:
    """Those of the groups that have labels, with their labelled documents first."""
    groups = (
        sorted(one, key=lambda at: documents[at].pairs is None) for one in groups_of(documents)
    )
    return [copies for copies in groups if documents[copies[0]].pairs is not None]


def count_copies(documents: Sequence[Document], known: Ints) -> int:
    """How many of the documents have one of these fingerprints."""
    return int(np.isin(fingerprints(documents), known).sum()) if len(known) else 0


def warn_if_trained_on(documents: Sequence[Document], known: Ints, kind: str = "test") -> None:
    labelled = [one for one in documents if one.pairs is not None]
    warn_of_copies(count_copies(labelled, known), len(labelled), kind)


def warn_of_copies(count: int, total: int, kind: str) -> None:
    if count:
        warn(
            f"{count:,} of the {total:,} {kind} documents repeat a text that was "
            "used in training, so the scores are flattered"
        )


def _fingerprint(text: str) -> bytes:
    kept = _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold()) or text.strip()
    return blake2b(kept.encode(errors="surrogatepass"), digest_size=8).digest()
