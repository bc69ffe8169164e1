"""How soon each command answers: the first time ever, with nothing compiled, and later."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import mazekit as mk
from benchmarks.harness import Case, allowance, command, once

# Small jobs, then those that compile. `play` is in bench_playground, as it does not end.
LINES = """
solve small.txt
solve small.txt --solver gas --seed 1
generate 20x20 --seed 1
analyze small.txt
convert small.txt -o small.png
check small.txt answer.json
grade answer.py --mazes small.txt
predict small.txt
score mazes answers.txt
export mazes images -o images.npy
scenario small.map.scen
demo --seed 1
generate 500x500 --seed 1
generate --text EMMA --seed 1 -o emma.pdf
generate 8..30 --count 20 --graded --seed 1 -o book.pdf
solve usual.txt
compare small.txt --trials 3 --seed 1
scaling size --solver bfs --values 8,16,32 --seed 1
diffuse small.txt --ticks 1000 --seed 1
dataset 10000 10x10 --seed 1 -o more.npz
"""
FIRST_SECONDS = {"demo --seed 1": 2.5, "generate 500x500 --seed 1": 1.75}


def first_ever(line, scratch):
    def run():
        with tempfile.TemporaryDirectory(dir=scratch) as cache:
            command(*line.split(), cwd=scratch, env=os.environ | {"NUMBA_CACHE_DIR": cache})()

    return run


def python(code):
    return partial(subprocess.run, [sys.executable, "-c", code], check=True)


def write_inputs(scratch):
    small = mk.generate(20, 20, "noise", seed=3, solvable=True)
    mk.save(small, scratch / "small.txt", "course")
    mk.save(small, scratch / "small.map")
    mk.save(mk.generate(500, 500, seed=3), scratch / "usual.txt")
    command("dataset", 100, "5x5", "--seed", 1, "-o", scratch / "mazes")()
    ends = (*small.start[::-1], *small.goal[::-1], mk.solve(small, diagonal=True).length)
    path = mk.solve(small).path.tolist()
    files = {
        "answer.json": str(path),
        "answer.py": f"def solve(maze): return {path}",
        "answers.txt": "RD\n" * 100,
        "small.map.scen": "version 1\n" + "\t".join(map(str, (0, "small.map", 20, 20, *ends))),
    }
    for name, text in files.items():
        (scratch / name).write_text(text)


def cases(scratch):
    write_inputs(scratch)
    numpy = {"`import numpy`": python("import numpy")}
    yield Case("`import mazekit`", python("import mazekit"), numpy, floor=True)
    for line in LINES.strip().splitlines():
        first, job = first_ever(line, scratch), f"first ever `{line}`"
        if line == "solve small.txt":
            yield Case(job, first, numpy, target=1 / 3, floor=True)
        elif line in FIRST_SECONDS:
            yield Case(job, first, **allowance(FIRST_SECONDS[line]))
        else:
            yield Case(job, once(first))
        yield Case(f"later `{line}`", command(*line.split(), cwd=scratch))
