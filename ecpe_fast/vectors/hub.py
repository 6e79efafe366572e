"""The files of a pretrained model, in a folder or on the Hugging Face hub."""

import json
from pathlib import Path
from typing import Any

from ecpe_fast.errors import FileError
from ecpe_fast.storage.files import reading
from ecpe_fast.vectors.packages import require

PACKAGES = "huggingface_hub safetensors ml_dtypes threadpoolctl"

_WEIGHTS = "model.safetensors"
_SHARD_INDEX = "model.safetensors.index.json"


class ModelFiles:
    """A folder, or `NAME` or `NAME@REVISION` on the hub. Only the files asked for are fetched."""

    def __init__(self, model: str) -> None:
        self.model = model
        folder = Path(model).expanduser()
        with reading(model):
            self._folder = folder if model and folder.is_dir() else None
        self._unreachable: dict[str, Exception] = {}

    def find(self, name: str) -> Path | None:
        """The file, or None if the model lacks it or, offline, if the cache does."""
        if self._folder:
            with reading(self.model):
                return self._folder / name if (self._folder / name).is_file() else None
        hub = require("huggingface_hub", PACKAGES)
        errors = require("huggingface_hub.errors", PACKAGES)
        repository, _, revision = self.model.partition("@")
        try:
            return Path(hub.hf_hub_download(repository, name, revision=revision or None))
        except errors.LocalEntryNotFoundError as error:
            self._unreachable[name] = error
        except errors.EntryNotFoundError:
            pass
        except Exception as error:  # the hub's client passes on those of its HTTP library
            raise self._not_fetched(name, error) from error
        return None

    def first(self, *names: str, otherwise: str) -> Path:
        """The first of these files that the model has. `otherwise` explains having none."""
        for name in names:
            if path := self.find(name):
                return path
        for name in names:
            if name in self._unreachable:
                raise self._not_fetched(name, self._unreachable[name])
        raise FileError(f"{self.model}: {otherwise}")

    def weights(self, suffix: str = "") -> list[Path]:
        """The safetensors file, or those of its shards that hold a tensor with this suffix."""
        path = self.first(
            _WEIGHTS,
            _SHARD_INDEX,
            otherwise=f"no {_WEIGHTS}, whole or in shards. Pickled .bin weights are never opened: "
            "if you trust them, load the model with transformers, call save_pretrained(folder), "
            "and use that folder",
        )
        if path.name == _WEIGHTS:
            return [path]
        shards = read_json(path).get("weight_map")
        if not isinstance(shards, dict) or not all(map(_is_shard_name, shards.values())):
            raise FileError(f"{path}: its weight_map must name .safetensors files beside it")
        names = sorted({name for tensor, name in shards.items() if tensor.endswith(suffix)})
        return [self.first(name, otherwise=f"the shard {name} is missing") for name in names]

    def _not_fetched(self, name: str, error: Exception) -> FileError:
        return FileError(
            f"{self.model!r} is not a folder, and its {name} is not cached and cannot be fetched "
            f"from the Hugging Face hub: {' '.join(str(error).split())}"
        )


def read_json(path: Path | None) -> dict[str, Any]:
    """One of a model's JSON files. A missing one sets nothing."""
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (OSError, ValueError, TypeError) as error:
        raise FileError(f"{path}: cannot read it as a JSON object: {error}") from error


def _is_shard_name(name: object) -> bool:
    return isinstance(name, str) and name == Path(name).name and name.endswith(".safetensors")
