"""The costly half of distilling: each word and each piece goes once through the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecpe_fast.errors import FileError
from ecpe_fast.vectors.hub import read_pieces
from ecpe_fast.vectors.packages import require
from ecpe_fast.vectors.pieces import WordPieces, spelling

_PACKAGES = "torch transformers"
_BATCH_TOKENS = 1024


@dataclass(frozen=True)
class Encoding:
    """What a model makes of words and pieces out of context: the mean of all its layers.

    Attributes:
        word_rows: [words, the model's width]
        piece_rows: [pieces, the model's width]
    """

    words: list[str]
    word_rows: NDArray[np.float16]
    pieces: WordPieces
    piece_rows: NDArray[np.float16]


def encode(model: str, words: Iterable[str]) -> Encoding:
    """Encode the model's pieces, and those of `words` that can be cut into them."""
    torch = require("torch", _PACKAGES)
    transformers = require("transformers", _PACKAGES)
    pieces, token_ids = read_pieces(model)
    known = list(filter(pieces.ids, dict.fromkeys(map(spelling, words))))
    name = str(Path(model).expanduser()) if model.startswith("~") else model
    # Three times as fast where the CPU has the instructions, and very slow where it has not.
    has_bf16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        network = transformers.AutoModel.from_pretrained(
            name, use_safetensors=True, trust_remote_code=False
        )
    except Exception as error:  # transformers has no error class of its own
        raise FileError(f"{model}: cannot load the model: {error}") from error
    network.to(torch.bfloat16 if has_bf16 else torch.float32)

    room = network.config.max_position_embeddings - 2
    cuts = [pieces.ids(word)[:room] for word in known] + [[at] for at in range(len(token_ids))]
    first, last = tokenizer.cls_token_id, tokenizer.sep_token_id
    rows = _run(torch, network, [(first, *(token_ids[at] for at in cut), last) for cut in cuts])
    return Encoding(known, rows[: len(known)], pieces, rows[len(known) :])


def _run(torch: Any, network: Any, sequences: Sequence[tuple[int, ...]]) -> NDArray[np.float16]:
    """[sequences, width]. Each batch holds sequences of one length, so nothing is padded."""
    rows: dict[tuple[int, ...], NDArray[np.float16]] = {}
    for length, group in groupby(sorted(set(sequences), key=lambda ids: (len(ids), ids)), len):
        alike, size = list(group), _BATCH_TOKENS // length
        for start in range(0, len(alike), size):
            batch = alike[start : start + size]
            with torch.inference_mode():
                output = network(input_ids=torch.tensor(batch), output_hidden_states=True)
                # [layers, batch, pieces, width], less the input table, [CLS] and [SEP]
                states = torch.stack(output.hidden_states[1:])[:, :, 1:-1]
                means = states.float().mean((0, 2)).half().numpy()
            rows.update(zip(batch, means, strict=True))
    return np.stack([rows[ids] for ids in sequences])
