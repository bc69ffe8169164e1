import pickle

import numpy as np
import pytest

import mazekit as mk

WALLS = [[0, 1, 0], [0, 0, 0]]


@pytest.mark.parametrize("dtype", ["?", "u1", "i1", ">i4", "u8", "f2", "f8"])
def test_any_numbers_and_strides_give_the_same_maze(dtype):
    wide = np.asfortranarray(np.repeat(np.array(WALLS) * 7, 2, axis=1).astype(dtype))
    assert mk.Maze(wide[:, ::2]) == mk.Maze(WALLS)


def test_bools_viewed_from_other_bytes_become_plain_walls():
    assert mk.Maze(np.array([[0, 2]], np.uint8).view(bool)).grid.max() == 1


def test_a_maze_cannot_change():
    source = np.array(WALLS, bool)
    maze = mk.Maze(source, (0, 0), (0, 2))
    source[:] = True
    assert np.asarray(maze).tolist() == WALLS
    with pytest.raises(ValueError, match="read-only"):
        maze.walls[0, 0] = True
    with pytest.raises(ValueError, match="WRITEABLE"):
        maze.walls.flags.writeable = True
    with pytest.raises(AttributeError, match="immutable"):
        maze.start = (9, 9)


def test_equality_hashing_and_pickling():
    maze = mk.Maze(WALLS, (0, 0), [(0, 2), (1, 1)])
    assert {maze, pickle.loads(pickle.dumps(maze)), maze.with_ends(goal=[(1, 1), (0, 2)])} == {maze}
    assert maze != maze.with_ends(start=(1, 0))


def test_corners_are_the_nearest_open_squares():
    rng = np.random.default_rng(1)
    for _ in range(100):
        walls = rng.random(rng.integers(1, 30, 2)) < 0.97
        walls.flat[rng.integers(walls.size)] = False
        corner = np.subtract(walls.shape, 1)
        start = mk.Maze(walls, "Bottom_Right").start
        assert (corner - start).sum() == (corner - np.argwhere(~walls)).sum(axis=1).min()


@pytest.mark.parametrize(
    ("cells", "middle"), [(3, [(3, 3)]), (4, [(3, 3), (3, 5), (5, 3), (5, 5)])]
)
def test_the_centre_of_a_lattice_is_its_middle_cells(cells, middle):
    assert list(mk.generate(cells, cells, seed=1).with_ends(goal="centre").goals) == middle


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((WALLS, (0, 1)), r"start \(0, 1\) is on a wall"),
        ((WALLS, (-1, 0)), "outside the grid of 2 x 3"),
        ((WALLS, None, (0, 10**30)), "outside the grid"),
        ((WALLS, (0.5, 0)), "whole numbers"),
        ((WALLS, (0, 0, 0)), "whole numbers"),
        ((WALLS, 3), "whole numbers"),
        ((WALLS, [(0, 0), (1, 1)]), "one start, not 2"),
        ((WALLS, "top-lft"), "did you mean 'top-left'"),
        (([[1]], "top-left"), "no open square"),
        (([[0, 1], [0]],), "same length"),
        (([0, 1],), "2 dimensions"),
        (([[]],), "at least one row"),
        (([["#"]],), "numbers or booleans"),
        (([[np.nan]],), "NaN"),
        ((np.broadcast_to(0, (2**15, 2**15 + 1)),), "past the limit"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.Maze(*arguments)
