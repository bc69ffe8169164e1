"""python -m benchmarks [AREA ...] [-k TEXT]: print a Markdown table for each area."""

import argparse
import tempfile
from importlib import import_module
from pathlib import Path

import mazekit as mk
from benchmarks.harness import measure
from mazekit.cli.console import duration

# An area is a module bench_AREA.py whose cases(scratch) yields `Case` objects.
AREAS = sorted(path.stem[6:] for path in Path(__file__).parent.glob("bench_*.py"))


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def row(timing):
    case = timing.case
    rate = f"{figure(case.work[0] / timing.seconds)} {case.work[1]}/s" if case.work else ""
    peer = f"{timing.peer}, {duration(timing.peer_seconds)}" if timing.peer else ""
    ratio = f"{figure(timing.ratio)}×" if timing.peer else ""
    target = f"{figure(case.target)}×" if case.target else ""
    if case.target and timing.peer and timing.ratio < case.target:
        target += " **missed**"
    return f"| {case.job} | {duration(timing.seconds)} | {rate} | {peer} | {ratio} | {target} |"


def table(title):
    print(f"\n### {title}\n\n| job | mazekit | rate | beside | ratio | target |")
    print("| --- " * 6 + "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("-k", default="", metavar="TEXT", help="only jobs that mention this")
    arguments = parser.parse_args()
    mk.warm_up()
    timings = []
    for area in arguments.areas or AREAS:
        table(area)
        with tempfile.TemporaryDirectory() as scratch:
            for case in import_module(f"benchmarks.bench_{area}").cases(Path(scratch)):
                if arguments.k in case.job:
                    timings.append(measure(case))
                    print(row(timings[-1]), flush=True)
    for title, floor in (("a peer", False), ("touching the data once", True)):
        ranked = [each for each in timings if each.peer and each.case.floor == floor]
        if len(ranked) > 10:
            table(f"Widest gaps to {title}")
            for timing in sorted(ranked, key=lambda each: each.ratio)[:10]:
                print(row(timing))


main()
