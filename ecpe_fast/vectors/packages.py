"""Importing the packages that only some sources need."""

import importlib
from typing import Any

from ecpe_fast.errors import DependencyError


def require(module: str, install: str) -> Any:
    """The module, or an error that says to `pip install` the words in `install`."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise DependencyError(
            f"these vectors need {module}, which cannot be imported: pip install {install}"
        ) from error
