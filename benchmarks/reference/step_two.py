"""Step two of the two-step family: which (emotion, cause) candidates are pairs."""

import math

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.buckets import length_buckets, padded_rows
from benchmarks.reference.batch import Batch
from benchmarks.reference.layers import (
    ClauseEncoder,
    Dense,
    Layer,
    Pooling,
    SameSpeaker,
    ScaleShift,
    Weights,
)
from benchmarks.reference.network import SIDES, Network, Outputs


class StepTwo(Network):
    """`predict` gives `pairs` [candidates, 2]. The table of distances has no gradient."""

    def __init__(
        self,
        weights: Weights,
        *,
        class_weights: tuple[float, float] = (1.0, 1.0),
        l2: float = 1e-5,
        word_dropout: float = 0.0,
        label_dropout: float = 0.0,
    ) -> None:
        super().__init__()
        self.register_buffer("distances", torch.tensor(weights["pairs.distances"]))
        self.reach = len(self.distances) // 2
        self.label = Dense(weights, "pairs.label")
        self.class_weights, self.l2 = class_weights, l2
        self.word_dropout, self.label_dropout = word_dropout, label_dropout
        self.add_layers(weights)

    def add_layers(self, weights: Weights) -> None:
        raise NotImplementedError

    def features(self, batch: Batch, vectors: Tensor) -> Tensor:
        """What the softmax layer sees of each candidate."""
        raise NotImplementedError

    def forward(self, batch: Batch) -> Outputs:
        if not len(batch.candidates):
            return {"pairs": self.distances.new_zeros(0, 2)}
        vectors = F.dropout(self.word_vectors(batch), self.word_dropout, self.training)
        features = F.dropout(self.features(batch, vectors), self.label_dropout, self.training)
        return {"pairs": self.label(features)}

    def loss(self, batch: Batch, outputs: Outputs) -> Tensor:
        logits, gold = outputs["pairs"], batch.is_pair(*batch.candidate_clauses())
        total = F.cross_entropy(
            logits, gold, logits.new_tensor(self.class_weights), reduction="sum"
        )
        return total / max(2 * len(gold), 1) + self.l2 * self.label.half_square_norm()

    def weights(self) -> dict[str, np.ndarray]:
        return super().weights() | {"pairs.distances": self.distances.numpy().copy()}

    def distance(self, offsets: Tensor) -> Tensor:
        return F.embedding(offsets + self.reach, self.distances)


class PlainStepTwo(StepTwo):
    """Xia and Ding, ACL 2019."""

    def add_layers(self, weights: Weights) -> None:
        self.encoder = ClauseEncoder(weights, "pairs.encoder")

    def features(self, batch: Batch, vectors: Tensor) -> Tensor:
        clauses, _ = self.encoder(vectors, batch.words)
        emotion, cause = batch.candidate_clauses()
        return torch.cat([clauses[emotion], clauses[cause], self.distance(cause - emotion)], 1)


class Question(nn.Module):
    """One side's multi-head attention. With one query a head, no key or value is ever formed."""

    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.query = Dense(weights, f"{name}.query")
        self.key = Layer(weights, f"{name}.key", ("weight",))
        self.value = Layer(weights, f"{name}.value", ("weight", "bias"))
        self.output = Dense(weights, f"{name}.output")
        self.norm = ScaleShift(weights, f"{name}.norm")

    def ask(self, x: Tensor) -> Tensor:
        """[candidates, X] -> the folded queries, [candidates, heads, X]"""
        queries = self.query(x).unflatten(1, (-1, x.shape[1])).transpose(0, 1)
        return torch.bmm(queries, self.key.weight).transpose(0, 1)

    def answer(self, x: Tensor, pooled: Tensor) -> Tensor:
        """[candidates, X] and [candidates, heads, X] -> [candidates, X]"""
        values = torch.baddbmm(self.value.bias[:, None], pooled.transpose(0, 1), self.value.weight)
        return self.norm(self.output(values.transpose(0, 1).flatten(1)) + x)


class DualQuestioning(StepTwo):
    """DQAN (Sun, Yin and Yu, IJCNN 2021). Candidates share their document's clause vectors."""

    # If set, it gets each candidate's weights: [the emotion's heads and the cause's, context]
    attention: dict[int, Tensor] | None = None

    def add_layers(self, weights: Weights) -> None:
        self.words = Dense(weights, "pairs.words")
        self.pool = Pooling(weights, "pairs.pool")
        self.norm = ScaleShift(weights, "pairs.norm")
        self.speaker = SameSpeaker(weights, "pairs.speaker") if "pairs.speaker" in weights else None
        self.questions = nn.ModuleList(Question(weights, f"pairs.{side}") for side in SIDES)

    def features(self, batch: Batch, vectors: Tensor) -> Tensor:
        clauses = self.pool(self.words(vectors), batch.words)
        emotion, cause = batch.candidate_clauses()

        def seen(at: Tensor, e: Tensor, c: Tensor) -> Tensor:
            parts = F.embedding(at, clauses), self.distance(at - e), self.distance(at - c)
            x = self.norm(torch.cat(parts, -1))
            return x + self.speaker(batch.same_speaker(e, at)) if self.speaker else x

        asked = [
            (q, seen(at, emotion, cause))
            for q, at in zip(self.questions, (emotion, cause), strict=True)
        ]
        queries = torch.cat([question.ask(x) for question, x in asked], 1)

        start = batch.clauses.start[emotion].maximum(emotion.maximum(cause) - self.reach).numpy()
        stop = batch.clauses.stop[emotion].minimum(emotion.minimum(cause) + self.reach + 1).numpy()
        buckets = length_buckets(stop - start, batch.slack)
        order = torch.from_numpy(np.concatenate(buckets))
        grouped = queries.index_select(0, order).split([len(bucket) for bucket in buckets])
        pooled = []
        for bucket, query in zip(buckets, grouped, strict=True):
            rows, real = map(torch.from_numpy, padded_rows(start[bucket], (stop - start)[bucket]))
            x = seen(rows.T, emotion[bucket, None], cause[bucket, None])  # [bucket, clauses, X]
            scores = torch.bmm(query, x.mT) / math.sqrt(x.shape[2])
            shares = scores.masked_fill(~real.T[:, None], -torch.inf).softmax(2)
            pooled.append(torch.bmm(shares, x))
            if self.attention is not None:
                self.attention.update(zip(bucket.tolist(), shares, strict=True))
        halves = torch.cat(pooled).index_select(0, order.argsort()).chunk(2, 1)
        return torch.cat([q.answer(x, half) for (q, x), half in zip(asked, halves, strict=True)], 1)
