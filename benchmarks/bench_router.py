"""The router, paths included, beside a loop of `solve` and beside the peers.

The folder that MAZEKIT_SCENARIOS names may hold more Moving AI maps to try.
"""

import os
from itertools import cycle
from pathlib import Path

import dijkstra3d
import numpy as np
import tcod.path
from scipy import ndimage

import mazekit as mk
from benchmarks.bench_solvers import perfect, random_queries, with_pyastar2d
from benchmarks.harness import Case, SelfTimed, allowance
from mazekit.kernels import clock


def hills(size, width, seed=11):
    """Smooth noise from 0 to 1."""
    heights = ndimage.gaussian_filter(np.random.default_rng(seed).random((size, size)), width)
    return (heights - heights.min()) / np.ptp(heights)


def rooms(size, side):
    rng, walls = np.random.default_rng(11), np.zeros((size, size), bool)
    walls[::side] = walls[:, ::side] = True
    rows, cols = np.mgrid[:size:side, :size:side].reshape(2, -1)
    walls[rows, cols + rng.integers(1, side, len(rows))] = rng.random(len(rows)) < 0.2
    walls[rows + rng.integers(1, side, len(rows)), cols] = rng.random(len(rows)) < 0.2
    return walls


def city(size):
    """Buildings, set at an angle that changes across the map."""
    rng, walls = np.random.default_rng(11), np.zeros((size, size), bool)
    places = np.arange(size) + 1j * np.arange(size)[:, None]
    for row, col in rng.integers(20, size - 20, (size * size // 700, 2)):
        plot, (wide, deep) = np.s_[row - 20 : row + 20, col - 20 : col + 20], rng.integers(4, 14, 2)
        turned = (places[plot] - places[row, col]) * np.exp(0.5j * np.sin((row + 2 * col) / 200))
        walls[plot] |= (abs(turned.real) < wide) & (abs(turned.imag) < deep)
    return walls


def even_maps():
    yield "maze, corridors 1 wide", perfect(512, 512)[0]
    yield "maze, corridors 8 wide", perfect(64, 64)[0].repeat(8, 0).repeat(8, 1)
    yield "rooms of 8", rooms(512, 8)
    yield "rooms of 32", rooms(512, 32)
    yield "game map", hills(512, 9) + hills(512, 2, 12) / 4 > 0.68
    yield "city", city(512)
    for density in (0.1, 0.2, 0.3):
        yield f"{density:.0%} walls", np.random.default_rng(11).random((512, 512)) < density
    if folder := os.environ.get("MAZEKIT_SCENARIOS"):
        for file in sorted(Path(folder).glob("*.map")):
            yield file.stem, np.array(mk.load(file).walls)


def terrains(size):
    rng = np.random.default_rng(11)
    walls, patches = rng.random((size, size)) < 0.1, rng.choice([1, 1, 3, 8], (size // 16,) * 2)
    yield "costs 1 to 9", walls, rng.integers(1, 10, walls.shape)
    yield "hills", walls & False, 1 + 9 * hills(size, 8)
    yield "patches", walls & False, patches.repeat(16, 0).repeat(16, 1)


def solve_each(walls, costs, diagonal, queries):
    maze = mk.Maze(walls)
    options = {"costs": None if costs is None else mk.Costs(maze, costs), "diagonal": diagonal}
    return lambda: [mk.solve(maze, start=a, goal=b, **options).length for a, b in queries]


def ends_of(queries):
    return np.array(queries).transpose(1, 0, 2).copy()


def prepared(name, walls, costs=None, diagonal=True, count=500, target=None):
    router, queries = mk.Router(walls, costs, diagonal, threads=1), random_queries(walls, count)
    starts, goals = ends_of(queries)
    name += "" if diagonal else ", four-way"
    began = clock()  # It leaves out compiling.
    router.prepare()
    once = SelfTimed(clock() - began)
    yield Case(f"prepare, {name}", lambda: once, **allowance(5))
    peers = {"solve": solve_each(walls, costs, diagonal, queries)}
    job = f"{count} paths, {name}"
    yield Case(job, lambda: router.paths(starts, goals).lengths, peers, np.allclose, target)


def door(name, walls, costs):
    """Each side's door is first shut, and then open."""
    (where, _), *queries = random_queries(walls, 501)
    queries = [ends for ends in queries if where not in ends]
    shut = walls.copy()
    shut[where] = True
    router, (starts, goals) = mk.Router(walls, costs, True, threads=2).prepare(), ends_of(queries)
    states, loops = cycle([True, False]), cycle([shut, walls])

    def ours():
        router.update(where, wall=next(states))
        return router.paths(starts, goals).lengths

    peers = {"solve": lambda: solve_each(next(loops), costs, True, queries)()}
    return Case(f"a frame of 500 units and a door, 256×256, {name}", ours, peers, np.allclose, 10)


def small():
    walls, start, goal = perfect(21, 21)
    router, weights = mk.Router(walls), np.where(walls, np.inf, 1).astype(np.float32)
    peers = {"pyastar2d": lambda: with_pyastar2d(weights, start, goal)}
    yield Case("one path, 21×21", lambda: router.path(start, goal), peers, np.array_equal, 2)

    wide = perfect(22, 22)[0].repeat([1, 2] * 11 + [1], 0).repeat([1, 2] * 11 + [1], 1)[:32, :32]
    batch, queries = mk.Router(wide, threads=1), random_queries(wide, 300)
    ends, prices = ends_of(queries), np.where(wide, np.inf, 1).astype(np.float32)
    peers = {"pyastar2d": lambda: [len(with_pyastar2d(prices, *each)) - 1 for each in queries]}
    yield Case("300 paths, 32×32", lambda: batch.paths(*ends).lengths, peers, np.array_equal, 5)


def field(name, walls, costs):
    router, weights = mk.Router(walls, costs), np.where(walls, np.inf, costs).astype(np.float32)
    source = random_queries(walls, 1)[0][0]
    peers = {"dijkstra3d": lambda: dijkstra3d.distance_field(weights, source, connectivity=4)}

    def ours():
        return router.field(source, outward=True).distance

    return Case(f"field, 512×512, {name}", ours, peers, lambda a, b: np.allclose(a, b, 1e-4), 4)


def movement_range(size, limit=12):
    """tcod is given only the squares that could be in range."""
    costs = np.random.default_rng(11).integers(1, 4, (size, size)).astype(np.int8)
    router, middle = mk.Router(costs == 0, costs), size // 2

    def peer():
        near = costs[middle - limit : middle + limit + 1, middle - limit : middle + limit + 1]
        distance = tcod.path.maxarray(near.shape)
        distance[limit, limit] = 0
        tcod.path.dijkstra2d(distance, near, 1, 0, out=distance)
        return np.argwhere(distance <= limit) + middle - limit

    def ours():
        return router.field((middle, middle), limit, outward=True).positions

    job = f"a range of {limit}, {size}×{size}"
    return Case(job, ours, {"tcod": peer}, lambda a, b: sorted(a.tolist()) == b.tolist(), 2)


def styles():
    walls = city(256)
    router, ends = mk.Router(walls, diagonal=True, threads=1), ends_of(random_queries(walls, 100))
    plain = {"plain paths": lambda: router.paths(*ends)}
    for style in ("taut", "fewest-turns"):
        job = f"100 paths, {style}, 256×256"
        yield Case(job, lambda style=style: router.paths(*ends, style=style), plain, floor=True)
    yield Case("line of sight, 100 pairs", lambda: router.visible(*ends), plain, floor=True)


def cases(scratch):
    for name, walls in even_maps():
        yield from prepared(name, walls)
    for terrain in terrains(512):
        for diagonal in (True, False):
            yield from prepared(*terrain, diagonal, count=100, target=6)
        yield field(*terrain)
    for terrain in terrains(256):
        yield door(*terrain)
    yield from small()
    yield from styles()
    yield movement_range(32)
    yield movement_range(2048)
