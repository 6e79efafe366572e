"""The settings that the presets of all networks share."""

import math

from ecpe_fast.settings import Settings

# All the data, the last epoch and argmax labels.
PAPER = Settings(
    hidden=100,
    shared_encoder=False,
    ensemble=1,
    batch_size=32,
    learning_rate=0.005,
    weight_decay=0,
    average=0,
    adversarial=0,
    joined=0,
    emotion_free=0,
    held_out=0,
    threshold=0.5,
)

# It has no threshold, so that one is chosen on validation data, and `schedule` completes it.
DEFAULT = Settings(
    hidden=64,
    shared_encoder=True,
    ensemble=1,
    learning_rate=0.01,
    clip_norm=10,
    weight_decay=0.1,
    average=0.16,
    adversarial=0.09,
    word_dropout=0.4,
    clause_dropout=0.5,
    joined=0.75,
    emotion_free=0.2,
    held_out=0.1,
)


def schedule(documents: int) -> Settings:
    """How long to train on this many documents, for presets that leave it open.

    35 epochs, but at least 1,000 steps for a small corpus, and fewer epochs for a large one.
    """
    batch_size = 16 if documents <= 10_000 else 32
    enough = math.ceil(1000 / math.ceil(documents / batch_size))
    return Settings(
        epochs=max(enough, min(35, max(6, 400_000 // documents))), batch_size=batch_size
    )
