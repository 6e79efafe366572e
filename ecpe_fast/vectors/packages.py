"""Importing the packages that only some sources need."""

import importlib
from typing import Any

from ecpe_fast.errors import DependencyError


def require(module: str, install: str, otherwise: str = "") -> Any:
    """The module, or an error that says to `pip install` the words in `install`, or `otherwise`."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DependencyError(
            f"these vectors need {module}, which cannot be imported: "
            f"pip install {install}{otherwise}"
        ) from error
