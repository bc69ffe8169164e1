"""Plots, game grids, shapes and mazes that are not flat, each read rightly or refused."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from maze_samples import encoded, lattice_maze, picture_of
from picture_samples import outcome, photographed, sample_of
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

import mazekit as mk

MAZE = lattice_maze(np.random.default_rng(5), 10, 12, gaps=True)
CLOSED = lattice_maze(np.random.default_rng(5), 10, 12)
OBSTACLES = np.random.default_rng(6).random((16, 19)) < 0.2


def plotted(walls, colours, bar=False, grid=False):
    axes = Figure().subplots()
    shown = axes.imshow(walls.astype(float), colours)
    axes.grid(grid)
    if bar:
        axes.figure.colorbar(shown)
    axes.figure.savefig(file := io.BytesIO())
    return file.getvalue()


def screenshot(maze, folder, **look):
    mk.save(maze, folder / "maze.png", scale=10, **look)
    return encoded(Image.fromarray(np.asarray(Image.open(folder / "maze.png").convert("RGB"))))


@pytest.mark.parametrize("extra", [{"bar": True}, {"grid": True}])
def test_a_plot_is_read_within_its_axes(extra):
    assert mk.loads(plotted(MAZE.walls, "binary", **extra)) == MAZE


@pytest.mark.parametrize(("colours", "wall"), [("binary", "dark"), ("viridis", "light")])
def test_the_page_round_a_plot_is_no_border(colours, wall):
    maze = mk.loads(plotted(OBSTACLES, colours, bar=True), wall=wall)
    assert np.array_equal(maze.walls, OBSTACLES)


def test_coloured_tiles_with_wide_black_seams():
    tiles = np.where(MAZE.walls[..., None], (0, 0, 255), 255).astype(np.uint8)
    pixels = tiles.repeat(24, 0).repeat(24, 1)
    for offset in range(5):
        pixels[offset::24] = pixels[:, offset::24] = 0
    assert mk.loads(encoded(Image.fromarray(np.pad(pixels, ((0, 5), (0, 5), (0, 0)))))) == MAZE


@pytest.mark.parametrize("shape", ["ring", "heart", "diamond", "triangle"])
def test_a_shape_keeps_its_gaps_and_is_not_walked_round(shape, tmp_path):
    maze = mk.generate(15, 15, shape=shape, seed=3)
    found = mk.loads(screenshot(maze, tmp_path))
    assert mk.solve(found).length == mk.solve(maze).length


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"wrap": "torus"}, "wrap round"), ({"levels": 2}, "stairs|more than one maze")],
)
def test_a_maze_that_is_not_flat_is_refused(options, cause, tmp_path):
    data = screenshot(mk.generate(6, 6, seed=3, **options), tmp_path)
    with pytest.raises(mk.MazeError, match=cause):
        mk.loads(data)
    assert mk.loads(data, wall="dark").on_squares


def test_a_cylinder_with_a_way_in_and_out_is_refused(tmp_path):
    data = screenshot(mk.generate(8, 8, wrap="cylinder", seed=6), tmp_path, arrows=True)
    with pytest.raises(mk.MazeError, match="wrap round"):
        mk.loads(data)


def test_a_few_obstacles_on_a_grid_are_not_read_inside_out():
    walls = np.zeros((25, 25), bool)
    walls[3:20, 12] = walls[8, 3:12] = True
    tiles = np.where(walls[..., None], 0, [255, 255, 255]).astype(np.uint8)
    tiles[12, 4], tiles[12, 20] = (0, 255, 0), (255, 0, 0)
    pixels = tiles.repeat(24, 0).repeat(24, 1)
    pixels[::24] = pixels[:, ::24] = 128
    found = mk.loads(encoded(Image.fromarray(pixels)))
    assert found == mk.Maze(walls, start=(12, 4), goal=(12, 20))


def test_a_slight_tilt_fills_in_no_dead_end():
    assert outcome(sample_of("tilted", 511)) == "right"


@pytest.mark.parametrize("seed", [500041, 600402, 601234, 601346])
def test_light_walls_round_marks_are_not_read_inside_out(seed):
    assert outcome(sample_of("blocks", seed)) == "right"


def test_solving_by_pixels_prints_no_grid(cli, tmp_path):
    (tmp_path / "hex.png").write_bytes(
        screenshot(mk.generate(5, 5, tiling="hex", seed=1), tmp_path)
    )
    run = cli("solve", "hex.png")
    assert run.returncode == 0
    assert 0 < len(run.stdout.splitlines()) < 4
    assert "--style original" in run.stderr


def test_a_smudge_in_a_dead_end_is_no_wall_when_pale_walls_are_restored():
    greys = np.where(MAZE.walls, 0, 255).astype(np.uint8)
    ways = ndimage.convolve((~MAZE.walls).astype(int), [[0, 1, 0], [1, 0, 1], [0, 1, 0]])
    row, col = next(at for at in np.argwhere(~MAZE.walls & (ways == 1)) if all(at % 2))
    greys[row, col] = 220
    greys[8][MAZE.walls[8] & (np.arange(25) % 2 == 1)] = 200
    assert mk.loads(encoded(Image.fromarray(greys.repeat(12, 0).repeat(12, 1)))) == MAZE


def marked_tiles(walls, start, goal, side):
    tiles = np.where(walls[..., None], 0, [255, 255, 255]).astype(np.uint8)
    tiles[start], tiles[goal] = (0, 200, 0), (255, 0, 0)
    return Image.fromarray(tiles.repeat(side, 0).repeat(side, 1))


@pytest.mark.parametrize("options", [{"weave": 0.4, "braid": 0.6}, {"weave": 0.4}])
@pytest.mark.parametrize("arrows", [False, True])
def test_a_weave_is_refused_even_if_a_flat_way_joins_its_ends(options, arrows, tmp_path):
    with pytest.raises(mk.MazeError, match="may cross"):
        mk.loads(screenshot(mk.generate(8, 10, seed=0, **options), tmp_path, arrows=arrows))


@pytest.mark.parametrize("seed", range(3))
def test_a_wrapped_hex_maze_is_refused(seed, tmp_path):
    data = screenshot(mk.generate(8, 10, tiling="hex", wrap="cylinder", seed=seed), tmp_path)
    with pytest.raises(mk.MazeError, match="wraps round"):
        mk.loads(data)


def test_a_floor_in_pieces_on_a_page_is_not_read_inside_out():
    walls = np.array(CLOSED.walls)
    walls[1:-1:2, 12::2] = walls[2::2, 13::2] = True  # The right half is all lone cells.
    walls[1, 1:4] = False
    image = ImageOps.expand(marked_tiles(walls, (1, 1), (1, 3), 11), 9, "white")
    assert mk.loads(encoded(image)) == mk.Maze(walls, (1, 1), (1, 3))


def test_an_island_within_the_outer_wall_is_not_the_whole_maze():
    walls = np.pad(np.pad(MAZE.walls, 1), 1, constant_values=True)
    walls[7, 2] = False  # a third way in
    walls[-5, 1] = True  # and one wall across the corridor round it
    maze = mk.Maze(walls, (1, 1), (11, 11))
    assert mk.loads(encoded(picture_of(maze, 20, 2, 10, marks=("green", "red")))) == maze


def test_paler_walls_are_not_dropped_to_join_up_the_floor():
    walls = np.array(CLOSED.walls)
    walls[10] = True
    grey = np.array(picture_of(mk.Maze(walls), 12, 1, 10).convert("L"))
    grey[70] = np.maximum(grey[70], 70)  # the line that parts the halves
    assert np.array_equal(mk.loads(encoded(Image.fromarray(grey))).walls, walls)


@pytest.mark.parametrize("spare", [False, True])
def test_a_spare_row_and_column_of_pixels_hide_no_gap(spare):
    assert mk.load(np.pad(~MAZE.walls, (0, 1), constant_values=spare), wall="dark") == MAZE


@pytest.mark.parametrize("side", [1, 20])
def test_small_grids_keep_their_marks_and_polarity(side):
    rng = np.random.default_rng(8)
    for border in (0, 1) * 8:
        walls = rng.random(rng.integers(6, 12, 2)) < 0.25
        walls[0, :2] = walls[-1, -2:] = False
        walls = np.pad(walls, border, constant_values=True)
        ends = (border, border), tuple(size - 1 - border for size in walls.shape)
        assert mk.loads(encoded(marked_tiles(walls, *ends, side))) == mk.Maze(walls, *ends)


def test_a_crack_between_two_pen_strokes_is_no_door():
    image = Image.new("L", (300, 300), "white")
    pen = ImageDraw.Draw(image)
    for radius, begin, end in ((130, 8, 352), (90, 192, 168), (50, 20, 340)):
        pen.arc((150 - radius,) * 2 + (150 + radius,) * 2, begin, end, "black", 3)
    whole = mk.solve(mk.load(image)).length
    pen.line((230, 150, 245, 150), "white", 4)
    pen.line((150, 55, 150, 70), "white", 4)
    assert mk.solve(mk.load(image)).length == pytest.approx(whole, rel=0.05)


def test_a_photograph_of_white_walls_on_a_dark_board():
    page = picture_of(MAZE, 40, 6, 30, "white", "#202020").convert("RGB")
    assert mk.loads(photographed(np.random.default_rng(1), page, 900)[0]) == MAZE


def test_arrows_in_the_gaps_of_a_round_maze_do_not_shut_them():
    image = Image.new("L", (400, 400), "white")
    pen = ImageDraw.Draw(image)
    for radius, begin, end in ((130, 6, 174), (130, 186, 354), (90, 102, 78), (50, 290, 250)):
        pen.arc((200 - radius,) * 2 + (200 + radius,) * 2, begin, end, "black", 3)
    for tip, way in ((320, 1), (80, -1)):
        pen.polygon([(tip, 200), (tip + 14 * way, 193), (tip + 14 * way, 207)], "black")
        pen.line((tip + 10 * way, 200, tip + 32 * way, 200), "black", 4)
    maze = mk.load(image)
    assert sorted(col > 200 for _, col in (maze.start, maze.goal)) == [False, True]
    assert mk.solve(maze).length > 260


@pytest.mark.parametrize("seed", range(6))
def test_a_route_in_the_walls_colour_is_no_finer_lattice(seed):
    maze = lattice_maze(np.random.default_rng(seed), 10, 10, gaps=True, loops=0.15)
    image = picture_of(maze, 40, 3, margin=20)
    middles = [(21 + 20 * col, 21 + 20 * row) for row, col in mk.solve(maze).path.tolist()]
    ImageDraw.Draw(image).line(middles, "black", 2)
    try:
        found = mk.load(image)
    except mk.MazeError:
        return
    assert np.array_equal(found.walls, maze.walls)
