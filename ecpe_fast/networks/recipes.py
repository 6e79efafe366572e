"""The settings that the presets of the clause networks share."""

from ecpe_fast.settings import Values

# All the data, the last epoch and argmax labels.
PAPER = Values(
    hidden=100,
    shared_encoder=False,
    speakers=False,
    category_context=False,
    ensemble=1,
    batch_size=32,
    learning_rate=0.005,
    rate_decay=0,
    weight_decay=0,
    average=0,
    adversarial=0,
    joined=0,
    emotion_free=0,
    held_out=0,
    threshold=0.5,
)

# It has no threshold, so that one is chosen on validation data. Training turns on what
# conversations need where the documents have it.
DEFAULT = Values(
    hidden=64,
    shared_encoder=True,
    speakers=False,
    category_context=False,
    ensemble=1,
    learning_rate=0.01,
    clip_norm=10,
    rate_decay=0,
    weight_decay=0.1,
    average=0.16,
    adversarial=0.09,
    word_dropout=0.4,
    clause_dropout=0.5,
    joined=0.75,
    emotion_free=0.2,
    held_out=0.1,
)
