"""Made-up conversations whose labels cannot be learned without the speakers and the context.

Somebody is "glad". The cause is the turn before, from "because" on, if another speaker said it, and
there is none if they said it themselves. The category is joy if that turn has a cat, and else fear.
"""

import random
from functools import cache

from ecpe_fast import Document, SpanLabel
from tests import stories

_FILLER = [word for word in stories.FILLER if word != "cat"]


def conversations(count, seed=0):
    draw, documents = random.Random(seed), []
    for number in range(count):
        turns = [" ".join(draw.choices(_FILLER, k=draw.randint(1, 2))) for _ in range(3)]
        speakers, at = draw.choices(["Ann", "Bo"], k=3), draw.randrange(2)
        animal, category = draw.choice([("cat", "joy"), ("dog", "fear")])
        why = f"because {animal}"
        turns[at], turns[at + 1] = f"{turns[at]} {why}", "glad"
        plain = Document(turns, id=f"{seed}-{number}", unit="utterance", speakers=speakers)
        (_, end), cue = plain.layout.clause_spans[at : at + 2]
        causes = ((end - len(why), end),) if speakers[at] != speakers[at + 1] else ()
        documents.append(plain.with_labels(spans=[SpanLabel(cue, causes, category)]))
    return documents


@cache
def trained():
    plain = {"joined": 0, "emotion_free": 0, "adversarial": 0, "threshold": 0.4, "held_out": 0}
    return stories.train(conversations(120), epochs=14, ensemble=1, **plain)
