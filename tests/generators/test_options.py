import pickle
from collections import Counter

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage, stats
from shapes import exits, is_fenced, loops, moves_from, pieces

import mazekit as mk
from mazekit.generators.ends import ENDS
from mazekit.generators.table import GENERATORS

MASKABLE = [name for name, row in GENERATORS.items() if row.maskable and row.perfect]


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9, 1])
@pytest.mark.parametrize("algorithm", ["backtracker", "kruskal", "binary-tree"])
def test_braid_removes_its_share_of_dead_ends(algorithm, share):
    plain, braided = (mk.generate(60, 70, algorithm, seed=2, braid=b).walls for b in (0, share))
    before, after = exits(plain) == 1, exits(braided) == 1
    assert after.sum() == pytest.approx(before.sum() * (1 - share), abs=1.5)
    assert not (braided & ~plain).any() and is_fenced(braided)
    for half in np.s_[:30], np.s_[30:]:
        assert after[half].sum() / before[half].sum() == pytest.approx(1 - share, abs=0.07)


def test_braid_leaves_a_corridor_alone(either_way):
    assert mk.generate(1, 9, seed=1, braid=1) == mk.generate(1, 9, seed=1)


@pytest.mark.parametrize("algorithm", MASKABLE)
def test_each_piece_of_a_mask_is_a_tree(algorithm, either_way):
    rng = np.random.default_rng(1)
    for seed in range(12):
        mask = rng.random(rng.integers(1, 14, 2)) < 0.7
        mask[0, 0] = True
        maze = mk.generate(*mask.shape, algorithm, seed=seed, mask=mask, ends=ENDS[2 * (seed % 2)])
        labels, count = ndimage.label(mask)
        assert np.array_equal(~maze.walls[1::2, 1::2], mask)
        assert (pieces(maze.walls), loops(maze.walls)) == (count, 0)
        assert (exits(maze.walls)[~mask] == 0).all()
        reached = moves_from(maze.walls, maze.start)
        assert maze.goal in reached
        assert len(reached) == 2 * np.bincount(labels.ravel())[1:].max() - 1


def test_rooms_stay_inside_a_mask():
    disc = np.hypot(*np.indices((40, 40)) - 19.5) < 18
    walls = mk.generate(40, 40, "rooms", seed=1, mask=disc).walls
    assert walls[1::2, 1::2][~disc].all() and pieces(walls) == 1 and loops(walls) > 0


@pytest.mark.parametrize(
    ("mode", "paper", "ink", "suffix"),
    [
        ("1", 1, 0, "png"),
        ("RGB", "white", "orange", "jpg"),
        ("RGBA", (0, 0, 0, 0), "white", "png"),
        ("RGBA", "white", "black", "png"),
        ("I;16", 60_000, 9_000, "png"),
    ],
)
def test_a_mask_from_a_picture(mode, paper, ink, suffix, tmp_path):
    picture = Image.new(mode, (200, 100), paper)
    ImageDraw.Draw(picture).rectangle((0, 0, 99, 59), ink)
    picture.save(tmp_path / f"mask.{suffix}")
    wanted = np.zeros((5, 8), bool)
    wanted[:3, :4] = True
    for mask in picture, tmp_path / f"mask.{suffix}":
        assert mk.generate(5, 8, seed=1, mask=mask) == mk.generate(5, 8, seed=1, mask=wanted)


@pytest.mark.parametrize("ends", ENDS)
@pytest.mark.parametrize("algorithm", GENERATORS)
def test_every_kind_of_ends_suits_every_algorithm(algorithm, ends):
    options = {"solvable": True} if algorithm == "noise" else {}
    for seed in range(20):
        maze = mk.generate(4 + seed % 5, 7, algorithm, seed=seed, ends=ends, **options)
        assert maze.start != maze.goal and maze.goal in moves_from(maze.walls, maze.start)
        assert set(maze.grid.tolist()) == {0, 1}


@pytest.mark.parametrize("ends", ENDS)
def test_one_cell_has_ends(ends, either_way):
    maze = mk.generate(1, 1, seed=1, ends=ends)
    assert moves_from(maze.walls, maze.start)[maze.goal] == 2 * (ends == "border")


@pytest.mark.parametrize("mask", [None, np.pad(np.ones((2, 3)), 2)])
def test_border_ends_are_the_only_openings_and_face_each_other(mask, either_way):
    for seed in range(30):
        maze = mk.generate(6, 7, seed=seed, ends="border", mask=mask)
        rim = np.pad(np.zeros((11, 13), bool), 1, constant_values=True)
        assert sorted(map(tuple, np.argwhere(rim & ~maze.walls))) == sorted([maze.start, maze.goal])
        assert (np.abs(np.subtract(maze.start, maze.goal)) == (12, 14)).any()
        assert (pieces(maze.walls), loops(maze.walls)) == (1, 0)


def test_random_ends_are_uniform_over_pairs_of_cells():
    mazes = (mk.generate(2, 3, seed=seed, ends="random") for seed in range(6000))
    pairs = Counter((maze.start, maze.goal) for maze in mazes)
    assert len(pairs) == 30 and stats.chisquare(list(pairs.values())).pvalue > 0.001


def test_farthest_ends_span_the_longest_path(either_way):
    for seed in range(8):
        maze = mk.generate(5, 6, "kruskal", seed=seed, ends="farthest")
        squares = moves_from(maze.walls, maze.start)
        longest = max(max(moves_from(maze.walls, each).values()) for each in squares)
        assert squares[maze.goal] == longest


def test_one_end_may_be_fixed():
    maze = mk.generate(9, 9, seed=1, start="centre", ends="farthest")
    reached = moves_from(maze.walls, (9, 9))
    assert maze.start == (9, 9) and reached[maze.goal] == max(reached.values())
    mazes = [mk.generate(1, 2, seed=seed, goal=(1, 1), ends="random") for seed in range(9)]
    assert {(maze.start, maze.goal) for maze in mazes} == {((1, 3), (1, 1))}
    assert mk.generate(5, 5, "noise", seed=1, density=1, start=(2, 2)).start == (2, 2)


def test_ends_do_not_change_the_walls():
    mazes = [mk.generate(9, 9, seed=1, ends=ends) for ends in ("corners", "random", "farthest")]
    assert len({maze.walls.tobytes() for maze in mazes}) == 1


def test_a_drawn_seed_is_kept():
    maze = mk.generate(8, 8)
    assert mk.generate(8, 8, seed=maze.seed) == maze != mk.generate(8, 8)
    assert pickle.loads(pickle.dumps(maze)).seed == maze.with_ends((3, 3)).seed == maze.seed
    assert mk.Maze(maze.walls).seed is None


def test_progress_is_reported_and_can_stop_the_work():
    def stop(steps):
        raise KeyboardInterrupt(steps)

    with pytest.raises(KeyboardInterrupt):
        mk.generate(3000, 3000, "aldous-broder", seed=1, progress=stop)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((0, 5), {}, "rows must be at least 1"),
        ((5, 2.5), {}, "cols must be a whole number"),
        ((10**9, 10**9), {}, "past the limit"),
        ((1, 10**6, "wilson"), {}, "at most 32,768 cells a side"),
        ((5, 5, "kruskall"), {}, "did you mean 'kruskal'"),
        ((5, 5), {"seed": -1}, "seed must be at least 0"),
        ((5, 5), {"density": 0.3}, "no option 'density'"),
        ((5, 5, "eller"), {"mask": np.ones((5, 5))}, "no option 'mask'"),
        ((5, 5), {"braid": float("nan")}, "braid must be a number from 0 to 1"),
        ((5, 5), {"ends": "middle"}, "unknown ends"),
        ((5, 5), {"start": (2, 2)}, "not a cell"),
        ((5, 5), {"goal": (11, 1)}, "outside the grid"),
        ((5, 5), {"goal": [(1, 1), (3, 3)]}, "one goal"),
        ((5, 5), {"start": (1, 1), "goal": "top-left"}, "different cells"),
        ((1, 2), {"mask": [[1, 0]], "goal": (1, 3)}, "outside the mask"),
        ((5, 5), {"mask": np.ones((4, 5))}, "mask's shape"),
        ((2, 2), {"mask": np.zeros((2, 2))}, "leaves no cell"),
        ((2, 2), {"mask": [[1], [1, 1]]}, "equal rows"),
        ((2, 2), {"mask": "absent.png"}, "No such file"),
        ((2, 2), {"mask": __file__}, "not a picture"),
        ((1, 1, "noise"), {}, "at least two squares"),
        ((5, 5, "noise"), {"solvable": "no"}, "True or False"),
        ((3, 9, "cave"), {}, "at least 4 x 4"),
        ((9, 9, "cave"), {"smoothing": 10**9}, "at most 100"),
        ((9, 9, "rooms"), {"room_size": 1}, "at least 2"),
    ],
)
def test_bad_requests_name_their_cause(arguments, options, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.generate(*arguments, **options)
