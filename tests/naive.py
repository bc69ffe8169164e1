"""Slow, plain references for the solvers, and grids to try them on."""

import heapq
import math

import numpy as np

import mazekit as mk

STRAIGHT = [(-1, 0), (0, 1), (1, 0), (0, -1)]
DIAGONAL = [(-1, 1), (1, 1), (1, -1), (-1, -1)]


def random_mazes(count, seed, largest=14, most_goals=3):
    """Grids from empty to dense, square to one square wide, with ends anywhere."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        shape = rng.integers(1, largest + 1, 2)
        walls = rng.random(shape) < rng.choice([0, 0.05, 0.2, 0.3, 0.45])
        ends = rng.integers(0, shape, (1 + rng.choice([1, 1, most_goals]), 2))
        walls[tuple(ends.T)] = False
        yield mk.Maze(walls, ends[0], ends[1:])


def drawn(picture):
    """A maze from rows of `#`, `.`, `S` and `G`."""
    letters = np.array([list(row) for row in picture.split()])
    return mk.Maze(letters == "#", np.argwhere(letters == "S")[0], np.argwhere(letters == "G"))


def is_open(maze, row, col):
    return 0 <= row < maze.shape[0] and 0 <= col < maze.shape[1] and not maze.walls[row, col]


def moves(maze, here, diagonal=False, costs=None):
    """Each square one legal move away, with the move's cost."""
    row, col = here
    for down, right in STRAIGHT + DIAGONAL * diagonal:
        there = row + down, col + right
        if all(is_open(maze, *each) for each in (there, (row + down, col), (row, col + right))):
            yield there, math.hypot(down, right) * (1 if costs is None else float(costs[there]))


def cheapest(maze, sources, diagonal=False, costs=None):
    """Dijkstra's algorithm: the cost of every square that can be reached."""
    found, waiting = {}, [(0, source) for source in sorted(sources)]
    while waiting:
        cost, here = heapq.heappop(waiting)
        if here not in found:
            found[here] = cost
            for there, step in moves(maze, here, diagonal, costs):
                heapq.heappush(waiting, (cost + step, there))
    return found


def shortest_length(maze, **options):
    found = cheapest(maze, [maze.start], **options)
    return min((found[goal] for goal in maze.goals if goal in found), default=None)


def path_cost(maze, path, **options):
    """The cost of a path, after checking that it is a legal one from start to goal."""
    squares = list(map(tuple, path.tolist()))
    assert squares[0] == maze.start
    assert squares[-1] in maze.goals
    assert len(set(squares)) == len(squares)
    pairs = zip(squares, squares[1:], strict=False)  # noqa: RUF007
    return sum(dict(moves(maze, here, **options))[there] for here, there in pairs)


def recursive_search(maze, order):
    """Depth-first search as the textbook has it: the path, each square's parent, all moves."""
    parents, walk = {maze.start: (-1, -1)}, []

    def search(here):
        if here in maze.goals:
            return [here]
        for down, right in order:
            there = here[0] + down, here[1] + right
            if is_open(maze, *there) and there not in parents:
                parents[there] = here
                walk.append(there)
                if rest := search(there):
                    return [here, *rest]
                walk.append(here)
        return []

    return search(maze.start), parents, walk
