"""A model's answer for each record of a table. A text over a limit costs no other its answer."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from ecpe_fast.errors import InputError
from ecpe_fast.formats import Record
from ecpe_fast.formats.records import id_in
from ecpe_fast.inference.parsing import Text
from ecpe_fast.inference.predictions import Emotion, Prediction

PredictMany = Callable[[Iterable[Text]], Iterator[Prediction]]
Answer = tuple[Record, Prediction | None]  # None for a text that is over a limit


def answered(
    records: Iterable[Record],
    predict_many: PredictMany,
    refused: Callable[[Record, InputError], object] | None = None,
) -> Iterator[Answer]:
    """In order, from one stream. A fault in reading is raised after the answers before it."""
    waiting: deque[Record] = deque()
    faults: list[Exception] = []

    def read() -> Iterator[Text]:
        try:
            for record in records:
                waiting.append(record)
                yield record.content
        except Exception as fault:
            faults.append(fault)

    unread = read()
    while True:
        stream = predict_many(chain([record.content for record in waiting], unread))
        try:
            for found in stream:
                yield waiting.popleft(), found
            break
        except InputError as error:  # raised after the answers to the texts before it
            record = waiting.popleft()
            if refused:
                refused(record, error)
            yield record, None
    if faults:
        raise faults[0]


def name_of(record: Record) -> str:
    """Its id, or else its number."""
    text, columns = record.content, record.columns
    return (columns and id_in(columns) if isinstance(text, str) else text.id) or str(record.number)


def size_of(record: Record) -> int:
    """In characters."""
    text = record.content
    return len(text) if isinstance(text, str) else sum(map(len, text.clauses))


def text_of(record: Record) -> str:
    """What the offsets refer to. Clauses are joined by one character, as in `Prediction.text`."""
    text = record.content
    if isinstance(text, str):
        return text
    return text.text if text.raw or text.unit == "utterance" else " ".join(text.clauses)


def without_cause(found: Prediction) -> list[Emotion]:
    if not found.pairs:
        return found.emotions
    if len(found.emotions) == 1:
        return []
    paired = {pair.emotion_span for pair in found.pairs}
    return [emotion for emotion in found.emotions if emotion.span not in paired]
