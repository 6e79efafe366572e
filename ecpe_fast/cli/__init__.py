"""The `ecpe-fast` command. Each verb is a module, with its `add_options` and its `run`."""

import argparse
import signal
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ecpe_fast import __version__
from ecpe_fast.cli.outputs import ClosedPipe
from ecpe_fast.cli.terminal import note
from ecpe_fast.errors import Error, InputWarning, SheetError

_VERBS = (
    "demo",
    "train",
    "predict",
    "themes",
    "evaluate",
    "score",
    "cv",
    "convert",
    "info",
    "bench",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        note(f"{self.prog}: {message} (see {self.prog} --help)")
        sys.exit(2)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    options = _parse(sys.argv[1:] if arguments is None else arguments)
    stopped_by: int = signal.SIGINT

    def interrupt(number: int, _: object) -> None:
        """As Ctrl-C does: a half-written file is removed, and training saves what it has."""
        nonlocal stopped_by
        stopped_by = number
        raise KeyboardInterrupt

    before = signal.signal(signal.SIGTERM, interrupt)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", InputWarning)
            warnings.showwarning = lambda message, *_, **__: note(str(message))
            options.run(options)
    except ClosedPipe:
        pass
    except SheetError as error:
        for line in f"ecpe-fast: {error}".split("\n"):
            note(line)
        return 1
    except Error as error:
        note(f"ecpe-fast: {error}")
        return 1
    except MemoryError:
        note("ecpe-fast: out of memory")
        return 1
    except KeyboardInterrupt as stop:
        note(f"ecpe-fast: interrupted{''.join(f': {detail}' for detail in stop.args)}")
        return 128 + stopped_by
    finally:
        signal.signal(signal.SIGTERM, before)
    return 0


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="ecpe-fast",
        description="Find emotions and their causes in text.",
        epilog="To try it out: ecpe-fast demo",
    )
    parser.add_argument("--version", action="version", version=f"ecpe-fast {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    verbs = {}
    # Only the verb that runs is imported, so that it starts quickly.
    for name in [name for name in _VERBS if name in arguments[:1]] or _VERBS:
        verb = import_module(f"{__name__}.{name}")
        verbs[name] = commands.add_parser(
            name, help=verb.__doc__, description=verb.__doc__, allow_abbrev=False
        )
        verbs[name].set_defaults(run=verb.run)
        verb.add_options(verbs[name])
    if arguments and arguments[0] in verbs:
        # Only a verb's own parser can take an optional file after the options.
        return verbs[arguments[0]].parse_intermixed_args(arguments[1:])
    return parser.parse_args(arguments or ["--help"])
