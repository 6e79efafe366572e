"""Attention pooling, and the clause encoder that ends in it."""

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.dense import Dense
from ecpe_fast.layers.lstm import BiLSTM
from ecpe_fast.layers.parameters import Parameters
from ecpe_fast.layers.tape import Run
from ecpe_fast.layers.words import Words


class AttentionPooling:
    """Ragged [rows, width] -> [sequences, width]. An empty sequence pools to zero.

    u_t = tanh(x_t W + b);  a = softmax over t of u_t . query;  y = sum of a_t x_t
    """

    def __init__(self, parameters: Parameters, name: str, width: int) -> None:
        self.name = name
        self.key = Dense.head(parameters, name, width, width)
        self.query = parameters.add(f"{name}.query", (width,), parameters.scheme.head(width))

    def __call__(self, x: Floats, offsets: Ints, run: Run) -> Floats:
        tape, threads, query = run.tape, run.threads, self.query.value
        packed, bias = self.key.weight.packed(threads)[0], self.key.bias.value
        y, weights, keys = _native.pool(x, offsets, packed, bias, query, tape is not None, threads)
        run.note(self.name, weights)
        if tape:

            def backward(d_y: Floats) -> None:
                transposed = self.key.weight.packed(threads, transposed=True)[0]
                d_x, d_queries = _native.pool_backward(
                    d_y, x, offsets, transposed, query, weights, keys, threads
                )
                self.key.learn(x, keys, run)  # the kernel has turned keys into their gradient
                self.query.gradient += d_queries.sum(0)
                tape.give(x, d_x)

            tape.record(y, backward)
        return y


class ClauseEncoder:
    """A word-level BiLSTM, then attention pooling: [clauses, 2 * hidden]."""

    def __init__(self, parameters: Parameters, name: str, dimension: int, hidden: int) -> None:
        self.lstm = BiLSTM(parameters, f"{name}.lstm", dimension, hidden)
        self.pool = AttentionPooling(parameters, f"{name}.pool", 2 * hidden)

    def __call__(self, words: Words, offsets: Ints, run: Run) -> Floats:
        return self.pool(self.lstm(words, offsets, run), offsets, run)
