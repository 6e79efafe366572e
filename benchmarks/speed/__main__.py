"""Time ecpe_fast beside PyTorch and ONNX Runtime, on Linux, on an otherwise idle machine.

Each suite prints Markdown and writes results/speed/SUITE.json. `chart` draws docs/speed.png from
the headline's. Trained models are kept in results/speed/models: delete it to train them afresh.
Raw texts and span labels come from the folder ECPE_FAST_TEXTS, as texts.py describes.
"""

import argparse
import importlib
import os

from benchmarks.speed.report import RESULTS, ROOT, publish

SUITES = [
    "builtin",
    "cli",
    "phrase",
    "headline",
    "default",
    "avx2",
    "wide",
    "shapes",
    "scaling",
    "dqan",
    "kernels",
    "startup",
    "interfaces",
    "verbs",
    "phrase_verbs",
    "chart",
]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("suites", nargs="*", default="headline", choices=[*SUITES, "all"])
    chosen = parser.parse_args().suites
    # pip compiles what it installs, so the processes that are timed may keep their bytecode too.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for suite in (name for name in SUITES if name in chosen or "all" in chosen):
        if suite == "chart":
            from benchmarks.speed.chart import draw

            draw(RESULTS / "headline.json", ROOT / "docs" / "speed.png")
        else:
            publish(suite, importlib.import_module(f"benchmarks.speed.suites.{suite}").run())


if __name__ == "__main__":
    main()
