"""The networks, one a file. To add a model, write its file and name its class here."""

from importlib import import_module

from ecpe_fast.errors import InputError
from ecpe_fast.networks.network import Network, Stage

__all__ = ["MODELS", "PRESETS", "Network", "Stage", "network_class"]

# A class is imported only when it is used.
MODELS = {
    "slsn": "ecpe_fast.networks.slsn:SLSN",
    "dqan": "ecpe_fast.networks.dqan:DQAN",
    "phrase": "ecpe_fast.networks.phrase:PhraseNetwork",
    **{
        wiring + weighted: "ecpe_fast.networks.inter:Inter"
        for weighted in ("", "-w")
        for wiring in ("indep", "inter-ce", "inter-ec")
    },
}
PRESETS = ("default", "paper")


def network_class(model: str) -> type[Network]:
    if not isinstance(model, str) or model not in MODELS:
        raise InputError(f"model must be one of {', '.join(MODELS)}, not {model!r}")
    module, name = MODELS[model].split(":")
    found: type[Network] = getattr(import_module(module), name)
    return found
