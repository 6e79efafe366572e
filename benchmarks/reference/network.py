"""What all the networks share: prediction, gradients, and a training step."""

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.reference.batch import Batch
from benchmarks.reference.layers import Layer, Read

SIDES = ("emotion", "cause")
Outputs = dict[str, Tensor]


class Network(nn.Module):
    """Computes in its weights' dtype, or under autocast once `bf16` is set."""

    bf16 = False

    def forward(self, batch: Batch) -> Outputs:
        """Logits, by name."""
        raise NotImplementedError

    def loss(self, batch: Batch, outputs: Outputs) -> Tensor:
        raise NotImplementedError

    def probabilities(self, outputs: Outputs) -> Outputs:
        return {name: logits.softmax(-1) for name, logits in outputs.items()}

    def predict(self, batch: Batch) -> dict[str, np.ndarray]:
        """Probabilities by name, without dropout."""
        with torch.inference_mode():
            found = self.probabilities(self._run(batch, training=False))
        return {name: value.numpy() for name, value in found.items()}

    def backward(self, batch: Batch) -> float:
        """Replace the gradients with this batch's, and return its loss."""
        self.zero_grad()
        loss = self.loss(batch, self._run(batch, training=True))
        loss.backward()
        for value in self.parameters():
            if value.grad is None:  # Adam would skip it, rather than let its momentum run on
                value.grad = torch.zeros_like(value)
        return loss.item()

    def weights(self) -> dict[str, np.ndarray]:
        return self._export(lambda value: value.detach().numpy().copy())

    def gradients(self) -> dict[str, np.ndarray]:
        return self._export(lambda value: value.grad.numpy().copy())

    @property
    def dtype(self) -> torch.dtype:
        return next(self.parameters()).dtype

    def word_vectors(self, batch: Batch) -> Tensor:
        return torch.as_tensor(batch.vectors, dtype=self.dtype)

    def _run(self, batch: Batch, training: bool) -> Outputs:
        if self.training != training:
            self.train(training)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.bf16):
            outputs = self(batch)
        dtype = self.dtype
        return {name: x.to(dtype) if x.is_floating_point() else x for name, x in outputs.items()}

    def _export(self, read: Read) -> dict[str, np.ndarray]:
        layers = (module for module in self.modules() if isinstance(module, Layer))
        return {name: array for layer in layers for name, array in layer.export(read).items()}


class Trainer:
    """Fused Adam, with the gradient's norm clipped at `clip` if given."""

    def __init__(self, network: Network, rate: float = 0.005, clip: float | None = None) -> None:
        self.network = network
        self.clip = clip
        self.parameters = list(network.parameters())
        self.adam = torch.optim.Adam(self.parameters, rate, fused=True)

    def step(self, batch: Batch) -> float:
        """Update the weights, and return the loss before the update."""
        loss = self.network.backward(batch)
        if self.clip:
            nn.utils.clip_grad_norm_(self.parameters, self.clip, foreach=True)
        self.adam.step()
        return loss
