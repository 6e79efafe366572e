"""A phrase model from raw strings: the settings that each engine tries, and the check."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import ecpe_fast
from benchmarks.speed.checks import check_pairs
from benchmarks.speed.engines import onnx_phrase, ours
from benchmarks.speed.engines.onnx_phrase import PhraseProblem, Phrases, Tokenised
from benchmarks.speed.processes import KEEP_FREED_MEMORY
from benchmarks.speed.race import Setting


class TextJob:
    """We take all of `texts`, with the word table warmed on `others`. The slower peers take a
    sample with the same spread of lengths. The reference is ours in fp32, once ONNX Runtime in
    fp32 has agreed with it."""

    def __init__(self, model: Path | str, texts: list[str], others: list[str], sample: int) -> None:
        self.model, self.texts, self.others, self.count = model, texts, others, len(texts)
        loaded, rows, examples = ecpe_fast.load(model), {}, []
        self.sample = self._spread(sample)
        for number in self.sample:
            tokens, characters = loaded.vectors.tokenize(texts[number])
            words = np.array([rows.setdefault(token, len(rows)) for token in tokens], np.int64)
            examples.append(Tokenised(number, words, characters))
        table = loaded.vectors.lookup(list(rows))
        self.problem = PhraseProblem(loaded.weights, dict(loaded.settings), table, examples)
        self.tokens_a_text = float(np.mean([len(one.words) for one in examples]))
        # We give no answer for a text that is too unfamiliar, though we do the work.
        found = loaded.predict_many(texts[number] for number in self.sample)
        self.checked = {
            at for at, one in zip(self.sample, found, strict=True) if one.status == "ok"
        }
        self.pairs = self.ours("fp32", None)[0].builders[0]().answer()
        self.check(
            "ONNX Runtime fp32", [onnx_phrase.Predictor(self.problem, "fp32", 1, 256, 20).answer()]
        )

    def __str__(self) -> str:
        return f"{self.model} on {self.count:,} raw texts"

    def ours(self, precision: str, threads: int | None) -> list[Setting]:
        build = partial(ours.TextPredictor, self.model, precision, threads, self.texts, self.others)
        return [Setting(f"threads={threads}", [build])]

    def onnx_runtime(self, precision: str, processes: int) -> list[Setting]:
        dealt = sorted(self.problem.examples, key=lambda example: len(example.words))

        def setting(size: int, slack: int) -> Setting:
            # Texts of like length share a call, which spares it nearly all padding.
            problems = [
                replace(self.problem, examples=dealt[at::processes]) for at in range(processes)
            ]
            builders = [
                partial(onnx_phrase.Predictor, one, precision, 1, size, slack) for one in problems
            ]
            return Setting(
                f"processes={processes}, batch={size}", builders, KEEP_FREED_MEMORY, len(dealt)
            )

        return [setting(32, 20), setting(128, 20)]

    def minilm(self, processes: int, count: int) -> list[Setting]:
        from benchmarks.speed.engines import minilm

        files, dealt = minilm.download(), [self.texts[at] for at in self._spread(count)]
        return [
            Setting(
                f"processes={processes}, {tokens} tokens a call",
                [
                    partial(minilm.Encoder, files, dealt[at::processes], tokens)
                    for at in range(processes)
                ],
                KEEP_FREED_MEMORY,
                len(dealt),
            )
            for tokens in (128, 512)
        ]

    def check(self, name: str, results: list[Phrases | None]) -> str:
        if results[0] is None:
            return "it finds no pairs"
        if name.startswith("ONNX Runtime"):
            return check_pairs(name, self._of_checked(results), self._of_checked([self.pairs]))
        return check_pairs(name, results[0], self.pairs)

    def _spread(self, count: int) -> list[int]:
        by_length = np.argsort([len(text) for text in self.texts], kind="stable")
        return [
            int(part[len(part) // 2]) for part in np.array_split(by_length, min(count, self.count))
        ]

    def _of_checked(self, results: list[Phrases]) -> Phrases:
        return {key: x for part in results for key, x in part.items() if key[0] in self.checked}
