import io
import multiprocessing
import os
import re
import sys
import threading
import time

import numpy as np
import pytest

import mazekit as mk
from mazekit.render import pdf
from mazekit.render.raster.canvas import Canvas
from mazekit.render.saving import KINDS

SIGNATURES = {
    "png": b"\x89PNG",
    "svg": b"<svg",
    "pdf": b"%PDF",
    "gif": b"GIF89a",
    "mp4": b"ftyp",
    "html": b"<!doctype html>",
}
ODD_MAZES = {
    "one square": mk.Maze([[0]], (0, 0), (0, 0)),
    "no path": mk.Maze([[0, 1, 0]], (0, 0), (0, 2)),
    "one column": mk.Maze(np.zeros((40, 1)), (0, 0), (39, 0)),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ODD_MAZES)
def test_every_kind_holds_odd_mazes(tmp_path, kind, name):
    if kind == "mp4":
        pytest.importorskip("imageio_ffmpeg")
    options = {"duration": 0.3} if "duration" in KINDS[kind].options else {}
    result = mk.solve(ODD_MAZES[name], "gas", particles=3, seed=1)
    mk.save(result, tmp_path / f"a.{kind.upper()}", title="T", **options)
    assert SIGNATURES[kind] in (tmp_path / f"a.{kind.upper()}").read_bytes()[:20]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.npy", "a.json"])
def test_other_suffixes_are_maze_formats(maze, tmp_path, name):
    mk.save(maze, tmp_path / name)
    assert mk.load(tmp_path / name) == maze


def test_format_overrides_the_suffix_and_serves_file_objects(maze, tmp_path):
    mk.save(maze, tmp_path / "a.txt", "svg")
    mk.save(maze, stream := io.BytesIO(), format="svg")
    assert stream.getvalue() == (tmp_path / "a.txt").read_bytes()
    assert stream.getvalue().startswith(b"<svg")


@pytest.mark.parametrize("convert", [np.asarray, np.ndarray.tolist])
def test_an_array_of_walls_is_a_maze(maze, tmp_path, convert):
    mk.save(convert(maze.walls), tmp_path / "a.png")
    assert np.array_equal(mk.load(tmp_path / "a.png").walls, maze.walls)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.xyz", {}, "cannot tell what to write"),
        ("a.png", {"theme": "drak"}, "did you mean 'dark'"),
        ("a.png", {"layers": "path,heat"}, "unknown layer"),
        ("a.png", {"layers": 3}, "list of names"),
        ("a.png", {"layers": "counts"}, "no visit counts"),
        ("a.png", {"layers": "counts,distance"}, "choose one"),
        ("a.png", {"style": "thin"}, "lattice"),
        ("a.png", {"scale": 0}, "at least 1"),
        ("a.png", {"duration": 3}, "no option 'duration'"),
        ("a.png", {"title": "x" * 201}, "at most 200"),
        ("a.txt", {"theme": "dark"}, "no option 'theme'"),
        ("a.svg", {"style": "original"}, "for png"),
        ("a.gif", {"duration": float("nan")}, "duration must be"),
        ("a.gif", {"duration": 1e9}, "to 120"),
        ("a.gif", {"fps": 1000}, "at most 50"),
        ("a.gif", {"scale": 256}, "past the limit"),
        ("a.pdf", {"paper": "a33"}, "unknown paper"),
        ("a.html", {"labels": ["a", "b"]}, "2 labels for 1"),
    ],
)
def test_bad_options_name_their_cause_and_keep_the_old_file(noise, tmp_path, name, options, cause):
    (tmp_path / name).write_text("old")
    with pytest.raises(mk.MazeError, match=cause):
        mk.save(mk.solve(noise, "bfs"), tmp_path / name, **options)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_things_that_a_kind_cannot_hold_are_refused(maze, noise, tmp_path):
    for thing, name, cause in (
        ("maze.txt", "a.png", "mazes and results"),
        ([], "a.pdf", "nothing to save"),
        ([maze, maze], "a.png", "holds one maze"),
        (iter(lambda: maze, None), "a.pdf", "at most 1,000"),
        (maze, "a.gif", "something that moves"),
        (maze, "a.html", "solve the maze"),
        ([mk.solve(maze), mk.solve(noise)], "a.html", "one maze"),
        (maze, "missing/a.png", "cannot write"),
    ):
        with pytest.raises(mk.MazeError, match=cause):
            mk.save(thing, tmp_path / name)


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf", "a.gif", "a.html"])
def test_sizes_past_the_limits_are_refused(tmp_path, name):
    result = mk.solve(np.zeros((4100, 4100), bool), start=(0, 0), goal=(0, 1))
    with pytest.raises(mk.MazeError, match=r"past the .*limit"):
        mk.save(result, tmp_path / name, **({"scale": 8} if name == "a.png" else {}))


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_an_interrupted_film_leaves_the_old_file(maze, tmp_path, monkeypatch, name):
    pytest.importorskip("imageio_ffmpeg")
    draw = Canvas.draw

    def interrupted(canvas, scene):
        if scene.steps > 10:
            raise KeyboardInterrupt
        return draw(canvas, scene)

    monkeypatch.setattr(Canvas, "draw", interrupted)
    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        mk.save(mk.solve(maze), tmp_path / name, duration=1)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_mp4_without_its_extra_says_how_to_install_it(maze, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(mk.MazeError, match=r"pip install.*video"):
        mk.save(mk.solve(maze), tmp_path / "a.mp4")


@pytest.mark.parametrize(
    ("target", "format", "cause"),
    [(None, None, "file name"), (io.StringIO(), "csv", "wb"), (io.BytesIO(), 3, "unknown")],
)
def test_a_wrong_target_is_named(maze, target, format, cause):
    for thing in (maze, mk.compare(maze, "bfs", trials=1)):
        with pytest.raises(mk.MazeError, match=cause):
            mk.save(thing, target, format)


def test_a_dict_names_its_results(maze, tmp_path):
    mk.save({"wide": mk.solve(maze, "bfs"), "deep": mk.solve(maze, "dfs")}, tmp_path / "a.html")
    assert re.findall(r'"label":"(\w+)"', (tmp_path / "a.html").read_text()) == ["wide", "deep"]


def test_a_plot_needs_one_axis(maze):
    with pytest.raises(mk.MazeError, match="one Matplotlib axis"):
        maze.plot("path")


def test_too_many_numbers_are_named_before_too_many_pixels():
    result = mk.solve(np.zeros((2000, 2000), bool), "astar", start=(0, 0), goal=(0, 1))
    with pytest.raises(mk.MazeError, match="numbers fit in at most"):
        mk.save(result, io.BytesIO(), "png", layers="g")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_can_print_while_a_thread_of_its_parent_does(maze, monkeypatch):
    printing, fill = threading.Event(), pdf._Sheet.fill

    def slowly(*arguments):
        if not printing.is_set():
            printing.set()
            time.sleep(0.3)
        fill(*arguments)

    monkeypatch.setattr(pdf._Sheet, "fill", slowly)
    job = {"target": mk.save, "args": (maze, io.BytesIO(), "pdf"), "daemon": True}
    (thread := threading.Thread(**job)).start()
    printing.wait()
    (child := multiprocessing.get_context("fork").Process(**job)).start()
    child.join(60)
    child.kill()
    thread.join()
    assert child.exitcode == 0
