"""The emotion's category, which the papers do not predict.

It comes from a small network of its own over the emotion clause's words, which leaves the papers'
models as they are. But a turn such as "What?" says little alone, so in a conversation the main
network is also taught to tell the category from its state, which has seen the turns around it.
"""

from dataclasses import replace

from ecpe_fast.arrays import Floats, Ints, mean_of
from ecpe_fast.layers import (
    AttentionPooling,
    Dense,
    Parameters,
    Run,
    concatenate,
    cross_entropy,
    gather,
    take,
    take_sum,
)
from ecpe_fast.networks.batches import Batch, Labels

# (width, dropout). A conversation has many more emotions to learn from than a news story.
_PLAIN, _IN_CONVERSATION = (32, 0.3), (96, 0.15)
_CONTEXT_WEIGHT = 0.5  # in the loss


class Categoriser:
    def __init__(
        self,
        parameters: Parameters,
        dimension: int,
        categories: int,
        state_width: int,
        speakers: bool,
    ) -> None:
        """With a `state_width` of 0 it sees no context."""
        self.speakers = speakers
        width, self.dropout = _IN_CONVERSATION if state_width else _PLAIN
        self.word_layer = Dense(parameters, "categories.words", dimension, width)
        self.pool = AttentionPooling(parameters, "categories.pool", width)
        self.label = Dense(parameters, "categories.label", width, categories)
        self.context = None
        if state_width:
            self.context = Dense(parameters, "categories.context", 2 * state_width, categories)

    def __call__(self, batch: Batch, states: Floats, clauses: Ints, run: Run) -> Floats:
        """Logits: [clauses, categories]."""
        return mean_of(self._opinions(batch, states, clauses, run))

    def loss(self, batch: Batch, states: Floats, labels: Labels, run: Run) -> float:
        clauses = (labels.category >= 0).nonzero()[0]
        opinions = self._opinions(batch, states, clauses, run)
        return sum(
            cross_entropy(logits, labels.category[clauses], run, scale=weight)
            for logits, weight in zip(opinions, (1, _CONTEXT_WEIGHT), strict=False)
        )

    def _opinions(self, batch: Batch, states: Floats, clauses: Ints, run: Run) -> list[Floats]:
        """The logits by the clause's words, and then by its context."""
        # Adversarial noise is aimed at the main network alone.
        words, offsets = batch.words.detached().take(batch.clauses, clauses)
        projected = gather(words.dropped(self.dropout, run).through(self.word_layer, run), run)
        opinions = [self.label(self.pool(projected, offsets, run), run)]
        if self.context:
            # A speaker's mood lasts, so their own last and next turns say more than the others'.
            own_turns = (batch if self.speakers else replace(batch, speakers=None)).own_turns()
            mood = take_sum([(states, turns[clauses]) for turns in own_turns], run)
            x = concatenate([take([(states, clauses)], run), mood], run)
            opinions.append(self.context(x, run))
        return opinions
