"""The models in PyTorch: the tests' reference, and the speed benchmark's peer.

Each network is built from NumPy weights in the package's names and layout:

    network = SLSN(weights).double()
    network.predict(batch)      # probabilities, by name
    network.backward(batch)     # the loss
    network.gradients()         # in the names and layout of `weights`
"""

from benchmarks.reference.batch import Batch
from benchmarks.reference.network import Network, Trainer
from benchmarks.reference.phrase import Phrase, TokenBatch
from benchmarks.reference.presets import network_for
from benchmarks.reference.slsn import SLSN
from benchmarks.reference.step_one import StepOne
from benchmarks.reference.step_two import DualQuestioning, PlainStepTwo

__all__ = [
    "SLSN",
    "Batch",
    "DualQuestioning",
    "Network",
    "Phrase",
    "PlainStepTwo",
    "StepOne",
    "TokenBatch",
    "Trainer",
    "network_for",
]
