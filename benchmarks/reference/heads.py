"""What the package adds to the papers' networks: the category, and a cause's words."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.reference.batch import Batch, indices
from benchmarks.reference.layers import BiLSTM, Dense, Layer, Pooling, Weights
from benchmarks.reference.phrase import END, INSIDE, NONE, START

CONTEXT_WEIGHT, SPAN_WEIGHT = 0.5, 0.1  # in the loss


class Categoriser(nn.Module):
    """Without dropout, as is `SpanFinder`: both serve the tests alone."""

    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.words = Dense(weights, "categories.words")
        self.pool = Pooling(weights, "categories.pool")
        self.label = Dense(weights, "categories.label")
        in_context = "categories.context.bias" in weights
        self.context = Dense(weights, "categories.context") if in_context else None

    def loss(self, batch: Batch, vectors: Tensor, states: Tensor | None) -> Tensor:
        gold = indices(batch.categories)
        logits = self.label(self.pool(self.words(vectors.detach()), batch.words))
        total = F.cross_entropy(logits, gold, ignore_index=-1)
        if self.context is None:
            return total
        every = torch.arange(len(states))
        same = batch.same_speaker(every[:, None], every) == 1
        later = same & (every > every[:, None])
        following = later & (later.cumsum(1) == 1)  # [i, j]: j is the next turn of i's speaker
        mood = (following | following.T).to(states.dtype) @ states
        logits = self.context(torch.cat([states, mood], 1))
        return total + CONTEXT_WEIGHT * F.cross_entropy(logits, gold, ignore_index=-1)


class SpanFinder(nn.Module):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self.pair = Dense(weights, "spans.pair")
        self.table = Layer(weights, "spans", ("distances",))
        self.lstm = BiLSTM(weights, "spans.lstm")
        self.pointer = Dense(weights, "spans.pointer")

    def loss(self, batch: Batch, words: Tensor, emotion: Tensor, cause: Tensor) -> Tensor:
        """Pair by pair and span by span. `words` are the cause encoder's states."""
        farthest, losses = len(self.table.distances) // 2, []
        spans = indices(batch.spans).tolist()
        for e, c in sorted({(e, c) for e, c, _, _ in spans}):
            distance = self.table.distances[farthest + max(-farthest, min(c - e, farthest))]
            x = words[batch.words.owner == c] + self.pair(torch.cat([emotion[e], cause[c]]))
            logits = self.pointer(self.lstm.rectangle((x + distance)[:, None])[:, 0])
            scores = {
                (s, t): logits[s, START] + logits[t - 1, END] + logits[s:t, INSIDE].sum()
                for t in range(1, len(x) + 1)
                for s in range(t)
            }
            every = torch.stack([*scores.values(), logits[0, NONE]])
            right = torch.stack([scores[s, t] for *pair, s, t in spans if pair == [e, c]])
            losses.append(every.logsumexp(0) - right.logsumexp(0))
        return SPAN_WEIGHT * torch.stack(losses).mean()
