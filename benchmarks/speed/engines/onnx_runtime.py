"""SLSN's prediction on ONNX Runtime, in length buckets."""

import numpy as np
import onnxruntime

from benchmarks.buckets import length_buckets, padded_rows, starts_of
from benchmarks.speed.engines.onnx_graphs import slsn_graphs
from benchmarks.speed.engines.peer import PeerPredictor
from benchmarks.speed.examples import SIDES, Chunk, Problem, decode


def mask_of(real: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(np.where(real, 0, -np.inf), np.float32)


def session_of(graph: bytes | str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Each session has its own threads, which would spin against the next session's.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.set_denormal_as_zero", "1")  # as we do
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class Predictor(PeerPredictor):
    def __init__(
        self, problem: Problem, precision: str, threads: int, documents_a_call: int, slack: int
    ) -> None:
        self.clauses, self.documents, *self.searchers = (
            session_of(graph, threads) for graph in slsn_graphs(problem, precision)
        )
        self.empty_clause = np.zeros((1, len(problem.weights["emotion.label.weight"])), np.float32)
        self.problem, self.slack = problem, slack
        super().__init__(problem, documents_a_call)

    def prepare(self, chunk: Chunk) -> tuple[list, list]:
        lengths, clause_feeds, used = chunk.clause_lengths, [], 0
        row_of_clause = np.full(len(lengths), -1)  # an empty one takes the last row, of zeros
        for bucket in length_buckets(lengths, self.slack):
            rows, real = padded_rows(starts_of(lengths)[bucket], lengths[bucket])
            feed = {"words": chunk.words[rows], "lengths": lengths[bucket].astype(np.int32)}
            clause_feeds.append(feed | {"mask": mask_of(real.T)})
            row_of_clause[bucket] = used + np.arange(len(bucket))
            used += len(bucket)

        lengths, document_feeds = chunk.document_lengths, []
        radius = self.problem.settings["radius"]
        offsets = np.arange(-radius, radius + 1)
        for bucket in length_buckets(lengths, self.slack):
            rows, real = padded_rows(starts_of(lengths)[bucket], lengths[bucket])
            document, step = np.divmod(np.arange(rows.size)[:, None], len(rows))
            inside = (step + offsets >= 0) & (step + offsets < lengths[bucket][document])
            feed = {"rows": row_of_clause[rows], "lengths": lengths[bucket].astype(np.int32)}
            places = (np.arange(rows.size)[:, None] + offsets) * inside
            windows = {"places": places, "mask": mask_of(inside)}
            gate = np.where(real.T.ravel(), self.problem.gate, np.inf)
            document_feeds.append((feed, windows, gate, rows.T.ravel()))
        return clause_feeds, document_feeds

    def predict(self, prepared: tuple[list, list]) -> dict[tuple[int, int], float]:
        clause_feeds, document_feeds = prepared
        encoded = [self.clauses.run(None, feed) for feed in clause_feeds]
        vectors = {
            side: np.concatenate([*(bucket[at] for bucket in encoded), self.empty_clause])
            for at, side in enumerate(SIDES)
        }
        searches = []
        for feed, windows, gate, clause_of_slot in document_feeds:
            found = self.documents.run(None, feed | vectors)
            for at, side in enumerate(SIDES):
                own = found[2 + at]
                anchors = (own > gate).nonzero()[0]
                if len(anchors):
                    states = {"own": found[at], "other": found[1 - at], "anchors": anchors}
                    (partners,) = self.searchers[at].run(None, states | windows)
                    searches.append((side, clause_of_slot[anchors], own[anchors], partners))
        return decode(searches, self.problem.settings)
