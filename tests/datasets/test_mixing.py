"""Sets of several sizes, sets from arrays, symmetric splits, extending, and batches."""

import json
from pathlib import Path

import numpy as np
import pytest

import mazekit as mk
from mazekit.datasets import batches, block, folder


@pytest.fixture(autouse=True)
def _several_blocks(monkeypatch):
    monkeypatch.setattr(block, "_BLOCK_SQUARES", 256 * 32)


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


@pytest.mark.parametrize(
    ("algorithm", "options"),
    [("backtracker", {"ends": "border"}), ("noise", {"density": (0.1, 0.3), "ends": "random"})],
)
def test_each_maze_of_a_range_is_the_one_that_a_set_of_its_size_has(algorithm, options, tmp_path):
    options = options | {"algorithm": algorithm, "seed": 1, "splits": (1, 1, 1)}
    data = mk.dataset(90, range(7, 9), (7, 9), **options, output=tmp_path / "set.jsonl")
    sizes = data.shapes // (2 if algorithm == "backtracker" else 1)
    assert len(np.unique(sizes, axis=0)) == 6
    for size in np.unique(sizes, axis=0).tolist():
        places = (sizes == size).all(axis=1)
        ours, theirs = data[places], mk.dataset(90, *size, **options)[places]
        assert list(ours) == list(theirs) and ours.splits.tolist() == theirs.splits.tolist()
        assert ours.moves() == theirs.moves() and ours.tokens() == theirs.tokens()
        rows, cols = theirs.shape
        assert ours.walls[:, rows:].all() and ours.walls[:, :, cols:].all()
    lines = map(json.loads, (tmp_path / "set.jsonl").read_text().splitlines())
    assert [mk.loads(line["ascii"]) for line in lines] == list(data)
    assert mk.open_dataset(tmp_path / "set.jsonl") == data
    assert mk.dataset(50, **data.settings) == data[:50]
    assert [each.own_shape.tolist() for each in data.__getitems__([3, 1])] == [
        list(data[3].shape),
        list(data[1].shape),
    ]


def test_one_range_gives_square_mazes_of_each_size_as_often(cli):
    data = mk.dataset(900, (3, 5), seed=1, ends="random", min_length=10, unique=True)
    assert (data.shapes[:, 0] == data.shapes[:, 1]).all() and len(set(data)) == 900
    assert np.unique(data.shapes[:, 0], return_counts=True)[1].min() > 250
    assert "mazes of 3..5 x 4..6" in cli("dataset", 5, "3x4..5x6").stdout


@pytest.mark.parametrize(
    ("size", "options", "cause"),
    [
        ((5, 3), {}, "highest of rows"),
        ([3, 4, 5], {}, "lowest, highest"),
        (range(3, 9, 2), {}, "no step"),
        ((2, 9), {"min_length": 30}, "maze of 2 x 2"),
        ((2, 9), {"mask": np.ones((9, 9))}, "one size"),
    ],
)
def test_bad_ranges_name_their_cause(size, options, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.dataset(5, size, **options)


def test_a_set_from_arrays_is_solved_and_split_like_the_one_that_they_came_from(either_way):
    made = mk.dataset(40, (2, 4), seed=1, ends="random", braid=1, ties="DLUR")
    data = mk.Dataset.from_arrays([m.walls for m in made], made.starts, made.goals, ties="dlur")
    assert list(data) == list(made) and data.splits.tolist() == made.splits.tolist()
    assert data.moves() == made.moves() and data.tokens() == made.tokens()
    assert data.seed is data[0].seed is None and "of up to 9 x 9 squares" in repr(data)
    grids = made.grids()
    marked = mk.Dataset.from_arrays(grids == 1, grids == 2, grids == 3, splits="test")
    assert (marked.lengths == made.lengths).all() and len(marked.split("test")) == 40


@pytest.mark.parametrize(
    ("walls", "starts", "goals", "cause"),
    [
        ([[[0, 0, 0]], [[0, 1, 0]]], (0, 0), (0, 2), "maze 1 has no path"),
        ([[[0, 0]], [[1, 0]]], (0, 0), (0, 1), r"maze 1 has its start \(0, 0\) on a wall"),
        ([[[0, 0, 0]], [[0, 0]]], (0, 0), (0, 2), r"maze 1 has its goal \(0, 2\) outside"),
        ([[[0, 0]]], [(0, 0), (0, 0)], (0, 1), "starts must be"),
        ([[[0, 0]]], (0, 0.5), (0, 1), "starts must be"),
        ([[[0, 0]]], [[[1, 1]]], (0, 1), "maze 0 has 2 starts"),
        (np.zeros((3, 3)), (0, 0), (0, 1), "mazes x rows x cols"),
        ([[[0, 0], [0]]], (0, 0), (0, 1), "as long"),
        ([[[0, np.nan]]], (0, 0), (0, 1), "NaN"),
        ([], (0, 0), (0, 1), "at least one maze"),
    ],
)
def test_bad_arrays_name_the_maze(walls, starts, goals, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.Dataset.from_arrays(walls, starts, goals)


def test_a_users_own_archive_opens_and_no_other_set_resumes_its_folder(tmp_path):
    pytest.importorskip("pyarrow")
    made = mk.dataset(9, 3, seed=1)
    np.savez(tmp_path / "own.npz", walls=made.walls, starts=made.starts, goals=made.goals)
    mk.open_dataset(tmp_path / "own.npz").save(tmp_path / "shards")
    assert list(mk.open_dataset(tmp_path / "shards")) == list(made)
    with pytest.raises(mk.MazeError, match="another dataset"):
        mk.Dataset.from_arrays(made.walls, made.goals, made.starts).save(tmp_path / "shards")


@pytest.mark.parametrize("size", [(3, 3), (3, 4)])
def test_rotations_and_mirror_images_share_a_split(size, either_way):
    options = {"splits": (1, 1, 1), "symmetric_splits": True}
    data = mk.dataset(40, *size, seed=1, **options)
    assert set(data.splits) == {0, 1, 2} and list(data) == list(mk.dataset(40, *size, seed=1))
    for turns in range(8):
        walls = np.rot90(data.walls[:, :: 1 if turns < 4 else -1], turns, (1, 2))
        image = mk.Dataset.from_arrays(walls, (1, 1), (1, 3), **options)
        assert image.splits.tolist() == data.splits.tolist()
    opened = mk.dataset(40, *size, seed=1, ends="border", **options)
    assert opened.splits.tolist() == data.splits.tolist()


SETTINGS = {"rows": 3, "seed": 1, "ends": "random", "unique": True, "shard_size": 50}


@pytest.mark.parametrize(("old", "new"), [(10, 30), (100, 230), (120, 121), (75, 300)])
def test_a_larger_count_extends_a_folder(old, new, tmp_path):
    pytest.importorskip("pyarrow")
    small = mk.dataset(old, **SETTINGS, output=tmp_path / "grown")
    large = mk.dataset(new, **SETTINGS | {"seed": None}, output=tmp_path / "grown")
    mk.dataset(new, **SETTINGS, output=tmp_path / "fresh")
    assert contents(tmp_path / "grown") == contents(tmp_path / "fresh")
    assert large[:old] == small and len(small) == old


def test_an_interrupted_extension_leaves_the_old_set_and_resumes(tmp_path, monkeypatch):
    pytest.importorskip("pyarrow")

    def stop(done):
        if done > 200:
            raise KeyboardInterrupt

    path, whole = tmp_path / "set", mk.dataset(300, **SETTINGS, output=tmp_path / "whole")
    mk.dataset(75, **SETTINGS, output=path)
    for count in (400, 300):
        with pytest.raises(KeyboardInterrupt):
            mk.dataset(count, **SETTINGS, output=path, progress=stop)
        assert mk.open_dataset(path) == whole[:75]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "unlink", lambda file, **_: file.exists() and stop(999))
        mk.dataset(300, **SETTINGS, output=path)
    assert mk.open_dataset(path) == whole and contents(path) == contents(tmp_path / "whole")


def test_a_folder_gives_any_mazes_even_when_few_groups_are_kept(tmp_path, monkeypatch):
    pytest.importorskip("pyarrow")
    monkeypatch.setattr(folder, "_CACHED_GROUPS", 3)
    stored = mk.dataset(130, (2, 5), seed=1, output=tmp_path / "set", shard_size=50)
    data, random = mk.dataset(130, (2, 5), seed=1), np.random.default_rng(1)
    for count in [1, 2, 3, 30] * 10:
        places = random.integers(130, size=count)
        assert stored[places] == data[places]


def test_batches_have_each_maze_once(monkeypatch):
    monkeypatch.setattr(batches, "_SPANS_MIXED", 2)
    data = mk.dataset(150, 3, seed=1)[1:]

    def order(size, **options):
        parts = list(data.batches(size, **options))
        assert {len(part) for part in parts[:-1]} <= {size}
        assert all(part == data[part.indices - 1] for part in parts)
        return np.concatenate([part.indices for part in parts]).tolist()

    shuffled = order(7, shuffle=True, seed=1)
    assert order(7) == order(500) == sorted(shuffled) == list(range(1, 150)) != shuffled
    assert order(100, shuffle=True, seed=1) == shuffled != order(7, shuffle=True, seed=2)
    assert shuffled[::25] == [18, 86, 5, 124, 42, 116]  # as in release 0.2.0
