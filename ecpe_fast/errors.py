"""Every error that the package raises on purpose, and its one warning."""

import warnings


class Error(Exception):
    """The base of all errors that `ecpe_fast` raises."""


class InputError(Error, ValueError):
    """A bad argument, document or array."""


class FileError(Error):
    """A file that cannot be read or written. The message names it, and the line where known."""


class SheetError(FileError):
    """A labelling sheet with bad cells. The message has a line for each."""


class TrainingError(Error):
    """Training cannot give a usable model."""


class DependencyError(Error, ImportError):
    """A feature needs a package that is not installed."""


class InputWarning(UserWarning):
    """Part of the input is not used, such as a worksheet. The command prints it as a note."""


def warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def option(keyword: str, value: str = "") -> str:
    """An option as a message names it, for callers of the API and of the command alike."""
    flag = f"--{keyword.replace('_', '-')} {value}".rstrip()
    return f'{keyword}="{value}" ({flag})' if value else f"{keyword}= ({flag})"
