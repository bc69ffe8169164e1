"""Random mazes as strangers spell them. Each function gives the maze, the file and options."""

import csv
import io
import json
from itertools import permutations

import numpy as np
import openpyxl
from maze_samples import lattice_maze, rows_of, text_of
from openpyxl.styles import PatternFill

import mazekit as mk
from mazekit import Maze


def pick(rng, *choices):
    return choices[rng.integers(len(choices))]


def walled(rng, gaps=False):
    return lattice_maze(rng, *rng.integers(3, 8, 2), gaps=gaps, loops=pick(rng, 0, 0, 0.2))


def scattered(rng, share=None):
    """Obstacles with no border."""
    walls = rng.random(rng.integers(3, 12, 2)) < (share or pick(rng, 0.1, 0.2, 0.35))
    start, goal, wall = (divmod(int(n), walls.shape[1]) for n in rng.choice(walls.size, 3, False))
    walls[start], walls[goal], walls[wall] = False, False, True
    return Maze(walls, start, goal)


def either(rng):
    return pick(rng, walled, scattered)(rng)


def given_ends(maze):
    return {"start": maze.start, "goal": maze.goal}


def sides_of(maze):
    walls = maze.walls.astype(int)
    return walls[:-1:2, 1::2], walls[1::2, 2::2], walls[2::2, 1::2], walls[1::2, :-1:2]


def cell(position):
    return position[0] // 2, position[1] // 2


def empty_cells(rng):
    maze = either(rng)
    return maze, text_of(maze, pick(rng, *",;\t"), wall=pick(rng, *"X#1"), floor=""), {}


def quoted_csv(rng):
    maze, file = either(rng), io.StringIO()
    rows = rows_of(maze, pick(rng, *"X#"), pick(rng, "", " ", "."))
    csv.writer(file, delimiter=pick(rng, *",;"), quoting=csv.QUOTE_ALL).writerows(rows)
    return maze, file.getvalue(), {}


def lists_of_symbols(rng):
    maze = either(rng)
    rows = rows_of(maze, floor=pick(rng, " ", "", "."))
    return (
        maze,
        pick(rng, json.dumps(rows), json.dumps({"name": "a", "grid": rows}), repr(rows)),
        {},
    )


def lists_of_strings(rng):
    maze = either(rng)
    rows = text_of(maze, floor=pick(rng, *" .")).splitlines()
    document = pick(rng, rows, {"tags": ["easy", "tiny"], "maze": rows}, {"map": "\n".join(rows)})
    return maze, json.dumps(document, indent=pick(rng, None, 2)), {}


def words_as_values(rng):
    maze = either(rng)
    rows = rows_of(maze, "wall", pick(rng, "path", "empty"), "start", "end")
    return maze, pick(rng, json.dumps(rows), "\n".join(map(",".join, rows))), {}


def unfamiliar_symbols(rng):
    maze = walled(rng)
    wall, floor = pick(
        rng, "W.", "@ ", "XO", "WO", "@-", "0 ", "#+", "X*", "B.", "🌲🟫", "#;", "= "
    )
    return maze, text_of(maze, wall=wall, floor=floor), {}


def columns_apart(rng):
    maze = walled(rng)
    wall, floor = pick(rng, "#·", "W.", "# ", "X_", "10")
    return maze, text_of(maze, " " * rng.integers(1, 5), wall=wall, floor=floor), {}


def named_walls(rng):
    maze = either(rng)
    wall, floor = pick(rng, "WC", "7b", "X;", "#,", "w3", "52", "Ta", "@9", "01", "#:")
    text = text_of(maze, wall=wall, floor=floor, start="", goal="")
    return maze, text, {"wall": wall, **given_ends(maze)}


def named_walls_among_anything(rng):
    maze = either(rng)
    rows = np.where(maze.walls, "W", rng.choice(list("abcdhkmn4567"), maze.shape))
    text = "\n".join(map(pick(rng, "", ",", " ").join, rows))
    return maze, text, {"wall": "W", **given_ends(maze)}


def legends(rng):
    maze = either(rng)
    wall, floor = pick(rng, "01", "10")
    words = pick(
        rng,
        "# {f} = open, {w} = blocked",
        "{w} is a wall and {f} is a path",
        "Walls are {w}s",
        "// wall: {w}  free: {f}",
        "Legend: {f} - empty, {w} - obstacle, S - start, E - exit",
        "{f} means passable",
        "'{w}' represents a wall",
        "Maze 1 ({w}=wall)",
    ).format(w=wall, f=floor)
    text = text_of(maze, pick(rng, "", " ", ","), wall=wall, floor=floor)
    return maze, pick(rng, f"{words}\n{text}", f"{text}\n{words}\n"), {}


def legends_of_letters(rng):
    maze = either(rng)
    words = "R = wall, k = floor, M = start, C = goal\n"
    return maze, words + text_of(maze, wall="R", floor="k", start="M", goal="C"), {}


def named_positions(rng):
    maze = walled(rng)
    (a, b), (c, d) = maze.start, maze.goal
    ends = pick(
        rng,
        {"start": [a, b], "goals": [[c, d]]},
        {"start": {"x": b, "y": a}, "exit": {"y": c, "x": d}},
        {"startRow": a, "startCol": b, "end_row": c, "end_col": d},
    )
    return maze, json.dumps({"maze": maze.walls.astype(int).tolist()} | ends, indent=1), {}


def numbered_tables(rng):
    maze = walled(rng)
    rows, base = rows_of(maze, "1", "0"), pick(rng, 0, 1)
    rows = [[str(base + n) for n in range(maze.shape[1])], *rows]
    if rng.random() < 0.5:
        rows = [[str(base + n - 1) if n else "", *row] for n, row in enumerate(rows)]
    return maze, "\n".join(map(pick(rng, *",;\t ").join, rows)), {}


def notes_below(rng):
    maze = pick(rng, walled)(rng)
    notes = pick(rng, "-" * 30 + "\nsteps: 12\n" + "-" * 30, "\nIt has 2 loops.\nGood luck", "EOF")
    return maze, text_of(maze, floor=pick(rng, *" .")) + notes, {}


def bits(rng):
    maze = walled(rng)
    order = pick(rng, *permutations((1, 2, 4, 8)))
    values = sum(bit * side for bit, side in zip(order, sides_of(maze), strict=True))
    values ^= pick(rng, 0, 15)
    form, separator = pick(
        rng,
        ("X", ""),
        ("x", " "),
        ("d", ","),
        ("2d", " "),
        ("#04x", ", "),
        ("#b", ","),
        ("04b", " "),
    )
    rows = [separator.join(format(each, form) for each in row) for row in values.tolist()]
    if form == "X":
        maze = maze.with_ends(goal=pick(rng, maze.goal, tuple(mk.solve(maze).path[2])))
        place = pick(rng, "{2},{1}", "({2}, {1})", "{0}: ['{2:02}', '{1:02}']").format
        ends = place("Entry", *cell(maze.start)), place("Exit", *cell(maze.goal))
        steps = np.diff(mk.solve(maze).path[::2], axis=0) // 2
        moves = "".join("NW ES"[2 * down + right + 2] for down, right in steps)
        return maze, "\n".join([*rows, "", *ends, pick(rng, moves, "")]), {}
    return maze, "\n".join(rows), given_ends(maze)


def pyamaze(rng):
    maze = walled(rng)
    north, east, south, west = (1 - side for side in sides_of(maze))
    lines = [
        f'"({r + 1}, {c + 1})",{east[r, c]},{west[r, c]},{north[r, c]},{south[r, c]}'
        for c, r in np.ndindex(north.shape[::-1])
    ]
    return maze, "\r\n".join(["  cell  ,E,W,N,S", *lines]), given_ends(maze)


def objects_for_cells(rng):
    maze = walled(rng)
    sides = np.stack(sides_of(maze), axis=2).astype(bool).tolist()
    names = pick(rng, "north east south west", "top right bottom left", "N E S W").split()
    cells = [[dict(zip(names, each, strict=True)) for each in row] for row in sides]
    if rng.random() < 0.5:
        cells = [
            {"x": c, "y": r, "walls": at} for r, row in enumerate(cells) for c, at in enumerate(row)
        ]
    ends = {
        role: dict(zip(("row", "col"), cell(end), strict=True))
        for role, end in given_ends(maze).items()
    }
    return maze, json.dumps({"maze": cells} | ends), {}


def objects_for_squares(rng):
    maze = either(rng)
    kinds = (
        {"wall": True},
        {"wall": False},
        {"wall": False, "isStart": True},
        {"goal": 1, "wall": 0},
    )
    return maze, json.dumps(rows_of(maze, *kinds)), {}


def workbooks(rng):
    maze, book, file = walled(rng, pick(rng, True, False)), openpyxl.Workbook(), io.BytesIO()
    (wall, floor), shift = pick(rng, (1, 0), ("X", None), ("shade", None)), pick(rng, 1, 3)
    for (row, col), value in np.ndenumerate(np.array(rows_of(maze, wall, floor), object)):
        square = book.active.cell(row + shift, col + shift, None if value == "shade" else value)
        if value == "shade":
            square.fill = PatternFill("solid", fgColor="000000")
    book.save(file)
    return maze, file.getvalue(), {}


def full_width_spaces(rng):
    maze = scattered(rng)
    return maze, text_of(maze), {}


def zero_as_wall(rng):
    maze = either(rng) if rng.random() < 0.5 else walled(rng, True)
    while (mk.solve(maze).length or 0) < 2:  # Else nothing speaks against the custom.
        maze = scattered(rng)
    return (
        maze,
        text_of(maze, pick(rng, "", " ", ", "), wall="0", floor="1", start="2", goal="3"),
        {},
    )


def unfamiliar_obstacles(rng):
    maze = scattered(rng)
    wall, floor = pick(rng, "WO", "@*", "OW", "X*", "*X", "W.", "XO")
    return maze, text_of(maze, wall=wall, floor=floor), {}


def bare_positions(rng):
    maze = walled(rng)
    step, base = pick(rng, 1, -1), pick(rng, 0, 1)
    lines = [" ".join(str(n + base) for n in end[::step]) for end in (maze.start, maze.goal)]
    head = "\n".join(["{} {}".format(*maze.shape), *lines])
    return maze, head + "\n" + text_of(maze, " ", wall="1", floor="0", start="", goal=""), {}


def a_maze_in_a_margin(rng):
    maze = walled(rng)
    maze = Maze(np.pad(maze.walls, 1), np.add(maze.start, 1), np.add(maze.goal, 1))
    wall, floor = pick(rng, ("1", "0"), ("0", "255"), ("W", "O"), ("#", "0"))
    return maze, text_of(maze, ", ", wall=wall, floor=floor), {}
