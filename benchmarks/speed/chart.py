"""The README's chart, drawn from the headline suite's results."""

import json
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.speed.comparison import EVERY_ENGINE, OURS

OUR_COLOUR, PEER_COLOUR = "#1f6fb2", "#b4b9c0"


def draw(results: Path, picture: Path) -> None:
    if not results.exists():
        raise SystemExit(f"{results} is missing: run the headline suite first")
    report = json.loads(results.read_text())
    jobs: dict[str, dict[str, float]] = {}
    for row in report["tables"][EVERY_ENGINE]:
        jobs.setdefault(row["job"], {})[row["engine"]] = row["documents/s"]

    figure = Figure(figsize=(12, 3), layout="constrained")
    most = max(map(len, jobs.values()))
    for axes, (job, rates) in zip(figure.subplots(1, len(jobs)), jobs.items(), strict=True):
        names = sorted(rates, key=rates.get, reverse=True)
        colours = [OUR_COLOUR if name.startswith(OURS) else PEER_COLOUR for name in names]
        axes.bar_label(
            axes.barh(names, [rates[name] for name in names], color=colours), fmt=" {:,.0f}"
        )
        axes.set(xticks=[], xlim=(0, 1.3 * rates[names[0]]), ylim=(most - 0.5, -0.5))
        axes.set_title(job.capitalize(), loc="left", fontweight="bold", fontsize=10)
        axes.tick_params(length=0)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    machine = report["machine"]
    figure.supxlabel(
        f"Documents a second: SLSN at the paper's size on sina, {machine['cores']} cores of "
        f"{machine['CPU']}. Each panel has its own scale.",
        fontsize=9,
    )
    picture.parent.mkdir(exist_ok=True)
    figure.savefig(picture, dpi=130)
