"""From the notes that the layers took on a batch to each text's `Explanation`."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ecpe_fast.arrays import Floats, Ints, mean_of
from ecpe_fast.inference.explanations import Explanation, Question, Window, Word
from ecpe_fast.inference.predictions import Prediction
from ecpe_fast.layers import Notes, Run, softmax
from ecpe_fast.networks.batches import Batch
from ecpe_fast.networks.clauses import Evidence
from ecpe_fast.vectors import WordVectors

_SIDES = ("emotion", "cause")


def explain_clauses(
    found: Sequence[Prediction], batch: Batch, evidence: Evidence, members: Sequence[Notes]
) -> None:
    """Give each of the batch's predictions its explanation."""
    weights = zip(*(_pooling_weights(members, side) for side in _SIDES), strict=True)
    starts, explanations = batch.documents.tolist(), []
    for one, start in zip(found, starts, strict=False):
        words = [
            Word(word, span, clause, *next(weights))
            for clause, own in enumerate(one.source.words)
            if own
            for word, span in zip(own, one.source.word_spans(clause, own), strict=True)
        ]
        clauses = slice(start, start + len(one.clause_texts))
        scores = evidence.emotion[clauses].tolist(), evidence.cause[clauses].tolist()
        one.explanation = Explanation(words, *scores)
        explanations.append(one.explanation)
    for member, notes in enumerate(members):
        for text, window in _windows(notes, starts, member):
            explanations[text].windows.append(window)
        for text, question in _questions(notes, starts, member):
            explanations[text].questions.append(question)


def explain_tokens(
    found: Sequence[Prediction], cue_scores: Floats, offsets: Ints, vectors: WordVectors
) -> None:
    """The same for the phrase model. `cue_scores`: [tokens]."""
    for one, (start, end) in zip(found, pairwise(offsets.tolist()), strict=True):
        tokens, places = vectors.tokenize(one.text, one.source.segmented)
        spans, layout = [(first, last) for first, last in places.tolist()], one.source.layout
        parts = zip(tokens, spans, cue_scores[start:end].tolist(), strict=True)
        one.explanation = Explanation(
            [Word(token, span, layout.clause_of(span), score, None) for token, span, score in parts]
        )


def _pooling_weights(members: Sequence[Notes], side: str) -> list[float]:
    name = "encoder.pool" if "encoder.pool" in members[0] else f"{side}.encoder.pool"
    weights: list[float] = mean_of([notes[name][0] for notes in members]).tolist()
    return weights


def _windows(notes: Notes, starts: list[int], member: int) -> Iterator[tuple[int, Window]]:
    """Each with the number of its text."""
    attentions = iter(notes.get("window", ()))
    for side, anchors, places, logits in notes.get("search", ()):
        partners = softmax(logits, Run(1))[:, 1].reshape(places.shape)
        attention = next(attentions, None)
        for at, anchor in enumerate(anchors.tolist()):
            text, inside = bisect_right(starts, anchor) - 1, places[at] >= 0
            clauses = (places[at, inside] - starts[text]).tolist()
            weights = None if attention is None else attention[at, inside].tolist()
            scores = partners[at, inside].tolist()
            yield text, Window(side, anchor - starts[text], clauses, weights, scores, member)


def _questions(notes: Notes, starts: list[int], member: int) -> Iterator[tuple[int, Question]]:
    """Each with the number of its text."""
    attentions = iter(notes.get("question", ()))
    for emotions, causes, clauses, offsets in notes.get("contexts", ()):
        sides: dict[str, Floats] = {side: next(attentions) for side in _SIDES}
        heads = len(sides["emotion"]) // len(clauses)
        candidates = emotions.tolist(), causes.tolist(), pairwise(offsets.tolist())
        for emotion, cause, (first, last) in zip(*candidates, strict=True):
            start = starts[text := bisect_right(starts, emotion) - 1]
            for side, weights in sides.items():
                context = (clauses[first:last] - start).tolist()
                own = weights[heads * first : heads * last].reshape(heads, -1).tolist()
                yield text, Question(side, emotion - start, cause - start, context, own, member)
