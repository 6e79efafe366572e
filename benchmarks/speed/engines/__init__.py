"""What gets timed."""

from typing import Any

Seconds = dict[str, float]  # "total" is the one compared; an engine may report others
STAGES = ("step one", "step two")


class Engine:
    def run(self) -> tuple[Any, Seconds]:
        """Its pairs or its losses, and the seconds taken."""
        raise NotImplementedError

    def answer(self) -> Any:
        """What is checked before any timing."""
        return self.run()[0]
