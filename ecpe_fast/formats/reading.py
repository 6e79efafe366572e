"""Choosing a reader."""

import json

from ecpe_fast.documents import Document
from ecpe_fast.formats import benchmark
from ecpe_fast.formats.source import PathOrStream, opened


def read(file: PathOrStream, *, encoding: str = "utf-8") -> list[Document]:
    with opened(file, encoding) as source:
        if not source.name.endswith(".jsonl"):
            return list(benchmark.read(source))
        return [
            Document(
                row["clauses"],
                [(e - 1, c - 1) for e, c in row["pairs"]],
                {int(at) - 1: name for at, name in row.get("emotions", {}).items()},
                row.get("id"),
            )
            for row in map(json.loads, source.lines())
        ]
