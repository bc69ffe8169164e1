"""The fringe search in each of its forms, against SciPy, and how little it expands."""

import numpy as np
import pytest
from naive import path_cost
from routes import flat, graph_of
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

import mazekit as mk
from mazekit.solvers import fringe, replay
from mazekit.solvers.square_only.canonical import Canonical


def ends_and_lengths(rng, walls, costs, diagonal, count):
    starts, goals = rng.choice(np.argwhere(~walls), (2, count))
    lengths = dijkstra(graph_of(walls, costs, diagonal), indices=flat(starts, walls.shape))
    return starts, goals, lengths[np.arange(count), flat(goals, walls.shape)]


@pytest.mark.parametrize("density", [0.1, 0.2, 0.3, 0.4])
def test_scattered_walls(density):
    rng = np.random.default_rng(1)
    for shape in [(9, 200), (200, 9), (40, 50), (170, 150)]:
        walls = rng.random(shape) < density
        walls[20:90, 30:100] = False  # In a clearing, very many paths tie.
        maze, (starts, goals, wanted) = mk.Maze(walls), ends_and_lengths(rng, walls, None, True, 25)
        for start, goal, length in zip(starts, goals, wanted, strict=True):
            search = Canonical(ends := maze.with_ends(start, goal), True)
            search.run()
            assert (search.status == "solved") == (length < np.inf)
            assert search.steps < 3 * walls.size
            if length < np.inf:
                found = search.cost(), path_cost(ends, search.path(), diagonal=True)
                assert found == pytest.approx((length, length), rel=1e-12)
            search.close()
        assert np.allclose(mk.Router(walls, diagonal=True).lengths(starts, goals), wanted, 1e-12)


@pytest.mark.parametrize("diagonal", [False, True])
def test_even_ground_is_crossed_not_flooded(diagonal):
    costs = np.ones((300, 400))
    costs[:20, :20] = 5
    result = mk.solve(costs == 0, start=(3, 390), goal=(280, 5), costs=costs, diagonal=diagonal)
    assert result.solved
    assert result.steps < 8 * (277 + 385)


@pytest.mark.parametrize("diagonal", [False, True])
def test_paths_that_almost_tie_are_not_expanded_over_and_over(diagonal):
    rng = np.random.default_rng(2)
    costs = 1 + ndimage.gaussian_filter(rng.random((120, 120)), 4) / 100
    maze = mk.Maze(costs == 0)
    for start, goal, length in zip(*ends_and_lengths(rng, maze.walls, costs, diagonal, 20)):  # noqa: B905
        result = mk.solve(maze, start=start, goal=goal, costs=costs, diagonal=diagonal)
        assert result.length == pytest.approx(length, rel=1e-9)
        assert result.steps < 3 * costs.size


@pytest.mark.parametrize("weighted", [False, True])
def test_full_lists_and_pauses_change_nothing(weighted, monkeypatch):
    rng = np.random.default_rng(3)
    walls = rng.random((60, 60)) < 0.2
    costs = rng.integers(1, 5, walls.shape) if weighted else None
    ends = np.argwhere(mk.components(walls).largest)[[0, -1]]
    roomy = mk.solve(mk.Maze(walls, *ends), costs=costs, diagonal=True)
    monkeypatch.setattr(fringe.lists_of, "__defaults__", (2,))
    cramped = mk.solve(mk.Maze(walls, *ends), costs=costs, diagonal=True)
    assert (cramped.steps, cramped.path.tolist()) == (roomy.steps, roomy.path.tolist())
    assert mk.Router(walls, costs, True).lengths(*ends) == pytest.approx(roomy.length)
    for search in replay(cramped, range(0, cramped.steps, 97)):
        assert search.frontier().any()
        assert (search.frontier() <= search.visited()).all()
