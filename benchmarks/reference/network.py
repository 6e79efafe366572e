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

    def backward(self, batch: Batch, add: bool = False) -> float:
        """Replace the gradients with this batch's, or `add` to them, and return its loss."""
        if not add:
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
    """Fused AdamW, with the package's other options.

    Args:
        clip: The gradient's largest norm.
        average: The decay of a running average of the weights, if one is kept.
        adversarial: The length of each document's adversarial noise, in word vectors.
    """

    def __init__(
        self,
        network: Network,
        rate: float = 0.005,
        clip: float | None = None,
        weight_decay: float = 0.0,
        average: float = 0.0,
        adversarial: float = 0.0,
    ) -> None:
        self.network = network
        self.clip, self.decay, self.adversarial = clip, average, adversarial
        self.parameters = list(network.parameters())
        self.average = [value.detach().clone() for value in self.parameters if average]
        self.adam = torch.optim.AdamW(self.parameters, rate, weight_decay=weight_decay, fused=True)

    def resume(self, first_moments: Network, second_moments: Network, updates: int) -> None:
        """Go on from Adam's state, given as networks that have the moments for weights."""
        moments = first_moments.parameters(), second_moments.parameters()
        for value, first, second in zip(self.parameters, *moments, strict=True):
            self.adam.state[value] = {
                "step": torch.tensor(float(updates)),
                "exp_avg": first.detach().clone(),
                "exp_avg_sq": second.detach().clone(),
            }

    def step(self, batch: Batch, sources: Tensor | None = None) -> float:
        """Update the weights, and return the loss before the update.

        sources: [words], the document of each, for adversarial noise.
        """
        loss = (
            self._two_passes(batch, sources) if self.adversarial else self.network.backward(batch)
        )
        if self.clip:
            nn.utils.clip_grad_norm_(self.parameters, self.clip, foreach=True)
        self.adam.step()
        if self.average:
            with torch.no_grad():
                torch._foreach_lerp_(self.average, self.parameters, 1 - self.decay)
        return loss

    def _two_passes(self, batch: Batch, sources: Tensor) -> float:
        """On the batch, and with the same masks on its vectors moved up the loss's gradient."""
        plain, masks = batch.vectors, torch.get_rng_state()
        batch.vectors = vectors = self.network.word_vectors(batch).detach().requires_grad_()
        loss = self.network.backward(batch)
        with torch.no_grad():
            length = self.adversarial * vectors.square().sum(1).mean().sqrt()
            norms = sources.bincount(vectors.grad.square().sum(1)).sqrt()
            batch.vectors = vectors + vectors.grad * (length / (norms + 1e-12))[sources, None]
        torch.set_rng_state(masks)
        self.network.backward(batch, add=True)
        batch.vectors = plain
        return loss
