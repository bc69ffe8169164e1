"""The prediction of every rule, of later arrivals, of the goals' shares and of the density."""

import json
import math
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from chains import arrived, densities
from scipy import stats
from scipy.sparse import linalg
from tiled import made
from walkers import drawn

import mazekit as mk
from mazekit.gas.prediction import CannotVouch, Prediction, chain, iteration

ROOMS = drawn("G..#....", ".#...#..", "...S.#.#", ".#.#....", ".#...##G")
WALKS = [("blind", 0), ("myopic", 0), ("no-reverse", 0), ("blind", 0.25), ("no-reverse", 0.5)]


@pytest.fixture(params=WALKS, ids=str)
def walk(request):
    """The library's options, and the reference's."""
    rule, strength = request.param
    return {"rule": rule, "drift": ("right", strength)}, (rule, ((0, 1), strength))


def test_every_rule_agrees_with_direct_iteration(walk):
    out = arrived(ROOMS, 6000, *walk[1])
    left = np.minimum(out.sum(axis=1), 1)
    for particles, rank in (1, 1), (50, 1), (50, 7), (50, 50), (10**5, 30_000):
        found = mk.predict(ROOMS, particles, rank=rank, **walk[0])
        cdf = stats.binom.sf(rank - 1, particles, left)
        assert found.mean == pytest.approx((1 - cdf).sum(), rel=1e-3)
        assert found.quantile([0.1, 0.9]).tolist() == np.searchsorted(cdf, [0.1, 0.9]).tolist()
        assert found.cdf(range(300)) == pytest.approx(cdf[:300], rel=1e-3, abs=1e-12)
    assert found.exits == pytest.approx(out[-1])


@pytest.mark.parametrize("rank", [10, 500, 1000])
def test_late_arrivals_in_a_larger_maze(rank):
    maze = mk.generate(5, 5, seed=1)
    cdf = stats.binom.sf(rank - 1, 1000, np.minimum(arrived(maze, 70_000)[:, 0], 1))
    found = mk.predict(maze, 1000, rank=rank)
    assert cdf[-1] > 1 - 1e-6
    assert found.mean == pytest.approx((1 - cdf).sum(), rel=1e-3)
    assert found.median == pytest.approx(np.searchsorted(cdf, 0.5), rel=1e-3)


@pytest.mark.parametrize("columns", [150, 151], ids=["even loop", "odd loop"])
def test_myopic_walkers_keep_their_parity_for_long(monkeypatch, columns):
    monkeypatch.setattr(iteration, "_UPDATES", 10**5)  # as in a huge maze
    maze = mk.generate(2, columns, wrap="cylinder", seed=1, braid=1).with_ends((0, 0), (1, 75))
    ticks = np.arange(1030, 1040)
    expected = 1 - (1 - arrived(maze, 1040, "myopic")[ticks, 0]) ** 5
    assert mk.predict(maze, 5, rule="myopic").cdf(ticks) == pytest.approx(expected, rel=2e-4)


@pytest.mark.parametrize("iterated", [0, 10**6], ids=["summed or squared", "iterated"])
def test_the_density_agrees_with_direct_iteration(monkeypatch, walk, iterated):
    monkeypatch.setattr(chain, "_ITERATED_TICKS", iterated)
    for maze in (ROOMS, ROOMS.with_ends(goal=[])):
        expected, found = list(densities(maze, 301, *walk[1])), mk.predict(maze, **walk[0])
        for tick in (0, 1, 2, 300, 301):
            assert found.density(tick) == pytest.approx(expected[tick], abs=1e-11)


@pytest.mark.parametrize("shape", ["polar", "hex-levels"])
@pytest.mark.parametrize("rule", ["blind", "myopic", "no-reverse"])
@pytest.mark.parametrize("either_way", ["never"], indirect=True)
def test_other_tilings(either_way, shape, rule):
    maze = made(shape, size=3, seed=1, braid=0.5)
    *_, expected = densities(maze, 25, rule)
    found = mk.predict(maze, 1, rule=rule)
    assert found.density(25) == pytest.approx(expected)
    assert found.cdf(25) == pytest.approx(expected[maze.goal])


def test_in_the_end_a_shut_maze_is_evenly_filled():
    density = mk.predict(ROOMS, goal=[]).density(10**15)
    assert density == pytest.approx(~ROOMS.walls / (~ROOMS.walls).sum(), abs=1e-9)


def test_only_a_walk_that_cannot_turn_back_is_surely_out():
    corridor, stub = drawn("G.S...G"), drawn("..S...G")
    assert mk.predict(corridor, rule="no-reverse").quantile(1) == 4
    assert mk.predict(stub, rule="no-reverse").quantile(1) == 8
    assert mk.predict(ROOMS, rule="no-reverse").quantile(1) == math.inf
    assert mk.predict(corridor).exits == pytest.approx([2 / 3, 1 / 3])


@pytest.mark.parametrize("particles", [1, 100])
def test_a_drift_that_traps_for_ages_is_refused(monkeypatch, particles):
    monkeypatch.setattr(iteration, "_UPDATES", 10**6)
    found = mk.predict(drawn("S" + "." * 60 + "G"), particles, drift="left:0.5")
    for figure in ("mean", "median"):
        with pytest.raises(CannotVouch):
            getattr(found, figure)


def test_the_command(cli, tmp_path):
    mk.save(ROOMS, tmp_path / "maze.txt")
    options = "--rank", 3, "--rule", "myopic", "--density", 9, "-o", "at.csv", "--json"
    figures = json.loads(cli("predict", "maze.txt", *options).stdout)
    found = mk.predict(ROOMS, rank=3, rule="myopic")
    assert [figures["mean"], *figures["exits"]] == pytest.approx([found.mean, *found.exits])
    assert np.loadtxt(tmp_path / "at.csv", delimiter=",") == pytest.approx(found.density(9))


def test_threads_share_one_prediction():
    def figures(found):
        return found.mean, found.quantile(1e-8), found.cdf(900)

    maze = mk.generate(20, 20, seed=1, braid=0.6)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(figures, [Prediction(maze)] * 4))
    assert found == [pytest.approx(figures(Prediction(maze)))] * 4


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_waits_for_superlu(monkeypatch):
    began, ended = threading.Event(), threading.Event()

    def slowly(*arguments, real=linalg.splu, **options):
        factors = real(*arguments, **options)
        began.set()
        time.sleep(0.1)
        ended.set()
        return factors

    monkeypatch.setattr(linalg, "splu", slowly)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: mk.predict(ROOMS, 1, rule="no-reverse").mean)
        assert began.wait(120)
        if not (child := os.fork()):
            os._exit(not ended.is_set())
        assert os.waitpid(child, 0)[1] == 0
