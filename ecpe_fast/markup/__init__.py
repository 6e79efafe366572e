"""One text as HTML, with its phrases highlighted. A `Prediction` and the report both show it."""

from ecpe_fast.markup.highlighting import Mark, answer_marks, as_text, highlighted, styled

__all__ = ["Mark", "answer_marks", "as_text", "highlighted", "styled"]
