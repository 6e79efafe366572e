"""Measure training and prediction speed on this machine, with no data needed."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ecpe_fast import networks
from ecpe_fast.cli import info, outputs, throughput
from ecpe_fast.cli import options as shared
from ecpe_fast.cli.terminal import note


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--model", choices=networks.MODELS, default="slsn", help="default: slsn")
    parser.add_argument(
        "--preset", choices=networks.PRESETS, default="paper", help="default: paper"
    )
    shared.add_threads(parser)
    parser.add_argument(
        "--documents",
        type=int,
        default=throughput.DOCUMENTS,
        metavar="N",
        help="to train on: more take longer and give steadier figures; default: %(default)s",
    )
    shared.add_json(parser)


def run(options: Namespace) -> None:
    machine = throughput.machine(options.threads)
    note(f"Timing {options.model} at the {options.preset} preset on synthetic documents...")
    result = throughput.measure(options.model, options.preset, options.documents, options.threads)
    if options.json:
        outputs.show_json(machine | asdict(result))
        return
    if not machine.pop("openmp"):
        machine["threads"] = "1 (built without OpenMP)"
    facts = machine | {
        "model": f"{result.model}, {result.preset} preset",
        "documents": f"synthetic: {result.clauses_a_document:.1f} clauses, "
        f"{result.words_a_document:.0f} words and {result.pairs_a_document:.2f} pairs found each",
        "peak memory": f"{result.peak_megabytes:.0f} MB",
    }
    lines = [info.table(facts), "", f"{'job':21}precision  documents/s  p50 ms  p99 ms"]
    for rate in result.rates:
        line = f"{rate.job:21}{rate.precision:9}{rate.documents_a_second:13,.0f}"
        lines.append(line if rate.p50_ms is None else f"{line}{rate.p50_ms:8.3f}{rate.p99_ms:8.3f}")
    lines += [
        f"{precision} has no instructions of its own here, so it runs as fp32."
        for precision in ("bf16", "int8")
        if precision not in machine["precisions"]
    ]
    outputs.show("\n".join(lines))
