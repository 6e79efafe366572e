"""Reading and writing documents, and streaming the texts of a user's file."""

from ecpe_fast.formats.delimited import CsvWriter
from ecpe_fast.formats.doubts import has_unconfirmed_labels
from ecpe_fast.formats.raw_texts import to_documents
from ecpe_fast.formats.reading import ReadFormat, read, read_predictions, stream
from ecpe_fast.formats.records import Record, sample, segment
from ecpe_fast.formats.writing import WriteFormat, write

__all__ = [
    "CsvWriter",
    "ReadFormat",
    "Record",
    "WriteFormat",
    "has_unconfirmed_labels",
    "read",
    "read_predictions",
    "sample",
    "segment",
    "stream",
    "to_documents",
    "write",
]
