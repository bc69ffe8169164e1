import numpy as np
import pytest

from mazekit.core.threads import share_out
from mazekit.kernels import constant, cool_down, engine, helper, i64, kernel, u64
from mazekit.kernels.rng import GOLDEN, below, word

FACTOR = constant(1)


@kernel
def draw(key, count, out):
    for counter in range(len(out)):
        bits = word(key, counter)
        out[counter] = below(bits, count) if count else i64(bits >> 1)


@helper
def scaled(value):
    return value * FACTOR


@kernel
def scale(value):
    return scaled(value)


def test_words_are_splitmix64(either_way):
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]  # for the seed 0
    out = np.empty(3, np.int64)
    draw(GOLDEN - 2**64, 0, out)
    assert out.tolist() == [each >> 1 for each in published]


@pytest.mark.parametrize("count", [1, 3, 2**32])
def test_below_is_the_high_half_of_the_product(either_way, count):
    out = np.empty(200, np.int64)
    draw(-5, count, out)
    assert out.tolist() == [word(-5, counter) * count >> 64 for counter in range(200)]


def test_bound_names_reach_callees(either_way):
    assert [scale(5), scale.bind({FACTOR: 3})(5), scale.bind({FACTOR: 4})(5)] == [5, 15, 20]


def test_only_what_is_declared_can_be_bound(either_way):
    for undeclared in ("FACTOR", scaled):
        with pytest.raises(TypeError, match="can be bound"):
            scale.bind({undeclared: 3})
    assert scale.bind({constant(1): 3})(5) == 5


@helper
def element(values, place):
    return values[place]


@kernel
def first_of_mixed(values):
    return element(values, 0)


def test_a_helper_may_index_a_mixed_tuple_by_a_literal(either_way):
    assert first_of_mixed((7, np.zeros(1))) == 7


@kernel
def double_corner(table):
    table[1, 2] *= 2


def test_an_unaligned_array_is_read_and_written(either_way):
    table = np.frombuffer(bytearray(49), np.int64, offset=1).reshape(2, 3)
    table[:] = 21
    assert not table.flags.aligned
    double_corner(table)
    assert table.tolist() == [[21, 21, 21], [21, 21, 42]]


def test_share_out_runs_each_task_once_and_passes_errors_on():
    done = []
    share_out(done.append, 100, 4)
    assert sorted(done) == list(range(100))
    with pytest.raises(ZeroDivisionError):
        share_out(lambda number: 1 / (number - 50), 100, 4)


@kernel
def swap_ends(row, table):
    row[0], row[-1] = row[-1], row[u64(0)]
    table[0, -1], table[-1, u64(1)] = table[-1, 1], table[0, len(table[0]) - 1]


@pytest.mark.parametrize("order", ["C", "F", "strided"])
def test_subscripts_follow_any_layout_and_count_from_the_end(order):
    row, table = np.arange(8, dtype=np.uint8), np.arange(48.0).reshape(6, 8)
    row, table = (row[::2], table[::2, ::2]) if order == "strided" else (row, table.copy(order))
    expected = row.copy(), table.copy()
    swap_ends.function(*expected)
    swap_ends(row, table)
    assert (row.tolist(), table.tolist()) == tuple(each.tolist() for each in expected)


@kernel
def extremes(small, wide, real):
    return min(small[0], wide), max(small[0], wide, 3), min(real, small[0]), max(1.5, real)


@pytest.mark.parametrize("real", [-0.5, 1e12, float("nan")])
def test_min_and_max_mix_types_as_python_does(either_way, real):
    found = extremes(np.array([4_000_000_000], np.uint32), -7, real)
    np.testing.assert_equal(found, extremes.function([4_000_000_000], -7, real))


def test_after_cooling_down_only_loaded_kernels_run_compiled(monkeypatch):
    loaded, fresh = scale.bind({FACTOR: 3}), scale.bind({FACTOR: 4})
    loaded(1)
    monkeypatch.setattr(engine, "mode", "auto")
    cool_down()
    assert (loaded(2**62), fresh(2**62)) == (-(2**62), 2**64)  # Only machine code wraps.
