import json
import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageDraw

import mazekit as mk
from mazekit.render.palette import THEMES

LAYERS = [None, "none", "path,visited", "path,distance", "visited,distance", "path,counts"]


def centres(path):
    """The hex colour at the centre of each square."""
    with Image.open(path) as image:
        layout = json.loads(image.info["mazekit"])
        pixels = np.asarray(image.convert("RGB"))
    (top, left), scale, (rows, cols) = layout["origin"], layout["scale"], layout["shape"]
    picked = pixels[top::scale, left::scale][:rows, :cols]
    return np.array([["#" + each.tobytes().hex().upper() for each in row] for row in picked])


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize("style", ["thin", "blocks"])
@pytest.mark.parametrize("layers", LAYERS)
def test_reads_back_in_every_look(maze, tmp_path, style, theme, layers):
    result = mk.solve(maze, "random-walk", seed=1)
    for scale, title in ((None, None), (2, "A title"), (7, None)):
        options = {"style": style, "theme": theme, "layers": layers, "scale": scale, "title": title}
        mk.save(result, tmp_path / "a.png", **options)
        assert mk.load(tmp_path / "a.png") == maze


@pytest.mark.parametrize("seed", range(40))
def test_any_grid_reads_back(tmp_path, seed):
    random = np.random.default_rng(seed)
    walls = random.random(random.integers(1, 14, 2)) < random.random() * 0.6
    if seed % 3 == 0 and min(walls.shape) > 2:
        walls[::2, ::2] = True  # With odd sides this is a lattice, with ends anywhere.
    walls[-1, -1] = walls[-1, -1] and not walls.all()
    start, *goals = random.choice(np.argwhere(~walls), 3).tolist()
    maze = mk.Maze(walls, start, goals)
    result = mk.solve(maze, diagonal=seed % 2 == 0)
    scale = [None, 1, 2, 3, 4, 5, 11][seed % 7]
    mk.save(result, tmp_path / "a.png", scale=scale, layers="path,distance")
    assert mk.load(tmp_path / "a.png") == maze


def test_a_wall_painted_in_later_counts(maze, tmp_path):
    from PIL.PngImagePlugin import PngInfo

    mk.save(maze, tmp_path / "a.png", style="blocks", scale=10)
    with Image.open(tmp_path / "a.png") as image:
        ImageDraw.Draw(image).rectangle((30, 30, 39, 39), fill=1)
        chunks = PngInfo()
        chunks.add_text("mazekit", image.info["mazekit"])
        image.save(tmp_path / "b.png", pnginfo=chunks)
    assert np.argwhere(mk.load(tmp_path / "b.png").walls != maze.walls).tolist() == [[3, 3]]


@pytest.mark.parametrize("scale", [None, 1, 2, 3, 8])
def test_each_square_has_its_layers_colour(any_maze, tmp_path, scale):
    result, theme = mk.solve(any_maze, "dfs"), THEMES["light"]
    mk.save(result, tmp_path / "a.png", layers=["path", "visited"], scale=scale)
    expected = np.where(any_maze.walls, theme.wall, theme.floor)
    expected[result.visited] = theme.visited
    expected[tuple(result.path.T)] = theme.path
    expected[tuple(np.transpose(any_maze.goals))] = theme.goal
    expected[any_maze.start] = theme.start
    assert (centres(tmp_path / "a.png") == expected).all()


def test_heat_darkens_with_distance_and_leaves_the_unreached(noise, tmp_path):
    mk.save(noise, tmp_path / "a.png", layers="distance", scale=1)
    lightness = np.asarray(Image.open(tmp_path / "a.png").convert("L")).astype(int)
    distance = mk.distances(noise)
    distance[tuple(np.transpose([noise.start, *noise.goals]))] = -2
    reached = distance >= 0
    by_distance = lightness[reached][np.argsort(distance[reached])]
    assert (np.diff(by_distance) <= 0).all() and by_distance[0] - by_distance[-1] > 80
    unreached = centres(tmp_path / "a.png")[(distance == -1) & ~noise.walls]
    assert set(unreached) <= {THEMES["light"].floor}


def test_counts_tint_what_the_walker_touched(maze, tmp_path):
    result, theme = mk.solve(maze, "gas", particles=50, seed=2), THEMES["light"]
    mk.save(result, tmp_path / "a.png", layers="counts")
    assert (
        ~np.isin(centres(tmp_path / "a.png"), [theme.floor, theme.wall]) == result.visited
    ).all()


def test_a_path_longer_than_the_maze_is_all_drawn(noise, tmp_path):
    maze = noise
    runs = (mk.solve(maze, "random-mouse", seed=seed) for seed in range(200))
    result = next(each for each in runs if len(each.path) > maze.walls.size)
    mk.save(result, tmp_path / "a.png")
    drawn = np.argwhere(centres(tmp_path / "a.png") == THEMES["light"].path)
    walked = set(map(tuple, result.path.tolist())) - {maze.start, *maze.goals}
    assert set(map(tuple, drawn.tolist())) == walked


def test_a_huge_maze_gets_a_pixel_a_square_in_little_memory(tmp_path):
    result = mk.solve(mk.generate(1000, 1000, seed=1))
    tracemalloc.start()
    mk.save(result, tmp_path / "a.png")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert Image.open(tmp_path / "a.png").size == (2001, 2001)
    assert peak < 8 * result.maze.walls.size
    assert mk.load(tmp_path / "a.png") == result.maze


@pytest.mark.parametrize("theme", THEMES)
def test_a_large_maze_s_ends_stand_out_and_survive_a_plain_copy(tmp_path, theme):
    maze = mk.generate(550, 550, seed=1, start="centre", goal=(801, 301))
    mk.save(maze, tmp_path / "a.png", theme=theme)
    copy = Image.open(tmp_path / "a.png").convert("RGB")
    coloured = np.ptp(np.asarray(copy), axis=2) > 100
    near = [coloured[r - 40 : r + 40, c - 40 : c + 40].sum() for r, c in (maze.start, maze.goal)]
    assert min(near) > 1000 and sum(near) == coloured.sum()
    copy.save(tmp_path / "b.png")
    assert mk.load(tmp_path / "a.png") == mk.load(tmp_path / "b.png") == maze


def test_the_mouse_s_arrows_point_as_in_its_text(noise, tmp_path):
    result = mk.solve(noise, "random-mouse", seed=1)
    mk.save(result, tmp_path / "a.png", scale=50)
    inked = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"))[..., 2] == 0xC7
    text = np.array([list(line) for line in mk.dumps(result).splitlines()])
    for sign, way in {"^": (-1, 0), "v": (1, 0), "<": (0, -1), ">": (0, 1)}.items():
        centres = np.argwhere(text == sign) * 50 + 25
        assert len(centres)
        for side in (7, -7):  # The barbs lie beside the line, behind the tip.
            barbs = centres + 20 * np.array(way) + side * np.array(way[::-1])
            assert inked[tuple(barbs.T)].all()
    assert mk.load(tmp_path / "a.png") == noise


def test_the_answer_can_go_on_the_original(maze, tmp_path):
    original = Image.fromarray(~maze.walls).resize((19 * 9, 13 * 9), Image.Resampling.NEAREST)
    original.save(tmp_path / "in.png")
    result = mk.solve(mk.load(tmp_path / "in.png", start="top-left", goal="bottom-right"))
    mk.save(result, tmp_path / "out.png", style="original")
    drawn = Image.open(tmp_path / "out.png")
    changed = (np.asarray(drawn.convert("RGB")) != np.asarray(original.convert("RGB"))).any(axis=2)
    assert changed[4::9, 4::9][tuple(result.path.T)].all() and changed.mean() < 0.3
    with pytest.raises(mk.MazeError, match="read from a picture"):
        mk.save(mk.solve(maze), tmp_path / "out.png", style="original")
