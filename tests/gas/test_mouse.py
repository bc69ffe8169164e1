import random
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from walkers import MOVES, drawn, is_open, random_maze

import mazekit as mk

COURSE = Path(__file__).parents[3] / "shared" / "corpus" / "course"


def naive_mouse(maze, rng):
    """The classic rule. Returns the path's length and the steps."""
    here, heading, stack, steps = maze.start, None, [], 0
    while here not in maze.goals:
        ways = [move for move in MOVES if is_open(maze, here[0] + move[0], here[1] + move[1])]
        if len(ways) in (1, 3) or heading not in ways or not stack:
            heading = rng.choice(ways)
        if stack and stack[-1] == (-heading[0], -heading[1]):
            stack.pop()
        else:
            stack.append(heading)
        here, steps = (here[0] + heading[0], here[1] + heading[1]), steps + 1
    return len(stack), steps


def test_lengths_and_steps_are_distributed_as_the_naive_rule_gives():
    maze = drawn("..S..#", ".#.#.#", ".....G", "##.###")
    rng = random.Random(1)
    expected = np.array([naive_mouse(maze, rng) for _ in range(3000)])
    results = [mk.solve(maze, "random-mouse", seed=seed) for seed in range(3000)]
    assert not results[0].turns_at_crossroads
    assert stats.ks_2samp([each.length for each in results], expected[:, 0]).pvalue > 1e-3
    assert stats.ks_2samp([each.steps for each in results], expected[:, 1]).pvalue > 1e-3


def test_it_always_ends_with_a_legal_path_or_none(either_way):
    for seed in range(150):
        maze = random_maze(seed, 6)
        result = mk.solve(maze, "random-mouse", seed=seed, max_steps=10**6)
        if all(mk.distances(maze)[goal] < 0 for goal in maze.goals):
            assert result.status == "no-path"
            continue
        path = result.path
        assert (tuple(path[0]), tuple(path[-1]) in maze.goals) == (maze.start, True)
        assert (np.abs(np.diff(path, axis=0)).sum(axis=1) == 1).all()
        assert not maze.walls[tuple(path.T)].any()
        assert (path[2:] != path[:-2]).any(axis=1).all()


@pytest.mark.parametrize(
    ("rows", "turns"),
    [
        (("#G#", "S..", "#.#"), True),
        (("#.#", "S.G", "#.#"), False),
        (("#G#", ".S.", "#.#"), False),
        (("#G#####", ".S.....", "#.#.#.#", "###...#"), True),
    ],
)
def test_crossroads_become_choices_only_where_they_must(rows, turns):
    result = mk.solve(drawn(*rows), "random-mouse", seed=1)
    assert (result.status, result.turns_at_crossroads) == ("solved", turns)
    assert ("crossroads" in result.note) == turns


def test_the_stack_grows_with_the_path():
    assert mk.solve(np.zeros((1, 9000)), "random-mouse", start=(0, 0), goal=(0, 8999)).steps == 8999


@pytest.mark.skipif(not COURSE.exists(), reason="needs the corpus")
def test_the_course_mazes():
    sample = mk.load(COURSE / "sample.txt")
    lengths = [mk.solve(sample, "random-mouse", seed=seed).length for seed in range(4000)]
    assert np.mean(lengths) == pytest.approx(624, rel=0.05)
    assert mk.solve(mk.load(COURSE / "crossroads.txt"), "random-mouse").turns_at_crossroads
