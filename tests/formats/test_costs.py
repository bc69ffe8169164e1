import io
import pickle

import numpy as np
import pytest
from naive import random_mazes, shortest_length

import mazekit as mk
from mazekit.formats.costs import read_digits, write_digits
from mazekit.formats.ends import Request

COSTS = [[1, 2.5, 3], [40, 5, 6]]
FIELD = mk.Maze(np.zeros((2, 3)), (0, 0), (1, 2))
HILL = "#######\n#S191E#\n#11111#\n#######\n"


def digits(text, **request):
    return read_digits(text.encode(), Request(**request))


@pytest.mark.parametrize(
    "text",
    [
        "1,2.5,3\n40,5,6",
        "\ufeff1;2,5;3\r\n40;5;6\r\n;;\r\n",
        "sep=;\n1;2,5;3\n40;5;6",
        '"1","2,5","3"\n"40","5","6"',
        "1\t2.5\t3\t\r40\t5\t6\t\r",
        "  1   2,5  3\n\n 40   5    6\n",
        "| 1 | 2.5 | 3 |\n| 40 | 5 | 6 |",
        "1, 2.5, 3;\n40, 5, 6;",
        "# made by savetxt\n1.0e+00 2.5e+00 3.0e+00\n4.0e+01 5.0e+00 6.0e+00\n",
        "Terrain of map 2,,\n,,\n1,2.5,3\n40,5,6\nExported today",
        "2 3\n1 2.5 3\n40 5 6",
        "2 x 3\n1 2.5 3\n40 5 6",
        ",0,1,2\n0,1,2.5,3\n1,40,5,6",
        "0,1,2\n1,2.5,3\n40,5,6",
        "A,B,C\n1,2.5,3\n40,5,6",
        "c0,c1,c2\n1,2.5,3\n40,5,6",
        ",,,\n,1,2.5,3\n,40,5,6",
        "costs = np.array([[1, 2.5, 3],\n  [40, 5,\n 6],])",
        "[[ 1.   2.5  3. ]\n [40.   5.   6. ]]",
        "1,2.5,3\n40,5,6".encode("utf-16"),
    ],
)
@pytest.mark.parametrize("maze", [FIELD, None])
def test_a_grid_as_people_save_it(text, maze):
    file = io.BytesIO(text) if isinstance(text, bytes) else io.StringIO(text, newline="")
    assert mk.load_costs(file, maze).tolist() == COSTS


def test_what_the_maze_s_shape_settles():
    assert mk.load_costs(io.StringIO("1,2,3\n1,2.5,3\n40,5,6"), FIELD).tolist() == COSTS
    assert mk.load_costs(io.StringIO("12\n34"), mk.Maze([[0], [0]])).tolist() == [[12], [34]]
    assert mk.load_costs(io.StringIO("12\n34")).tolist() == [[1, 2], [3, 4]]
    assert mk.load_costs(io.StringIO(",,\n,7,\n"), FIELD)[1].tolist() == [np.inf, 7, np.inf]
    stack = mk.generate(2, 3, levels=2, seed=1)
    assert mk.load_costs(io.StringIO("1 2 3\n" * 4), stack).shape == (2, 2, 3)


def test_arrays_and_workbooks(tmp_path):
    np.save(tmp_path / "costs.npy", COSTS)
    assert mk.load_costs(tmp_path / "costs.npy").tolist() == COSTS
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [["Terrain"], *COSTS]:
        book.active.append(row)
    book.save(tmp_path / "costs.xlsx")
    assert mk.load_costs(tmp_path / "costs.xlsx").tolist() == COSTS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no row"),
        (b"1,2,3\n4,5\n6,7,8", "line 2 has 2 values"),
        (b"1,2,q\n4,5,6", "line 1 holds 'q'"),
        (b"1,2,high\n4,5,6", "line 1 holds 'high'"),
        (b"1;1,250\n2;3", "thousands"),
        (b"\x93NUMPY\x01\x00junk", "damaged"),
        (b"\x89PNG....", "picture"),
    ],
)
def test_a_fault_is_named(data, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.load_costs(io.BytesIO(data))


def test_digits_go_there_and_back():
    rng = np.random.default_rng(1)
    for plain in random_mazes(150, seed=1):
        if plain.start not in plain.goals:
            maze = plain.with_costs(costs := rng.integers(1, 10, plain.shape))
            found = read_digits(write_digits(maze), Request())
            assert found == maze == pickle.loads(pickle.dumps(maze)) != plain
            assert mk.solve(found).length == shortest_length(plain, costs=costs)


@pytest.mark.parametrize(
    "text",
    [
        HILL.replace("1", " "),
        HILL.replace("1", ".").lower().replace("\n", "\r\n\r\n"),
        "The hill\n" + HILL,
        "4 7\n" + HILL,
        "".join(f"  {line}\n" for line in HILL.split()),
        "\n".join(map(",".join, HILL.split())),
        "\n".join(map(" ".join, HILL.split())),
    ],
)
def test_digits_as_people_type_them(text):
    assert digits(text) == digits(HILL)


def test_digits_that_cannot_be():
    with pytest.raises(mk.MazeError, match="--wall"):
        digits(HILL.replace("#", "0"))
    assert digits(HILL.replace("#", "0"), wall="0") == digits(HILL)
    with pytest.raises(mk.MazeError, match="line 2 holds 'o'"):
        digits(HILL.replace("191", "ooo"))
    with pytest.raises(mk.MazeError, match=r"\(0, 1\) costs 2.5"):
        write_digits(mk.solve(FIELD, costs=COSTS))


def test_a_maze_s_own_costs_price_every_path():
    maze = digits(HILL)
    assert mk.solve(maze, "astar").length == 6
    blind = mk.solve(maze, "bfs")
    assert (blind.length, blind.note) == (12, "it plans without the maze's costs")
    assert (
        mk.solve(maze, costs=np.ones(maze.shape)).length == mk.solve(maze.with_costs(None)).length
    )
    assert not mk.check(maze, "RRRR").optimal
    assert mk.check(maze, write_digits(mk.solve(maze))).optimal
    for mazes in (maze, [maze, maze]):
        runs = mk.compare(mazes, ["bfs", "astar", lambda maze: "RRRR"], trials=1).runs
        assert [(run.length, run.shortest) for run in runs[:3]] == [(12, 6), (6, 6), (12, 6)]


def test_costs_past_nine_do_not_stop_a_maze_from_printing():
    maze = mk.loads("S,12,E\n1,1,1\n", format="digits")
    assert maze.costs is not None and mk.loads(mk.dumps(maze)).shape == (2, 3)


def test_a_huge_negative_number_is_no_mark():
    assert mk.load_costs(io.StringIO("1,-1.05e308\n2,3"))[0, 1] == -1.05e308
