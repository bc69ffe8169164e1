import base64
import io
import re
import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from PIL import Image

import mazekit as mk
from mazekit.render.palette import THEMES

LIGHT = THEMES["light"]
needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler's tools")


def strokes(svg, name):
    """The squares that each stroke of a group runs through."""
    group = ElementTree.parse(svg).find(f"{{*}}g[@class='{name}']")
    data = "".join(path.get("d") for path in group.iterfind("{*}path"))
    found, pen = [], np.zeros(2, int)
    for kind, text in re.findall(r"([Mmhvl])([^Mmhvl]+)", data):
        numbers = [round(float(each)) for each in text.split()]
        reach = np.array({"h": [0, *numbers], "v": [*numbers, 0]}.get(kind, numbers[::-1]))
        if kind in "hvl":
            along = np.linspace(pen, pen + reach, np.abs(reach).max() + 1).round().astype(int)
            found.append([*map(tuple, along.tolist())])
        pen = reach + pen * (kind != "M")
    return found


def has_colour(pixels, colour):
    return (np.abs(pixels[..., :3] - np.multiply(to_rgb(colour), 255)) < 12).all(axis=-1)


def pages(pdf):
    subprocess.run(["pdftoppm", "-r", "72", "-png", pdf, pdf.with_suffix("")], check=True)
    return [np.asarray(Image.open(each)) for each in sorted(pdf.parent.glob(f"{pdf.stem}-*"))]


@pytest.mark.parametrize("diagonal", [False, True])
def test_svg_strokes_are_the_walls_and_the_path(any_maze, tmp_path, diagonal):
    result = mk.solve(any_maze, diagonal=diagonal)
    mk.save(result, tmp_path / "a.svg")
    walls = {square for stroke in strokes(tmp_path / "a.svg", "walls") for square in stroke}
    assert walls == set(map(tuple, np.argwhere(any_maze.walls).tolist()))
    moves = [move for stroke in strokes(tmp_path / "a.svg", "path") for move in pairwise(stroke)]
    assert sorted(moves) == sorted(pairwise(map(tuple, result.path.tolist())))


def test_svg_merges_straight_runs(tmp_path):
    room = mk.Maze(np.pad(np.zeros((99, 199)), 1, constant_values=1), (1, 1), (1, 199))
    mk.save(mk.solve(room), tmp_path / "a.svg")
    assert len(strokes(tmp_path / "a.svg", "walls")) == 4
    assert len(strokes(tmp_path / "a.svg", "path")) == 1


def test_svg_tints_the_visited_squares(noise, tmp_path):
    result = mk.solve(noise, "dfs")
    mk.save(result, tmp_path / "a.svg", layers="visited")
    tinted = {square for stroke in strokes(tmp_path / "a.svg", "ground") for square in stroke[:-1]}
    assert tinted == set(map(tuple, np.argwhere(result.visited).tolist()))


def test_a_title_stays_text_in_svg(maze, tmp_path):
    mk.save(maze, tmp_path / "a.svg", title='<b>Tom & "Jerry"</b>\x07é')
    assert ElementTree.parse(tmp_path / "a.svg").find("{*}text").text == '<b>Tom & "Jerry"</b> é'


@needs_poppler
@pytest.mark.parametrize(("paper", "points"), [("A4", (842, 596)), ("letter", (792, 612))])
def test_a_sheet_has_openings_and_its_solution_apart(tmp_path, paper, points):
    from scipy import ndimage

    mk.save(mk.generate(8, 8, seed=1), tmp_path / "a.pdf", paper=paper, title=r"$\oops$")
    puzzle, solution = pages(tmp_path / "a.pdf")
    assert puzzle.shape[:2] == points
    assert not has_colour(puzzle, LIGHT.path).any() and has_colour(solution, LIGHT.path).any()
    # A perfect maze's walls are one piece, which an entrance and an exit cut in two.
    pieces, _ = ndimage.label(has_colour(puzzle, LIGHT.wall))
    assert (np.bincount(pieces.ravel())[1:] > 200).sum() == 2
    assert b"/Subtype /Image" not in (tmp_path / "a.pdf").read_bytes()


@needs_poppler
def test_a_booklet_has_puzzles_then_solutions(tmp_path):
    mazes = [mk.generate(6, 6, seed=seed) for seed in range(5)]
    mk.save(iter(mazes), tmp_path / "a.pdf", per_page=2)
    solved = [has_colour(page, LIGHT.path).any() for page in pages(tmp_path / "a.pdf")]
    assert solved == [False] * 3 + [True] * 3
    mk.save(mazes, tmp_path / "b.pdf", per_page=4, solutions=False)
    assert len(pages(tmp_path / "b.pdf")) == 2


@needs_poppler
def test_a_maze_without_ends_prints_no_solution(maze, tmp_path):
    mk.save(mk.Maze(maze.walls), tmp_path / "a.pdf")
    assert len(pages(tmp_path / "a.pdf")) == 1


def test_a_plot_puts_each_square_at_its_col_and_row(any_maze):
    result, figure = mk.solve(any_maze), Figure((8, 6))
    canvas, ax = FigureCanvasAgg(figure), figure.add_subplot()
    assert result.plot(ax, title="$") is ax
    canvas.draw()
    spots = ax.transData.transform(np.indices(any_maze.shape)[::-1].reshape(2, -1).T).astype(int)
    centres = np.asarray(canvas.buffer_rgba())[::-1][spots[:, 1], spots[:, 0]]
    centres = centres.reshape(*any_maze.shape, 4)
    assert (has_colour(centres, LIGHT.wall) == any_maze.walls).all()
    assert has_colour(centres, LIGHT.path)[tuple(result.path[1:-1].T)].all()
    assert has_colour(centres, LIGHT.start)[any_maze.start]


def test_notebooks_get_a_picture_of_mazes_and_results(maze):
    for thing in (maze, mk.solve(maze, "gas", seed=1)):
        data, _ = thing._repr_mimebundle_(include=None, exclude=None)
        assert data["text/plain"] == repr(thing)
        assert mk.load(io.BytesIO(base64.b64decode(data["image/png"]))) == maze
    assert list(mk.Maze(np.zeros((3000, 3000), bool))._repr_mimebundle_()[0]) == ["text/plain"]


def test_the_mouse_s_svg_has_an_arrow_for_each_in_its_text(noise, tmp_path):
    result = mk.solve(noise, "random-mouse", seed=1)
    mk.save(result, tmp_path / "a.svg")
    data = ElementTree.parse(tmp_path / "a.svg").find("{*}g[@class='arrows']/{*}path").get("d")
    barbs = np.array(re.findall(r"-?[\d.]+", data), float).reshape(-1, 2)
    barbs[::2] = barbs.cumsum(axis=0)[::2]  # Each move is from the end of the last barb.
    barbs = barbs.reshape(2, -1, 4).mean(axis=0) / 100
    ways = -np.sign(barbs[:, 2:]).astype(int)
    squares = (barbs[:, :2] - ways / 2).round().astype(int)
    signs = {(0, -1): "^", (0, 1): "v", (-1, 0): "<", (1, 0): ">"}
    drawn = {(row, col): signs[across, down] for col, row, across, down in np.c_[squares, ways]}
    del drawn[noise.start]
    text = np.array([list(line) for line in mk.dumps(result).splitlines()])
    assert drawn == {
        (row, col): text[row, col] for row, col in np.argwhere(np.isin(text, [*"<>^v"]))
    }


def test_a_large_svg_has_room_for_its_marks(tmp_path):
    mk.save(mk.Maze(np.zeros((600, 600)), "top-left", "bottom-right"), tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    left, radius = float(root.get("viewBox").split()[0]), float(root.find("{*}circle").get("r"))
    assert -left >= radius >= 5
