import json
import math
import pickle

import numpy as np
import pytest
from scipy import sparse, stats
from walkers import MOVES, drawn, is_open, random_maze, survival

import mazekit as mk
from mazekit.gas.prediction import CannotVouch, mean_exit_time, time_window

PARTICLES = [1, 1000, 10**6]


def iterated_hazard(maze, ticks):
    """-log P(still inside), by multiplying the chances of all squares by the walk's matrix."""
    number = {square: n for n, square in enumerate(map(tuple, np.argwhere(~maze.walls).tolist()))}
    moves = []
    for (row, col), here in number.items():
        for down, across in MOVES:
            stays = (row, col) in maze.goals or not is_open(maze, row + down, col + across)
            moves.append((here if stays else number[row + down, col + across], here))
    matrix = sparse.csr_array((np.full(len(moves), 0.25), np.transpose(moves)))
    is_goal = np.isin(np.arange(len(number)), [number[goal] for goal in maze.goals])
    chances = np.zeros(len(number))
    chances[number[maze.start]] = 1
    hazard = [0.0]
    for _ in range(ticks):
        chances = matrix @ chances
        left = chances[is_goal].sum()
        hazard.append(-math.log1p(-left) if left < 0.5 else -math.log(chances[~is_goal].sum()))
    return np.array(hazard)


def room(rows, cols, start=(0, 0), goal="bottom-right"):
    return mk.Maze(np.zeros((rows, cols)), start, goal)


def dumbbell():
    walls = np.ones((15, 70))
    walls[:, :15] = walls[:, -15:] = walls[7] = 0
    return mk.Maze(walls, (0, 0), [(14, 69), (0, 69)])


CASES = {
    "perfect": (lambda: mk.generate(7, 7, "kruskal", seed=1), 80_000),
    "loops": (lambda: mk.generate(12, 12, seed=2, braid=0.8), 50_000),
    "noise": (lambda: mk.generate(30, 30, "noise", seed=3, solvable=True, ends="corners"), 20_000),
    "room": (lambda: room(22, 22), 60_000),
    "large room": (lambda: room(90, 90), 7_000),
    "two rooms, two goals": (dumbbell, 40_000),
    "goal nearby": (lambda: room(25, 25, (12, 12), (12, 14)), 20_000),
}


def assert_agrees(prediction, hazard):
    """Compare every figure that the reference's ticks are enough for."""
    hazard = prediction.particles * hazard
    chances = -np.expm1(-hazard)
    ticks = np.unique(np.geomspace(1, len(hazard) - 1, 200).astype(int))
    assert prediction.cdf(ticks) == pytest.approx(chances[ticks], rel=1e-3, abs=1e-12)
    given = ticks[prediction.cdf(ticks) > 0]
    assert prediction.cdf(given) == pytest.approx(chances[given], rel=1e-3, abs=0)
    low, high = prediction.cdf_bounds(ticks)
    assert (low <= chances[ticks] * (1 + 1e-9)).all() and (
        chances[ticks] <= high * (1 + 1e-9)
    ).all()
    shares = [share for share in (1e-9, 0.001, 0.1, 0.51, 0.9, 0.9999) if share < chances[-1]]
    assert prediction.quantile(shares) == pytest.approx(np.searchsorted(chances, shares), rel=1e-3)
    for now in (0, np.searchsorted(hazard, 0.3) - 1, np.searchsorted(hazard, 2) - 1):
        if hazard[-1] - hazard[now] > 10:
            expected = np.exp(hazard[now] - hazard[now:]).sum()
            found = prediction.remaining(now) if now else prediction.mean
            assert found == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("name", CASES)
def test_it_agrees_with_direct_iteration(name):
    make, ticks = CASES[name]
    maze = make()
    hazard = iterated_hazard(maze, ticks)
    for particles in PARTICLES:
        assert_agrees(mk.predict(maze, particles=particles), hazard)


def test_odd_and_even_ticks_differ_deep_in_the_tail_of_a_wide_room(monkeypatch):
    monkeypatch.setattr("mazekit.gas.prediction.iteration._UPDATES", 10**5)  # as in a huge room
    maze = room(31, 260, (15, 20), (15, 225))
    assert_agrees(mk.predict(maze, particles=10**6), iterated_hazard(maze, 7000))


@pytest.mark.parametrize(("length", "particles"), [(3000, 10**6), (30_000, 1000), (3000, 10**12)])
def test_a_long_corridor_follows_the_reflection_principle(length, particles):
    def chance(ticks):  # A tick is two coin tosses, and the closed end is a mirror.
        beyond = stats.binom(2 * ticks, 0.5).sf
        one = beyond(ticks + length - 1) + 2 * beyond(ticks + length) + beyond(ticks + length + 1)
        return -np.expm1(particles * np.log1p(-one))

    prediction = mk.predict(room(1, length + 1), particles=particles)
    shares = np.array([1e-11, 1e-6, 0.01, 0.5, 0.99])
    ticks = prediction.quantile(shares)
    assert (chance((ticks * 0.999).round()) < shares).all()
    assert (chance((ticks * 1.001).round()) > shares).all()
    assert prediction.cdf(ticks) == pytest.approx(chance(ticks), rel=1e-3, abs=0)


@pytest.mark.parametrize("seed", range(8))
def test_small_random_grids(seed, either_way):
    maze = random_maze(seed, largest=5)
    stays = survival(maze, 2500)
    prediction = mk.predict(maze, particles=3)
    assert prediction.cdf(np.arange(2501)) == pytest.approx(1 - stays**3, abs=1e-9)
    assert prediction.solvable == mk.solve(maze).solved
    if prediction.solvable:
        assert prediction.mean == pytest.approx((stays**3).sum(), rel=1e-6)
        assert mean_exit_time(maze) == pytest.approx(stays.sum(), rel=1e-3)


def test_the_mean_survives_a_million_squares_of_corridor():
    assert mean_exit_time(room(1, 10**6 + 1)) == pytest.approx(2 * 10**6 * (10**6 + 1), rel=1e-9)


def test_the_winner_of_a_huge_crowd_runs_straight():
    prediction = mk.predict(room(6, 6), particles=10**6)
    assert prediction.earliest == prediction.median == 10
    assert prediction.cdf(9.9) == 0
    assert mk.predict(room(6, 6), particles=1).cdf(10) == pytest.approx(math.comb(10, 5) / 4**10)


def test_one_walker_forgets_how_long_it_has_waited():
    prediction = mk.predict(drawn("SG"), solver="random-walk")
    assert [prediction.remaining(ticks) for ticks in (0, 7, 1500)] == pytest.approx([4, 4, 4])
    with pytest.raises(CannotVouch):  # The chance of lasting so long underflows.
        prediction.remaining(2580)
    assert prediction.quantile([0, 0.25, 0.26, 1]).tolist() == [1, 1, 2, math.inf]


def test_the_ends_of_the_range():
    shut = mk.predict(drawn("S#G"))
    assert (shut.solvable, shut.mean, shut.median, shut.cdf(1e9)) == (False, math.inf, math.inf, 0)
    there = mk.predict([[0, 0]], start=(0, 0), goal=(0, 0))
    assert (there.mean, there.median, there.cdf(0), there.cdf(-1)) == (0, 0, 1, 0)
    ringed = mk.predict(drawn("#G#", "GSG", "#G#"), particles=5)
    assert (ringed.mean, ringed.quantile(1), ringed.cdf(1), ringed.cdf(math.inf)) == (1, 1, 1, 1)


def test_answers_take_the_shape_of_the_question_and_survive_pickling():
    prediction = mk.predict(mk.generate(12, 12, seed=1, braid=1))
    assert prediction.cdf([[500, 900]]).shape == prediction.quantile([[0.1, 0.2]]).shape == (1, 2)
    assert type(prediction.cdf(900)) is float and type(prediction.quantile(0.3)) is int
    assert pickle.loads(pickle.dumps(prediction)).quantile(0.3) == prediction.quantile(0.3)


def test_a_figure_that_has_not_converged_is_refused(monkeypatch):
    monkeypatch.setattr(time_window, "_MAX_ROUNDS", 3)
    prediction = mk.predict(room(1, 20_000), particles=10**6)
    for figure in (lambda: prediction.mean, lambda: prediction.median, lambda: prediction.cdf(3e7)):
        with pytest.raises(CannotVouch, match="cannot vouch"):
            figure()


def test_a_model_that_loses_particles_is_not_taken_for_converged(monkeypatch):
    maze = room(10, 1000)
    mean = mk.predict(maze).mean
    monkeypatch.setattr(time_window.TimeWindow, "sharpness", 10)  # Early models then agree on 0.
    assert mk.predict(maze).mean == pytest.approx(mean, rel=1e-3)


@pytest.mark.parametrize(
    ("side", "rule", "cause"),
    [(3200, None, "loops"), (1600, "no-reverse", "2,556,801 loops"), (4500, None, "open squares")],
)
def test_a_maze_past_a_limit_is_refused(side, rule, cause):
    with pytest.raises(mk.MazeError, match=f"{cause} is past"):
        mk.predict(mk.Maze(np.zeros((side, side), bool), (0, 0), (9, 9)), rule=rule)


@pytest.mark.parametrize(
    "ask",
    [
        lambda maze: mk.predict(maze, particles=0),
        lambda maze: mk.predict(maze, particles=10**13),
        lambda maze: mk.predict(maze, solver="bfs"),
        lambda maze: mk.predict(maze, particles=2, solver="random-mouse"),
        lambda maze: mk.predict(maze.walls),
        lambda maze: mk.predict(maze).quantile(1.5),
        lambda maze: mk.predict(maze).cdf(math.nan),
        lambda maze: mk.predict(maze).cdf("soon"),
        lambda maze: mk.predict(maze).remaining(-1),
    ],
)
def test_bad_input(ask):
    with pytest.raises(mk.MazeError):
        ask(drawn("S G"))


def test_the_command(cli):
    done = cli(
        "predict", "-", "--particles", 1, "--cdf", 2, "--json", stdin="#####\n#S E#\n#####\n"
    )
    figures = json.loads(done.stdout)
    assert (figures["mean"], figures["cdf"]) == (pytest.approx(12), {"2": 1 / 16})
    shut = cli("predict", "-", stdin="#####\n#S#E#\n#####\n")
    assert (shut.returncode, shut.stdout) == (1, "No path exists.\n")


def test_an_open_room_needs_one_window():
    room = mk.Maze(np.zeros((161, 161)), "top-left", "bottom-right")
    assert len(mk.predict(room)._law._windows) == 1
