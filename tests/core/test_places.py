"""A corner's name means the nearest open square, however far away that is."""

import tracemalloc

import numpy as np
import pytest

import mazekit as mk

CORNERS = {
    "top-left": (0, 0),
    "top-right": (0, 1),
    "bottom-left": (1, 0),
    "bottom-right": (1, 1),
}


@pytest.mark.parametrize("name", CORNERS)
def test_a_corner_is_the_first_of_the_nearest(name):
    rng = np.random.default_rng(1)
    for _ in range(100):
        walls = rng.random(rng.integers(1, 30, 2)) < rng.uniform(0.8, 1)
        walls.flat[rng.integers(walls.size)] = False
        found = np.argwhere(~walls)
        away = np.abs(found - CORNERS[name] * (np.array(walls.shape) - 1)).sum(axis=1)
        assert mk.Maze(walls, name).start == tuple(found[away.argmin()])


def test_a_far_corner_takes_little_memory():
    disc = mk.Maze(np.hypot(*np.ogrid[-500:500, -500:500]) > 500)
    tracemalloc.start()
    disc.with_ends("top-left")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * disc.walls.size
