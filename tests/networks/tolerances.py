"""How near to PyTorch in float64 a network's arrays must be."""

import numpy as np
import pytest

from ecpe_fast import kernels

EPSILON = np.finfo(np.float32).eps
# Our tanh and sigmoid are within 3e-7 in absolute terms, where PyTorch's are in relative terms.
SLACK = 32
BF16_ROUNDING = 2.0**-8

needs_bf16 = pytest.mark.skipif("bf16" not in kernels.precisions(), reason="this CPU has no bf16")


def assert_matches(found, expected_in):
    """An array's tolerance is a multiple of what PyTorch itself loses on it in float32."""
    exact, rounded = expected_in(np.float64), expected_in(np.float32)
    assert found.keys() == exact.keys()
    for name, value in exact.items():
        lost = max(np.abs(rounded[name] - value).max(), EPSILON * np.abs(value).max())
        np.testing.assert_allclose(found[name], value, rtol=0, atol=SLACK * lost, err_msg=name)


def assert_near_in_bf16(found, exact):
    """Each array is off by a few roundings of its length, and some by more than fp32 would be."""
    assert found.keys() == exact.keys()
    # A gradient whose terms cancel, as a softmax's do, keeps the errors of those terms.
    floor = 0.01 * max(np.linalg.norm(value) for name, value in exact.items() if name != "loss")
    errors = {
        name: np.linalg.norm(found[name] - value) / max(np.linalg.norm(value), floor)
        for name, value in exact.items()
    }
    assert 100 * EPSILON < max(errors.values()) < 8 * BF16_ROUNDING, errors
