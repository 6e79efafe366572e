"""These tests need only NumPy and pytest, so that they also run under sanitizers and emulators.

ECPE_FAST_SHAPES sets how many random shapes each test draws.
"""

import os

import numpy as np
import pytest

# Some tests need every thread that they ask for, and ask for more than there are cores.
os.environ.setdefault("OMP_DYNAMIC", "false")
os.environ.setdefault("OMP_WAIT_POLICY", "passive")

SHAPES = int(os.environ.get("ECPE_FAST_SHAPES", 6))

FP32, BF16 = 2.0**-24, 2.0**-8  # the largest relative error of one rounding
ACTIVATION = 3e-7  # of the kernels' exp, sigmoid and tanh
ROUGH_ACTIVATION = 1e-3  # the typical error of those that int8 uses
TINY = 2.0**-126  # anything smaller is flushed to zero
DEVIATIONS = 8


class Estimate:
    """A float64 value, and the square of the error that a kernel may have made in each element.

    Each operation passes its operands' errors on and adds its own, taking each rounding at its
    largest and different roundings as independent. So a tolerance comes from the operands.
    """

    __array_ufunc__ = None  # an array on the left hands the operation over

    def __init__(self, value, variance=0.0):
        self.value = np.array(value, np.float64)
        self.variance = np.zeros_like(self.value) + variance

    def check(self, found):
        assert found.dtype == np.float32
        assert found.shape == self.value.shape
        tolerance = DEVIATIONS * (np.sqrt(self.variance) + TINY)
        excess = np.max(np.abs(found - self.value) / tolerance, initial=0)
        assert excess <= 1, f"an error of {excess:.3g} times its tolerance in {found.shape}"

    def __getitem__(self, at):
        return Estimate(self.value[at], self.variance[at])

    def __setitem__(self, at, other):
        self.value[at], self.variance[at] = other.value, other.variance

    @property
    def T(self):
        return Estimate(self.value.T, self.variance.T)

    def __add__(self, other):
        other = _estimate(other)
        return _rounded(self.value + other.value, self.variance + other.variance)

    def __mul__(self, other):
        other = _estimate(other)
        passed = self.variance * other.value**2 + other.variance * (self.value**2 + self.variance)
        return _rounded(self.value * other.value, passed)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other):
        return self + other * -1

    def __rsub__(self, other):
        return self * -1 + other

    def __pow__(self, power):
        value = self.value**power
        return _rounded(value, self.variance * (power * value / (self.value + TINY)) ** 2)

    def sum(self, axis):
        value = self.value.sum(axis, keepdims=True)
        squares = (self.value**2).sum(axis, keepdims=True)
        own = _summing(value, squares, self.value.shape[axis])
        return Estimate(value, self.variance.sum(axis, keepdims=True) + own)

    def dot(self, other, precision="fp32", peak=None):
        """int8 scales each row by `peak` or else its own, and each of `other`'s columns."""
        a, b = self._narrowed(precision, 1, peak), _estimate(other)._narrowed(precision, 0, None)
        value, a2, b2 = a.value @ b.value, a.value**2, b.value**2
        passed = a.variance @ b2 + (a2 + a.variance) @ b.variance
        return Estimate(value, passed + _summing(value, a2 @ b2, len(b2) + 2))

    def tanh(self, precision="fp32"):
        error = ROUGH_ACTIVATION if precision == "int8" else ACTIVATION
        value = np.tanh(self.value)
        return Estimate(value, self.variance * (1 - value**2) ** 2 + error**2)

    def sigmoid(self, precision="fp32"):
        error = ROUGH_ACTIVATION if precision == "int8" else ACTIVATION
        value = (1 + np.tanh(self.value / 2)) / 2
        return Estimate(value, self.variance * (value * (1 - value)) ** 2 + error**2)

    def log(self):
        return _rounded(np.log(self.value), self.variance / self.value**2)

    def shifted_exp(self):
        """exp(x - its row's largest)"""
        x = (self - self.value.max(1, keepdims=True, initial=-1e30)) * 1
        value = np.exp(x.value)
        return Estimate(value, (x.variance + ACTIVATION**2) * value**2)

    def softmax(self):
        exponentials = self.shifted_exp()
        return exponentials * exponentials.sum(1) ** -1 if self.value.size else self

    def softmax_gradient(self, d_self):
        """Of the logits whose softmax this is."""
        return self * (d_self - (self * d_self).sum(1))

    def _narrowed(self, precision, axis, peak):
        if precision == "fp32":
            return self
        peak = peak or np.abs(self.value).max(axis, keepdims=True, initial=0)
        steps = largest_int8_weight() if axis == 0 else 127
        error = BF16 * self.value if precision == "bf16" else peak / (2 * steps)
        return Estimate(self.value, self.variance + error**2 / 3)  # evenly spread over ±error


def largest_int8_weight():
    from ecpe_fast import kernels  # only once the variables above are set

    return 64 if kernels.instruction_set() in ("avx2", "avx512") else 127


def _estimate(x):
    return x if isinstance(x, Estimate) else Estimate(x)


def _rounded(value, variance):
    return Estimate(value, variance + (FP32 * value) ** 2)


def _summing(total, squares, terms):
    """Each addition rounds a partial sum, which is about as large as the total or its terms."""
    return terms * FP32**2 * (total**2 + squares)


class Draw:
    """Seeded sizes and arrays."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def size(self, largest):
        """From 1 up, with small ones the likeliest: they have the most special cases."""
        return 1 + int(largest * self.random.random() ** 2)

    def lengths(self, most, longest):
        return self.random.integers(0, self.size(longest) + 1, self.size(most))

    def floats(self, *shape, scale=1.0):
        return (self.random.standard_normal(shape) * scale).astype(np.float32)

    def weight(self, *shape):
        return self.floats(*shape, scale=shape[-2] ** -0.5)


@pytest.fixture
def exact():
    return Estimate


@pytest.fixture
def largest_weight():
    return largest_int8_weight()


@pytest.fixture
def draw():
    return Draw(0)


@pytest.fixture(params=range(1, SHAPES + 1))
def each_draw(request):
    return Draw(request.param)
