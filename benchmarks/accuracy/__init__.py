"""Accuracy on the public corpora: `python -m benchmarks.accuracy`."""
