"""The settings that the presets of all networks share."""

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
    learning_rate=0.005,
    clip_norm=10,
    weight_decay=0,
    word_dropout=0.5,
    clause_dropout=0.5,
    joined=0.75,
    emotion_free=0.25,
    held_out=0.1,
)


def schedule(documents: int) -> Settings:
    """How long to train on this many documents, for presets that leave it open."""
    return Settings(epochs=35, batch_size=32, average=0.99)
