"""Every medium on every tiling. Pictures are probed at points between neighbouring cells."""

import base64
import io
import json
import shutil
import subprocess
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image
from scipy import ndimage
from scipy.spatial import KDTree
from tiled import SHAPES, graph_of, lattice, made

import mazekit as mk
from mazekit.render import motion, palette
from mazekit.render.geometry import geometry_of
from mazekit.render.look import Look
from mazekit.render.raster import canvas_for

COLOURS = palette.colours(palette.THEMES["light"]).astype(int)
RING = np.hypot(*np.ogrid[-3.5:4, -4.5:5]) > 1.8


def from_png(result, **options):
    """RGB pixels, where the point 0 lies among them, and the pixels a square."""
    mk.save(result, file := io.BytesIO(), "png", scale=14, **options)
    top, left = canvas_for(result.maze, Look(scale=14, arrows=options.get("arrows"))).origin
    return np.asarray(Image.open(file).convert("RGB")), left + 1j * top + 0.5 + 0.5j, 14


def from_svg(result, **options):
    resvg = pytest.importorskip("resvg_py")
    mk.save(result, file := io.BytesIO(), "svg", scale=14, **options)
    text = file.getvalue().decode()
    left, top, width, _ = map(float, text.split('viewBox="')[1].split('"')[0].split())
    drawn = resvg.svg_to_bytes(svg_string=text, skip_system_fonts=True)
    image = Image.open(io.BytesIO(bytes(drawn))).convert("RGB")
    return np.asarray(image), -(left + 1j * top) * image.width / width, image.width / width


def from_plot(result, **options):
    rows, cols = geometry_of(result.maze).shape
    canvas = FigureCanvasAgg(figure := Figure(((cols + 1) * 0.16, (rows + 1) * 0.16), 100))
    ax = result.plot(figure.add_axes((0, 0, 1, 1)), **options)
    canvas.draw()
    (x, y), (further, _) = ax.transData.transform([(0, 0), (1, 0)])
    pixels = np.asarray(canvas.buffer_rgba())[..., :3]
    return pixels, x + 1j * (len(pixels) - y), further - x


def has(ink, picture, points):
    pixels, origin, scale = picture
    at = origin + scale * np.asarray(points)
    return np.abs(pixels[at.imag.astype(int), at.real.astype(int)] - COLOURS[ink]).max(-1) < 25


@pytest.mark.parametrize("medium", [from_png, from_svg, from_plot])
@pytest.mark.parametrize("shape", SHAPES)
def test_walls_and_the_path_lie_between_the_right_cells(shape, medium):
    maze = made(shape, size=6, seed=3, braid=0.2)
    result, geometry, tiling = mk.solve(maze), geometry_of(maze), maze.tiling
    picture, graph = medium(result), graph_of(maze)
    if tiling.crossings is not None:  # Under a bridge, its rail stands between the cells.
        assert tiling.crossings.any()
    # Without the wrap, these are the pairs that are drawn side by side.
    for pair in lattice(tiling.rows, tiling.cols, tiling.name, tiling.levels).edges:
        if len(pair[0]) == 2 or pair[0][0] == pair[1][0]:
            first, last = geometry.centres(pair)
            between = np.linspace(first, last, 60)
            assert abs(last - first) < 3.6
            assert has(palette.WALL, picture, between).any() != graph.has_edge(*pair), pair
    if tiling.name != "polar" and tiling.levels == 1:
        on_path = has(palette.PATH, picture, geometry.centres(list(graph)))
        shown = {cell for cell, is_on in zip(graph, on_path, strict=True) if is_on}
        assert shown == set(map(tuple, result.path[1:-1].tolist()))


@pytest.mark.parametrize("medium", [from_png, from_svg, from_plot])
@pytest.mark.parametrize("shape", ["hex", "triangle", "polar", "weave"])
def test_the_visited_cells_are_tinted(shape, medium):
    result = mk.solve(made(shape, size=6, seed=1), "bfs", max_steps=20)
    maze = result.maze
    cells = [cell for cell in graph_of(maze) if cell not in (maze.start, maze.goal)]
    tinted = has(palette.VISITED, medium(result), geometry_of(maze).centres(cells))
    assert tinted.tolist() == [result.visited[cell] for cell in cells]


@pytest.mark.parametrize("shape", SHAPES)
def test_a_path_is_broken_only_at_bridges_stairs_and_seams(shape):
    result = mk.solve(made(shape, seed=2))
    pixels = from_png(result)[0].astype(int)
    marks = COLOURS[[palette.PATH, palette.START_INK, palette.GOAL_INK]]
    inked = (np.abs(pixels[..., None, :] - marks).max(-1) < 60).any(-1)
    pieces = ndimage.label(ndimage.binary_dilation(inked))[1]
    jumps = np.abs(np.diff(geometry_of(result.maze).centres(result.path))) > 3.6
    assert pieces == 1 + jumps.sum()


@pytest.mark.parametrize("shape", SHAPES)
def test_each_centre_is_in_its_own_cell(shape):
    maze = made(shape, seed=1)
    geometry, cells = geometry_of(maze), np.argwhere(~maze.walls)
    y, x = (np.arange(8 * side) / 8 + 0.01 for side in geometry.shape)
    at = geometry.centres(cells) * 8
    found = geometry.numbers_at(y, x)[at.imag.astype(int), at.real.astype(int)]
    assert np.array_equal(found, np.flatnonzero(~maze.walls))


@pytest.mark.parametrize("options", [{"tiling": "hex"}, {"tiling": "triangle"}, {"weave": 1}])
def test_a_mask_leaves_nothing_and_only_entrances_are_open(options):
    for ends, is_open in (("corners", False), ("border", True)):
        maze = mk.generate(8, 10, seed=1, mask=RING, ends=ends, **options)
        result, geometry = mk.solve(maze), geometry_of(maze)
        tinted = from_png(result, layers="distance", arrows=False)
        assert has(palette.FLOOR, tinted, geometry.centres(np.argwhere(~RING))).all()
        pixels, origin, scale = from_png(result, layers="none", arrows=False)
        rooms = ndimage.label((pixels != COLOURS[palette.WALL]).any(-1))[0]
        at = origin + scale * geometry.centres([maze.start, maze.goal])
        assert (rooms[at.imag.astype(int), at.real.astype(int)] == rooms[0, 0]).all() == is_open


def test_stairs_are_marked_and_levels_labelled(tmp_path):
    maze = made("levels", seed=1)
    picture, graph = from_png(mk.solve(maze), layers="none"), graph_of(maze)
    for cell in set(graph) - {maze.start, maze.goal}:
        near = geometry_of(maze).centres([cell]) + np.array([-0.3j, 0, 0.3j])
        has_stair = any(other[0] != cell[0] for other in graph[cell])
        assert has(palette.TEXT, picture, near).any() == has_stair
    mk.save(maze, tmp_path / "a.svg")
    assert "level 1  ▼0  ▲2" in (tmp_path / "a.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("medium", [from_png, from_svg, from_plot])
def test_a_seam_has_round_dots(medium):
    result = mk.solve(mk.generate(5, wrap="torus", seed=2))
    (seams,) = geometry_of(result.maze).signs(result.path)
    around = seams.strokes.starts[:, None] + 0.05 * np.array([1, 1j, -1, -1j])
    assert len(around) and has(palette.TEXT, medium(result), around).all()


@pytest.mark.parametrize("size", [3, 6, 20])
def test_words_keep_clear_of_a_seam(size):
    result = mk.solve(mk.generate(size, wrap="torus", seed=2))
    mk.save(result, file := io.BytesIO(), "png", title="gy", caption="Th")
    inked = np.asarray(Image.open(file)).any(axis=1)
    assert ndimage.label(ndimage.binary_dilation(inked, iterations=2))[1] == 3


@pytest.mark.parametrize("mask", [None, RING])
@pytest.mark.parametrize("tiling", ["square", "hex", "triangle", "polar"])
def test_long_walls_cover_the_shut_sides_and_nothing_else(tiling, mask):
    size = (14,) if tiling == "polar" else (8, 10)
    geometry = geometry_of(mk.generate(*size, seed=1, tiling=tiling, levels=2, mask=mask))
    walls = geometry.walls().strokes
    geometry.floor.onward = {}
    sides = geometry.walls().strokes
    assert len(walls.x) < len(sides.x) or tiling == "hex"
    assert np.abs(walls.bend).max() < np.pi / 2
    long, short = (each.cut(0.05).starts for each in (walls, sides))
    for these, those in ((long, short), (short, long)):
        tree = KDTree(np.column_stack([those.real, those.imag]))
        assert tree.query(np.column_stack([these.real, these.imag]))[0].max() < 0.06


def test_plots_with_arrows_leave_a_figure_s_layout_alone():
    figure = Figure((6, 3), layout="constrained")
    for ax in figure.subplots(1, 2):
        made("polar", seed=1).plot(ax)
    figure.draw_without_rendering()
    assert min(ax.get_position().width for ax in figure.axes) > 0.45


def test_rings_are_true_arcs(tmp_path):
    mk.save(made("polar", seed=1), tmp_path / "a.svg")
    arcs = (tmp_path / "a.svg").read_text().split('class="walls"')[1].split("</g>")[0].split("a")
    assert {int(arc.split()[0]) for arc in arcs if arc[0].isdigit()} == set(range(200, 1601, 200))


def test_arrows_point_where_the_mouse_last_went():
    maze = made("hex", size=5, seed=2, braid=1)
    path, geometry = mk.solve(maze, "random-mouse", seed=1).path, geometry_of(maze)
    last = dict(pairwise(geometry.centres(path).tolist()))
    barbs = geometry.arrows(path)
    tips, backwards = (each.reshape(2, -1).mean(axis=0) for each in (barbs.starts, barbs.chords))
    assert len(tips) == len(last)
    for here, there in last.items():
        nearest = np.abs(tips - (here + 0.55 * (there - here))).argmin()
        assert np.angle(-backwards[nearest] / (there - here)) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize("shape", ["hex", "polar", "everything"])
@pytest.mark.parametrize("solver", ["bfs", "tremaux", "random-mouse"])
def test_a_film_ends_on_the_answer(shape, solver, tmp_path):
    result = mk.solve(made(shape, size=4, seed=1), solver, seed=1)
    *_, last = motion.scenes(result, 8)
    assert np.array_equal(last.inks > palette.WALL, result.visited)
    mk.save(result, tmp_path / "a.gif", duration=0.4, scale=6)
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(7)
        fresh = canvas_for(result.maze, Look(scale=6), film=True).draw(last)
        assert np.array_equal(gif.convert("RGB"), COLOURS[fresh])


@pytest.mark.parametrize("shape", ["triangle", "polar-levels", "everything"])
def test_a_carving_opens_up_and_ends_on_the_maze(shape):
    size = (4,) if "polar" in shape else (4, 6)
    carving = mk.carving(*size, seed=1, **SHAPES[shape])
    canvas, fresh = (canvas_for(carving.maze, Look(scale=6), film=True) for _ in range(2))
    scenes = list(carving.carve(12))
    frames = [canvas.draw(scene) for scene in scenes]
    dark = [np.count_nonzero(frame == palette.WALL) for frame in frames]
    assert dark[0] > dark[5] > dark[-1] and np.array_equal(frames[-1], fresh.draw(scenes[-1]))


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler's tools")
def test_a_booklet_mixes_tilings_and_opens_their_ends(tmp_path):
    mazes = [made(shape, size=5, seed=1) for shape in ("hex", "triangle")] + [
        mk.generate(5, seed=1)
    ]
    mk.save(mazes, tmp_path / "a.pdf", title="Mixed")
    subprocess.run(["pdftoppm", "-r", "60", "-png", tmp_path / "a.pdf", tmp_path / "p"], check=True)
    pages = [np.asarray(Image.open(each), int) for each in sorted(tmp_path.glob("p-*"))]
    solved = [(np.abs(page - COLOURS[palette.PATH]).max(-1) < 12).any() for page in pages]
    assert solved == [False] * 3 + [True] * 3
    for page in pages[:3]:  # An entrance and an exit cut a perfect maze's walls in two.
        pieces = ndimage.label(np.abs(page - COLOURS[palette.WALL]).max(-1) < 12)[0]
        assert (np.bincount(pieces.ravel())[1:] > 200).sum() == 2


@pytest.mark.parametrize("kind", ["png", "svg", "pdf", "gif", "html"])
@pytest.mark.parametrize(
    "arguments",
    [
        {"rows": 1, "tiling": "hex"},
        {"rows": 1, "cols": 2, "tiling": "triangle"},
        {"rows": 2, "tiling": "polar"},
        {"rows": 1, "levels": 7},
        {"rows": 3, "weave": 1, "wrap": "torus"},
    ],
    ids=str,
)
def test_every_kind_holds_the_smallest_mazes(kind, arguments):
    result = mk.solve(mk.generate(**arguments, seed=1), "tremaux", seed=1)
    options = {"duration": 0.2} if kind in ("gif", "html") else {"layers": "path,distance"}
    mk.save(result, file := io.BytesIO(), kind, theme="dark", title="T", **options)
    assert len(file.getvalue()) > 500


@pytest.mark.parametrize(
    ("shape", "options", "cause"),
    [
        ("hex", {"style": "blocks"}, "plain square grid"),
        ("polar", {"style": "original"}, "plain square grid"),
        ("hex", {"scale": 1}, "at least 2"),
        ("weave", {"scale": 2}, "at least 3"),
    ],
)
def test_options_that_cannot_apply_are_refused(shape, options, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.save(made(shape, seed=1), io.BytesIO(), "png", **options)


def test_a_notebook_gets_a_picture():
    data, _ = made("polar", seed=1)._repr_mimebundle_()
    assert Image.open(io.BytesIO(base64.b64decode(data["image/png"]))).width > 500


def test_a_pipe_gets_json_that_solves(cli, tmp_path):
    piped = cli("generate", "5x6", "--tiling", "hex", "--seed", "1").stdout
    (tmp_path / "m.json").write_text(piped)
    maze = mk.generate(5, 6, tiling="hex", seed=1)
    assert mk.loads(piped) == maze
    answer, _ = json.JSONDecoder().raw_decode(cli("solve", "m.json").stdout)
    shortest = nx.shortest_path(graph_of(maze), maze.start, maze.goal)
    assert list(map(tuple, answer["path"])) == shortest
