"""The built-in model from raw strings: against two peers, and on one thread against all."""

from benchmarks.speed.comparison import OURS, supported
from benchmarks.speed.race import race
from benchmarks.speed.report import CORES, Tables
from benchmarks.speed.text_job import TextJob
from benchmarks.speed.texts import LANGUAGES, raw_texts, repeated

TIMED = 16_000


def run() -> Tables:
    precision = supported("fp32", "int8")[-1]
    ours, alone = f"{OURS} {precision}", f"{OURS} {precision}, one thread"
    engines, threads = [], []
    for language in LANGUAGES:
        texts = raw_texts(language)
        others = texts[: min(len(texts) // 4, 6000)]
        job = TextJob("builtin", repeated(texts[len(others) :], TIMED), others, sample=2000)
        settings = {
            ours: job.ours(precision, CORES),
            alone: job.ours(precision, 1),
            f"{OURS} fp32": job.ours("fp32", CORES),
            "ONNX Runtime int8, the same network": job.onnx_runtime("int8", CORES),
            "ONNX Runtime int8, MiniLM-L6's encoder": job.minilm(CORES, 100 * CORES),
        }
        rates = race(job, settings, rounds=3)
        engines += [
            {"language": language, "engine": name, "texts/s": rate.total}
            | {"cold texts/s": rate.rates.get("cold")}
            | {f"{ours}, times as fast": rates[ours].total / rate.total}
            | {"setting": rate.setting, "check": rate.check}
            for name, rate in rates.items()
        ]
        one = rates[alone].rates
        threads.append(
            {"language": language, "tokens a text": job.tokens_a_text}
            | {"one thread": one["total"], "all cores": rates[ours].total}
            | {"times as fast": rates[ours].total / one["total"]}
            | {"% that cannot be shared": 100 * one["total"] / one["locked"]}
            | {"the same, if no result is read": 100 * one["total"] / one["locked, unread"]}
        )
    return {"The built-in model in bulk": engines, f"Its threads in {precision}": threads}
