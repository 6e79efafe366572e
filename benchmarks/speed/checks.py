"""How near an engine's results must be to the reference's before it is timed."""

# The least share of pairs in common, and their scores' largest mean gap.
FP32_TOLERANCE = 0.99, 1e-4
REDUCED_TOLERANCE = 0.97, 0.02
LOSS_TOLERANCE = 0.01  # of an epoch's mean loss


def check_pairs(name: str, found: dict, expected: dict) -> str:
    """Both map pairs to scores. The engine's `name` holds its precision."""
    if not expected:
        raise SystemExit("the reference finds no pairs, so nothing could be checked")
    common = found.keys() & expected.keys()
    share = len(common) / len(found.keys() | expected.keys())
    gap = sum(abs(found[pair] - expected[pair]) for pair in common) / max(len(common), 1)
    least_share, largest_gap = FP32_TOLERANCE if "fp32" in name else REDUCED_TOLERANCE
    verdict = f"{share:.1%} of {len(expected)} pairs, scores off by {gap:.0e}"
    return _judged(name, share >= least_share and gap <= largest_gap, verdict)


def check_losses(name: str, found: list[float], expected: list[float]) -> str:
    stages = list(zip(found, expected, strict=True))
    verdict = "; ".join(f"loss {own:.4f} against {other:.4f}" for own, other in stages)
    return _judged(
        name, all(abs(own / other - 1) <= LOSS_TOLERANCE for own, other in stages), verdict
    )


def _judged(name: str, is_near: bool, verdict: str) -> str:
    if is_near:
        return verdict
    if name.startswith(("PyTorch", "ONNX Runtime")) and "fp32" not in name:
        return f"{verdict}: outside the limits"  # a peer's own rounding, which only helps its speed
    raise SystemExit(f"{name} is too far from the reference: {verdict}")
