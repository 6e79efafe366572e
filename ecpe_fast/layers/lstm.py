"""The bidirectional LSTM."""

import numpy as np

from ecpe_fast import _native
from ecpe_fast.arrays import Floats, Ints
from ecpe_fast.layers.dense import Dense
from ecpe_fast.layers.parameters import Parameters
from ecpe_fast.layers.rows import Lookup
from ecpe_fast.layers.tape import Run
from ecpe_fast.layers.words import Words


class BiLSTM:
    """Ragged [rows, inputs] -> [rows, 2 * hidden]: the forward state, then the backward one."""

    def __init__(self, parameters: Parameters, name: str, inputs: int, hidden: int) -> None:
        weight = parameters.scheme.lstm_weight(inputs, hidden)
        bias = parameters.scheme.lstm_bias(hidden)
        self.input = Dense(parameters, f"{name}.input", inputs, 8 * hidden, weight, bias)
        self.recurrent = parameters.add(f"{name}.recurrent", (2, hidden, 4 * hidden), weight)

    def __call__(self, x: Floats | Words, offsets: Ints, run: Run) -> Floats:
        tape, threads, weight = run.tape, run.threads, self.input.weight
        ahead, back = self.recurrent.packed(threads)
        if not tape and isinstance(x, np.ndarray) and weight.precision == self.recurrent.precision:
            left, right = weight.packed_halves(threads)
            bias = self.input.bias.value
            return _native.project_and_lstm(x, offsets, left, right, bias, ahead, back, threads)
        # Training overwrites the projection, which is safe since no other layer can reach it.
        projected: Lookup = (
            (self.input(x, run), None, None)
            if isinstance(x, np.ndarray)
            else x.through(self.input, run)
        )
        states, cells = _native.lstm(*projected, offsets, ahead, back, tape is not None, threads)
        if tape:

            def backward(d_states: Floats) -> None:
                # One array is in turn the projection, the gates, and the projection's gradient.
                gates = projected[0]
                ahead, back = self.recurrent.packed(threads, transposed=True)
                d_recurrent = self.recurrent.gradient.reshape(states.shape[1], -1)
                _native.lstm_backward(
                    d_states, states, gates, cells, offsets, ahead, back, d_recurrent, threads
                )
                tape.give(gates, gates)

            tape.record(states, backward)
        return states
