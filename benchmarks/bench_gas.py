"""The gas beside the native programs in walk.c, doing the same number of particle-steps."""

import os
import subprocess
from functools import partial
from pathlib import Path

import numpy as np

import mazekit as mk
from benchmarks.harness import Case, SelfTimed, command

THREADS = 2
MOST_STEPS = 4 * 10**9  # Races that would take longer are stopped here by max_steps.


def build(scratch):
    program = scratch / "walk"
    flags = ["-O3", "-march=native", "-fno-tree-vectorize", "-fopenmp"]
    subprocess.run(["cc", *flags, Path(__file__).with_name("walk.c"), "-o", program], check=True)
    return program


def native(program, kind, maze, particles, ticks):
    """The time that walk.c takes for this race, at the rate that it reports itself."""
    walls = np.pad(maze.walls, 1, constant_values=True)
    start, goal = (
        np.ravel_multi_index(np.add(end, 1), walls.shape) for end in (maze.start, maze.goal)
    )
    crowd = -(-particles // 8) * 8
    sampled = min(ticks, 10**8 // crowd) if kind == "plain" else ticks
    line = [program, kind, *walls.shape, start, goal, crowd, -(-sampled // 32) * 32]

    def run():
        printed = subprocess.check_output(
            list(map(str, line)),
            input=walls.tobytes(),
            env=os.environ | {"OMP_NUM_THREADS": str(min(THREADS, particles))},
        )
        return SelfTimed(particles * ticks / float(printed.split()[0]))

    return run


def race(maze, particles, threads=THREADS, **options):
    limit = MOST_STEPS // max(particles, 20)
    options = {"seed": 11, "max_steps": limit} | options
    return partial(mk.solve, maze, "gas", particles=particles, threads=threads, **options)


def cases(scratch):
    program = build(scratch)

    def versus(name, maze, particles, kind, target):
        ours = race(maze, particles)
        ticks = ours().steps
        peers = {kind: native(program, kind, maze, particles, ticks)}
        job = f"gas, {name}, {particles:,} particle{'s' * (particles > 1)}"
        return Case(job, ours, peers, target=target, work=(particles * ticks / 1e9, "G steps"))

    mazes = {side: mk.generate(side, side, seed=side + 7) for side in (20, 50, 200, 1000)}
    for kind, target in (("tuned", 2), ("plain", 50)):
        for side, maze in mazes.items():
            yield versus(f"{side}×{side} cells", maze, 1000, kind, target)
    for particles in (1, 100, 1_000_000):
        for side in (50, 1000):
            kind = "tuned" if particles > 1 else "plain"  # `tuned` needs eight particles.
            yield versus(f"{side}×{side} cells", mazes[side], particles, kind, None)
    shapes = {
        "open 500×500 squares": mk.Maze(np.zeros((500, 500)), (0, 0), (499, 499)),
        "noise 300×300 squares": mk.generate(300, 300, "noise", seed=4, solvable=True),
        "3×2000 cells": mk.generate(3, 2000, seed=4),
    }
    for name, maze in shapes.items():
        yield versus(name, maze, 1000, "tuned", 2)
    for side in (50, 1000):
        one = {"1 thread": race(mazes[side], 1000, 1)}
        job = f"gas, {side}×{side} cells, 1,000 particles, 2 threads"
        yield Case(job, race(mazes[side], 1000), one, lambda a, b: a.steps == b.steps, 1.8)
    for solver in ("random-walk", "random-mouse"):
        ours = partial(mk.solve, mazes[200], solver, seed=11, max_steps=10**8)
        ticks = ours().steps
        yield Case(f"{solver}, 200×200 cells", ours, work=(ticks / 1e9, "G steps"))
    mk.save(mazes[50], scratch / "maze.txt")
    whole = command("solve", scratch / "maze.txt", "--solver", "gas", "--seed", 11)
    yield Case("`mazekit solve --solver gas`, 50×50 cells", whole)
