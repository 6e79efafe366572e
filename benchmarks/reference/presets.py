"""The reference network that a model's settings describe."""

from collections.abc import Mapping
from typing import Any

from benchmarks.reference.layers import Weights
from benchmarks.reference.network import Network
from benchmarks.reference.phrase import Phrase
from benchmarks.reference.slsn import SLSN
from benchmarks.reference.step_one import StepOne
from benchmarks.reference.step_two import DualQuestioning, PlainStepTwo


def network_for(
    model: str, settings: Mapping[str, Any], weights: Weights, stage: int = 1
) -> Network:
    """`stage` is 1, or 2 for a two-step model's second step."""

    def named(*names: str) -> dict[str, Any]:
        return {name: settings[name] for name in names}

    if model == "phrase":
        return Phrase(
            weights, **named("positive_weight", "cause_weight", "word_dropout", "state_dropout")
        )
    if model == "slsn":
        same = named("radius", "anchored", "alpha", "beta", "word_dropout", "clause_dropout")
        return SLSN(weights, eta=settings["positive_weight"], **same, **named("teacher_forcing"))
    if stage == 1:
        return StepOne(
            weights,
            wiring="inter-ec" if model == "dqan" else model.removesuffix("-w"),
            class_weights=(1, settings["positive_weight"]),
            **named("l2", "word_dropout"),
        )
    return (DualQuestioning if model == "dqan" else PlainStepTwo)(
        weights,
        class_weights=(settings["non_pair_weight"], settings["pair_weight"]),
        l2=settings["l2"],
        word_dropout=settings["pair_word_dropout"],
        label_dropout=settings["pair_dropout"],
    )
