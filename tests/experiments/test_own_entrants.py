import csv
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import mazekit as mk
from mazekit.experiments.estimates import serial_share
from mazekit.lab import function_solver, functions
from mazekit.lab.programs import Program

ROW = mk.Maze([[0, 0, 0]], (0, 0), (0, 2))


def bfs(maze):
    return "RLRR"


def test_own_solvers_are_compared_and_raced(tmp_path):
    def crash(maze):
        raise KeyError("=cell")

    crash.__name__ = "=$\\x$"
    (tmp_path / "a,b.py").write_text("def go(maze, moves='L'): return moves")
    endless = Program([sys.executable, "-S", "-c", "import time; time.sleep(9)"])
    solvers = ["bfs", bfs, crash, f"{tmp_path}/a,b.py:go", f"{tmp_path}/a,b.py:go:moves=RR"]
    found = mk.compare(ROW, [*solvers, (endless, {"timeout": 0.01})], trials=2, costs=[[1, 2, 3]])
    statuses = ["solved", "solved", "wrong", "wrong", "solved", "gave-up"]
    assert [run.status for run in found.runs] == statuses * 2
    assert (found.runs[1].length, found.runs[1].shortest) == (8, 5)
    assert found.summary[crash.__name__].seconds.median.value is None
    assert "KeyError" in str(found) and "move 1 leaves the maze" in str(found)
    for kind in ("csv", "html", "png"):
        found.save(tmp_path / f"runs.{kind}")
    assert [*csv.reader((tmp_path / "runs.csv").read_text().splitlines())][3][0].startswith("'=")


def test_a_file_s_function_reaches_a_worker_without_the_file(tmp_path):
    (file := tmp_path / "mine.py").write_text("def solve(maze): return 'RR'")
    solver = function_solver.Function(functions.load(str(file)))
    file.unlink()
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert mk.compare(ROW, solver, trials=1, executor=pool).runs[0].status == "solved"


@pytest.mark.parametrize("weak", [False, True])
def test_the_serial_share_of_a_solver_that_obeys_the_law(weak, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(function_solver, "clock", lambda: now[0])

    def lawful(maze, threads, particles):
        now[0] += particles / (0.2 + 0.8 * threads) if weak else 0.2 + 0.8 / threads
        assert particles == 10 * (threads // 2 if weak else 1)
        return "RR"

    sweep = mk.scaling("threads", [2, 4, 8], lawful, maze=ROW, particles=10, weak=weak, trials=6)
    assert sweep.serial_share == pytest.approx((0.2, 0.2, 0.2))
    assert sweep.speedup[8].value == pytest.approx(6.6 / 1.8 if weak else 0.6 / 0.3)
    assert "serial share is 20%" in str(sweep)
    assert any("20% serial" in line.get_label() for line in sweep.plot().lines)


def test_a_share_stays_between_none_and_all():
    assert serial_share([1, 2], np.array([[1, 3.0]]), False).value == 1
    assert serial_share([1, 2], np.array([[1, 0.1]]), False).value == 0


def test_weak_scaling_grows_the_maze_of_a_solver_without_particles():
    shapes = {}

    def look(maze, threads):
        shapes[threads] = maze.shape
        return mk.solve(maze)

    mk.scaling("threads", [1, 4], look, size=5, weak=True, trials=1)
    assert shapes == {1: (11, 11), 4: (21, 21)}
    for wrong in ({"maze": ROW, "solvers": look}, {"solvers": bfs}, {"over": "size"}):
        with pytest.raises(mk.MazeError, match="weak scaling|threads"):  # noqa: RUF043
            mk.scaling(**{"over": "threads", "weak": True} | wrong)


def test_a_rule_and_a_drift_reach_the_particles():
    found = mk.compare(ROW, "random-walk:rule=myopic:drift=right:0.99", seed=1, trials=5)
    assert {run.steps for run in found.runs} == {2}
    assert {run.steps for run in mk.compare(ROW, "random-walk", rule="no-reverse").runs} == {2}
