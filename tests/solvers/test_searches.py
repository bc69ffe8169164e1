"""What all searches promise: pausing, limits, reuse of a maze, threads and pickling."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from naive import random_mazes

import mazekit as mk
from mazekit.solvers import replay
from mazekit.solvers.table import SOLVERS

PLAIN = [name for name, row in SOLVERS.items() if "seed" not in row.options]
SIDE = 300
COSTS = np.random.default_rng(0).integers(1, 10, (SIDE, SIDE))
WAYS = [(name, {}) for name in PLAIN]
WAYS += [("shortest", {"diagonal": True}), ("shortest", {"costs": COSTS})]


@pytest.fixture(params=WAYS, ids=lambda way: "-".join([way[0], *way[1]]))
def solve(request):
    solver, options = request.param

    def run(maze, **more):
        if "costs" in options:
            return mk.solve(maze, solver, costs=COSTS[: maze.shape[0], : maze.shape[1]], **more)
        return mk.solve(maze, solver, **options, **more)

    return run


@pytest.fixture(scope="module")
def walls():
    return np.random.default_rng(1).random((SIDE, SIDE)) < 0.25


def queries(walls, count):
    """Mostly short ones, whose marks are rubbed out one by one, with some long ones between."""
    rng = np.random.default_rng(2)
    squares = np.argwhere(~walls)
    for number, start in enumerate(rng.choice(squares, count)):
        near = squares[np.abs(squares - start).sum(axis=1) < (600 if number % 4 == 3 else 7)]
        yield {"start": start, "goal": rng.choice(near, 1 + number % 2)}


def outline(result):
    return result.status, result.length, result.steps, result.path.tolist()


def test_pausing_changes_nothing(solve):
    for maze in random_mazes(12, seed=3, largest=45):
        result = solve(maze)
        pauses = [*range(0, result.steps, 1 + result.steps // 40), result.steps]
        earlier = np.zeros(maze.shape, bool)
        for until, search in zip(pauses, replay(result, pauses), strict=True):
            visited, route = search.visited(), search.path()
            assert search.steps == until
            assert (visited >= earlier).all()
            assert not len(route) or tuple(route[0]) == maze.start
            assert visited[tuple(search.walkers().T)].all()
            earlier = visited
        assert np.array_equal(visited, result.visited)
        assert not result.solved or np.array_equal(route, result.path)


def test_max_steps(solve):
    maze = mk.generate(25, 25, seed=1, braid=0.3)
    whole = solve(maze)
    assert outline(solve(maze, max_steps=whole.steps)) == outline(whole)
    for limit in (0, whole.steps // 2):
        cut = solve(maze, max_steps=limit)
        assert (cut.status, cut.steps, cut.length) == ("gave-up", limit, None)
        assert np.array_equal(cut.visited, next(replay(whole, [limit])).visited())


def test_earlier_queries_leave_no_trace(solve, walls):
    maze = mk.Maze(walls)
    asked = list(queries(walls, 12))
    results = []
    for number, ends in enumerate(asked):
        mk.solve(maze, PLAIN[number], **asked[number - 1])
        results.append(solve(maze, **ends))
    for ends, result in zip(asked, results, strict=True):
        fresh = solve(mk.Maze(walls), **ends)
        assert outline(result) == outline(fresh)
        assert np.array_equal(result.visited, fresh.visited)
    assert np.array_equal(results[0].parents, solve(mk.Maze(walls), **asked[0]).parents)


def test_threads_share_a_maze(solve, walls):
    maze = mk.Maze(walls)
    asked = list(queries(walls, 8)) * 3
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda ends: outline(solve(maze, **ends)), asked))
    assert together == [outline(solve(maze, **ends)) for ends in asked]


def test_results_pickle(solve):
    result = solve(mk.generate(20, 20, seed=2, braid=0.5))
    copy = pickle.loads(pickle.dumps(result))
    assert outline(copy) == outline(result)
    assert np.array_equal(copy.visited, result.visited)
    assert np.array_equal(copy.parents, result.parents)


def test_an_interrupted_query_does_not_spoil_the_next():
    maze = mk.generate(600, 600, seed=3)
    length = mk.solve(maze).length

    def interrupt(_):
        raise KeyboardInterrupt

    ends = {"start": "centre", "goal": (1199, 1)}
    with pytest.raises(KeyboardInterrupt):
        mk.solve(maze, "dijkstra", **ends, diagonal=True, progress=interrupt)
    assert mk.solve(maze).length == length


def peak_bytes(work):
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("solver", ["shortest", "bfs", "astar", "jps", "dfs"])
def test_later_queries_allocate_next_to_nothing(solver):
    maze = mk.Maze(np.zeros((1000, 1000)))
    mk.solve(maze, solver, start=(9, 9), goal=(5, 9))
    assert peak_bytes(lambda: mk.solve(maze, solver, start=(5, 5), goal=(2, 5))) < 20_000


def test_the_default_solver_needs_about_a_byte_a_square():
    shut_in = np.zeros((2001, 2001), bool)
    shut_in[-2, -2:] = shut_in[-2:, -2] = True
    for maze in (mk.Maze(shut_in, (0, 0), (2000, 2000)), mk.generate(1000, 1000, seed=1)):
        path = mk.solve(mk.Maze(maze.walls, maze.start, maze.goal)).path
        assert peak_bytes(lambda: mk.solve(maze)) < 1.3 * shut_in.size + path.nbytes  # noqa: B023
