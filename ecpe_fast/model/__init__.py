"""A trained model, and its file."""

from ecpe_fast.model.facade import PRECISIONS, Model, load
from ecpe_fast.model.file import Contents, Epoch

__all__ = ["PRECISIONS", "Contents", "Epoch", "Model", "load"]
