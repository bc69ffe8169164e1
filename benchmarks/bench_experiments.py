"""predict, compare and scaling."""

from functools import partial

import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.linalg import splu

import mazekit as mk
from benchmarks.harness import Case, allowance, command
from mazekit.gas.prediction import mean_exit_time

TARGETS = {200: 2, 1000: 20}  # seconds, by cells a side


def figures(maze, particles=1000):
    law = mk.predict(maze, particles=particles)
    return law.mean, law.quantile([0.05, 0.5, 0.95])


def walk_matrix(maze):
    """One tick on the start's region, as a SciPy matrix; and the start's and the goal's rows."""
    regions = ndimage.label(~maze.walls)[0]
    inside = np.pad(regions == regions[maze.start], 1)
    stride, squares = inside.shape[1], np.flatnonzero(inside)
    ends = np.add.outer([-stride, 1, stride, -1], squares)
    ends = np.searchsorted(squares, np.where(inside.ravel()[ends], ends, squares)).ravel()
    matrix = sparse.csr_array((np.full(len(ends), 0.25), (ends, np.tile(range(len(squares)), 4))))
    start, goal = np.searchsorted(squares, np.add([maze.start, maze.goal], 1) @ [stride, 1])
    return matrix, start, goal


def mean_by_solving(maze):
    """One particle's mean, by one sparse solve."""
    matrix, start, goal = walk_matrix(maze)
    moving = np.arange(matrix.shape[0]) != goal
    system = sparse.eye_array(moving.sum()) - matrix[moving][:, moving]
    tuned = {"relax": 2, "panel_size": 4, "options": {"SymmetricMode": True}}
    factors = splu(system.tocsc(), "MMD_AT_PLUS_A", 0, **tuned)
    return factors.solve(np.ones(moving.sum()))[start - (start > goal)]


def mean_by_iteration(maze, particles=1000):
    """What one would write with SciPy: multiply by the walk's matrix until the race is over."""
    matrix, start, goal = walk_matrix(maze)
    chances, mean = np.zeros(matrix.shape[0]), 0.0
    chances[start] = 1
    while (stayed := chances.sum() ** particles) > 1e-7:
        mean += stayed
        chances = matrix @ chances
        chances[goal] = 0
    return mean


def within(job, ours, seconds):
    return Case(job, ours, **allowance(seconds))


def room(side):
    return mk.Maze(np.zeros((side, side)), "top-left", "bottom-right")


def predictions(scratch):
    for name, maze in (
        ("20×20 cells", mk.generate(20, 20, seed=41)),
        ("a 100×100 room", room(100)),
    ):
        yield Case(
            f"predict, {name}",
            partial(figures, maze),
            {"direct iteration in SciPy": partial(mean_by_iteration, maze)},
            lambda ours, theirs: abs(ours[0] / theirs - 1) < 1e-3,
            target=2,
        )
    for side, seconds in TARGETS.items():
        maze = mk.generate(side, side, seed=42)
        mk.save(maze, file := scratch / f"{side}.txt")
        size = f"{side}×{side} cells"
        yield within(
            f"predict, {size}, a million particles", partial(figures, maze, 10**6), seconds
        )
        yield within(f"`mazekit predict`, {size}", command("predict", file), seconds)
        loops = mk.generate(side, side, "wilson", seed=43, braid=0.2)
        yield within(f"predict, {size} with loops", partial(figures, loops), seconds)
        mouse = partial(mk.predict, loops, solver="random-mouse")
        yield within(f"predict the mouse, {size} with loops", mouse, seconds)
    odd = {
        "4×10,000 cells": mk.generate(4, 10_000, seed=44),
        "200×200 cells with rooms": mk.generate(200, 200, "rooms", seed=45),
        "a 401×401 room": room(401),
        "401×401 squares of unsolvable noise": mk.generate(401, 401, "noise", seed=46, density=0.5),
    }
    for name, maze in odd.items():
        yield within(f"predict, {name}", partial(figures, maze), TARGETS[200])
    open_ground = {
        "a 301×301 room": room(301),
        "400×400 squares of cave": mk.generate(400, 400, "cave", seed=47),
        "400×400 squares of noise": mk.generate(
            400, 400, "noise", seed=47, density=0.2, solvable=True
        ),
    }
    for name, maze in open_ground.items():
        yield Case(
            f"predict one particle's mean, {name}",
            partial(mean_exit_time, maze),
            {"SciPy's SuperLU": partial(mean_by_solving, maze)},
            lambda ours, theirs: abs(ours / theirs - 1) < 1e-6,
            target=2,
        )


def solving_again(experiment):
    """The floor of an experiment: each of its runs once, untimed and unsummarised."""
    return {"each run once": lambda: [experiment.rerun(run) for run in experiment.runs]}


def same_steps(experiment, results):
    return [run.steps for run in experiment.runs] == [result.steps for result in results]


def experiments(scratch):
    searches = ["bfs", "brute-force"]
    jobs = {
        "compare, 30 trials on 20×20 cells": partial(mk.compare, mk.generate(20, 20, seed=47)),
        "compare searches, 30 mazes of 200×200 cells": partial(
            mk.compare, None, searches, size=200
        ),
        "compare searches, 3 mazes of 2000×2000 cells": partial(
            mk.compare, None, searches, size=2000, trials=3
        ),
        "scaling size": partial(mk.scaling, "size"),
        "scaling particles": partial(mk.scaling, "particles", trials=10),
        "scaling threads": partial(mk.scaling, "threads", size=20, trials=6),
        "scaling density": partial(mk.scaling, "density", trials=50),
    }
    for job, run in jobs.items():
        ours = partial(run, seed=48)
        yield Case(job, ours, solving_again(ours()), same_steps, floor=True)
    line = "compare", "--size", 20, "--seed", 49
    yield Case("`mazekit compare`, 30 mazes of 20×20 cells", command(*line))
    yield Case("`mazekit compare`, with its plot", command(*line, "-o", scratch / "plot.png"))
    cloud = "diffuse", scratch / "200.txt", "--particles", "100k", "--ticks", "10k", "--seed", 49
    yield Case("`mazekit diffuse`, 200×200 cells, 10⁹ steps", command(*cloud))
    yield Case("`mazekit scaling size`", command("scaling", "size", "--seed", 49))


def cases(scratch):
    yield from predictions(scratch)
    yield from experiments(scratch)
