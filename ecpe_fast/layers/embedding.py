"""A table with a row for each id."""

from ecpe_fast.arrays import Ints
from ecpe_fast.layers.initial import normal
from ecpe_fast.layers.parameters import Parameters
from ecpe_fast.layers.rows import Pick
from ecpe_fast.layers.tape import Run


class Embedding:
    """Its rows start normal, with a deviation of 0.1, and are learned unless `fixed`."""

    def __init__(
        self, parameters: Parameters, name: str, rows: int, width: int, fixed: bool = False
    ) -> None:
        self.table = parameters.add(name, (rows, width), normal(0.1), fixed)
        self.fixed = fixed

    def __call__(self, ids: Ints, run: Run) -> Pick:
        """The rows, for `take` or `take_sum` to fetch."""
        table = self.table.value
        if (tape := run.tape) and self.fixed:
            tape.constant(table)
        elif tape:
            table = table.view()  # each use has its own place on the tape
            tape.record(table, self.table.gradient.__iadd__)
        return table, ids
