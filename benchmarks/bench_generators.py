"""Every generator beside labmaze, SciPy or mazelib, and its options beside one pass of the data."""

from functools import partial
from importlib import import_module
from itertools import count

import labmaze
import numpy as np
from scipy import ndimage, sparse
from scipy.sparse.csgraph import minimum_spanning_tree

import mazekit as mk
from benchmarks.harness import Case, command, once
from mazekit.generators.table import GENERATORS

# mazelib's class, and a side that it finishes soon. Its Eller overflows above 127 sets.
MAZELIB = {
    "prim": ("Prims", 100),
    "wilson": ("Wilsons", 100),
    "aldous-broder": ("AldousBroder", 100),
    "hunt-and-kill": ("HuntAndKill", 100),
    "growing-tree": ("GrowingTree", 100),
    "binary-tree": ("BinaryTree", 300),
    "sidewinder": ("Sidewinder", 300),
    "eller": ("Ellers", 10),
    "division": ("Division", 300),
    "rooms": ("DungeonRooms", 60),
    "cave": ("CellularAutomaton", 30),
}


def labmaze_walls(side, mazes):
    size = 2 * side + 1
    maze = labmaze.RandomMaze(size, size, max_rooms=0, simplify=False, random_seed=1)
    for _ in range(mazes):
        maze.regenerate()
        yield np.asarray(maze.entity_layer) == "*"


def with_scipy(side):
    cells = np.arange(side * side).reshape(side, side)
    near = np.concatenate([cells[:, :-1], cells[:-1]], axis=None)
    far = np.concatenate([cells[:, 1:], cells[1:]], axis=None)
    weights = np.random.default_rng(1).random(len(near)) + 1
    tree = minimum_spanning_tree(sparse.csr_array((weights, (near, far)), (cells.size,) * 2))
    one, other = tree.nonzero()
    walls = np.ones((2 * side + 1,) * 2, bool)
    walls[1::2, 1::2] = False
    walls[one // side + other // side + 1, one % side + other % side + 1] = False
    return walls


def with_mazelib(name, side):
    return getattr(import_module(f"mazelib.generate.{name}"), name)(side, side).generate()


def is_tree(walls):
    floor = np.asarray(walls) == 0
    links = (floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum()
    return ndimage.label(floor)[1] == 1 and links == floor.sum() - 1


def both_trees(ours, theirs):
    return ours.shape == theirs.shape and is_tree(ours) and is_tree(theirs)


def ours_a_tree(ours, _):
    return is_tree(ours)


def case(algorithm, rows, cols, peers=None, check=None, target=None, remark="", **options):
    seeds = count()  # A processor learns the branches of a small maze that is made twice.

    def ours():
        return mk.generate(rows, cols, algorithm, seed=next(seeds), **options)

    shape = (2 * rows + 1, 2 * cols + 1) if GENERATORS[algorithm].lattice else (rows, cols)
    job = f"{algorithm}, {rows}×{cols}{remark and ', '}{remark}"
    sides = peers or {"filling the grid": lambda: np.ones(shape, bool)}
    return Case(job, ours, sides, check, target, (rows * cols, "cells"), floor=not peers)


def puzzle_cases():
    def beside_plain(job, make, *size, mazes=1):
        plain = {f"{mazes} plain": lambda: [mk.generate(*size, seed=n) for n in range(mazes)]}
        return Case(job, make, plain, floor=True)

    for side in (30, 300):
        for name, value, mazes in ("difficulty", "hard", 25), ("shape", "heart", 1):
            make = partial(mk.generate, side, seed=1, **{name: value})
            yield beside_plain(f"{name} {value}, {side}×{side}", make, side, mazes=mazes)
    for rows in (20, 200):
        make = partial(mk.generate, rows, text="EMMA", seed=1)
        yield beside_plain(f"text EMMA, {rows} rows", make, rows, 4 * rows)
        for tiling in ("square", "triangle"):
            make = partial(mk.generate, rows, tiling=tiling, unicursal=True, seed=1)
            yield beside_plain(f"labyrinth, {rows}×{rows} {tiling}s", make, rows)
    make = partial(mk.series, 8, 40, count=100, graded=True, seed=1)
    yield beside_plain("graded series of 100, 8×8 to 40×40", make, 26, mazes=1200)


def cases(scratch):
    yield from puzzle_cases()
    for side in (10, 100, 1000):
        peers = {"labmaze": labmaze_walls(side, 10**9).__next__}
        yield case("backtracker", side, side, peers, ours_a_tree, 25 if side > 10 else 2)
        peers = {"SciPy": lambda side=side: with_scipy(side)}
        yield case("kruskal", side, side, peers, both_trees, 5)
    for algorithm, (name, side) in MAZELIB.items():
        peers = {"mazelib": once(lambda name=name, side=side: with_mazelib(name, side))}
        check = ours_a_tree if GENERATORS[algorithm].perfect else None
        squares = side if GENERATORS[algorithm].lattice else 2 * side + 1
        yield case(algorithm, squares, squares, peers, check, 100)
        yield case(algorithm, 1000, 1000, check=check)
    peers = {"NumPy": lambda: np.random.default_rng(1).random((2000, 2000), np.float32) < 0.3}
    yield case("noise", 2000, 2000, peers, lambda a, b: abs(a.walls.mean() - b.mean()) < 0.01, 2)
    yield case("noise", 2000, 2000, remark="solvable", solvable=True)
    for algorithm in ("backtracker", "kruskal", "eller"):
        yield case(algorithm, 3, 100_000, check=ours_a_tree)
        yield case(algorithm, 100_000, 3, check=ours_a_tree)
    disc = np.hypot(*np.indices((1000, 1000)) - 499.5) < 500
    for remark, options in [
        ("braided", {"braid": 0.5}),
        ("masked", {"mask": disc}),
        ("ends farthest", {"ends": "farthest"}),
    ]:
        yield case("backtracker", 1000, 1000, remark=remark, **options)
    for size in ("20x20", "200x200", "2000x2000"):
        line = command("generate", size, "--seed", 7, "-o", scratch / "maze.txt")
        floor = {"mazekit --version": command("--version")}
        yield Case(f"command: generate {size} to text", line, floor, floor=True)
