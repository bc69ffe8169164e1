"""Text as people save it gives the clean file's maze, or a message that names the cause."""

import io
import json

import numpy as np
import pytest
from maze_samples import lattice_maze, rows_of, text_of

import mazekit as mk
from mazekit import MazeError

MAZE = lattice_maze(np.random.default_rng(1), 5, 7)
GAPS = lattice_maze(np.random.default_rng(2), 5, 7, gaps=True)
CORNERS = {"start": "top-left", "goal": "bottom-right"}
DIGITS = {"wall": "1", "floor": "0"}
NUMBERS = [[int(each) for each in row] for row in rows_of(MAZE, "1", "0", "2", "3")]


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def printed_by(write):
    file = io.StringIO()
    write(file)
    return file.getvalue()


CLEAN = {
    "blocks": text_of(MAZE),
    "gaps": text_of(GAPS, start="", goal=""),
    "start-and-gap": text_of(GAPS, goal=""),
    "stars": text_of(MAZE, wall="*", floor=".", start="s", goal="f"),
    "pac-man": text_of(MAZE, wall="%", start="P", goal="."),
    "letters": text_of(MAZE, wall="X", floor="-", start="A", goal="B"),
    "full-block": text_of(MAZE, wall="█", start="p", goal="g"),
    "spaced": text_of(MAZE, " ", floor="-", goal="T"),
    "spaced-blank": text_of(MAZE, " ", goal="G"),
    "packed-digits": text_of(MAZE, **DIGITS),
    "ones-and-spaces": text_of(MAZE, wall="1"),
    "digit-gaps": text_of(GAPS, " ", start="", goal="", **DIGITS),
    "spaces": text_of(MAZE, " ", start="2", goal="3", **DIGITS),
    "wide-spaces": text_of(MAZE, "  ", **DIGITS),
    "commas": text_of(MAZE, ",", **DIGITS),
    "comma-space": text_of(MAZE, ", ", **DIGITS),
    "semicolons": text_of(MAZE, ";", **DIGITS),
    "tabs": text_of(MAZE, "\t", **DIGITS),
    "empty-cells": text_of(MAZE, ",", floor=""),
    "rows-as-lists": "".join(f"{row}\n" for row in NUMBERS),
    "drawing": mk.dumps(MAZE, "drawing"),
    "drawing-gaps": mk.dumps(GAPS, "drawing").replace("S", " ").replace("E", " "),
    "micromouse": mk.dumps(MAZE, "micromouse"),
    "box": mk.dumps(MAZE, "box"),
    "underscore-gaps": mk.dumps(GAPS, "underscore"),
}
SAVED = {
    "as-is": str,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no-last-newline": lambda text: text.rstrip("\n"),
    "blank-lines-round": lambda text: f"\n\n{text}\n  \n\n",
    "double-spaced": lambda text: text.replace("\n", "\n\n"),
    "one-blank-line": lambda text: text.replace("\n", "\n\n", 3).replace("\n\n", "\n", 2),
    "trimmed": each_line(str.rstrip),
    "trailing-space": each_line(lambda line: line + " "),
    "trailing-tab": each_line(lambda line: line + "\t"),
    "indented": each_line(lambda line: "    " + line),
    "tab-indented": each_line(lambda line: "\t" + line),
    "title": lambda text: f"Maze 3 (hard), by Zoë\n=====================\n\n{text}",
    "comment": lambda text: f"# my first maze\n{text}",
    "comment-block": lambda text: f"# my first maze\n#\n{text}",
    "banner": lambda text: f"########## Maze 1 ##########\n{text}",
    "size-in-a-comment": lambda text: f"# 11 x 15\n{text}",
    "footer": lambda text: f"{text}\nSolved in 12 steps.\n",
    "fenced": lambda text: f"```\n{text}```\n",
    "size": lambda text: f"11 15\n{text}",
    "size-swapped": lambda text: f"15x11\n{text}",
    "size-on-two-lines": lambda text: f"15\n11\n\n{text}",
    "size-in-cells": lambda text: f"Level one\n5, 7\n{text}",
    "utf-8-bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no-break-spaces": lambda text: text.replace(" ", "\xa0"),
}


@pytest.mark.parametrize("kind", CLEAN)
def test_however_it_was_saved(kind):
    for name, save in SAVED.items():
        try:
            found = mk.loads(save(CLEAN[kind]))
        except MazeError as error:
            pytest.fail(f"{name}: {error}")
        assert found == (GAPS if "gap" in kind else MAZE), name


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(NUMBERS),
        json.dumps(NUMBERS, indent=2),
        json.dumps(rows_of(MAZE)),
        json.dumps(text_of(MAZE).splitlines(), indent=1),
        json.dumps({"name": "level one", "size": [11, 15], "grid": NUMBERS}),
        json.dumps({"maze": MAZE.walls.tolist(), "start": MAZE.start, "end": MAZE.goal}),
        f"moves = [(0, 1), (1, 0)]\nmaze = {NUMBERS}\nprint(solve(maze))\n",
        "maze = [  # walls\n" + "".join(f"    {row},  # a row\n" for row in NUMBERS) + "]\n",
        repr(tuple(map(tuple, NUMBERS))),
        repr(rows_of(MAZE, wall=1, floor=0)),
        repr(np.array(NUMBERS)),
        str(np.array(NUMBERS)),
        str(np.array(NUMBERS, float)),
        "int maze[11][15] = " + str(NUMBERS).replace("[", "{").replace("]", "}") + ";",
        printed_by(lambda file: np.savetxt(file, NUMBERS)),
        printed_by(lambda file: np.savetxt(file, NUMBERS, "%.1f", ",")),
        "," + ",".join(map(str, range(15))) + "\n"
        + "".join(f"{n},{line}\n" for n, line in enumerate(CLEAN["commas"].splitlines())),
        each_line(lambda line: f",{line},,")(",,,\n" + CLEAN["commas"]),
        each_line(lambda line: '"' + line.replace(",", '","') + '"')(CLEAN["commas"]),
        f"15 11\n{MAZE.start[1]} {MAZE.start[0]}\n{MAZE.goal[1]} {MAZE.goal[0]}\n"
        + text_of(MAZE, " ", start="", goal="", **DIGITS),
        text_of(MAZE, ",", wall="0", floor="1", start="2", goal="3"),
        "0 = wall, 1 = path\n" + text_of(MAZE, wall="0", floor="1"),
        CLEAN["drawing"].replace("+", " "),
        CLEAN["drawing"].replace("+", "."),
    ],
    ids=lambda text: repr(text[:24]),
)  # fmt: skip
def test_other_spellings(text):
    found = mk.loads(text)
    assert np.array_equal(found.walls, MAZE.walls)
    assert found == MAZE


@pytest.mark.parametrize("width", [1, 2, 3, 5])
@pytest.mark.parametrize("height", [1, 2])
def test_drawings_of_any_cell_size(width, height):
    lines = []
    for number, row in enumerate(rows_of(GAPS, start="", goal="")):
        post, stroke = ("|", " ") if number % 2 else ("+", "-")
        pieces = [
            (stroke if square == "#" else " ") * width if at % 2 else post if square == "#" else " "
            for at, square in enumerate(row)
        ]
        lines += ["".join(pieces)] * (height if number % 2 else 1)
    assert mk.loads("\n".join(lines)) == GAPS


def test_compact_box_and_underscore_drawings():
    expected = mk.loads("#####\n# # #\n# # #\n#   #\n#####")
    for text in (
        "┌┬┐\n│╵│\n└─┘",
        "┌─┬─┐\n│ ╵ │\n└───┘",
        " ___\n| | |\n|___|",
        "._._.\n| | |\n|_._|",
    ):
        assert mk.loads(text) == expected


def test_labels_outside_move_to_their_gaps_and_open_no_way_round():
    rows = [
        "       #######",
        "       #   #   <-- START",
        "       # # # #",
        "END ->   #   #",
        "       #######",
    ]
    maze = mk.loads("\n".join(rows))
    assert (maze.shape, maze.start, maze.goal) == ((5, 7), (1, 6), (3, 0))
    above = mk.loads(" S\n# ###\n#   #\n### #\n#    E\n#####")
    assert (above.shape, above.start, above.goal) == ((5, 5), (0, 1), (3, 4))


def test_several_goals():
    assert mk.loads("G.S#G").goals == ((0, 0), (0, 4))


def test_missing_ends_are_asked_for_when_solving():
    for text in (text_of(MAZE, goal=""), "# # #\n#   #\n# ###", "#  ##\n#   #\n### #"):
        with pytest.raises(MazeError, match=r"--start|--goal"):
            mk.solve(mk.loads(text))


def test_given_ends_replace_marks_and_leave_the_other_gap():
    assert mk.loads(CLEAN["blocks"], start="top-left").start == (1, 1)
    assert mk.loads(CLEAN["gaps"], start=GAPS.goal).goal == GAPS.start
    assert mk.loads("S.S.E", start=(0, 2)).start == (0, 2)


def test_named_walls():
    assert mk.loads(text_of(MAZE, wall="w", floor="c"), wall="w") == MAZE
    assert mk.loads(text_of(MAZE, wall="0"), wall="0") == MAZE
    assert mk.loads(text_of(MAZE, wall="W", floor="E", goal="G"), wall="W") == MAZE
    assert mk.loads(text_of(MAZE, wall="🌲", floor="🟫"), wall="🌲") == MAZE
    assert mk.loads(text_of(MAZE, " ", wall="255", floor="0"), wall="255") == MAZE


def test_a_header_restores_trimmed_rows_and_columns():
    maze = mk.loads("4 x 5\nS*\n\n*\n F\n")
    assert (maze.shape, maze.goal, int(maze.walls.sum())) == ((4, 5), (3, 1), 2)


def test_a_lattice_of_ones_with_two_gaps_is_read_the_other_way_round():
    assert mk.loads(text_of(GAPS, ",", wall="0", floor="1", start="", goal="")) == GAPS


def test_a_matrix_of_open_ones_with_no_border_is_not_misread():
    for seed in range(20):
        maze = lattice_maze(np.random.default_rng(seed), 6, 8).with_ends((1, 1), (11, 15))
        rows = [" ".join(row[1:-1]) for row in rows_of(maze, "0", "1")[1:-1]]
        assert np.array_equal(mk.loads("\n".join(rows)).walls, maze.walls[1:-1, 1:-1])


def test_a_mark_in_a_gap_is_no_post():
    maze = mk.loads("+--S--+\n|   | |\n| --+ |\n|    E|\n+-----+")
    assert (maze.start, maze.goal) == ((0, 3), (3, 5))


def test_a_mark_in_the_outer_wall_opens_it():
    maze = mk.loads("+-S-+---+\n|       |\n+---+-E-+")
    assert mk.dumps(maze, "blocks") == "#S###\n#   #\n###E#\n"


def test_marks_in_a_lattices_corners_do_not_turn_it_inside_out():
    walls = np.array(MAZE.walls)
    walls[:2, 0] = walls[-1, -2:] = False
    maze = mk.Maze(walls, "top-left", "bottom-right")
    assert mk.loads(text_of(maze, **DIGITS)) == maze


def test_a_blocked_matrix_has_no_path():
    for text in ("S 1 E", "S 0 1 0\n0 0 1 0\n1 1 1 0\n0 0 0 E"):
        assert mk.solve(mk.loads(text)).status == "no-path"


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "empty"),
        (" \n\n", {}, "empty"),
        ("Dear reader,\nthere is nothing here.", {}, "no maze"),
        ("10 x 15\n" + CLEAN["blocks"], {}, "'10 x 15'.*11 x 15"),
        ("11 x 16\n" + CLEAN["blocks"], {}, "'11 x 16'.*11 x 15"),
        ("12 x 15\n\n" + CLEAN["blocks"], {}, "'12 x 15'.*11 x 15"),
        ("4 4\n" + CLEAN["drawing"], {}, "'4 4'"),
        ("title here\n####\n#SS#\n#E##", {}, "line 3, column 2.*line 3, column 3"),
        ("####\n#S?#\n#E##", {}, r"'\?' at line 2, column 3.*--wall"),
        ("#####\n#S E#\n##Q##", {}, "'Q' at line 3"),
        ("#####\n#S E#\n##### my row", {}, "line 3"),
        ("#####\n#S E#\n##### is the last of its three rows", {}, "line 3"),
        ("*X*\n*X*\n***", {}, "--wall"),
        ("#####\n#S**#\n# #E#\n#####", {}, "--wall"),
        ("ooooo\noS Eo\nooooo", {}, "--wall"),
        ("ooooo\noS..o\nooo.o\noE..o\nooooo", {}, "--wall"),
        ("XXXXX\nXSxEX\nXXXXX", {}, "--wall"),
        ("#####\n#S-E#\n#   #\n#####", {}, "--wall"),
        ("# # # #\n# S - #\n# - -\n# - E #\n# # # #", {}, "line 3"),
        ("OXXX\nOOOX\nXXO\nXXOO", {"wall": "X"}, "line 3"),
        ("S.G.E", {}, "--goal"),
        ("S.E", {"wall": "@"}, "none of the wall"),
        ("1 1 1\n1 0\n1 1 1", {}, "line 2"),
        ("1,1,1\n1,,1\n1,0,1", {}, "line 2"),
        ("1,1,1\n1,0\n1,0,1", {}, "line 2"),
        ("1,1,1\n1,10,1\n1,0,1", {}, "'10' at line 2"),
        ("1 1 1 1\n1 10 1\n1 0 1 1", {}, "line 2"),
        ("#DIV/0!,1,1,1,1\n1,S,0,E,1\n1,1,1,1,1", {}, "line 1"),
        ("1.0,0.5\n0.0,1.0", {}, "0.5"),
        ("11111\n10001\n1001\n11111", {}, "line 3"),
        ("1 1 1 1 1\n1 S 0 E 1\n1 0 0 0 1\n1 1", {}, "line 4"),
        ("111\n10001\n11111", {}, "line 1|first line"),
        ("[[1, 0], [0, 1]", {}, "never closed"),
        ("[" * 100_000, {}, "nested"),
        ("[[__import__('os').getcwd(), 1], [0, 1]]", {}, "no single square"),
        (f"a = {NUMBERS}\nb = {NUMBERS}", {}, "more than one"),
        (CLEAN["gaps"] + "\n" + CLEAN["gaps"], {}, "second maze"),
        (" S \n## \n## \n## \n## \n## \n E \n", {}, "column of"),
        ("S #\n\n# E", {}, "blank line 2"),
        ("+---+---+\n|S      |\n+-  +   +\n|     E |\n+---+---+", {}, "line 3.*partly"),
        ("1 0 0 0\n1 1 0 1\n0 1 0 0\n1 1 1 1", CORNERS, "--wall 0"),
        ("S1011\n01110\n11010\n10011\n1101E", {}, "--wall 0"),
        ("101111\n101010\n101011\n111011", CORNERS, "--wall 0"),
        ("1 0 0\n1 1 0\n0 1 1", CORNERS, "--wall 0"),
        ("S..0.\n.0.0.\n.0..E", {}, "which of"),
        ("S.o..\n..o..\n.oo..\n....E", {}, "which of"),
        ("0000000\n0211100\n0000100\n0031100\n0000000\n0000000", {}, "--wall 0"),
        ("2 1 0 0\n1 1 0 1\n0 1 0 1\n1 1 1 3", {}, "--wall 0"),
        ("type octile\nheight 3\nwidth 2\nmap\n..\n.@\n", {}, "height 3.*2 x 2"),
        ("type octile\nheight 99999\nwidth 99999\nmap\n", {}, "limit"),
        ("x" * 40_000 + "\n#" * 20_000, {}, "uneven"),
        (b"PK\x03\x04\x00\xff" * 9, {}, "neither text"),
        (b"###\n#\xdb#\n###", {}, "UTF-8"),
        ("S.E", {"format": "bloks"}, "did you mean 'blocks'"),
        ("S.E", {"format": "maz"}, "256"),
        ("#####\n#D S#\n##F##", {}, "'D'.*an end give --start and --goal, one of them 1,1"),
        ("#####\n#x Y#\n#####", {}, "'x'.*the start and 'Y' the goal give --start 1,1 --goal 1,3"),
        ("Dccm\ncmcc\ncccA", {"wall": "m", "goal": (2, 3)}, "'D'.*one of them 0,0"),
        ("1 0 -1\n0 0 2", {"wall": "-1", "goal": (1, 2)}, "'1'.*one of them 0,0"),
        ("WWWWWWWW\nWWWWOSOW\nWWWWOEWW", {}, "which of 'O' and 'W'"),
        ("# 2 3 S\n4 # 3 4\nE 4 3 #", {}, "--format digits"),
        ("#####\n#@ $#\n#####", {"start": (1, 1), "goal": (1, 2)}, r"'\$'"),
        ("00000\n01110\n01000\n02130\n00000", {}, "--wall 0"),
        ("0,1,2,3\n0,1,0,0\n0,0,0,1", CORNERS, "number the columns"),
        ("0 is not a wall\nS 0 1\n1 0 E", {}, "understand the legend"),
        ("1 = wall, 1 = open\nS 0 1\n1 0 E", {}, "both wall and open"),
        ("start 1, 1\nend 0, 0\n#####\n# # #\n#   #\n#####", {}, "on walls"),
        ("1 1\n1 3\n#####\n#   #\n# # #\n#   #\n#####", {},
         "several ways; give --start 1,1 --goal 1,3 or --start 1,1 --goal 3,1"),
        ("3 5\n1 1\n#####\n#   #\n#####", {}, "what the numbers"),
        ("Title,,,\n,,,\nS,X,,E\n,X,,", {}, "empty line 2"),
        ("BD13\nC3AA\nD56E", {}, "neighbours disagree"),
        ("BD13\nC3AA\nD46E\n\n0,0\n3,2\nEEESS", {}, "moves do not lead.*--start 1,1 --goal 5,7"),
        ("3D13\n43AA\n546E", {}, "border is not closed"),
        (json.dumps([[dict(zip("nesw", map(int, cell), strict=True)) for cell in row]
                     for row in (["1101", "1110"], ["1011", "1111"])]), {}, "neighbours disagree"),
        ("111111\n1PCNE1\n100001\n111111", {}, "symbol 'N'"),
        ('cell,E,W,N,S\n"(1, 1)",1,0,0,0\n"(1, 2)",0,0,0,0', {}, "disagree"),
        ('cell,E,W,N,S\n"(1, 1)",0,0,0,0\n"(2, 2)",0,0,0,0', {}, "each of 2 x 2"),
        ('{"start": [0, 0], "walls": [[0, 1], [1, 1], [1, 0]]}', {}, "no list"),
        ("{(0, 0): ['D'], (1, 0): ['U']}", {}, "dictionary of positions"),
        ("#####\n#S-E#\n#|#|#\n#---#\n#####", {}, r"unknown symbol '\|'"),
        ("E = Eingang, S = Schluss\n#####\n#E S#\n#####", {}, "legend.*--start"),
        ("X: libre, .: mur\nSX.\n.XE", {}, "legend.*--wall"),
        ("# ###\n#   #\n### #\nfrom (1, 1) to (1, 3)", {}, "1,1 in the notes"),
        ('{"grid": ["# ###", "#   #", "### #"], "held": {"x": 1, "y": 1}}', {}, "in the notes"),
        ("#@###\n# ? #\n###$#", {}, r"'\?'.*if it is an end"),
        ("5,5\n0,1\n4,4\n\n0,0\n1,2\n2,2\n3,2\n", {}, "positions or edges"),
        ("".join(f"{n} {n + 7}\n" for n in range(60)), {}, "positions or edges"),
        ("**#**\n*****\n*---*\n*****\n**$**", {}, "--wall"),
        ("about 1,1,1,1,1\n1,S,0,E,1\n1,1,1,1,1", {}, "line 1"),
        ("S,,X,,\n,X,,,X\n,,,X,E,checked", {}, "line 3|separator"),
        ("1, 1, 1\n0, 0, 1\n1, 1, 1", CORNERS, "--wall 0"),
        ("5 7\n*******\nS******\n**---**\n******E\n*******", {}, "--wall"),
        ("S 1 1 0\n0 0 1 0\n1 0 1 1\n1 1 0 E", {}, "--wall 0"),
        (text_of(MAZE, wall="0", floor="X"), {}, "border may be wall and 'X' open"),
        (text_of(MAZE, " ", wall="3", floor="0", start="1", goal="2"), {}, "border of '3'"),
        ("2\n2 3\nS.#\n#.E\n1 4\nS..E", {}, "second maze.*line 5"),
        (" " * 370 + "Tru!1,\n" + CLEAN["commas"].replace("1", "Tru!1"), {}, "line 1|no maze"),
        ("some words\n" * 3000, {}, "2,000 lines"),
        (b"\x93NUMPY\1\0..{'descr': '|u1', 'fortran_order': False, 'shape': (5, %b)}\n"
         % (b"2" * 900), {}, "^.{,99}$"),
        (b"PK\x03\x04 xl/ cut short", {}, "xlsx"),
    ],
    ids=lambda value: repr(value)[:24],
)  # fmt: skip
def test_refusals_name_the_cause(text, options, cause):
    with pytest.raises(MazeError, match=cause):
        mk.loads(text, **options)


@pytest.mark.parametrize(
    ("text", "options", "blocks"),
    [
        ("11111\n1PCE1\n11111", {}, "#####\n#S E#\n#####"),
        ("%%%%%%\n%PGo.%\n%%%%%%", {}, "######\n#S  E#\n######"),
        ("%%%%%%\n%P..G%\n%%%%%%", {}, "######\n#S   #\n######"),
        ("3x5* o12\n*****\n*1 2*\n*****", {}, "#####\n#S E#\n#####"),
        ("######\n#-  *#\n######", {"start": (1, 1), "goal": (1, 4)}, "######\n#S  E#\n######"),
        ("# ###\n#@ $#\n### #", {"wall": "#"}, "# ###\n#   #\n### #"),
        ("S,,X\n,,\nX,,E", {}, "S.#\n...\n#.E"),
        ("S ##\n    \n#  E", {}, "S.##\n....\n#..E"),
        ("0,1,2,3\n0,1,0,0", {"format": "csv"}, ".#SE\n.#.."),
        ("1,1,1;\n2,0,3;\n1,1,1;", {}, "###\nS.E\n###"),
        ('{"width": 3, "grid": [1, 1, 1, 2, 0, 3]}', {}, "###\nS.E"),
        ('{"maze": [[0, 0, 0]], "start": [0, 1], "goals": [[0, 2], [0, 0]]}', {}, "ESE"),
        ("* *-*\n|O|O|\n* * *\n|O O|\n*-* *", {}, "#S###\n# # #\n# # #\n#   #\n###E#"),
        ("11111\n1m0e1\n11111", {}, "#####\n#S E#\n#####"),
        ("#@###\n#   #\n###$#", {}, "#S###\n#   #\n###E#"),
        ("#X###\n#X C#\n###X#", {"wall": "#"}, "# ###\n#   #\n### #"),
        ("maze:\n  - [2, 0, 1]\n  - [1, 0, 3]\nname: a", {}, "S.#\n#.E"),
        ('rows:\n- "..#"\n- "#.."\nstart: [0, 0]\ngoal: [1, 2]', {}, "S.#\n#.E"),
        ('Level 1\n{"grid": [[{"type": "start"}, {"type": "wall"}, {"type": "end"}]]}', {}, "S#E"),
        ("+----+\n|S * |\n|  *F|\n+----+", {}, "######\n#S # #\n#  #E#\n######"),
        ("1101 1001 1100\n0101 0111 0101\n0011 1010 0110\n\n# RESULTS", {},
         "#######\n# #   #\n# # # #\n# # # #\n# ### #\n#     #\n#######"),
        ("x xx \nS x  \nx    \n  xF ", {}, "#.##.\nS.#..\n#....\n..#E."),
        ("#######\n#S====#\n#=###=#\n#=====#\n####E##", {},
         "#######\n#S    #\n# ### #\n#     #\n####E##"),
        ("###Z#\n#S  #\n#####", {}, "###E#\n#S  #\n#####"),
        ('{"grid": ["#####", "#@ $#", "#####"], "start": [1, 1], "end": [1, 3]}', {},
         "#####\n#S E#\n#####"),
        ("# ###\n#   #\n### #\nfrom (0, 1) to (2, 3)", {}, "#S###\n#   #\n###E#"),
        ("4,2,,\nS,M,,\n,M,M,E", {"wall": "M"}, "S#..\n.##E"),
        ("10x1\n1001\n1111", {"wall": "1"}, "#..#\n#..#\n####"),
        (" \n,0,1,2\n0,S,0,1\n1,1,0,E", {}, "S.#\n#.E"),
        ("c1,c2,c3\nS,0,1\n1,0,E", {}, "S.#\n#.E"),
        ('maze = """\n#####\n#S E#\n#####\n"""', {}, "#####\n#S E#\n#####"),
        ("****$0\n1  2$1\n* **$2", {"wall": "*$", "start": (1, 0), "goal": (1, 3)},
         "#####.\nS..E#.\n#.###."),
        ('{"maze": [[0, 2, 2], [1, 1, 3]], "start": [0, 0]}', {"start": (0, 0)}, "S..\n##E"),
        ("0 0 0\n0 -1 -1\n-1 -1 0\n0 0 0", {"wall": "-1"}, "...\n.##\n##.\n..."),
        ("R = wall, k = floor, M = start, C = goal\nkkkkkk\nkkMkkk\nkkkkkk\nRRRkCk", {},
         "......\n..S...\n......\n###.E."),
        ("SFH\nHFF\nFHG", {}, "S.#\n#..\n.#E"),
        ("[[1, 0],  # 1 = path\n [1, 1]]", {}, ".#\n.."),
        ("┌───────┐\n│ S   E │\n└───────┘", {}, "#####\n#S E#\n#####"),
    ],
    ids=lambda value: repr(value)[:24],
)  # fmt: skip
def test_conventions_and_notes(text, options, blocks):
    assert mk.dumps(mk.loads(text, **options), "blocks") == blocks + "\n"


def test_a_path_under_hex_digits_tells_how_its_ends_are_counted():
    for ends in ("0,0\n3,2", "1,1\n3,4"):
        maze = mk.loads(f"BD13\nC3AA\nD46E\n\n{ends}\nSESENNESS\n")
        assert (maze.start, maze.goal, mk.solve(maze).length) == ((1, 1), (5, 7), 18)


@pytest.mark.parametrize("kind", ["blocks", "spaces", "commas", "drawing"])
@pytest.mark.parametrize(
    "note",
    [
        "Path: ['down', 'right', 'right', 'up']",
        "tags: ['12', '10']",
        "Visited: [[1,1],[2,1],[2,2]]",
        "[(1, 1), (2, 1), (2, 2), (2, 3)]",
        "(1,1) -> (2,1) -> (2,2) -> (2,3)",
    ],
)
def test_a_list_beside_a_grid_is_a_note(kind, note):
    assert mk.loads(f"{note}\n{CLEAN[kind]}") == mk.loads(f"{CLEAN[kind]}\n{note}\n") == MAZE


def test_a_small_matrix_is_asked_about_unless_it_may_be_a_stored_one():
    with pytest.raises(MazeError, match="--wall 0"):
        mk.loads("S, 1, E\n0, 1, 0\n0, 0, 0\n")
    stored = mk.loads("S,1,E\n0,1,0\n0,0,0\n")
    assert (mk.solve(stored).length, "--wall 0" in stored.source.note) == (6, True)


@pytest.mark.parametrize("cut", [slice(None), slice(1, -1)], ids=["walled", "bare"])
def test_a_maze_of_zeros_in_a_margin_of_ones_is_asked_about(cut):
    rows = [["1", *row[cut], "1"] for row in rows_of(MAZE, "0", "1")[cut]]
    rows = [["1"] * len(rows[0]), *rows, ["1"] * len(rows[0])]
    typed, stored = ("".join(each.join(row) + "\n" for row in rows) for each in (", ", ","))
    with pytest.raises(MazeError, match="--wall 0"):
        mk.loads(typed)
    assert np.array_equal(mk.loads(typed, wall="0").walls[1:-1, 1:-1], MAZE.walls[cut, cut])
    assert "--wall 0" in mk.loads(stored).source.note


def test_a_corridor_round_the_inside_of_a_border_is_no_wall_in_a_margin():
    inside = ["30000000", "01111010", "00001010", "01101010", "01100010", "00011010", "00020000"]
    rows = ["1" * 10, *(f"1{row}1" for row in inside), "1" * 10]
    assert mk.solve(mk.loads("\n".join(map(", ".join, rows)))).length == 9


def test_a_stored_maze_that_looks_inside_out_is_reported():
    maze = mk.loads(text_of(MAZE, wall=".", floor="#"))
    assert not maze.walls[0].any() and "--wall" in maze.source.note


def test_lone_symbols_that_named_walls_leave_open_are_reported():
    assert "'D'" in mk.loads("D.S\n.B.\n..F", wall="B").source.note
    assert not mk.loads("D.S\n.B.\n..F", wall="B", start=(0, 0), goal=(0, 2)).source.note


def test_ends_that_only_the_ones_join_are_asked_about():
    rows = ["0000000000", "0111100110", "1S10100000", "0100100110", "0001E10000", "0000100110"]
    with pytest.raises(MazeError, match="--wall 0"):
        mk.loads("\n".join(rows + ["1100000011"] * 3))


def test_listed_ends_that_only_the_ones_can_hold_make_them_the_floor():
    ones = [[1, 0, 0, 0], [1, 1, 0, 1], [0, 1, 0, 0], [0, 1, 1, 1]]
    maze = mk.loads(json.dumps({"maze": ones, "start": [0, 0], "end": [3, 3]}))
    assert (mk.solve(maze).length, "read 0 as wall" in maze.source.note) == (6, True)
    ring = [[1, 1, 1, 1], [0, 0, 0, 1], [1, 0, 0, 0], [1, 1, 0, 1]]
    with pytest.raises(MazeError, match="--wall 0"):
        mk.loads(json.dumps({"maze": ring, "start": [0, 0], "end": [1, 3]}))


def test_listed_ends_that_fit_both_orders_are_reported():
    for goal, doubt in (([0, 2], True), ([2, 2], False)):
        maze = mk.loads(json.dumps({"maze": ["...", ".#.", "..."], "start": [0, 0], "end": goal}))
        assert (maze.goal, "[x, y]" in maze.source.note) == (tuple(goal), doubt)


def test_sources(tmp_path):
    path = tmp_path / "misnamed.png"
    path.write_text(CLEAN["blocks"])
    assert mk.load(path) == mk.load(str(path)) == mk.load(io.StringIO(CLEAN["blocks"])) == MAZE
    for source, cause in (
        (tmp_path / "gone", "No such"),
        (tmp_path, "directory"),
        ("#\n#", "loads"),
    ):
        with pytest.raises(MazeError, match=cause):
            mk.load(source)


@pytest.mark.parametrize("kind", CLEAN)
def test_a_damaged_first_or_last_row_is_never_dropped_as_a_note(kind):
    rng, lines = np.random.default_rng(3), CLEAN[kind].splitlines()
    for slip in ("ab", "about ", " top row", "Wall", "12", "?", "x"):
        for row in (0, -1):
            for at in (0, len(lines[row]), int(rng.integers(len(lines[row])))):
                damaged = [*lines]
                damaged[row] = lines[row][:at] + slip + lines[row][at:]
                try:
                    found = mk.loads("\n".join(damaged))
                except MazeError:
                    continue
                assert found.shape[0] == MAZE.shape[0], damaged[row]
