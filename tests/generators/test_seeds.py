"""A seed gives the same maze in every release. Add to these digests; never change one."""

from hashlib import sha256

import numpy as np
import pytest

import mazekit as mk
from mazekit.generators.table import GENERATORS

PINNED = {
    "backtracker": "4606a0a39094b292",
    "kruskal": "ca179bceab32e5b9",
    "prim": "dfb454322080508b",
    "wilson": "adb96558b2c65730",
    "aldous-broder": "8952132451367603",
    "hunt-and-kill": "2aea80a4ae4a94ac",
    "growing-tree": "92cabf50b762bd1c",
    "binary-tree": "74f6d8a95cee87d8",
    "sidewinder": "6d1b1b30d1277ef2",
    "eller": "d3fc5bd0c07e5a36",
    "division": "f3b8df0b94e00b4d",
    "rooms": "7929c8fbf957a849",
    "cave": "5b227967a5e1c354",
    "noise": "644c6f6da33a48a7",
}
REQUESTS = [
    {},
    *({"ends": ends} for ends in ("corners", "border", "random", "farthest")),
    {"start": "centre", "ends": "random"},
    {"braid": 0.4},
    {"bias": 0.8},
    {"mask": np.arange(11 * 14).reshape(11, 14) ** 2 % 13 > 1, "ends": "border"},
    {"density": 0.45, "solvable": True},
    {"density": 0.9, "solvable": True},
    {"density": 0.55, "smoothing": 2},
    {"room_size": 3, "room_share": 0.2},
]


def digest(algorithm):
    found = sha256()
    for options in REQUESTS:
        if options.keys() <= GENERATORS[algorithm].options.keys():
            for seed in 0, 2**63 - 1:
                maze = mk.generate(11, 14, algorithm, seed=seed, **options)
                found.update(maze.walls.tobytes() + repr((maze.start, maze.goal)).encode())
    return found.hexdigest()[:16]


@pytest.mark.parametrize("algorithm", GENERATORS)
def test_a_seed_keeps_its_maze(algorithm, either_way):
    assert digest(algorithm) == PINNED[algorithm]


def puzzles():
    """None has a named shape or a text, which Pillow draws."""
    disc = np.hypot(*np.indices((9, 9)) - 4) < 4.5
    for tiling in ("square", "hex", "triangle"):
        yield mk.generate(9, 9, tiling=tiling, mask=disc, unicursal=True, seed=1)
        yield mk.generate(6, tiling=tiling, levels=2, unicursal=True, seed=1)
        yield mk.generate(6, tiling=tiling, difficulty="hard", seed=1)
    yield from mk.series(3, 5, count=3, graded=True, tiling="polar", seed=1)


def fingerprint(mazes):
    found = sha256()
    for maze in mazes:
        found.update((maze.walls if maze.on_squares else maze.passages).tobytes())
    return found.hexdigest()[:16]


def test_a_seed_keeps_its_puzzle():
    assert fingerprint(puzzles()) == "02454c5cfa465ad4"
    large = mk.generate(45, 90, tiling="triangle", unicursal=True, seed=1)
    assert fingerprint([large]) == "8797284d47064dc6"
