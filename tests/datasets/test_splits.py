from zlib import crc32

import numpy as np
import pytest

import mazekit as mk
from mazekit.datasets import factory

RING = np.pad(np.pad(np.zeros((2, 2)), 2, constant_values=1), 2)


def in_two_splits(data, part=np.s_[:]):
    owners = {}
    for walls, split in zip(data.walls, data.splits.tolist(), strict=True):
        owners.setdefault(walls[part].tobytes(), set()).add(split)
    return sum(len(each) > 1 for each in owners.values())


@pytest.mark.parametrize(
    ("arguments", "options", "changes"),
    [
        ((10, 10), {}, {"ends": "border"}),
        ((10, 10), {"braid": 0.5}, {"ends": "border", "start": (3, 3)}),
        ((1, 1), {}, {"ends": "border"}),
        ((10, 10), {"mask": RING}, {"ends": "border"}),
        ((16, 16, "cave"), {}, {"ends": "border"}),
        ((5, 5, "noise"), {"density": 0.1, "ends": "corners"}, {"ends": "border"}),
        ((12, 12, "noise"), {"solvable": True}, {"ends": "random"}),
        ((12, 12, "noise"), {"solvable": True, "density": 0.6}, {"goal": (5, 5)}),
    ],
)
def test_other_ends_leave_a_maze_in_its_split(arguments, options, changes):
    one, other = (
        mk.dataset(1000, *arguments, seed=1, **each) for each in (options, options | changes)
    )
    same = one.seeds == other.seeds  # Noise with no path is drawn again.
    assert same.mean() > 0.8 and not np.array_equal(one.walls[same], other.walls[same])
    assert np.array_equal(one.splits[same], other.splits[same])


@pytest.mark.parametrize(
    ("algorithm", "side", "ends"),
    [
        ("backtracker", 5, "border"),
        ("noise", 5, "border"),
        ("noise", 5, "random"),
        ("cave", 8, "border"),
        ("rooms", 4, "border"),
    ],
)
def test_a_set_of_small_mazes_does_not_leak_into_itself(algorithm, side, ends):
    data = mk.dataset(20_000, side, side, algorithm, seed=1, ends=ends)
    assert np.bincount(data.splits).min() > 400
    assert in_two_splits(data, np.s_[1:-1, 1:-1]) == 0


def test_without_openings_the_walls_alone_choose_the_split():
    for algorithm in ("backtracker", "rooms", "cave"):
        data = mk.dataset(300, 6, 6, algorithm, seed=1, ends="random")
        swapped = mk.Dataset.from_arrays(data.walls, data.goals, data.starts)
        assert np.array_equal(swapped.splits, data.splits)


@pytest.mark.parametrize("shape", [(1, 12), (2, 6), (3, 3)])
def test_noise_that_is_nearly_all_border_still_has_three_splits(shape):
    data = mk.dataset(3000, *shape, "noise", seed=1)
    assert set(data.splits.tolist()) == {0, 1, 2} and in_two_splits(data) == 0


def test_pauses_and_filters_change_no_split_that_is_chosen_before_the_ends(either_way, monkeypatch):
    settings = {"rows": 9, "cols": 9, "algorithm": "noise", "seed": 1, "splits": (1, 1, 1)}
    whole = mk.dataset(12, **settings)
    monkeypatch.setattr(factory, "LONGEST_SLICE", 7)
    assert mk.dataset(12, **settings) == whole
    filtered = mk.dataset(12, **settings, min_length=5)
    same = filtered.seeds == whole.seeds
    assert 0 < same.sum() < 12 and np.array_equal(filtered.splits[same], whole.splits[same])


@pytest.mark.parametrize(
    ("arguments", "options", "checksum"),
    [
        ((5, 5), {}, 476913470),
        ((5, 5), {"ends": "farthest", "braid": 0.5}, 2616184034),
        ((5, 5), {"ends": "border", "start": (1, 1), "goal": (3, 3)}, 476913470),
        ((10, 10), {"ends": "random", "mask": RING}, 3359613111),
        ((16, 16, "cave"), {"ends": "random"}, 2752615286),
    ],
)
def test_sets_without_openings_have_the_splits_of_the_first_release(arguments, options, checksum):
    assert crc32(mk.dataset(500, *arguments, seed=1, **options).splits.tobytes()) == checksum
