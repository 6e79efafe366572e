"""Every error that the package raises on purpose."""


class Error(Exception):
    """The base of all errors that `ecpe_fast` raises."""


class InputError(Error, ValueError):
    """A bad argument, document or array."""


class FileError(Error):
    """A file that cannot be read or written. The message names it, and the line where known."""


class TrainingError(Error):
    """Training cannot give a usable model."""


class DependencyError(Error, ImportError):
    """A feature needs a package that is not installed."""
