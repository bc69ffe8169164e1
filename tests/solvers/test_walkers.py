from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from naive import drawn, random_mazes

import mazekit as mk
from mazekit.solvers import replay

GOAL_ON_AN_ISLAND = drawn("S...... ....... ..###.. ..#G#.. ..#.#.. ....... .......")
START_ON_AN_ISLAND = drawn("....... ....... ..###.. ..#S#.. ..#.#.. ....... ......G")


def walk(result):
    pauses = list(range(result.steps + 1))
    return [tuple(search.walkers()[0].tolist()) for search in replay(result, pauses)]


@pytest.mark.parametrize("solver", ["wall-follower", "pledge"])
def test_an_island_is_given_up_on_with_the_reason(either_way, solver):
    result = mk.solve(GOAL_ON_AN_ISLAND, solver)
    assert result.status == "gave-up"
    assert "not beside that wall" in result.note
    assert mk.solve(GOAL_ON_AN_ISLAND, "tremaux").solved


@pytest.mark.parametrize("hand", ["left", "right"])
def test_pledge_leaves_an_island_that_traps_a_wall_follower(hand):
    assert mk.solve(START_ON_AN_ISLAND, "wall-follower", hand=hand).status == "gave-up"
    assert mk.solve(START_ON_AN_ISLAND, "pledge", hand=hand).solved


@pytest.mark.parametrize("hand", ["left", "right"])
def test_pledge_always_reaches_a_goal_on_the_outer_wall(hand):
    for maze in random_mazes(200, seed=1, largest=25):
        if not maze.walls[0, 0]:
            assert mk.solve(maze, "pledge", goal=(0, 0), hand=hand).status != "gave-up"


def test_the_hand_chooses_the_side():
    ring = drawn("#G# ... .#. ... #S#")
    assert mk.solve(ring, "wall-follower", hand="right").path[3].tolist() == [2, 2]
    assert mk.solve(ring, "wall-follower", hand="LEFT").path[3].tolist() == [2, 0]
    with pytest.raises(mk.MazeError, match="unknown hand"):
        mk.solve(ring, "wall-follower", hand="both")


@pytest.mark.parametrize("seed", range(5))
def test_either_hand_solves_a_perfect_maze_within_one_lap(seed):
    maze = mk.generate(9, 12, seed=seed)
    hands = [mk.solve(maze, "wall-follower", hand=hand) for hand in ("left", "right")]
    for result in hands:
        assert np.array_equal(result.path, mk.solve(maze).path)
        assert max(Counter(pairwise(walk(result))).values()) == 1


def test_tremaux_walks_no_passage_more_than_once_each_way():
    for maze in random_mazes(40, seed=2):
        assert set(Counter(pairwise(walk(mk.solve(maze, "tremaux")))).values()) <= {1}


@pytest.mark.parametrize("solver", ["wall-follower", "pledge", "tremaux"])
def test_counts_are_the_walk(solver):
    for maze in random_mazes(20, seed=3):
        result = mk.solve(maze, solver)
        counts = np.zeros(maze.shape, int)
        np.add.at(counts, tuple(np.transpose(walk(result))), 1)
        assert np.array_equal(result.counts, counts)


def test_filling_leaves_just_the_solution_of_a_perfect_maze():
    maze = mk.generate(15, 11, "kruskal", seed=4)
    result = mk.solve(maze, "dead-end-fill")
    assert result.filled == (~maze.walls).sum() - len(result.path)
