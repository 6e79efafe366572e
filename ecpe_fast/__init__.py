"""Emotion-cause pair extraction that trains and runs fast on a CPU."""

# A checkout's folder hides the installed package, which is the one with the compiled extension.
__path__ = __import__("pkgutil").extend_path(__path__, __name__)

from importlib import import_module
from typing import TYPE_CHECKING

from ecpe_fast.analysis.scores import Score, Scores
from ecpe_fast.documents import Document, SpanLabel
from ecpe_fast.errors import (
    DependencyError,
    Error,
    FileError,
    InputError,
    InputWarning,
    TrainingError,
)
from ecpe_fast.inference.explanations import Explanation
from ecpe_fast.inference.predictions import Clause, Emotion, Pair, Prediction
from ecpe_fast.model import Model, load
from ecpe_fast.model.file import Epoch

if TYPE_CHECKING:
    from ecpe_fast import datasets, kernels, vectors
    from ecpe_fast.analysis.comparison import Comparison, compare
    from ecpe_fast.analysis.scoring import score
    from ecpe_fast.analysis.themes import Theme, Themes, themes
    from ecpe_fast.export.writers import write_predictions
    from ecpe_fast.formats import read, write
    from ecpe_fast.report import Report
    from ecpe_fast.training import Interrupted, train
    from ecpe_fast.training.cross_validation import CrossValidation, FoldResult, cross_validate
    from ecpe_fast.training.settings import Settings
    from ecpe_fast.training.suggestions import suggest

__version__ = "0.3.0"

__all__ = [
    "Clause",
    "Comparison",
    "CrossValidation",
    "DependencyError",
    "Document",
    "Emotion",
    "Epoch",
    "Error",
    "Explanation",
    "FileError",
    "FoldResult",
    "InputError",
    "InputWarning",
    "Interrupted",
    "Model",
    "Pair",
    "Prediction",
    "Report",
    "Score",
    "Scores",
    "Settings",
    "SpanLabel",
    "Theme",
    "Themes",
    "TrainingError",
    "compare",
    "cross_validate",
    "datasets",
    "kernels",
    "load",
    "read",
    "score",
    "suggest",
    "themes",
    "train",
    "vectors",
    "write",
    "write_predictions",
]

# What prediction does not need is imported on first use: name -> its module.
_LAZY = {
    "suggest": "training.suggestions",
    "score": "analysis.scoring",
    "Comparison": "analysis.comparison",
    "compare": "analysis.comparison",
    "Theme": "analysis.themes",
    "Themes": "analysis.themes",
    "themes": "analysis.themes",
    "write_predictions": "export.writers",
    "read": "formats",
    "write": "formats",
    "Report": "report",
    "Settings": "training.settings",
    "Interrupted": "training",
    "train": "training",
    "CrossValidation": "training.cross_validation",
    "FoldResult": "training.cross_validation",
    "cross_validate": "training.cross_validation",
}
_MODULES = ("datasets", "formats", "kernels", "report", "vectors")

if not TYPE_CHECKING:  # a checker should still refuse unknown names

    def __getattr__(name):
        if name in _LAZY:
            return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
        if name in _MODULES:
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})
