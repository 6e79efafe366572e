"""A clause model on a very long text."""

import pytest

from ecpe_fast import Document
from ecpe_fast.inference import sections
from tests.stories import KINDS, TEST, reloaded, train, trained

UNIT = "the old dog, a cat glad, because the rain, red door. "


@pytest.fixture
def small_sections(monkeypatch):
    sizes = {"_FEW_CLAUSES": 22, "_LONG_CLAUSES": 22, "_LONG_WORDS": 100, "_PIECE_CHARACTERS": 60}
    for name, size in sizes.items():
        monkeypatch.setattr(sections, name, size)


@pytest.mark.parametrize("kind", KINDS)
def test_sections_lose_and_repeat_nothing(kind, request):
    def answers(found):
        pairs = [pair._replace(score=0) for pair in found.pairs]
        emotions = [one._replace(score=0) for one in found.emotions]
        why = found.explanation
        looks = sorted(
            one[:3] for one in why.windows + why.questions if kind == "slsn" or one[1] + 1 == one[2]
        )
        likely = [score > 0.5 for score in why.emotion_scores + why.cause_scores]
        return found.status, found.coverage, pairs, emotions, found.causes, why.words, likely, looks

    whole = trained(kind).predict(UNIT * 30, explain=True)
    request.getfixturevalue("small_sections")
    cut = trained(kind).predict(UNIT * 30, explain=True)
    assert len(whole.pairs) >= 30
    assert answers(cut) == answers(whole)
    assert (
        cut.candidates is None
        if kind == "slsn"
        else {p[:2] for p in cut.pairs} <= set(cut.candidates)
    )


@pytest.mark.parametrize("kind", KINDS)
def test_a_huge_clause_is_read_to_its_end_and_answers_once(kind, small_sections):
    huge = "cat glad " + "the old dog ran " * 40 + "cat glad"
    found = trained(kind).predict(Document([huge, "because the rain"], speakers=["A", "B"]))
    assert [(one.clause, one.text, one.span) for one in found.emotions] == [
        (0, huge, (0, len(huge)))
    ]
    assert [pair[:4] for pair in found.pairs] == [(0, 1, huge, "because the rain")]


def test_a_result_depends_on_neither_batch_nor_threads(small_sections, tmp_path):
    texts = [*TEST[:3], UNIT * 20, "", "Der Hund ist heute sehr müde, " * 30, TEST[4]]
    alone = [trained().predict(text) for text in texts]
    assert list(reloaded(trained(), tmp_path, threads=2).predict_many(texts)) == alone
    assert alone[5].status == "unfamiliar"


def test_only_a_crowded_document_is_held_to_its_nearest_candidates():
    model = train(TEST[:5], model="inter-ec", epochs=1, candidate_threshold=0, reach=75)
    usual, crowded = model.predict_many([["cat"] * 64, ["cat"] * 400])
    assert len(usual.candidates) == 64 * 64
    assert len(crowded.candidates) == 400 * 10
    assert [cause for emotion, cause in crowded.candidates if emotion == 200] == [*range(195, 205)]
