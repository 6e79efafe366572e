"""Going on from a trained model, without losing what it knew."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ecpe_fast.arrays import Floats
from ecpe_fast.documents import Document
from ecpe_fast.errors import InputError
from ecpe_fast.model import Contents
from ecpe_fast.settings import Values
from ecpe_fast.training.settings import descriptions, settings_for

# The share of the preset's learning rates grows with the labels, since a few are soon overfitted.
_MIN_RATE_SHARE, _MAX_RATE_SHARE, _DOCUMENTS_FOR_FULL_RATE = 0.02, 0.5, 4000
_EPOCHS, _MIN_UPDATES = 5, 30
_MAX_INIT_SHARE = 0.5
_CALIBRATION = "positive_weight", "teacher_forcing"  # a change would shift every score


def continued_settings(
    start: Contents, overrides: Mapping[str, Any], training: Sequence[Document]
) -> Values:
    """The model's own shape, and a short and gentle form of its preset's training."""
    documents = len(training)
    preset, known = settings_for(start.name, start.preset, {}, documents), descriptions()
    own = {name: value for name, value in start.settings.items() if name in known}
    gentle = {name: value for name, value in own.items() if known[name][1].predicts}
    gentle |= {name: own[name] for name in _CALIBRATION if name in own}
    del gentle["threshold"]
    share = min(max(documents / _DOCUMENTS_FOR_FULL_RATE, _MIN_RATE_SHARE), _MAX_RATE_SHARE)
    gentle |= {n: share * value for n, value in preset.items() if n.endswith("learning_rate")}
    if start.name == "phrase":  # dropout's noise would outweigh what a few labels teach
        plenty = share / _MAX_RATE_SHARE
        gentle |= {name: plenty * rate for name, rate in preset.items() if "dropout" in name}
        if any(one.has_phrases for one in training):  # clause labels gain nothing by it
            gentle["init_share"] = min(1 - plenty, _MAX_INIT_SHARE)
    epochs = math.ceil(_MIN_UPDATES / math.ceil(documents / preset["batch_size"]))
    gentle |= {
        "epochs": max(epochs, _EPOCHS),
        "weight_decay": 0,  # it would pull on weights that the new labels do not use
        "ensemble": len(start.members),
    }
    settings = settings_for(start.name, start.preset, {**gentle, **overrides}, documents)

    def shapes(values: Values) -> object:
        stages = replace(start, settings=values).network().stages
        weights = (item for stage in stages for item in stage.parameters.weights.items())
        return values["ensemble"], {name: weight.shape for name, weight in weights}

    for name in overrides:
        if shapes(own | gentle | {name: settings[name]}) != shapes(own | gentle):
            raise InputError(f"{name} must stay {gentle[name]}, as in the model to go on from")
    return settings


def averaged_with(
    start: Mapping[str, Floats], weights: dict[str, Floats], share: float
) -> dict[str, Floats]:
    """The weights, moved that share of the way back to `start`. New categories' are left alone.

    This undoes more of what was overfitted to a few labels than of what was learned from them.
    """
    if not share:
        return weights
    averaged = {name: weight.copy() for name, weight in weights.items()}
    for name, old in start.items():
        known = averaged[name][..., : old.shape[-1]]
        known += share * (old - known)
    return averaged
