"""The phrase model's tokens. cpp/text/tokenizer.h makes them."""

from ecpe_fast import _native
from ecpe_fast.arrays import Ints
from ecpe_fast.text import limits


def tokenize(
    text: str, segmented: bool = False, vectors: _native.VectorIndex | None = None
) -> tuple[list[str], Ints]:
    """The text's normalised tokens, and the (start, end) of each in it: [tokens, 2].

    Args:
        segmented: Blanks between Han characters only mark words, and are no tokens.
        vectors: Han characters are joined into the words that these have. `WordVectors.tokenize`
            passes its own.
    """
    limits.check_characters(len(text))
    return _native.tokenize(text, segmented, vectors)
