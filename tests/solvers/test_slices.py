"""Passes over a huge grid are cut into slices, and a small maze pays for none of the rest."""

import subprocess
import sys

import numpy as np

import mazekit as mk
from mazekit.core import maze
from mazekit.kernels import arrays
from mazekit.solvers import analysis, dead_ends, texture


def answers(walls):
    built = mk.Maze(walls, "top-left", "bottom-right")
    paths = [mk.solve(built, name).path.tolist() for name in ("shortest", "dead-end-fill")]
    figures = mk.analyze(built).to_dict(difficulty=False)
    return built, paths, figures, mk.distances(built).tolist(), built.cache.texture


def test_slicing_changes_no_answer(monkeypatch):
    walls = np.random.default_rng(1).random((40, 50)) < 0.2
    whole = answers(walls)
    for module in (arrays, maze, analysis, dead_ends, texture):
        monkeypatch.setattr(module, "SLICE", 97)
    assert answers(walls) == whole


def test_a_small_maze_imports_only_breadth_first_search():
    code = "import sys, mazekit as mk; mk.solve([[0, 0]], start=(0, 0), goal=(0, 1))"
    loaded = subprocess.check_output([sys.executable, "-c", f"{code}; print(*sys.modules)"])
    assert b"breadth_first" in loaded and b"best_first" not in loaded and b"hadlock" not in loaded
