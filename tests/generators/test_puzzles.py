"""Ratings, graded series, shapes, words and labyrinths."""

from itertools import pairwise
from math import log10

import networkx as nx
import numpy as np
import pytest
from scipy import ndimage
from tiled import SHAPES, graph_of

import mazekit as mk
from mazekit.puzzles.rating import rating

TILINGS = {"square": {}} | {
    name: SHAPES[name] for name in ("hex", "triangle", "polar", "weave", "levels", "cylinder")
}


def cells_of(maze):
    return ~(maze.walls[1::2, 1::2] if maze.on_squares else maze.walls)


def naive_rating(maze):
    """Of a perfect maze of squares, from the definition."""
    graph = graph_of(maze)
    solution, tree = nx.shortest_path(graph, maze.start, maze.goal), nx.bfs_tree(graph, maze.start)

    def complexity(trail):
        """Of the hallway that the trail's last square begins, and all behind it."""
        begins = len(trail) - 1
        while tree.out_degree(trail[-1]) == 1:
            trail = [*trail, *tree[trail[-1]]]
        moves, turning, straight = [tuple(np.subtract(b, a)) for a, b in pairwise(trail)], 0, 1
        for number, (before, move) in enumerate(pairwise(moves), 2):
            turning += (move != before and number >= begins) * 0.5 / straight
            straight = 1 if move != before else straight + 1
        return (len(trail) - begins) * turning + sum(
            complexity([*trail, on]) for on in tree[trail[-1]]
        )

    wrong = [[here, on] for here in solution[:-1] for on in tree[here] if on not in solution]
    return sum(log10(1 + complexity(turn)) for turn in wrong)


@pytest.mark.parametrize("algorithm", ["backtracker", "kruskal", "division"])
def test_the_rating_follows_its_definition(algorithm, either_way):
    for seed in range(3):
        maze = mk.generate(7, 9, algorithm, seed=seed, ends="random")
        assert rating(maze) == pytest.approx(naive_rating(maze))


def test_a_worked_rating():
    # One wrong turn of 4 moves, with a right angle after 2 of them: 4 × (1/2) / 2.
    assert rating(mk.loads("S   E\n## ##\n##   \n")) == pytest.approx(log10(2))
    assert rating(mk.loads("S#E")) is None


@pytest.mark.parametrize("name", TILINGS)
def test_easy_medium_and_hard(name):
    size, options = 5 if name in ("polar", "levels") else 8, TILINGS[name] | {"seed": 3}
    mazes = [mk.generate(size, difficulty=each, **options) for each in ("easy", "medium", "hard")]
    easy, medium, hard = map(rating, mazes)
    assert easy < medium < hard
    assert mazes[2].seed == 3 and mazes[2] == mk.generate(size, difficulty="hard", **options)


@pytest.mark.parametrize(
    ("first", "last", "options"),
    [
        (6, 14, {}),
        (10, None, {}),
        (3, 7, {"tiling": "polar"}),
        ((4, 6), (8, 12), SHAPES["hex-torus"]),
    ],
)
def test_a_graded_series_gets_harder_and_never_smaller(first, last, options):
    mazes = mk.series(first, last, count=14, graded=True, seed=1, **options)
    assert (np.diff([*map(rating, mazes)]) > 0).all()
    assert (np.diff([cells_of(maze).sum() for maze in mazes]) >= 0).all()


def test_a_series_too_small_to_grade_still_never_gets_easier():
    ratings = [*map(rating, mk.series(2, 3, count=30, graded=True, seed=1))]
    assert len(ratings) == 30 and ratings == sorted(ratings)


@pytest.mark.parametrize("name", TILINGS)
def test_a_word_is_one_perfect_maze_with_entrances(name):
    maze = mk.generate(14, text="Hi!", seed=1, **TILINGS[name])
    assert nx.is_tree(graph_of(maze))
    if not maze.on_squares:
        for end in maze.start, maze.goal:
            assert int(maze.passages[end]).bit_count() == len(maze.neighbours(end)) + 1


@pytest.mark.parametrize(("text", "letters"), [("EMMA", 4), ("HI\nNO", 4), ("I O U", 3)])
def test_the_path_runs_through_every_letter(text, letters):
    maze = mk.generate(text=text, seed=2)
    pieces, count = ndimage.label(ndimage.binary_opening(cells_of(maze), np.ones((2, 2))))
    path = mk.solve(maze).path
    crossed = set(pieces[tuple((path[(path % 2).all(axis=1)] // 2).T)].tolist()) - {0}
    assert len(crossed) == count == letters


def test_any_scatter_of_pieces_is_joined():
    for seed in range(6):
        shape = ndimage.uniform_filter(np.random.default_rng(seed).random((20, 30)), 3) > 0.56
        assert mk.analyze(mk.generate(20, shape=shape, seed=seed)).perfect


def test_shapes_keep_their_proportions_and_fit_their_cells():
    assert cells_of(mk.generate(30, 30, shape=np.ones((2, 6)), seed=1)).shape == (10, 30)
    assert cells_of(mk.generate(9, shape="hexagon", tiling="hex", seed=1)).sum() == 61
    for rows in (9, 10):
        assert cells_of(mk.generate(rows, shape="triangle", tiling="triangle")).sum() == rows**2


@pytest.mark.parametrize(
    ("size", "options", "share"),
    [
        ((8, 8), {}, 1),
        ((7, 9), {}, 1),
        ((2, 2), {}, 1),
        ((1, 5), {}, 1),
        ((7, 8), {"tiling": "hex"}, 1),
        ((6,), {"tiling": "polar"}, 1),
        ((5, 6), {"levels": 3}, 1),
        ((8, 13), {"tiling": "triangle"}, 0.93),
        ((6, 6), {"wrap": "torus"}, 35 / 36),
        ((5, 5), {"wrap": "torus"}, 1),
        ((1, 1), {"ends": "border"}, 1),
        ((1, 2), {"mask": [[1, 0]], "levels": 3}, 1),
        ((14,), {"text": "OK"}, 0.9),
    ],
)
def test_a_labyrinth_is_one_path_through_the_cells(size, options, share):
    maze = mk.generate(*size, unicursal=True, seed=1, **options)
    assert len(mk.solve(maze).path) == len(graph := graph_of(maze)) == len(graph.edges) + 1
    assert cells_of(maze).sum() >= share * cells_of(mk.generate(*size, **options)).sum()
    assert rating(maze) == 0


def test_a_difficulty_gives_a_graded_series_its_size():
    mazes = mk.series(count=2, graded=True, difficulty="easy", seed=1)
    assert [maze.shape for maze in mazes] == [mk.generate(difficulty="easy").shape] * 2


@pytest.mark.parametrize("graded", [False, True])
def test_a_series_refuses_its_last_size_before_any_work(graded):
    with pytest.raises(mk.MazeError, match="past the limit"):
        mk.series(2, 20_000, count=1000, graded=graded, progress=pytest.fail)


def test_a_fixed_end_is_kept():
    for options in ({"shape": "circle"}, {"unicursal": True}, {"difficulty": "easy"}):
        assert mk.generate(9, seed=1, start=(9, 9), **options).start == (9, 9)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"text": "A", "shape": "heart"}, "choose one"),
        ({"text": " "}, "no letter"),
        ({"shape": "hart"}, "did you mean 'heart'"),
        ({"shape": np.zeros((3, 3))}, "empty"),
        ({"text": "A", "algorithm": "eller"}, "fills a rectangle"),
        ({"rows": 9, "difficulty": "hard", "algorithm": "cave"}, "made of cells"),
        ({"rows": 9, "difficulty": "hard", "unicursal": True}, "no decisions"),
        ({"rows": 9, "unicursal": True, "braid": 0.5}, "no braid"),
        ({"rows": 300, "unicursal": True}, "at most 65,536"),
        ({"rows": 2000, "difficulty": "easy"}, "at most"),
        ({"rows": 9, "font": "x"}, "letters of text"),
        ({}, "give the maze's size"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.generate(**options)


def test_the_command_makes_the_library_s_puzzles(cli, tmp_path):
    assert mk.loads(cli("generate", "--text", "A", "--seed", 1).stdout) == mk.generate(
        text="A", seed=1
    )
    cli("generate", "4x4..6x8", "--count", 3, "--graded", "--seed", 1, "-o", "set/")
    mazes = [mk.load(file) for file in sorted((tmp_path / "set").iterdir())]
    assert mazes == mk.series((4, 4), (6, 8), count=3, graded=True, seed=1)
    rated = cli("analyze", "set/maze-3.txt").stdout
    assert f"rating        {rating(mazes[2]):.1f}" in rated
    assert "give --count" in cli("generate", "4..6").stderr
