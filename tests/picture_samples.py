"""Random mazes, drawn and photographed in many styles without mazekit's own drawing code.

    python tests/picture_samples.py STYLE COUNT [FIRST_SEED]

reads COUNT pictures of a style (or `all`), and counts those read rightly, refused and misread.
"""

import io
import sys
from collections import Counter
from typing import NamedTuple

import numpy as np
from maze_samples import encoded, lattice_maze, noise_maze, picture_of
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from scipy import ndimage, sparse, spatial
from scipy.sparse import csgraph

import mazekit as mk
from mazekit.formats import in_its_own_terms

THEMES = [("black", "white")] * 4 + [
    *(("#333", "#f4f0e6"), ("navy", "white"), ("#2a7a2a", "#ffffe0"), ("#777", "white")),
    *(("white", "black"), ("#ddd", "#1e1e2e"), ("#2121ff", "black"), ("#5a3a1a", "#e8d8a8")),
]


class Sample(NamedTuple):
    """A file, and the maze that it shows or else the points that its solution passes."""

    data: bytes
    maze: mk.Maze | None = None
    route: np.ndarray | None = None
    reach: float = 0.0


def pick(rng, options):
    return options[rng.integers(len(options))]


def saved(rng, image, lossy=0.35):
    if rng.random() < lossy:
        return encoded(image, "JPEG", quality=int(rng.integers(60, 95)))
    return encoded(image, compress_level=1)


def _maze(rng, gaps, most=26):
    rows = int(rng.integers(5, most))
    cols = int(np.clip(rows * rng.uniform(0.7, 1.5), 5, most))
    return lattice_maze(rng, rows, cols, gaps, loops=pick(rng, [0, 0, 0.1]))


def _write(image, at, text, size, colour):
    ImageDraw.Draw(image).text(at, text, colour, ImageFont.load_default(max(size, 6)), "mm")


def _drawn(rng, maze, pitch, line, wall, floor, extras=True):
    """With any of: marks, a solution, digits in cells, arrows and labels, a title."""
    gaps = maze.start[0] == 0
    margin = int(pick(rng, [0, 3, pitch, 3 * pitch]) if extras else 3 * pitch)
    marks = () if gaps else (pick(rng, ["#00a000", "blue", "lime"]), "red")
    marks = ("orange", "red") if marks and wall in ("navy", "#2121ff", "#2a7a2a") else marks
    route = mk.solve(maze).path.tolist() if gaps and rng.random() < 0.25 else ()
    image = picture_of(maze, pitch, line, margin, wall, floor, marks, route, rng.random() < 0.7)
    image = image.convert("RGB")

    def at(square):
        return [margin + each * pitch / 2 + line / 2 for each in square[::-1]]

    if pitch - line > 14 and rng.random() < 0.25:
        for cell in rng.integers(0, np.array(maze.shape) // 2, (5, 2)) * 2 + 1:
            if tuple(cell) not in (maze.start, maze.goal):
                _write(image, at(cell), str(rng.integers(10)), 0.7 * (pitch - line), wall)
    if margin > 2 * pitch and gaps and rng.random() < 0.6:
        x, y = at(maze.start)
        tip, colour = y - pitch * rng.uniform(-0.1, 0.5), pick(rng, [wall, "red"])
        head = [(x, tip), (x - pitch / 4, tip - pitch / 2), (x + pitch / 4, tip - pitch / 2)]
        ImageDraw.Draw(image).polygon(head, colour)
        ImageDraw.Draw(image).line([x, tip - pitch / 2, x, tip - pitch], colour, 2)
        _write(image, (x, y - 2.2 * pitch), "Start", pitch * 0.8, wall)
    if rng.random() < 0.3:
        image = ImageOps.expand(image, (10, 70, 10, 10), floor)
        _write(image, (image.width / 2, 25), "Maze number 12", min(image.width / 9, 30), wall)
    return image


def lines(rng):
    maze, pitch = _maze(rng, rng.random() < 0.7), rng.uniform(9, 36)
    pitch = pick(rng, [pitch, round(pitch)])
    line = max(pick(rng, [1, 2, 2, 3, pitch * rng.uniform(0.1, 0.65)]), 1)
    return Sample(saved(rng, _drawn(rng, maze, pitch, line, *pick(rng, THEMES))), maze)


def _blocks(rng, maze, wall, floor, side, seam=None):
    colours = np.array([Image.new("RGB", (1, 1), each).getpixel((0, 0)) for each in (floor, wall)])
    pixels = colours[maze.walls.astype(int)].astype(np.uint8)
    if (path := mk.solve(maze).path).size and rng.random() < 0.3:
        pixels[tuple(path.T)] = pick(rng, [(255, 220, 0), (255, 160, 255)])
    if maze.start[0] or not maze.walls[0, 0] or not maze.walls[::2, ::2].all():
        pixels[maze.start], pixels[maze.goal] = (0, 230, 0), (255, 0, 0)
    size = [round(side * each) for each in maze.shape[::-1]]
    pixels = np.array(Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST))
    if seam is not None:
        pixels[::side] = pixels[:, ::side] = seam
    return Image.fromarray(pixels)


def blocks(rng):
    maze = _maze(rng, rng.random() < 0.6)
    side = pick(rng, [1, 2, 3, 5, 8, 10, 16, rng.uniform(3, 14)])
    wall, floor = pick(rng, THEMES[:6] + THEMES[7:])
    image = _blocks(rng, maze, wall, floor, side)
    image = ImageOps.expand(image, pick(rng, [0, 0, 7, 30]), floor)
    if side > 4 and rng.random() < 0.4:
        image = ImageOps.scale(image, rng.uniform(0.8, 1.6))
    return Sample(saved(rng, image, 0.35 * (side > 4)), maze)


def tiles(rng):
    """A game's or a visualiser's grid, with seams, often with no border."""
    rows, cols = rng.integers(8, 30, 2)
    maze = _maze(rng, False, 12)
    while rng.random() < 0.6 or not 0.1 < maze.walls.mean() < 0.6 or not mk.solve(maze).solved:
        maze = noise_maze(rng, rows, cols)
        if 0.1 < maze.walls.mean() < 0.35 and mk.solve(maze).solved:
            break
    wall, floor = pick(rng, [("black", "white"), ("#0c3547", "white"), ("#505050", "white")])
    seam = pick(rng, [None, 0, 128, 200, 255, (175, 216, 248)])
    image = _blocks(rng, maze, wall, floor, int(rng.integers(10, 30)), seam)
    return Sample(saved(rng, image, 0.2), maze)


def screenshot(rng):
    """A maze in a window, with a title bar, a side panel and a desktop."""
    maze, pitch = _maze(rng, rng.random() < 0.6, 18), int(rng.integers(12, 30))
    wall, floor = pick(rng, THEMES)
    image = _drawn(rng, maze, pitch, pick(rng, [2, 3, pitch / 2]), wall, floor)
    image = ImageOps.expand(image, int(rng.integers(8, 40)), floor)
    image = ImageOps.expand(image, (1, 28, pick(rng, [1, 160]), 1), pick(rng, ["#ddd", "#2d2d30"]))
    _write(image, (image.width / 2, 14), "maze.py - pygame window", 14, "#888")
    image = ImageOps.expand(image, pick(rng, [0, 40]), pick(rng, ["#3a6ea5", "#300a24", "white"]))
    return Sample(saved(rng, image, 0.2), maze)


def plot(rng):
    from matplotlib.figure import Figure

    maze = _maze(rng, True, 18)
    axes = Figure(dpi=rng.integers(70, 130)).subplots()
    axes.imshow(maze.walls, pick(rng, ["binary", "binary", "gray", "viridis"]))
    axes.axis(pick(rng, ["on", "off"]))
    axes.set_title(pick(rng, ["", "Maze"]))
    axes.figure.savefig(file := io.BytesIO(), format=pick(rng, ["png", "png", "svg", "pdf"]))
    return Sample(file.getvalue(), maze)


def tilted(rng):
    maze, pitch = _maze(rng, rng.random() < 0.8), rng.uniform(14, 30)
    wall, floor = pick(rng, THEMES)
    image = _drawn(rng, maze, pitch, pitch * rng.uniform(0.1, 0.5), wall, floor, extras=False)
    angle = pick(rng, [rng.uniform(-3, 3), rng.uniform(-35, 35)])
    return Sample(saved(rng, image.rotate(angle, Image.BICUBIC, True, fillcolor=floor)), maze)


def photographed(rng, page, side):
    """The page on a table: in perspective, curled, unevenly lit, half in shadow, blurred, grainy.

    Also gives the function from the photograph's (y, x) to the page's.
    """
    shape = np.array([side * 3 // 4, side])
    turn, lean, curl = rng.uniform(-0.4, 0.4), rng.uniform(-0.22, 0.22, 2), rng.uniform(0, 0.012)
    scale = max(np.divide(page.size[::-1], shape)) * side * rng.uniform(1.15, 1.45)

    def to_page(y, x):
        y, x = (y - shape[0] / 2) / side, (x - side / 2) / side
        depth = 1 + 2 * lean[0] * y + lean[1] * x
        y, x = (y * np.cos(turn) - x * np.sin(turn)), (y * np.sin(turn) + x * np.cos(turn))
        y, x = y / depth + curl * np.cos(6 * x), x / depth + curl * np.sin(4 * y) / 2
        return np.array([y * scale + page.height / 2, x * scale + page.width / 2])

    def clouds(*cells):
        coarse = Image.fromarray(rng.random(cells, np.float32))
        return np.asarray(coarse.resize(shape[::-1].tolist(), Image.Resampling.BICUBIC))

    y, x = np.indices(shape, np.float32)
    at, black = to_page(y, x).astype(np.float32), rng.uniform(0.08, 0.5)
    table = rng.uniform(0.2, 0.9) * np.array([255, 200, 150])
    grain = 0.8 + 0.2 * clouds(90, 12)
    light = 0.65 + 0.35 * clouds(3, 3)
    edge = (x - side * rng.random()) + rng.normal() * (y - shape[0] / 2)
    light *= 1 - pick(rng, [0, 0.25, 0.45]) * (0.5 + 0.5 * np.tanh(edge / side * 60))
    channels = []
    for band, wood, warmth in zip(page.split(), table, (1, 0.96, 0.88), strict=True):
        paper = ndimage.map_coordinates(np.asarray(band, np.float32), at, order=1, cval=-1)
        paper = np.where(paper < 0, wood * grain, 255 * black + (1 - black) * paper)
        channels.append(paper * light * warmth + 3 * rng.standard_normal(shape, np.float32))
    image = Image.fromarray(np.dstack(channels).clip(0, 255).astype(np.uint8))
    image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.3, 1) * side / 1000))
    return encoded(image, "JPEG", quality=85), to_page


def photo(rng, side=1000):
    maze = _maze(rng, rng.random() < 0.85, 20)
    pitch = 600 / max(maze.shape) * 2
    page = _drawn(rng, maze, pitch, pitch * rng.uniform(0.08, 0.3), "black", "white", extras=False)
    if rng.random() < 0.3:  # Someone has had a go at it in pencil.
        points = rng.uniform(0.3, 0.7, 2) * page.size + rng.normal(0, pitch, (4, 2)).cumsum(axis=0)
        pencil = Image.new("RGB", page.size, "white")
        ImageDraw.Draw(pencil).line(points.ravel().tolist(), "#777", 2)
        page = Image.fromarray(np.minimum(page, pencil))
    return Sample(photographed(rng, page, side)[0], maze)


def _cells(rng, kind, count):
    """Points whose Voronoi cells tile the plane, and which of them are in the maze."""
    row, col = np.mgrid[-count - 3 : count + 4, -count - 3 : count + 4].reshape(2, -1)
    points = np.c_[row * 0.75**0.5, col + row % 2 / 2]
    if kind == "irregular":
        points = points + rng.uniform(-0.17, 0.17, points.shape)
    elif kind == "triangle":
        points = 1.5 * np.r_[points, points + np.array([3**-0.5, 0])]
    elif kind == "round":
        sizes = [6 * 2 ** int(np.log2(ring * 1.3)) for ring in range(1, count + 3)]
        turns = [r * np.exp(2j * np.pi * (np.arange(n) + 0.5) / n) for r, n in enumerate(sizes, 1)]
        points = np.concatenate([[0], *turns]).view(float).reshape(-1, 2)
    y, x = np.abs(points.T)
    outlines = [np.hypot(y, x), np.maximum(y * 1.3, x), (y + x) * 0.9]
    return points, (outlines[0] if kind == "round" else pick(rng, outlines)) < count + 0.1


def _freeform(rng, kind, wall, floor):
    """A spanning tree of cells, between two gaps or two marks, and the points on its solution."""
    count, pitch = int(rng.integers(4, 11)), rng.uniform(18, 34)
    points, used = _cells(rng, kind, count)
    plane = spatial.Voronoi(points)
    ridges = [
        (a, b, plane.vertices[ends])
        for (a, b), ends in zip(plane.ridge_points, plane.ridge_vertices, strict=True)
        if used[a] or used[b]
    ]
    doors = [(a, b) for a, b, ends in ridges if np.linalg.norm(ends[0] - ends[1]) > 0.48]
    inner = np.array([door for door in doors if used[[*door]].all()])
    graph = sparse.coo_array((1 + rng.random(len(inner)), inner.T.astype("i4")), (len(points),) * 2)
    tree = csgraph.minimum_spanning_tree(graph)
    opened = {frozenset(each) for each in zip(*tree.nonzero(), strict=True)}
    outer = [door if used[door[0]] else door[::-1] for door in doors if not used[[*door]].all()]
    outer.sort(key=lambda door: points[door[0], 0])
    first, last = pick(rng, outer[: len(outer) // 4]), pick(rng, outer[-len(outer) // 4 :])
    marked = wall == "black" and rng.random() < 0.3
    opened |= set() if marked else {frozenset(first), frozenset(last)}
    size = int(pitch * (2 * count + 6))
    image = Image.new("RGB", (2 * size, 2 * size), floor)
    pen, line = ImageDraw.Draw(image), max(int(2 * pitch * rng.uniform(0.05, 0.16)), 3)
    for a, b, ends in ridges:
        if frozenset((a, b)) not in opened:
            pen.line((ends[:, ::-1] * 2 * pitch + size).ravel().tolist(), wall, line)
            for end in ends:
                pen.circle((end[::-1] * 2 * pitch + size).tolist(), line / 2 - 0.5, wall)
    for cell, colour in [(first[0], "#00b000"), (last[0], "red")] * marked:
        pen.circle((points[cell, ::-1] * 2 * pitch + size).tolist(), pitch * 0.4, colour)
    before = csgraph.breadth_first_order(tree, last[0], directed=False)[1]
    route = [first[0]]
    while route[-1] >= 0 and route[-1] != last[0]:
        route.append(before[route[-1]])
    if route[-1] < 0:
        return _freeform(rng, kind, wall, floor)
    image = image.reduce(2)
    _write(image, (size / 2, pitch * 0.7), pick(rng, ["", "A maze"]), pitch * 0.8, wall)
    return image, points[route] * pitch + size / 2, pitch


def freeform(rng):
    kind = pick(rng, ["hex", "triangle", "round", "irregular"])
    image, route, pitch = _freeform(rng, kind, *pick(rng, THEMES))
    return Sample(saved(rng, image), None, route, pitch)


def freeform_photo(rng, side=1200):
    image, route, _ = _freeform(rng, pick(rng, ["hex", "round"]), "black", "white")
    data, to_page = photographed(rng, image, side)
    grid = np.mgrid[0 : side * 3 // 4 : 3, 0:side:3].reshape(2, -1)
    found = grid.T[spatial.KDTree(to_page(*grid).T).query(route)[1]]
    return Sample(data, None, found, np.linalg.norm(np.diff(found, axis=0), axis=1).max())


STYLES = {
    each.__name__: each
    for each in (lines, blocks, tiles, screenshot, plot, tilted, photo, freeform, freeform_photo)
}


def sample_of(style, seed):
    return STYLES[style](np.random.default_rng([seed, *style.encode()]))


def outcome(sample):
    """One of "right", "wrong" and "refused: why"."""
    try:
        result = mk.solve(maze := mk.loads(sample.data))
    except mk.MazeError as error:
        return f"refused: {error}"
    if sample.maze:
        truth = sample.maze
        same = np.array_equal(maze.walls, truth.walls) and result.length == mk.solve(truth).length
        return "right" if same and {maze.start, maze.goal} == {truth.start, truth.goal} else "wrong"
    if not result.solved:
        return "wrong"
    found = np.array(in_its_own_terms(result)["pixels"])
    apart = spatial.distance.cdist(found, sample.route)
    close = apart.min(axis=0).max() < sample.reach and apart.min(axis=1).max() < 2 * sample.reach
    return "right" if close else "wrong"


if __name__ == "__main__":
    chosen, count, first = sys.argv[1], int(sys.argv[2]), int([*sys.argv, 0][3])
    for style in STYLES if chosen == "all" else [chosen]:
        found = {seed: outcome(sample_of(style, seed)) for seed in range(first, first + count)}
        print(style, dict(Counter(each.split(":")[0] for each in found.values())), flush=True)
        print(*(f"  {seed} {each}\n" for seed, each in found.items() if each != "right"), end="")
