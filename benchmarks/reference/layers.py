"""Layers that keep PyTorch's layout inside, and speak the package's at their edges."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from benchmarks.reference.batch import Sequences

Weights = Mapping[str, np.ndarray]
Read = Callable[[nn.Parameter], np.ndarray]


def parameter(array: np.ndarray) -> nn.Parameter:
    return nn.Parameter(torch.from_numpy(np.array(array, order="C")))


class Layer(nn.Module):
    """Owns the parameters `name`.PART."""

    def __init__(self, weights: Weights, name: str, parts: tuple[str, ...]) -> None:
        super().__init__()
        self.name = name
        for part in parts:
            self.register_parameter(part, parameter(weights[f"{name}.{part}"]))

    def export(self, read: Read) -> dict[str, np.ndarray]:
        return {f"{self.name}.{part}": read(value) for part, value in self.named_parameters()}


class Dense(Layer):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__(weights, name, ("weight", "bias"))

    def forward(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight.T, self.bias)

    def half_square_norm(self) -> Tensor:
        return (self.weight.square().sum() + self.bias.square().sum()) / 2


class ScaleShift(Layer):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__(weights, name, ("scale", "shift"))

    def forward(self, x: Tensor) -> Tensor:
        return torch.addcmul(self.shift, x, self.scale)


class SameSpeaker(Layer):
    """The rows for another speaker and the same one, and zeros for `Batch.same_speaker`'s 2."""

    def __init__(self, weights: Weights, name: str) -> None:
        name, self.part = name.rsplit(".", 1)
        super().__init__(weights, name, (self.part,))

    def forward(self, same: Tensor) -> Tensor:
        return F.embedding(same, F.pad(getattr(self, self.part), (0, 0, 0, 1)))


class Pooling(Layer):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__(weights, name, ("weight", "bias", "query"))

    def forward(self, states: Tensor, sequences: Sequences) -> Tensor:
        """[rows, W] -> [sequences, W]; an empty sequence pools to zero."""
        shares = self.shares(states, sequences)
        pooled = shares.new_zeros(sequences.count, states.shape[1])
        return pooled.index_add(0, sequences.owner, states * shares[:, None])

    def shares(self, states: Tensor, sequences: Sequences) -> Tensor:
        owner = sequences.owner
        scores = (F.linear(states, self.weight.T, self.bias).tanh() @ self.query[:, None])[:, 0]
        scores = scores.to(self.query.dtype)  # under autocast, the sums stay in fp32
        zeros = scores.new_zeros(sequences.count)
        top = zeros.scatter_reduce(0, owner, scores.detach(), "amax", include_self=False)
        shares = (scores - top[owner]).exp()
        return shares / zeros.index_add(0, owner, shares).index_select(0, owner)


class BiLSTM(Layer):
    """One oneDNN call for each direction and bucket: a packed sequence would bypass oneDNN."""

    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__(weights, name, ())
        inputs = np.split(weights[f"{name}.input.weight"], 2, axis=1)
        biases = np.split(weights[f"{name}.input.bias"], 2)
        self.inputs = nn.ParameterList(parameter(part.T) for part in inputs)
        self.biases = nn.ParameterList(parameter(part) for part in biases)
        self.recurrents = nn.ParameterList(parameter(w.T) for w in weights[f"{name}.recurrent"])
        self.register_buffer("second_bias", torch.zeros_like(self.biases[0]))
        self.hidden = self.recurrents[0].shape[1]

    def export(self, read: Read) -> dict[str, np.ndarray]:
        return {
            f"{self.name}.input.weight": np.hstack([read(part).T for part in self.inputs]),
            f"{self.name}.input.bias": np.hstack([read(part) for part in self.biases]),
            f"{self.name}.recurrent": np.stack([read(part).T for part in self.recurrents]),
        }

    def forward(self, x: Tensor, sequences: Sequences) -> Tensor:
        """[rows, D] -> [rows, 2H]"""
        if not len(x):
            return x.new_zeros(0, 2 * self.hidden)
        sizes = [steps * count for steps, count in sequences.shapes]
        halves = []
        for direction in (0, 1):
            buckets = x.index_select(0, sequences.sources[direction]).split(sizes)
            states = [
                self._run(bucket.unflatten(0, shape), direction).flatten(0, 1)
                for bucket, shape in zip(buckets, sequences.shapes, strict=True)
            ]
            halves.append(torch.cat(states).index_select(0, sequences.slots[direction]))
        return torch.cat(halves, 1)

    def rectangle(self, x: Tensor) -> Tensor:
        """[steps, sequences, D] -> [steps, sequences, 2H]"""
        if not x.numel():
            return x.new_zeros(*x.shape[:2], 2 * self.hidden)
        return torch.cat([self._run(x, 0), self._run(x.flip(0), 1).flip(0)], 2)

    def _run(self, x: Tensor, direction: int) -> Tensor:
        zeros = x.new_zeros(1, x.shape[1], self.hidden)
        weights = self.inputs[direction], self.recurrents[direction]
        biases = self.biases[direction], self.second_bias
        return torch.lstm(
            x, (zeros, zeros), weights + biases, True, 1, 0.0, self.training, False, False
        )[0]


class ClauseEncoder(nn.Module):
    def __init__(self, weights: Weights, name: str) -> None:
        super().__init__()
        self.lstm = BiLSTM(weights, f"{name}.lstm")
        self.pool = Pooling(weights, f"{name}.pool")

    def forward(self, vectors: Tensor, words: Sequences) -> tuple[Tensor, Tensor]:
        """[words, D] -> [clauses, 2H], and the words' states"""
        states = self.lstm(vectors, words)
        return self.pool(states, words), states
