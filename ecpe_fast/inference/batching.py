"""Many texts, in batches. Each core takes whole batches, while the caller reads and writes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import TypeVar

from ecpe_fast import cpu
from ecpe_fast.arrays import offsets_of
from ecpe_fast.documents import Document
from ecpe_fast.inference.parsing import Text, content_of
from ecpe_fast.layers import Run

Texts = list[str | Document]
Result = TypeVar("Result")

_TEXT_COST = 16  # so that a batch of empty texts ends too


def batches(
    texts: Iterable[Text], characters: int, check: Callable[[str | Document], None]
) -> Iterator[Texts]:
    """Of about this many ASCII characters. A faulty text raises after those before it.

    Only a text that fills a batch can be past a limit, so only those go through `check`.
    """
    batch: Texts = []
    room = characters
    try:
        for given in texts:
            text = given if isinstance(given, str) else content_of(given)
            if (size := _size(text)) >= characters:
                check(text)
            batch.append(text)
            room -= size + _TEXT_COST
            if room <= 0:
                yield batch
                batch, room = [], characters
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def _size(text: str | Document) -> int:
    if isinstance(text, str):
        return len(text) if text.isascii() else 2 * len(text)
    return sum(map(len, text.clauses)) + len(text.clauses)


def side_by_side(
    work: Callable[[Texts, Run], Result], jobs: Iterator[Texts], threads: int
) -> Iterator[Result]:
    """Each batch's result, in order. A fault in `jobs` raises after the results before it."""
    faults: list[Exception] = []

    def until_fault() -> Iterator[Texts]:
        try:
            yield from jobs
        except Exception as fault:
            faults.append(fault)

    sound = until_fault()
    first = list(islice(sound, threads))
    if len(first) < max(threads, 2):  # too few to go round, so the threads share each
        yield from (work(job, Run(threads)) for job in chain(first, sound))
    else:
        yield from _on_workers(work, _ending_together(chain(first, sound), threads), threads)
    if faults:
        raise faults[0]


def _ending_together(jobs: Iterator[Texts], threads: int) -> Iterator[Texts]:
    """The last batches are cut afresh into equal parts, so that no worker ends early and idles."""
    held = list(islice(jobs, threads))
    for job in jobs:
        if len(held) == threads:
            yield from held
            held = []
        held.append(job)
    texts = list(chain(*held))
    edges = offsets_of(_size(text) + _TEXT_COST for text in texts)
    middles = (edges[:-1] + edges[1:]) / 2
    cuts = middles.searchsorted(
        [edges[-1] * part / threads for part in range(threads + 1)], "right"
    )
    yield from (texts[start:end] for start, end in pairwise(cuts) if start < end)


def _on_workers(
    work: Callable[[Texts, Run], Result], jobs: Iterator[Texts], threads: int
) -> Iterator[Result]:
    from concurrent.futures import Future, ThreadPoolExecutor

    workers = ThreadPoolExecutor(threads, "ecpe_fast", cpu.unbind_thread)
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(workers.submit(work, job, Run(1)))
            if len(pending) > 2 * threads:  # enough that no worker waits, in flat memory
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        workers.shutdown(wait=False, cancel_futures=True)
