"""From labelled documents to a `Model`."""

from ecpe_fast.training.run import PRECISIONS, Interrupted, train

__all__ = ["PRECISIONS", "Interrupted", "train"]
