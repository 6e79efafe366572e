"""Everything that makes up a trained model, and its file: one archive with no pickle."""

import json
from dataclasses import asdict, dataclass, field
from itertools import count, takewhile
from typing import Any, BinaryIO

import numpy as np

from ecpe_fast.analysis.scores import Scores
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.errors import Error, FileError, InputError
from ecpe_fast.inference.predictor import DecodingSettings
from ecpe_fast.networks import PRESETS, Network, network_class
from ecpe_fast.settings import Values, checked, described
from ecpe_fast.storage.archive import (
    Arrays,
    pack_strings,
    read_archive,
    unpack_strings,
    write_archive,
)
from ecpe_fast.storage.files import PathLike, name_of
from ecpe_fast.text import TextSettings
from ecpe_fast.vectors import WordVectors

FORMAT_VERSION = 3
_KIND = "model"


@dataclass(frozen=True)
class Epoch:
    """One record of `Model.history`. Numbers count from 1.

    Attributes:
        member: Of the ensemble.
        step: 1, or 2 for the second step of a two-step model.
        loss: The mean over the epoch's batches.
        seconds: Spent on training, not on validation.
        validation: This member's scores, if there is validation data and the step is its last.
    """

    member: int
    step: int
    epoch: int
    loss: float
    seconds: float
    validation: Scores | None = None


@dataclass(frozen=True)
class Contents:
    """See `Model` for the fields."""

    name: str
    preset: str
    settings: Values
    text: TextSettings
    vectors: WordVectors
    vocabulary: frozenset[str]
    categories: list[str]
    members: list[dict[str, Floats]]  # each network's weights
    history: list[Epoch] = field(default_factory=list)
    held_out_scores: Scores | None = None
    # A hash of each text that it was trained on, so that scores on those can be pointed out.
    fingerprints: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def network(self) -> Network:
        """One without weights. A training setting that is newer than the model has its default."""
        kind = network_class(self.name)
        settings = kind.preset(self.name, self.preset, documents=1) | self.settings
        return kind(self.name, settings, len(self.categories))


def write(contents: Contents, path: PathLike) -> None:
    header = {
        "model": contents.name,
        "preset": contents.preset,
        "settings": contents.settings,
        "text": asdict(contents.text),
        "categories": contents.categories,
        "held_out": contents.held_out_scores and contents.held_out_scores.to_dict(),
    }
    arrays: Arrays = {
        "vocabulary": pack_strings(sorted(contents.vocabulary)),
        "history": _pack_history(contents.history),
        "fingerprints": contents.fingerprints,
    }
    groups = {str(number): weights for number, weights in enumerate(contents.members)}
    for group, named in {"vectors": contents.vectors.to_arrays(), **groups}.items():
        arrays |= {f"{group}/{name}": array for name, array in named.items()}
    write_archive(path, _KIND, FORMAT_VERSION, header, arrays)


def read(path: PathLike | BinaryIO) -> Contents:
    header, arrays, version = read_archive(path, _KIND, FORMAT_VERSION)
    try:
        _migrate(header, version)
        return _contents(header, arrays)
    except (
        Error,
        KeyError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        RecursionError,
    ) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise FileError(f"{name_of(path)}: the model file is corrupt ({cause})") from error


def _migrate(header: dict[str, Any], version: int) -> None:
    """Bring an older format's header up to date."""
    header["text"].pop("lowercase", None)  # it was always on
    if version < 2:
        header["settings"]["adversarial"] = 0
        if header["model"] == "slsn":
            header["settings"]["candidate_threshold"] = 0.1
    if version < 3:
        header["settings"] |= {"speakers": False, "category_context": False}
        if header["model"] == "slsn":
            header["settings"]["cause_spans"] = False


def _contents(header: dict[str, Any], arrays: Arrays) -> Contents:
    def group(prefix: object) -> Arrays:
        names = [name for name in arrays if name.startswith(f"{prefix}/")]
        return {name.partition("/")[2]: arrays.pop(name) for name in names}

    name, preset = header["model"], header["preset"]
    if preset not in PRESETS:
        raise InputError("its preset is not known")
    settings = _settings(header["settings"], network_class(name))
    categories = header["categories"]
    if not isinstance(categories, list) or not all(isinstance(one, str) for one in categories):
        raise InputError("its categories are not a list of names")
    contents = Contents(
        name,
        preset,
        settings,
        TextSettings(**header["text"]),
        WordVectors.from_arrays(group("vectors")),
        frozenset(unpack_strings(arrays.pop("vocabulary"))),
        categories,
        list(takewhile(bool, map(group, count()))),
        _unpack_history(arrays.pop("history")),
        Scores.from_dict(header["held_out"]) if header["held_out"] else None,
        np.ravel(arrays.pop("fingerprints", [])).astype(np.int64),
    )
    if contents.vectors.dimension != settings["dimension"]:
        raise InputError("its vectors do not have the stated width")
    if len(contents.members) != settings.get("ensemble", 1):
        raise InputError("it does not have the stated number of members")
    for weights in contents.members:
        network = contents.network()
        network.bind(weights, "fp32")  # checks each shape, and allocates nothing
        if extra := arrays.keys() | (weights.keys() - network.weights.keys()):
            raise InputError(f"it has an unknown array, {min(extra)!r}")
        if not all(np.isfinite(weight).all() for weight in weights.values()):
            raise InputError("its weights hold NaN or infinity")
    return contents


def _settings(saved: Values, network: type[Network]) -> Values:
    """Only what prediction needs is required and checked. The rest is a record of training, so
    settings can come and go without a new format."""
    known = described(network.SETTINGS, DecodingSettings)
    needed = checked({name: saved[name] for name in known if known[name][1].predicts}, known)
    if not all(isinstance(value, str | int | float) for value in saved.values()):
        raise InputError("a setting is not a plain value")
    return saved | needed | {"decoding": network.decoding(needed["decoding"])}


def _pack_history(history: list[Epoch]) -> Any:
    """As JSON texts in an array, since a long history would not fit in the header."""
    return pack_strings(
        json.dumps(vars(epoch) | {"validation": epoch.validation and epoch.validation.to_dict()})
        for epoch in history
    )


def _unpack_history(packed: Any) -> list[Epoch]:
    return [
        Epoch(
            int(one["member"]),
            int(one["step"]),
            int(one["epoch"]),
            float(one["loss"]),
            float(one["seconds"]),
            Scores.from_dict(one["validation"]) if one["validation"] else None,
        )
        for one in map(json.loads, unpack_strings(packed))
    ]
