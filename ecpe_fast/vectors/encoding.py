"""The costly half of distilling: each word and each piece goes once through the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecpe_fast.errors import FileError
from ecpe_fast.vectors.hub import ModelFiles
from ecpe_fast.vectors.input_table import read_pieces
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
    files = ModelFiles(model)
    pieces, token_ids = read_pieces(files)
    known = list(filter(pieces.ids, dict.fromkeys(map(spelling, words))))
    tokenizer, network = load_transformer(files)
    room = network.config.max_position_embeddings - 2
    cuts = [pieces.ids(word)[:room] for word in known] + [[at] for at in range(len(token_ids))]
    first, last = tokenizer.cls_token_id, tokenizer.sep_token_id
    rows = run_transformer(network, [(first, *(token_ids[at] for at in cut), last) for cut in cuts])
    return Encoding(known, rows[: len(known)], pieces, rows[len(known) :])


def load_transformer(files: ModelFiles) -> tuple[Any, Any]:
    """The model's tokenizer and network.

    transformers is given a folder only. Given a name, it would fetch weights from anybody's open
    pull request where the model itself has no safetensors.
    """
    torch = require("torch", _PACKAGES)
    transformers = require("transformers", _PACKAGES)
    files.weights()
    folder = files.first("config.json", otherwise="no config.json").parent
    # Three times as fast where the CPU has the instructions, and very slow where it has not.
    has_bf16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
    options = {"local_files_only": True, "trust_remote_code": False}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
        network = transformers.AutoModel.from_pretrained(folder, use_safetensors=True, **options)
    except Exception as error:  # transformers has no error class of its own
        raise FileError(f"{files.model}: cannot load the model: {error}") from error
    return tokenizer, network.to(torch.bfloat16 if has_bf16 else torch.float32)


def run_transformer(network: Any, sequences: Sequence[tuple[int, ...]]) -> NDArray[np.float16]:
    """[sequences, width]. Each batch holds sequences of one length, so nothing is padded."""
    torch = require("torch", _PACKAGES)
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
