import numpy as np
from maze_samples import lattice_maze, text_of

import mazekit as mk

MAZE = lattice_maze(np.random.default_rng(1), 4, 6)


def test_a_chain_of_conversions_keeps_the_maze(cli, tmp_path):
    assert cli("convert", "-", "a.png", stdin=text_of(MAZE)).returncode == 0
    assert cli("convert", "a.png", "-o", "b.npy").returncode == 0
    assert cli("convert", "b.npy", "c.txt", "--to", "box").returncode == 0
    assert "┌" in (tmp_path / "c.txt").read_text("utf-8")
    assert cli("convert", "c.txt", "--to", "blocks").stdout == text_of(MAZE)


def test_losing_walls_is_refused_and_losing_ends_is_told(cli, tmp_path):
    (tmp_path / "old.num").write_text("kept")
    refused = cli("convert", "-", "old.num", stdin="S#\n.E")
    assert (refused.returncode, (tmp_path / "old.num").read_text()) == (2, "kept")
    assert "lattice" in refused.stderr
    told = cli("convert", "-", "new.map", stdin="S#\n.E")
    assert (told.returncode, "start and the goal" in told.stderr) == (0, True)


def test_all_that_solve_prints_reads_back(cli):
    printed = cli("solve", "-", "--solver", "gas", "--path", stdin=text_of(MAZE))
    assert mk.loads(printed.stdout) == MAZE


def test_losing_costs_is_told(cli):
    terrain = "costs: digits\n#####\n#S9E#\n#####\n"
    assert "costs" in cli("convert", "-", "a.csv", stdin=terrain).stderr
    kept = cli("convert", "-", stdin=terrain)
    assert (kept.stdout, kept.stderr) == (terrain, "")
