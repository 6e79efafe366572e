"""A model's answers as labels for a person to correct."""

import heapq
import os
import random
from collections.abc import Iterable, Iterator
from functools import partial

from ecpe_fast import formats
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError, option, warn
from ecpe_fast.export.answers import answered, text_of
from ecpe_fast.formats import Record
from ecpe_fast.formats.predictions import labels_in
from ecpe_fast.formats.records import check_sample_size, has_text
from ecpe_fast.inference.columns import many_texts
from ecpe_fast.inference.parsing import Text
from ecpe_fast.inference.predictions import EMOTION_THRESHOLD, Prediction
from ecpe_fast.model import Model
from ecpe_fast.storage.files import PathLike
from ecpe_fast.text import Unit

# Of the model's own threshold: low enough to see the answers that it nearly gave.
_NEAR_MISS_SHARE = 0.25


def suggest(
    model: Model,
    texts: Iterable[Text | Record] | PathLike,
    *,
    sample: int | None = None,
    uncertain: bool = False,
    seed: int = 0,
    unit: Unit | None = None,
    name: str = "<texts>",
) -> list[Document]:
    """Unlabelled documents with the model's answers as their `suggestion`, for `write`.

    A text that has labels or a suggestion already keeps its own.

    Args:
        texts: A file, the records of `formats.stream`, or what `predict_many` takes.
        sample: Keep this many, drawn at random. Only those are held in memory.
        uncertain: Keep instead those whose scores lie nearest to the model's threshold.
        unit: How raw text is cut; by default as the model cuts it.
        name: What messages call the texts.
    """
    if not isinstance(model, Model):
        raise InputError('suggest takes a model, such as ecpe_fast.load("builtin"), and then texts')
    records: Iterable[Record]
    if isinstance(texts, str | os.PathLike):
        records, name = formats.stream(texts), os.fspath(texts)
    else:
        records = _records(many_texts(texts))
    if sample is not None:
        check_sample_size(sample)
        choose = partial(_least_sure, model, name) if uncertain else formats.sample
        records = choose(records, sample, seed)
    elif uncertain:
        raise InputError(f"say how many uncertain texts to keep, with {option('sample')}")
    documents = formats.to_documents(records, unit or model.text.unit, name)
    blank = [at for at, one in enumerate(documents) if one.pairs is None and not one.suggestion]
    for at, found in zip(blank, model.predict_many([documents[at] for at in blank]), strict=True):
        labels = labels_in(found.to_dict(), documents[at].layout)
        documents[at] = documents[at].with_labels(spans=labels).unconfirmed()
    return documents


def _records(texts: Iterable[Text | Record]) -> Iterator[Record]:
    for number, text in enumerate(texts, 1):
        if isinstance(text, Record):
            yield text
        else:
            content = text if isinstance(text, str | Document) else Document(text)
            yield Record(content, {}, number, number)


def _least_sure(
    model: Model, name: str, records: Iterable[Record], count: int, seed: int
) -> list[Record]:
    """No text is chosen twice, ties are drawn at random, and the texts keep their order."""
    threshold = model.settings["threshold"]
    answers = answered(
        filter(has_text, records),
        partial(model.predict_many, threshold=threshold * _NEAR_MISS_SHARE),
        lambda record, error: warn(f"{name}, line {record.line} is left out: {error}"),
    )
    draw = random.Random(seed).random
    kept: list[tuple[float, float, int, Record]] = []  # a heap, with the surest on top
    texts: set[str] = set()
    for place, (record, found) in enumerate(answers):
        if found and (text := text_of(record)) not in texts:
            texts.add(text)
            heapq.heappush(kept, (-_margin(found, threshold), draw(), place, record))
            if len(kept) > count:
                texts.remove(text_of(heapq.heappop(kept)[-1]))
    return [record for *_, record in sorted(kept, key=lambda one: one[2])]


def _margin(found: Prediction, threshold: float) -> float:
    """How near the model came to another answer. Text that it cannot read comes last."""
    margins = [abs(pair.score - threshold) for pair in found.pairs]
    margins += [abs(emotion.score - EMOTION_THRESHOLD) for emotion in found.emotions]
    return min(margins, default=1 + (found.status != "ok"))
