"""Mazes and pictures made without mazekit's writers, so that the readers face an outside oracle."""

import io

import numpy as np
from PIL import Image, ImageDraw

from mazekit import Maze


def lattice_walls(rng, rows, cols, loops=0.0):
    """A depth-first maze, with a share of its inner walls knocked out."""
    walls = np.ones((2 * rows + 1, 2 * cols + 1), bool)
    walls[1, 1] = False
    stack = [(1, 1)]
    while stack:
        row, col = stack[-1]
        ahead = [(row - 2, col), (row, col + 2), (row + 2, col), (row, col - 2)]
        fresh = [(r, c) for r, c in ahead if 0 < r < 2 * rows and 0 < c < 2 * cols and walls[r, c]]
        if fresh:
            r, c = fresh[rng.integers(len(fresh))]
            walls[r, c] = walls[(r + row) // 2, (c + col) // 2] = False
            stack.append((r, c))
        else:
            stack.pop()
    for edges in (walls[2:-1:2, 1::2], walls[1::2, 2:-1:2]):
        edges &= rng.random(edges.shape) >= loops
    return walls


def lattice_maze(rng, rows, cols, gaps=False, loops=0.0):
    """With its ends in two random cells, or in a gap at the top and one at the bottom or side."""
    walls = lattice_walls(rng, rows, cols, loops)
    if gaps:
        start = 0, 2 * int(rng.integers(cols)) + 1
        goal = 2 * rows, 2 * int(rng.integers(cols)) + 1
        if rng.random() < 0.3:
            goal = 2 * int(rng.integers(rows)) + 1, 2 * cols
        walls[start] = walls[goal] = False
        return Maze(walls, start, goal)
    cells = rng.choice(rows * cols, 2, replace=False).tolist()
    return Maze(walls, *((2 * (cell // cols) + 1, 2 * (cell % cols) + 1) for cell in cells))


def noise_maze(rng, rows, cols, goals=1):
    """Random squares with no border, and ends anywhere."""
    walls = rng.random((rows, cols)) < rng.choice([0.0, 0.2, 0.3, 0.5])
    ends = rng.choice(rows * cols, min(1 + goals, rows * cols), replace=False)
    walls.flat[ends] = False
    start, *rest = (divmod(int(end), cols) for end in ends)
    return Maze(walls, start, rest)


def rows_of(maze, wall="#", floor=" ", start="S", goal="E"):
    """The squares as a list of lists of symbols."""
    rows = [[wall if square else floor for square in row] for row in maze.walls]
    for symbol, ends in ((start, [maze.start]), (goal, maze.goals)):
        for row, col in ends if symbol else ():
            rows[row][col] = symbol
    return rows


def text_of(maze, separator="", **symbols):
    return "".join(separator.join(row) + "\n" for row in rows_of(maze, **symbols))


def picture_of(
    maze, pitch, line, margin=0, wall="black", floor="white", marks=(), route=(), smooth=False
):
    """A lattice maze with lines `line` thick every `pitch` pixels, either of which may be
    fractional. `marks` are the colours of the ends, and `route` a path to draw in red."""
    zoom = 4 if smooth else 1

    def cut(square):
        return round(zoom * (margin + square // 2 * pitch + square % 2 * line))

    def middle(position):
        return tuple((cut(at) + cut(at + 1) - 1) / 2 for at in position[::-1])

    size = [-(-(cut(side) + zoom * margin) // zoom) * zoom for side in maze.shape[::-1]]
    image = Image.new("RGBA", size, floor)
    pen = ImageDraw.Draw(image)
    if len(route):
        pen.line([middle(each) for each in route], "red", max(round(zoom * (pitch - line) / 5), 1))
    for colour, end in zip(marks, (maze.start, maze.goal), strict=False):
        pen.circle(middle(end), zoom * (pitch - line) * 0.35, colour)
    for row, col in np.argwhere(maze.walls).tolist():
        right, bottom = max(cut(col + 1) - 1, cut(col)), max(cut(row + 1) - 1, cut(row))
        pen.rectangle((cut(col), cut(row), right, bottom), wall)
    return image.reduce(zoom)


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    (image.convert("RGB") if kind in ("JPEG", "PPM") else image).save(file, kind, **options)
    return file.getvalue()
