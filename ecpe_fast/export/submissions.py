"""A conversation and its answer, as SemEval-2024 Task 3 takes them."""

import re
from typing import Any

from ecpe_fast.analysis.semeval import word_pairs
from ecpe_fast.export.answers import name_of
from ecpe_fast.formats import Record
from ecpe_fast.inference.predictions import Prediction

_NUMBER = re.compile(r"0|[1-9][0-9]{0,14}")


def submission(record: Record, found: Prediction | None) -> dict[str, Any]:
    """["9_surprise", "8_14_23"]: turn 9 is surprise, caused by words 14 to 22 of turn 8."""
    given, name = record.content, name_of(record)
    if isinstance(given, str):
        turns, speakers = found.clause_texts if found else [given], None
    else:
        turns, speakers = given.clauses, given.speakers
    return {
        "conversation_ID": int(name) if _NUMBER.fullmatch(name) else name,
        "conversation": [
            {"utterance_ID": at + 1, "text": turn} | ({"speaker": speakers[at]} if speakers else {})
            for at, turn in enumerate(turns)
        ],
        "emotion-cause_pairs": [
            [f"{emotion + 1}_{category}".removesuffix("_"), f"{cause + 1}_{first}_{end}"]
            for emotion, category, cause, first, end in (word_pairs(found) if found else ())
        ],
    }
