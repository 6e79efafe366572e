"""The words of each pair's cause, for a network that looks for them."""

from collections.abc import Sequence

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Ints, mean_of
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.layers import Run
from ecpe_fast.networks.batches import Batch, States
from ecpe_fast.networks.cause_spans import SpanFinder

Members = Sequence[tuple[SpanFinder, States]]  # of an ensemble

_WORDS_AT_ONCE = 1 << 15  # bounds memory, as a clause is read again for each of its pairs
# `best_spans` hedges between likely spans. On logits this much sharper it takes the likeliest,
# which has both its ends right more often.
_SHARPNESS = 8


def narrow_causes(found: Sequence[Prediction], members: Members, batch: Batch, run: Run) -> None:
    """In the batch's predictions, put the words of each cause in place of its whole clause."""
    pairs = [
        (start + pair.emotion, start + pair.cause)
        for one, start in zip(found, batch.documents.tolist(), strict=False)
        for pair in one.pairs
    ]
    chosen = iter(_cause_words(members, batch, np.array(pairs), run).tolist() if pairs else ())
    for one in filter(lambda one: one.pairs, found):
        source, words = one.source, one.source.words
        places = {at: source.word_spans(at, words[at]) for at in {pair.cause for pair in one.pairs}}
        for at, (pair, (first, last)) in enumerate(zip(one.pairs, chosen, strict=False)):
            if typed := [span for span in places[pair.cause][first:last] if span[0] < span[1]]:
                start, end = typed[0][0], typed[-1][1]
                one.pairs[at] = pair._replace(
                    cause_text=source.text[start:end], cause_span=(start, end)
                )


def _cause_words(members: Members, batch: Batch, pairs: Ints, run: Run) -> Ints:
    """[pairs, 2]: the first word and the last + 1, within the cause. (0, 0) if it has none."""
    lengths = np.diff(batch.clauses)[pairs[:, 1]]
    chosen, worded = np.zeros_like(pairs), lengths.nonzero()[0]
    parts = lengths[worded].cumsum() // _WORDS_AT_ONCE
    for part in (worded[parts == number] for number in np.unique(parts)):
        pointed = [finder(batch, states, pairs[part], run) for finder, states in members]
        logits, offsets = mean_of([one.logits for one in pointed]), pointed[0].offsets
        rows = np.arange(len(logits))
        best, _ = _native.best_spans(
            _SHARPNESS * logits, offsets, offsets[:-1], rows, rows[:, None] + (0, 1)
        )
        chosen[part] = best - offsets[:-1, None]
    return chosen
