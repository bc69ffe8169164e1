import re
from collections import Counter, deque

import numpy as np
import pytest

import mazekit as mk
from mazekit.datasets import block

STEPS = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1)}


@pytest.fixture(autouse=True)
def _several_blocks(monkeypatch):
    monkeypatch.setattr(block, "_BLOCK_SQUARES", 256 * 4)


def noise(count=10, **options):
    return mk.dataset(count, 6, 9, "noise", seed=1, density=0.2, ends="random", **options)


def flood(maze, source):
    distances, queue = np.full(maze.shape, -1), deque([source])
    distances[source] = 0
    while queue:
        here = queue.popleft()
        for there in maze.neighbours(here):
            if distances[there] < 0:
                distances[there] = distances[here] + 1
                queue.append(there)
    return distances


def first_best(maze, distances, here, ties):
    for letter in ties:
        there = tuple(np.add(here, STEPS[letter]).tolist())
        if there in maze.neighbours(here) and distances[there] == distances[here] - 1 >= 0:
            return letter, there
    return None, None


@pytest.mark.parametrize("ties", ["URDL", "LDRU", "DULR"])
def test_distances_best_actions_and_paths_break_ties_in_order(ties, either_way):
    data = noise(ties=ties)
    forms = data.distances(), data.distances("start"), data.best_actions(), data.moves()
    for maze, to_goal, from_start, actions, moves in zip(data, *forms, strict=True):
        assert (to_goal == flood(maze, maze.goal)).all()
        assert (from_start == flood(maze, maze.start)).all()
        for here in np.ndindex(maze.shape):
            letter, _ = first_best(maze, to_goal, here, ties)
            assert actions[here] == ("URDL".index(letter) if letter else -1)
        here = maze.start
        for move in moves:
            letter, here = first_best(maze, to_goal, here, ties)
            assert move == letter
        assert here == maze.goal
    assert list(data) == list(noise()) and mk.dataset(10, **data.settings) == data


def test_grids_images_and_masks_show_every_part(either_way):
    data = noise()
    expected = data.walls.astype(int)
    for grid, path in zip(expected, data.paths, strict=True):
        grid[*path.T], grid[*path[0]], grid[*path[-1]] = 4, 2, 3
    assert (data.grids(path=True) == expected).all() and (data.grids() == expected % 4).all()
    assert (data.grids({"wall": -1}) == np.where(expected == 1, -1, expected % 4)).all()
    large = np.pad(expected.repeat(3, 1).repeat(3, 2), [(0, 0), (2, 2), (2, 2)], constant_values=1)
    colours = np.array([(1, 2, 3), (0, 0, 128), (0, 255, 0), (255, 136, 0), (0, 0, 255)])
    palette = {"open": (1, 2, 3), "wall": "navy", "goal": "#ff8800"}
    images = data.images(palette, path=True, scale=3, border=2, channels_first=True)
    assert images.dtype == np.uint8 and (images == colours[large].transpose(0, 3, 1, 2)).all()
    assert (data.masks(scale=3, border=2) == (large > 1)).all()
    assert len(np.unique(data.images("dark", path=True).reshape(-1, 3), axis=0)) == 5


@pytest.mark.parametrize("ends", ["random", "border"])
def test_actions_by_cell_lead_from_cell_to_cell(ends):
    data = mk.dataset(12, (2, 4), seed=1, ends=ends, braid=0.5)
    for path, moves, actions in zip(
        data.paths, data.moves("cell"), data.actions("cell"), strict=True
    ):
        cells = path[(path % 2).all(axis=1)] // 2
        assert [list(STEPS[move]) for move in moves] == np.diff(cells, axis=0).tolist()
        assert "".join("URDL."[action] for action in actions).rstrip(".") == moves


def edges_of(text):
    return re.findall(r"(\S+) <--> (\S+) ;", text)


def test_shuffled_tokens_are_the_same_graph_in_an_order_that_the_seed_fixes(either_way):
    data = mk.dataset(9, 3, 4, seed=1, ends="random", braid=0.5)
    plain, shuffled = data.tokens(), data.tokens(shuffle=True, seed=1)
    for ours, theirs in zip(plain, shuffled, strict=True):
        assert ours != theirs and sorted(ours.split()) == sorted(theirs.split())
        assert set(map(frozenset, edges_of(ours))) == set(map(frozenset, edges_of(theirs)))
        assert ours.partition("<ADJLIST_END>")[2] == theirs.partition("<ADJLIST_END>")[2]
    assert data[5:].tokens(shuffle=True, seed=1) == shuffled[5:] != data[5:].tokens(shuffle=True)
    words = np.array(data.vocabulary)[data.token_ids(shuffle=True, seed=1)]
    assert [" ".join(row).replace(" <PADDING>", "") for row in words] == shuffled
    assert data.tokens(path=False) == [re.sub("(?<=<PATH_START>).*", "", each) for each in plain]


def test_every_order_and_direction_of_edges_is_as_likely():
    texts = mk.dataset(4800, 1, 4, seed=1).tokens(shuffle=True)
    counts = Counter(tuple(edges_of(text)) for text in texts).values()
    assert len(counts) == 48 and 60 < min(counts) < max(counts) < 140


def test_the_trace_is_that_of_our_own_a_star(either_way):
    data = noise(8)
    for maze, events in zip(data, data.traces(), strict=True):
        result = mk.solve(maze, "astar", heuristic="manhattan")
        closes = np.flatnonzero(events[:, 0])
        assert len(closes) == result.steps + 1
        assert events[-1].tolist() == [1, *maze.goal, result.length, 0]
        assert (events[:, 4] == np.abs(events[:, 1:3] - maze.goal).sum(axis=1)).all()
        for step in range(1, result.steps):
            so_far = np.full(maze.shape, np.nan)
            for _, row, col, cost, _ in events[: closes[step]]:
                so_far[row, col] = cost
            paused = result.at_step(step)
            assert np.array_equal(so_far, paused.g, equal_nan=True)
            assert not paused.frontier[*events[closes[:step], 1:3].T].any()


def test_searchformer_tokens_spell_the_walls_the_trace_and_the_plan():
    data = mk.Dataset.from_arrays([[[0, 1], [0, 0]], [[0, 0, 1]]], (0, 0), [(1, 1), (0, 1)])
    assert data.tokens("searchformer", path=False) == [
        "start 0 0 goal 1 1 wall 0 1",
        "start 0 0 goal 0 1 wall 0 2",
    ]
    assert data.tokens("searchformer")[1] == (
        "start 0 0 goal 0 1 wall 0 2 create 0 0 c0 c1 close 0 0 c0 c1 "
        "create 0 1 c1 c0 close 0 1 c1 c0 plan 0 0 plan 0 1"
    )


def test_an_empty_set_has_empty_forms():
    data = noise()[:0]
    for form in ("grids", "images", "masks", "distances", "best_actions", "actions", "moves"):
        assert len(getattr(data, form)()) == 0
    assert data.tokens() == [] and len(data.token_ids()) == len(data.traces()) == 0
    assert len(data.score([])) == 0 and "all" in str(data.score([]))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda data: data.images({"floor": "red"}), "unknown part"),
        (lambda data: data.images({"wall": (0, 0, 256)}), "wall's colour"),
        (lambda data: data.images("neon"), "unknown palette"),
        (lambda data: data.images(scale=1024), "GiB"),
        (lambda data: data.grids([0, 1]), "give a dict"),
        (lambda data: data.actions("cell"), "no cells"),
        (lambda data: data.tokens(seed=1), "shuffle too"),
        (lambda data: data.tokens("searchformer", shuffle=True), "maze-dataset style"),
        (lambda data: noise(ties="URD"), "U, R, D and L"),
    ],
)
def test_bad_options_name_their_cause(call, cause):
    with pytest.raises(mk.MazeError, match=cause):
        call(noise(200))


def test_the_command_writes_what_the_library_gives(cli, tmp_path):
    data = mk.dataset(20, 3, seed=1, output=tmp_path / "set.npz")
    cli("export", "set.npz", "images", "--palette", "wall=navy", "--scale", 2, "-o", "a.npy")
    assert np.array_equal(np.load(tmp_path / "a.npy"), data.images({"wall": "navy"}, scale=2))
    cli("export", "set.npz", "tokens", "--no-path", "--shuffle", "--split", "train", "-o", "a.txt")
    wanted = data.split("train").tokens(path=False, shuffle=True)
    assert (tmp_path / "a.txt").read_text().splitlines() == wanted
    refused = cli("export", "set.npz", "masks", "--by", "cell", "-o", "b.npy")
    assert refused.returncode == 2 and "no option 'by'" in refused.stderr
