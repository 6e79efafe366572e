"""Reading and writing documents, and streaming the texts of a user's file."""

from ecpe_fast.formats.delimited import CsvWriter
from ecpe_fast.formats.reading import ReadFormat, read, stream
from ecpe_fast.formats.records import Record, sample, segment, to_documents
from ecpe_fast.formats.writing import WriteFormat, write

__all__ = [
    "CsvWriter",
    "ReadFormat",
    "Record",
    "WriteFormat",
    "read",
    "sample",
    "segment",
    "stream",
    "to_documents",
    "write",
]
