"""A small transformer's bare encoder on ONNX Runtime in int8: the least that one would cost."""

from time import perf_counter

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.buckets import length_buckets, padded_rows, starts_of
from benchmarks.speed.engines import Engine, Seconds
from benchmarks.speed.engines.onnx_runtime import session_of

NAME = "Xenova/all-MiniLM-L6-v2"


def download() -> tuple[str, str]:
    """The paths of its graph and its tokeniser."""
    graph, tokeniser = "onnx/model_quantized.onnx", "tokenizer.json"
    return hf_hub_download(NAME, graph), hf_hub_download(NAME, tokeniser)


class Encoder(Engine):
    """Timed from token ids in length buckets to the last layer's states."""

    def __init__(self, files: tuple[str, str], texts: list[str], tokens_a_call: int) -> None:
        self.session, tokeniser = session_of(files[0], 1), Tokenizer.from_file(files[1])
        tokeniser.no_padding()
        tokeniser.enable_truncation(512)
        encoded = [tokeniser.encode(text).ids for text in texts]
        ids, lengths = np.concatenate(encoded), np.array(list(map(len, encoded)))
        self.feeds = []
        for bucket in length_buckets(lengths, slack=8):
            calls = min(len(bucket), -(-lengths[bucket].sum() // tokens_a_call))
            for members in np.array_split(bucket, calls):
                rows, real = padded_rows(starts_of(lengths)[members], lengths[members])
                inputs = {
                    "input_ids": ids[rows],
                    "attention_mask": real,
                    "token_type_ids": 0 * rows,
                }
                self.feeds.append(
                    {name: np.array(x.T, np.int64, order="C") for name, x in inputs.items()}
                )

    def run(self) -> tuple[None, Seconds]:
        start = perf_counter()
        for feed in self.feeds:
            self.session.run(None, feed)
        return None, {"total": perf_counter() - start}
