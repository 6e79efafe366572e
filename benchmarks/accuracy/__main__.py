"""Runs whatever the chosen tables still lack, one process a core, and prints them."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tqdm import tqdm

from benchmarks.accuracy.runs import measure
from benchmarks.accuracy.tables import TABLES, markdown
from ecpe_fast import cpu


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("tables", nargs="+", choices=[*TABLES, "all"])
    parser.add_argument("--folder", type=Path, default=Path("results/accuracy"))
    parser.add_argument("--jobs", type=int, default=cpu.thread_count(None))
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)

    for name in TABLES if "all" in options.tables else options.tables:
        runs = dict.fromkeys(run for row in TABLES[name].rows for run in row.runs)
        missing = [run for run in runs if not run.path(folder).exists()]
        with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
            list(tqdm(pool.map(partial(measure, folder=folder), missing), name, len(missing)))
        print(f"\n{name}, on {cpu.name()}\n\n{markdown(TABLES[name], folder)}", flush=True)


if __name__ == "__main__":
    main()
