"""Affine layers."""

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats
from ecpe_fast.layers.initial import Initial, constant, glorot
from ecpe_fast.layers.parameters import Parameters
from ecpe_fast.layers.tape import Run


class Dense:
    """y = x W + b. It starts Glorot-uniform with zero biases, unless told otherwise."""

    def __init__(
        self,
        parameters: Parameters,
        name: str,
        inputs: int,
        outputs: int,
        weight: Initial | None = None,
        bias: Initial | None = None,
    ) -> None:
        self.outputs = outputs
        self.weight = parameters.add(
            f"{name}.weight", (inputs, outputs), weight or glorot(inputs, outputs)
        )
        self.bias = parameters.add(f"{name}.bias", (outputs,), bias or constant(0))

    @classmethod
    def head(cls, parameters: Parameters, name: str, inputs: int, outputs: int) -> "Dense":
        """One that starts as the network's pooling and softmax layers do."""
        initial = parameters.scheme.head(inputs)
        return cls(parameters, name, inputs, outputs, initial, initial)

    def __call__(self, x: Floats, run: Run, out: Floats | None = None) -> Floats:
        threads = run.threads
        y = _native.dense(x, self.weight.packed(threads)[0], self.bias.value, out, threads)
        if tape := run.tape:

            def backward(d_y: Floats) -> None:
                self.learn(x, d_y, run)
                if tape.needs_gradient(x):
                    transposed = self.weight.packed(threads, transposed=True)[0]
                    tape.give(x, _native.dense(d_y, transposed, None, None, threads))

            tape.record(y, backward)
        return y

    def learn(self, x: Floats, d_y: Floats, run: Run) -> None:
        """Add to the gradients of W and b."""
        weight = self.weight
        _native.dense_backward(
            x, d_y, weight.gradient, self.bias.gradient, weight.precision, run.threads
        )

    def l2_loss(self, strength: float) -> float:
        """strength * (|W|² + |b|²) / 2, whose gradient is added at once."""
        for part in (self.weight, self.bias):
            part.gradient += strength * part.value
        return strength / 2 * sum(float(np.square(p.value).sum()) for p in (self.weight, self.bias))


class HeadwiseDense:
    """A square map of its own for each head: [rows, heads * width] in and out."""

    def __init__(
        self, parameters: Parameters, name: str, heads: int, width: int, bias: bool
    ) -> None:
        initial = glorot(width, heads * width)
        self.weight = parameters.add(f"{name}.weight", (heads, width, width), initial)
        self.bias = parameters.add(f"{name}.bias", (heads, width), constant(0)) if bias else None
        self.columns = [slice(head * width, (head + 1) * width) for head in range(heads)]

    def __call__(self, x: Floats, run: Run) -> Floats:
        y = self._product(x, run, transposed=False)
        if tape := run.tape:

            def backward(d_y: Floats) -> None:
                for head, at in enumerate(self.columns):
                    _native.dense_backward(
                        x[:, at],
                        d_y[:, at],
                        self.weight.gradient[head],
                        self.bias.gradient[head] if self.bias else None,
                        self.weight.precision,
                        run.threads,
                    )
                tape.give(x, self._product(d_y, run, transposed=True))

            tape.record(y, backward)
        return y

    def _product(self, x: Floats, run: Run, transposed: bool) -> Floats:
        y = np.empty(x.shape, np.float32)
        for head, packed in enumerate(self.weight.packed(run.threads, transposed)):
            bias = self.bias.value[head] if self.bias and not transposed else None
            at = self.columns[head]
            _native.dense(x[:, at], packed, bias, y[:, at], run.threads)
        return y


class ScaleShift:
    """y = x * scale + shift, column by column."""

    def __init__(self, parameters: Parameters, name: str, width: int) -> None:
        self.scale = parameters.add(f"{name}.scale", (width,), constant(1))
        self.shift = parameters.add(f"{name}.shift", (width,), constant(0))

    def __call__(self, x: Floats, run: Run) -> Floats:
        y = _native.scale_shift(x, self.scale.value, self.shift.value, run.threads)
        if tape := run.tape:

            def backward(d_y: Floats) -> None:
                self.scale.gradient += np.einsum("ij,ij->j", d_y, x)
                self.shift.gradient += d_y.sum(0)
                tape.give(x, _native.scale_shift(d_y, self.scale.value, None, run.threads))

            tape.record(y, backward)
        return y
