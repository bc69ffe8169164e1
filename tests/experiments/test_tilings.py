import json
import pickle

import numpy as np
import pytest

import mazekit as mk
from mazekit.kernels import engine

SHAPES = {
    "4x4 hex": {"tiling": "hex"},
    "4x4 triangle": {"tiling": "triangle"},
    "4-ring polar": {"tiling": "polar"},
    "4x4 woven": {"weave": 1},
    "4x4 2-level": {"levels": 2},
    "4x4 hex torus": {"tiling": "hex", "wrap": "torus"},
}


@pytest.fixture(params=SHAPES)
def name(request, monkeypatch):
    monkeypatch.setattr(engine, "mode", "never")  # Quicker than compiling for each tiling.
    monkeypatch.setattr(engine, "compiled", False)
    return request.param


def test_the_default_solvers_on_fresh_mazes(name):
    found = mk.compare(size=4, particles=3, braid=0.5, trials=2, seed=1, **SHAPES[name])
    assert f"2 fresh backtracker {name} mazes" in str(found) and len(found.summary) == 4
    for run in found.runs:
        maze = mk.generate(4, seed=run.maze_seed, braid=0.5, **SHAPES[name])
        assert run.length >= run.shortest == mk.distances(maze, maze.start)[maze.goal]
        assert found.rerun(run).maze == maze


def test_a_given_maze_is_priced_cell_by_cell(name):
    maze = mk.generate(4, seed=1, braid=1, **SHAPES[name])
    costs = np.random.default_rng(1).uniform(1, 9, maze.shape)
    found = mk.compare(maze, ["dijkstra", "dfs", "random-mouse"], costs=costs, trials=1, seed=1)
    assert maze.tiling.size_in_words() in str(found)
    for run in pickle.loads(pickle.dumps(found)).runs:
        path = found.rerun(run).path.tolist()
        assert run.length == pytest.approx(sum(costs[*cell] for cell in path[1:]))
        assert run.shortest == found.runs[0].length


def test_a_sweep_over_size_grows_as_the_cells(name):
    sweep = mk.scaling("size", [6, 12, 24], "dead-end-fill", trials=1, seed=1, **SHAPES[name])
    assert sweep.exponents["dead-end-fill"]["steps"].value == pytest.approx(2, abs=0.6)
    size = "n-ring" if "polar" in name else "n x n"
    assert f"on {size} backtracker {name.partition(' ')[2]} mazes" in str(sweep)


@pytest.mark.parametrize("over", ["particles", "threads"])
def test_sweeps_of_the_gas(name, over):
    more = {"particles": 2} if over == "threads" else {}
    sweep = mk.scaling(over, [1, 2], size=4, trials=1, seed=1, **more, **SHAPES[name])
    maze = mk.generate(4, seed=1, **SHAPES[name])
    run = sweep.runs[-1]
    assert run.steps == mk.solve(maze, "gas", particles=2, seed=run.seed).steps
    assert maze.tiling.size_in_words() in str(sweep)


def test_what_needs_squares_says_so_and_names_what_works(name, tmp_path):
    shape = SHAPES[name]
    (tmp_path / "a.scen").write_text("0 a.map 4 4 0 0 1 1 1")
    refused = [
        lambda: mk.dataset(3, 4, **shape),
        lambda: mk.dataset(3, 4, 5, "noise", **shape),
        lambda: mk.scaling("density", **shape),
        lambda: mk.compare(None, ["bfs", "jps"], size=4, **shape),
        lambda: mk.scenario(tmp_path / "a.scen", map=mk.generate(4, **shape)),
    ]
    for call in refused:
        with pytest.raises(mk.MazeError, match=r"square.*any tiling"):
            call()
    with pytest.raises(mk.MazeError, match="diagonal"):
        mk.compare(None, "bfs", size=4, diagonal=True, **shape)


def test_naming_the_plain_grid_changes_nothing():
    plain = {"tiling": "square", "levels": 1, "weave": 0}
    data = mk.dataset(3, 4, seed=1, **plain)
    assert data == mk.dataset(3, 4, 4, seed=1) and "tiling" not in data.settings
    assert len(mk.scaling("density", [0.3], size=4, trials=1, **plain).runs) == 2


def test_the_commands(cli):
    line = "--tiling", "polar", "--solver", "bfs", "--trials", 1, "--json"
    for command in ["compare", "--size", 4], ["scaling", "size", "--values", 4]:
        (run,) = json.loads(cli(*command, *line, MAZEKIT_COMPILE="never").stdout)["runs"]
        assert (run["maze"], run["status"]) == ("backtracker 4-ring polar", "solved")
    refused = cli("dataset", 5, "4x4", "--tiling", "hex")
    assert refused.returncode == 2 and "--tiling" in refused.stderr
