"""The networks, one a file. To add a model, write its file and list its class here."""

from collections.abc import Mapping
from typing import Any

from ecpe_fast.errors import InputError
from ecpe_fast.networks.dqan import DQAN
from ecpe_fast.networks.network import Evidence, Network, Stage
from ecpe_fast.networks.recipes import schedule
from ecpe_fast.networks.slsn import SLSN
from ecpe_fast.networks.two_step import TwoStep
from ecpe_fast.settings import Settings, checked

__all__ = ["MODELS", "PRESETS", "Evidence", "Network", "Stage", "decoding_of", "settings_for"]

MODELS: dict[str, type[Network]] = {
    model: network for network in (SLSN, DQAN, TwoStep) for model in network.PRESETS
}
PRESETS = ("default", "paper")


def settings_for(model: str, preset: str, overrides: Mapping[str, Any], documents: int) -> Settings:
    """A model's preset for this many training documents, with the user's settings on top."""
    if not isinstance(model, str) or model not in MODELS:
        raise InputError(f"model must be one of {', '.join(MODELS)}, not {model!r}")
    if preset not in PRESETS:
        raise InputError(f"preset must be one of {', '.join(PRESETS)}, not {preset!r}")
    presets = MODELS[model].PRESETS[model]
    settings = schedule(documents) | presets.get(preset, presets["paper"])
    given = checked(overrides)
    if unused := given.keys() - settings.keys() - {"dimension", "threshold"}:
        raise InputError(f"{model} has no setting {min(unused)!r}")
    settings |= given
    settings["decoding"] = decoding_of(model, settings["decoding"])
    return checked(settings)


def decoding_of(model: str, decoding: str) -> str:
    """The model's decoding of this name, in any letter case."""
    known = MODELS[model].DECODINGS
    for name in known:
        if name.lower() == str(decoding).lower():
            return name
    raise InputError(f"decoding for {model} must be one of {', '.join(known)}, not {decoding!r}")
