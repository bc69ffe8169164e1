"""How soon the command answers, beside the least that any NumPy program costs."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import mazekit as mk
from benchmarks.harness import Case, command


def first_ever(scratch, *arguments):
    """A side that runs the command with no kernel compiled."""

    def run():
        with tempfile.TemporaryDirectory(dir=scratch) as cache:
            command(*arguments, env=os.environ | {"NUMBA_CACHE_DIR": cache})()

    return run


def python(code):
    return partial(subprocess.run, [sys.executable, "-c", code], check=True)


def cases(scratch):
    numpy = {"`import numpy`": python("import numpy")}
    small, usual = scratch / "small.txt", scratch / "usual.txt"
    mk.save(mk.generate(20, 20, "noise", seed=3, solvable=True), small, "course")
    mk.save(mk.generate(500, 500, seed=3), usual)
    first = first_ever(scratch, "solve", small)
    yield Case("first ever `mazekit solve`, 20×20 squares", first, numpy, target=1 / 3, floor=True)
    yield Case("`import mazekit`", python("import mazekit"), numpy, floor=True)
    jobs = {
        "solve`, 500×500 cells": ("solve", usual),
        "solve --solver gas`, 20×20 squares": ("solve", small, "--solver", "gas", "--seed", 1),
        "generate 500x500`": ("generate", "500x500", "--seed", 1),
        "demo`": ("demo", "--seed", 1),
    }
    for name, arguments in jobs.items():
        yield Case(f"first ever `mazekit {name}", first_ever(scratch, *arguments))
        yield Case(f"later `mazekit {name}", command(*arguments))
