"""Submissions as students really write them, on mazes as teachers really set them."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from naive import drawn
from scipy.sparse.csgraph import dijkstra

import mazekit as mk
from mazekit.lab.folders import imports_with_helpers

ROW = drawn("S..G")
HILL = mk.loads("costs: digits\nS9E\n111\n")
HEX = mk.generate(4, 4, tiling="hex", seed=1, braid=1)
HEX = HEX.with_costs(np.random.default_rng(0).integers(2, 20, HEX.shape) / 2)
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def written(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@forks
def test_a_folder_for_each_student_with_helpers(tmp_path):
    main = "import tools\ndef solve(maze): return tools.WAY"
    files = {"ann/main.py": main, "ann/tools.py": "WAY = 'RRR'", "zoe.c": "int main;"}
    files |= {"bob/main.py": main, "bob/tools.py": "WAY = 'RR'", "cy/notes.txt": ""}
    files |= {"dee.py": "def solve(maze): return 'RRR'", "eve.py": "from dee import solve"}
    grades = mk.grade(written(tmp_path, files), [ROW])
    marks = {each.submission: each.passed for each in grades.marks}
    assert marks == {"ann/main.py": 1, "bob/main.py": 0, "dee.py": 1, "eve.py": 1}
    others = ["ann/tools.py", "bob/tools.py", "cy", "zoe.c"]
    assert grades.skipped == [str(tmp_path / each) for each in others]
    assert "zoe.c" in str(grades).partition("Not marked:")[2]


def test_imports_are_found_wherever_they_stand(tmp_path):
    written(tmp_path, {"tools.py": "import main\ndef f():\n from scipy import ndimage"})
    found = imports_with_helpers(tmp_path / "main.py", b"import os, tools")
    assert found == {"os", "tools", "main", "scipy", "scipy.ndimage"}


@pytest.mark.parametrize("helper", ["tools.py", "tools/__init__.py", "tools/way.py"])
def test_no_solver_gets_the_helper_of_another(tmp_path, helper):
    module = helper.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    main = f"import time\ndef solve(maze):\n time.sleep(0.005)\n import {module}\n"
    main += f" return {module}.WAY"
    for name, way in {"ann": "RRR", "bob": "RR"}.items():
        written(tmp_path / name, {"main.py": main, helper: f"WAY = {way!r}"})
    files = [str(tmp_path / name / "main.py") for name in ("ann", "bob") * 4]
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(lambda it: mk.solve(ROW, it).solved, files)] == [True, False] * 4


def test_parameters_get_their_plain_values_when_no_option_is_given():
    def solver(maze, costs, diagonal, threads):
        assert (costs == 1).all() and diagonal is False and threads >= 1
        return "RRR"

    assert mk.solve(ROW, solver).optimal


def cautious(maze):
    return "DRRU" if maze.costs[0, 1] > 3 else "RR"


def test_a_function_may_read_the_costs_from_the_maze():
    assert mk.solve(HILL.with_costs(None), cautious, costs=HILL.costs).optimal
    runs = mk.compare(HILL, [cautious, lambda maze: "RR"], trials=1).runs
    assert [(run.ignores, run.length) for run in runs] == [("", 4), ("costs", 10)]


@forks
def test_a_failure_is_saved_with_its_costs(tmp_path):
    solvers = {"ann": cautious, "bob": lambda maze: "RR"}
    grades = mk.grade(solvers, [HILL.with_costs(None)], costs=HILL.costs / 2, shortest=True)
    grades.save_failures(tmp_path)
    assert [*grades.failures] == ["bob"]
    assert np.array_equal(mk.load_costs(tmp_path / "bob-fails.csv"), HILL.costs / 2)


@pytest.mark.parametrize(("field", "lines"), [("{stdin}", 2), ("{stdin:digits}", 3)])
def test_a_program_gets_the_heading_of_digits_only_if_it_asks(field, lines):
    code = f"import sys; print('DRRU' * (len(sys.stdin.readlines()) == {lines}))"
    assert mk.solve(HILL, mk.Program([sys.executable, "-c", code, field])).optimal


def test_a_misspelt_attribute_gets_a_hint():
    with pytest.raises(mk.SolverError, match="'neighbors'; try 'neighbours'"):
        mk.solve(ROW, lambda maze: maze.neighbors(maze.start))


@pytest.mark.parametrize(
    "text",
    [
        "1 4\n0 0\n0 1\n0 2\n0 3",
        "From (0, 0) to (0, 3)\nFound path [(0, 0), (0, 1), (0, 2), (0, 3)] (3 moves)",
        "Start at (0,0)\nMove to (0,1)\nMove to (0,2)\nMove to (0,3)",
    ],
)
def test_positions_among_words(text):
    assert mk.check(ROW, text).optimal
    assert not mk.check(ROW, text.replace("2", "1"))


def test_false_means_no_path():
    assert mk.check(drawn("S#G"), False) and not mk.check(ROW, False)


def test_a_maze_of_cells_keeps_its_costs_in_json(tmp_path):
    rings = mk.generate(3, tiling="polar", levels=2, seed=1)
    for maze in (HEX, rings.with_costs(np.full(rings.shape, 0.1))):
        mk.save(maze, tmp_path / "maze.json")
        assert mk.load(tmp_path / "maze.json") == maze


@pytest.mark.parametrize("maze", [HILL, HEX])
def test_graphs_have_the_costs_that_a_maze_carries(maze):
    start, goal = (np.ravel_multi_index(end, maze.shape) for end in (maze.start, maze.goal))
    least = mk.solve(maze).length
    assert nx.dijkstra_path_length(mk.to_networkx(maze), maze.start, maze.goal) == least
    assert dijkstra(mk.to_scipy(maze), indices=start)[goal] == least


def test_a_program_named_without_run_gets_a_hint():
    with pytest.raises(mk.MazeError, match=r'write "run:\./a\.out"'):
        mk.solve(ROW, "./a.out")


@pytest.mark.parametrize("last", [(0, 3.5), (0, 2**70), (0, 3, 0), 3, "03"])
def test_a_list_of_tuples_with_one_odd_position_is_wrong(last):
    assert not mk.check(ROW, [(0, 0), (0, 1), (0, 2), last])


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        ("def solve(maze): return maze[1][1]", "maze.walls"),
        ("def solve(maze, start, end): pass", "'end'; a solver gets the maze"),
        ("def solve(maze): maze.neighbours(1, 1)", ": Maze.neighbours() takes"),
        ("import sys\nsys.argv[99]", 'under if __name__ == "__main__"'),
        ("print('RRR')", '"run:python '),
    ],
)
def test_a_beginner_s_mistake_gets_a_hint(tmp_path, source, hint):
    with pytest.raises(mk.SolverError) as raised:
        mk.solve(ROW, written(tmp_path, {"mine.py": source}) / "mine.py")
    assert hint in str(raised.value)


def test_a_function_that_only_prints_is_told_what_it_returned():
    assert mk.solve(ROW, lambda maze: print("RRR")).note.endswith("but it returned None")


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("check maze.txt mine.py", "--solver mine.py"),
        ("check maze.txt RRR", "pipe them in"),
        ("solve maze.txt --solver astar:weight=3", "--solver astar --weight 3"),
        ("grade mine.py --mazes maze.txt maze.txt", "looks like a maze"),
        ("grade mine.py --wall 1", "wall is for maze files"),
    ],
)
def test_a_slip_in_a_command_gets_a_hint(cli, tmp_path, line, hint):
    written(tmp_path, {"maze.txt": "S..E\n####\n", "mine.py": "def solve(maze): return 'RRR'"})
    done = cli(*line.split())
    assert done.returncode == 2 and hint in done.stderr


@forks
def test_grade_reads_its_mazes_as_it_is_told(tmp_path):
    written(tmp_path, {"maze.txt": "SxxE\n....\n"})
    solver = {"straight": lambda maze: "RRR"}
    marks = [mk.grade(solver, tmp_path / "maze.txt", wall=it).marks[0].mark for it in ".x"]
    assert marks == [100, 0]
