import json
import pickle
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from naive import drawn, moves, random_mazes, shortest_length
from tiled import SHAPES, graph_of, made

import mazekit as mk
from mazekit.kernels import engine
from mazekit.lab.checking import check
from mazekit.lab.compass import MOVES

ROOM = drawn("###### #S.#.# #....# #.##G# ######")
PATH = [(1, 1), (1, 2), (2, 2), (2, 3), (2, 4), (3, 4)]
LATTICE = mk.generate(5, 7, seed=3)


@pytest.fixture(autouse=True)
def _uncompiled(_compiled, monkeypatch):
    monkeypatch.setattr(engine, "mode", "never")
    monkeypatch.setattr(engine, "compiled", False)


def mask_of(maze, path):
    mask = np.zeros(maze.shape, bool)
    mask[tuple(np.transpose(path))] = True
    return mask


@pytest.mark.parametrize("diagonal", [False, True])
def test_random_walks_against_a_plain_checker(diagonal, either_way):
    rng, seen = np.random.default_rng(1), set()
    for maze in random_mazes(250, seed=1, largest=5):
        terrain = {"diagonal": diagonal, "costs": rng.integers(1, 5, maze.shape)}
        walk, length, good = [maze.start], 0, None
        for _ in range(rng.integers(7)):
            legal = dict(moves(maze, walk[-1], **terrain))
            wild = tuple((walk[-1] + rng.integers(-1, 2, 2)).tolist())
            walk.append(
                [*legal][rng.integers(len(legal))] if legal and rng.random() < 0.9 else wild
            )
            if walk[-1] not in legal:
                good = len(walk) - 1
                break
            length += legal[walk[-1]]
        verdict = check(maze, walk, **terrain)
        valid = good is None and walk[-1] in maze.goals
        optimal = valid and length < shortest_length(maze, **terrain) + 1e-9
        facts = good is None, valid, optimal
        assert (verdict.legal, verdict.valid, verdict.optimal) == facts
        assert verdict.path.tolist() == [*map(list, walk[:good])]
        assert verdict.length == (pytest.approx(length) if valid else None)
        assert good is None or f"move {good} " in verdict.note
        seen.add(facts)
    assert len(seen) == 4


@pytest.mark.parametrize(
    ("answer", "note", "fault"),
    [
        ([(1, 1), (1, 2), (1, 3)], "move 2 enters the wall at (1, 3)", (1, 3)),
        ("RR", "move 2 enters the wall at (1, 3)", (1, 3)),
        ([(1, 1), (2, 4)], "move 1 jumps from (1, 1) to (2, 4)", (2, 4)),
        ([(1, 1), (1, 1)], "move 1 stays at (1, 1)", (1, 1)),
        ([(1, 1), (-4, 1)], "move 1 leaves the maze from (1, 1), to (-4, 1)", None),
        ([(1, 1), (2, 2)], "move 1 is diagonal", (2, 2)),
        ("southeast", "move 1 is diagonal", (2, 2)),
        ("upstairs", "move 1 goes upstairs, but (1, 1) has no such side", None),
        (PATH[:-1], "the path ends at (2, 4), not at a goal", (2, 4)),
        ("RDRRDU", "it went on from one after move 5", (2, 4)),
        (PATH[2:], "the path begins at (2, 2), not at the start (1, 1)", (2, 2)),
        ([each[::-1] for each in PATH], "row and column seem swapped", (3, 2)),
        (PATH[::-1], "backwards", (3, 4)),
        (PATH[1:], "the start seems to be left out", (1, 2)),
        (np.add(PATH, 1), "count from 1", (2, 2)),
        (None, "there is a path, of length 5", None),
        ([], "there is a path", None),
        ("No solution found!", "there is a path", None),
        ("######\n#Soo #\n#  oo#\n# ##E#\n######", "drawn over the wall at (1, 3)", (1, 3)),
        ("######\n#So# #\n# o o#\n# ##E#\n######", "stops at (2, 2)", (2, 2)),
        ("######\n#So#o#\n# ooo#\n# ##E#\n######", "not a single line", (1, 4)),
        ("######\n#S # #\n#    #\n# ##E#\n######", "no path is drawn", (1, 1)),
    ],
)
def test_the_first_fault_is_named(answer, note, fault):
    verdict = check(ROOM, answer)
    assert note in verdict.note
    assert (verdict.fault, verdict.status) == (fault, "wrong")
    assert not (verdict or verdict.valid or verdict.solved or verdict.optimal)


def test_corners_and_no_path():
    assert "cuts a wall's corner" in check(drawn("S# .G"), "SE", diagonal=True).note
    shut = drawn("S#G")
    assert check(shut, None).optimal and check(shut, "no path").status == "no-path"
    assert check(shut, "RR").note.endswith("in fact there is no path")
    assert "wall at (0, 1)" in check(shut, "SoE").note
    assert check(drawn("SG"), "SE").optimal


@pytest.mark.parametrize(
    "answer",
    [
        *(7, True, {(1, 1)}, {"a": 1}, [(1, 1), (1,)], [(1, 1, 1)], [(1.5, 1)], [None], [[]]),
        *([(1, np.nan)], [(1, 1), (10**400, 1)], [(1, 1), (np.inf, 1)], np.zeros(()), object()),
        *(
            "",
            "hello",
            "1 1 1",
            b"\x89PNG\xff",
            '{"path": 3}',
            '{"path": "{}"}',
            "[" * 9999,
            "\ud800",
        ),
        *("9" * 5000 + " 1", "1 1\n1e999 1", iter(int, 1)),
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_nonsense_is_wrong_and_raises_nothing(answer):
    assert not check(ROOM, answer).valid


LINES = "\n".join(f"{row} {col}" for row, col in PATH)


@pytest.mark.parametrize(
    "answer",
    [
        *(PATH, tuple(PATH), iter(PATH), np.array(PATH, "u1"), np.array(PATH, float), str(PATH)),
        *(LINES, f"6\n{LINES}\n", "row;col\r\n" + LINES.replace(" ", ";"), LINES.encode("utf-16")),
        f"Start: (1, 1)\nPath length: 5\nPath: {' -> '.join(map(str, PATH))}\nTook 0.1 s",
        "\n".join(f"Step {number}: {position}" for number, position in enumerate(PATH)),
        str([tuple(each) for each in np.array(PATH)]),
        json.dumps({"length": 99, "path": PATH}),
        *(
            "RDRRD",
            "eseeS",
            ">v>>v",
            "→↓→→↓",
            "R, D, R, R, D",
            "Moves: right down right right down",
        ),
        ["East", "South", "East", "East", "South"],
        *(mask_of(ROOM, PATH), mk.solve(ROOM)),
        "Solved!\n  ######\n  #S*# #\n  #x***#\n  #x##E#\n  ######\nin 5 moves",
        "5 6\n######\n#S.# #\n# ...#\n# ##E#\n######",
        "1, 1, 1, 1, 1, 1\n1, 2, 2, 1, 0, 1\n1, 0, 2, 2, 2, 1\n1, 0, 1, 1, 2, 1\n1, 1, 1, 1, 1, 1",
        "######\n#S\x1b[31mo\x1b[0m#.#\n#.ooo#\n#.##E#\n######",
    ],
    ids=lambda answer: type(answer).__name__,
)
def test_the_forms_of_an_answer(answer):
    verdict = check(ROOM, answer)
    assert (verdict.optimal, verdict.length) == (True, 5), verdict.note


@pytest.mark.parametrize(
    "format", ["blocks", "course", "matrix", "csv", "drawing", "box", "micromouse"]
)
@pytest.mark.parametrize("solver", ["bfs", "random-mouse"])
def test_our_own_pictures_are_right(format, solver):
    picture = mk.dumps(mk.solve(LATTICE, solver, seed=1), format, breadcrumbs=True)
    assert check(LATTICE, mk.dumps(LATTICE, format) + picture).optimal


@pytest.mark.parametrize("diagonal", [False, True])
def test_marks_that_touch_themselves(diagonal, either_way):
    rng = np.random.default_rng(2)
    for maze in random_mazes(80, seed=2):
        terrain = {"diagonal": diagonal, "costs": rng.integers(1, 30, maze.shape)}
        if (best := mk.solve(maze, **terrain)).solved:
            assert check(maze, mask_of(maze, best.path), **terrain).optimal
            assert check(maze, mk.dumps(best), **terrain).optimal, mk.dumps(best)
            long = mk.solve(maze, "dfs")
            assert check(maze, mask_of(maze, long.path)).length == long.length


def test_marking_everything_is_no_answer():
    maze = mk.generate(8, 8, seed=1, braid=1)
    assert "single line" in check(maze, ~maze.walls).note
    field = mk.Maze(np.zeros((9, 9)), (0, 0), (8, 7))
    assert not check(field, ~field.walls).optimal


@pytest.mark.parametrize("shape", SHAPES)
def test_on_cells(shape):
    maze = made(shape, seed=1, size=4, braid=0.5)
    path = nx.shortest_path(graph_of(maze), maze.start, maze.goal)
    for answer in (path, str(path), mask_of(maze, path), mk.dumps(mk.solve(maze))):
        assert check(maze, answer).optimal
    assert not check(maze, path[:1] + path[2:]).legal
    named = []
    for _, there in pairwise(path):  # Each neighbour has just one name.
        tries = ([*named, name] for name in MOVES)
        (named,) = (
            it for it in tries if (seen := check(maze, it)).legal and (*seen.path[-1],) == there
        )
    assert check(maze, " ".join(named)).optimal


@pytest.mark.parametrize(
    ("shape", "start", "name", "there"),
    [
        ("hex", (1, 1), "NE", (0, 2)),
        ("triangle", (1, 1), "down", (2, 1)),
        ("triangle", (1, 2), "left", (1, 1)),
        ("polar", (1, 1), "cw", (1, 2)),
        ("polar", (0, 0), "out3", (1, 2)),
        ("levels", (1, 2, 2), "upstairs", (2, 2, 2)),
    ],
)
def test_a_move_s_name_on_cells(shape, start, name, there):
    verdict = check(made(shape, seed=1), name, start=start, goal=there)
    assert verdict.optimal or verdict.note.endswith(f"the wall between {start} and {there}")


def test_the_rules_compile_for_cells(monkeypatch):
    monkeypatch.setattr(engine, "mode", "always")
    monkeypatch.setattr(engine, "compiled", True)
    maze = made("hex", seed=1)
    path = mk.solve(maze).path
    assert check(maze, path) and check(maze, mask_of(maze, path)) and not check(maze, "E W")


@pytest.mark.parametrize("answer", [PATH, "RRR", None, "nonsense", ~ROOM.walls], ids=repr)
def test_a_verdict_is_drawn(answer, tmp_path):
    verdict = pickle.loads(pickle.dumps(check(ROOM, answer)))
    for kind in ("png", "svg", "txt", "html"):
        mk.save(verdict, tmp_path / f"verdict.{kind}")
    assert json.loads(json.dumps(verdict.to_dict()))["valid"] == (answer is PATH)


@pytest.mark.parametrize("line", ["{} {}\n", "({}, {}),\r\n", " [{},\t{}]\n"])
@pytest.mark.parametrize("heading", [[], [(1, 3)]])
def test_plain_lines_of_positions_may_follow_the_size(line, heading):
    text = "".join(line.format(*each) for each in [*heading, (0, 0), (0, 1), (0, 2)])
    assert mk.check([[0, 0, 0]], text, start=(0, 0), goal=(0, 2)).optimal
