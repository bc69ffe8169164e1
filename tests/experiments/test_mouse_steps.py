import math
from collections import defaultdict

import numpy as np
import pytest
from walkers import MOVES, drawn, is_open, random_maze

import mazekit as mk


def mean_by_every_stack(maze, turns, steps):
    """Follow the chance of every state, stack included. Returns the mean, and what is left."""
    states, mean = {(maze.start, None, ()): 1.0}, 0.0
    for _ in range(steps):
        mean += sum(states.values())
        after = defaultdict(float)
        for ((row, col), heading, stack), chance in states.items():
            ways = [move for move in MOVES if is_open(maze, row + move[0], col + move[1])]
            if stack and heading in ways and len(ways) in ((2,) if turns else (2, 4)):
                ways = [heading]
            for down, across in ways:
                popped = stack and stack[-1] == (-down, -across)
                there = row + down, col + across
                if there not in maze.goals and chance > 1e-13:
                    moves = stack[:-1] if popped else (*stack, (down, across))
                    after[there, (down, across), moves] += chance / len(ways)
        states = after
    return mean, sum(states.values())


@pytest.mark.parametrize(
    "rows",
    [
        ("S  G",),
        ("  S  G",),
        ("# #G#", "S    ", "# # #"),
        ("## ##", "  S G", "## ##"),
        ("  S  ", " ### ", "    G"),
        ("  S  ", " ### ", "     ", "###G#"),
        ("   ##", " # ##", "  S G", "## ##"),
        ("G S G",),
    ],
)
def test_it_agrees_with_following_every_stack(rows, either_way):
    maze = drawn(*rows)
    found = mk.predict(maze, solver="random-mouse")
    mean, left = mean_by_every_stack(maze, found.turns_at_crossroads, 1500)
    assert left < 1e-9
    assert found.mean == pytest.approx(mean, rel=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_it_agrees_with_the_real_mouse(seed):
    maze = random_maze(seed)
    found, first = mk.predict(maze, solver="random-mouse"), mk.solve(maze, "random-mouse")
    assert (found.solvable, found.turns_at_crossroads) == (first.solved, first.turns_at_crossroads)
    if found.solvable:
        steps = np.array([mk.solve(maze, "random-mouse", seed=n).steps for n in range(1500)])
        assert abs(steps.mean() - found.mean) <= 4 * steps.std() / math.sqrt(len(steps)) + 1e-9


def test_a_start_on_the_goal_takes_no_step():
    assert mk.predict([[0, 0]], solver="random-mouse", start=(0, 1), goal=(0, 1)).mean == 0
