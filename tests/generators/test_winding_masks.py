"""Masks of long corridors, where a walk or a hunt has far to go."""

from hashlib import sha256
from math import sqrt

import numpy as np
import pytest

import mazekit as mk
from mazekit.generators import hunt_and_kill, pipeline
from mazekit.generators.hunt_index import is_prey
from mazekit.generators.pieces import corridor_length
from mazekit.kernels import helper

LOOKS = []


@helper
def counted_look(grid, lattice, index):
    LOOKS.append(index)
    return is_prey(grid, lattice, index)


def winding(cells, width=1):
    return ~mk.generate(cells, cells, seed=1).walls.repeat(width, 0).repeat(width, 1)


def hunted(mask, seed=1):
    return mk.generate(*mask.shape, "hunt-and-kill", mask=mask, seed=seed)


def test_leaping_keeps_the_maze_of_a_hunt_that_looks_at_every_cell(either_way):
    assert sha256(hunted(winding(30, 2)).walls.tobytes()).hexdigest()[:16] == "dce0cf0138c8e2ca"


@pytest.mark.parametrize("either_way", ["never"], indirect=True)
def test_a_hunt_looks_at_few_squares_for_each_cell(either_way, monkeypatch):
    monkeypatch.setattr(hunt_and_kill, "is_prey", counted_look)
    pipeline.carving_with.cache_clear()
    mask = winding(100)
    try:
        hunted(mask)
    finally:
        pipeline.carving_with.cache_clear()
    assert 0 < len(LOOKS) < 20 * mask.sum()


def test_a_tree_counts_as_its_longest_path_times_its_size():
    tree = mk.generate(20, 20, seed=1, ends="farthest")
    expected = sqrt(mk.solve(tree).length * (np.count_nonzero(~tree.walls) - 1))
    assert corridor_length(~tree.walls, 0) == pytest.approx(expected)


@pytest.mark.parametrize("algorithm", ["wilson", "aldous-broder"])
def test_a_walk_that_would_take_hours_is_refused(algorithm):
    mask = np.hstack([np.ones((1001, 600)), winding(500)])
    mask[:, 599] = 0  # The slow piece is not the largest.
    with pytest.raises(mk.MazeError, match="winds like a corridor"):
        mk.generate(*mask.shape, algorithm, mask=mask)


def test_a_large_open_mask_is_not_refused():
    disc = np.hypot(*np.indices((301, 301)) - 150) < 150
    assert mk.analyze(mk.generate(301, 301, "wilson", mask=disc, seed=1)).perfect
