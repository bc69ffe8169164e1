import pickle
import time
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats
from walkers import drawn, erase_loops, outcome, race, random_maze, survival, walk

import mazekit as mk
from mazekit.cli import waiting
from mazekit.core.wording import duration
from mazekit.gas import cpu, transition_table
from mazekit.render.scene import still
from mazekit.solvers import replay

WINDING = drawn(
    "S....#...",
    "####.#.#.",
    ".....#.#.",
    ".#####.#.",
    ".......#G",
)


def reachable(maze):
    return any(mk.distances(maze)[goal] >= 0 for goal in maze.goals)


def check_against_reference(maze, result, particles):
    winner, squares = race(maze, result.seed, particles)
    assert result.status == "solved"
    assert (result.details.get("winner", 0), result.steps) == (winner, len(squares) - 1)
    assert list(map(tuple, result.path.tolist())) == erase_loops(squares)
    assert result.moves == sum(here != there for here, there in pairwise(squares))
    assert set(map(tuple, np.argwhere(result.visited).tolist())) == set(squares)
    assert result.counts.sum() == len(squares)


@pytest.mark.parametrize("largest", [0, 10_000], ids=["folded", "direct"])
def test_small_races_match_the_naive_one(either_way, monkeypatch, largest):
    monkeypatch.setattr(transition_table, "_MAX_ENTRIES", largest)
    for seed in range(60):
        maze, particles = random_maze(seed), [1, 2, 9, 10, 11, 37][seed % 6]
        gas = mk.solve(maze, "gas", seed=seed, particles=particles, threads=1 + seed % 3)
        alone = mk.solve(maze, "random-walk", seed=seed)
        if reachable(maze):
            check_against_reference(maze, gas, particles)
            check_against_reference(maze, alone, 1)
        else:
            assert (gas.status, gas.steps, alone.status) == ("no-path", 0, "no-path")


@pytest.mark.parametrize("covered", [1, 7, 10_000])
def test_long_races_do_not_depend_on_how_much_the_table_covers(monkeypatch, covered):
    monkeypatch.setattr(transition_table.TransitionTable.grow, "__defaults__", (16 * covered,))
    maze = mk.Maze(np.zeros((1, 90)), (0, 0), (0, 89))
    for seed in range(3):
        check_against_reference(maze, mk.solve(maze, "gas", seed=seed, particles=23), 23)


@pytest.mark.parametrize("seed", range(4))
def test_a_table_that_grows_and_then_folds_gives_the_same_race(monkeypatch, seed):
    walls = np.random.default_rng(seed).random((200, 200)) < 0.07 * seed
    walls[:60] = np.arange(200) != 5  # a corridor leads to the loops
    walls[60] = False
    maze = mk.Maze(walls, (0, 5), ["bottom-left", "bottom-right", "centre"][seed % 3 :])
    monkeypatch.setattr(transition_table.TransitionTable.grow, "__defaults__", (160,))
    growing = mk.solve(maze, "gas", seed=2, particles=3000)
    monkeypatch.setattr(transition_table.TransitionTable.grow, "__defaults__", (10**7,))
    assert outcome(mk.solve(maze, "gas", seed=2, particles=3000)) == outcome(growing)


def test_threads_do_not_change_the_result(monkeypatch):
    monkeypatch.setattr(cpu, "_MAX_SHARE", 300)
    for seed in range(10):
        results = [mk.solve(WINDING, "gas", seed=seed, threads=count) for count in (1, 2, 3, 16)]
        assert all(outcome(each) == outcome(results[0]) for each in results)


def test_ties_go_to_the_lowest_number():
    maze = drawn("S.G")
    for seed in range(20):
        check_against_reference(maze, mk.solve(maze, "gas", seed=seed, threads=4), 1000)


@pytest.mark.parametrize("particles", [1, 50])
def test_exit_ticks_follow_the_exact_law(particles):
    maze = drawn("S..#.", ".#...", "...#G")
    trials = 3000
    ticks = [mk.solve(maze, "gas", seed=n, particles=particles).steps for n in range(trials)]
    cdf = 1 - survival(maze, 1500) ** particles
    edges = np.unique(np.searchsorted(cdf, np.linspace(0.05, 0.95, 19)))
    seen = np.bincount(np.searchsorted(edges, ticks), minlength=len(edges) + 1)
    assert stats.chisquare(seen, trials * np.diff([0, *cdf[edges], 1])).pvalue > 1e-3


def test_a_paused_race_shows_every_particle_where_it_is():
    result = mk.solve(WINDING, "gas", seed=1, particles=13)
    pauses = [0, 1, 31, 33, 64, result.steps - 1]
    for until, search in zip(pauses, replay(result, pauses), strict=True):
        expected = [list(walk(WINDING, 1, particle, until)[-1]) for particle in range(13)]
        assert search.walkers().tolist() == expected


@pytest.mark.parametrize("solver", ["gas", "random-walk", "random-mouse"])
def test_max_steps_is_exact(solver):
    steps = mk.solve(WINDING, solver, seed=5).steps
    assert mk.solve(WINDING, solver, seed=5, max_steps=steps).status == "solved"
    short = mk.solve(WINDING, solver, seed=5, max_steps=steps - 1)
    assert (short.status, short.steps, short.length) == ("gave-up", steps - 1, None)


@pytest.mark.parametrize("limit", [0, 1, 45])
def test_a_stopped_gas_shows_where_its_particles_stand(limit):
    stopped = pickle.loads(
        pickle.dumps(mk.solve(WINDING, "gas", seed=1, particles=13, max_steps=limit))
    )
    expected = np.zeros(WINDING.shape, int)
    for particle in range(13):
        expected[walk(WINDING, 1, particle, limit)[-1]] += 1
    assert stopped.counts.tolist() == expected.tolist()
    assert stopped.visited.tolist() == (expected > 0).tolist()
    assert (still(stopped).inks != still(WINDING).inks).tolist() == (expected > 0).tolist()


def test_a_timeout_does_not_wait_for_all_of_a_huge_crowd(monkeypatch):
    moved, move = [], cpu.Swarm._move
    monkeypatch.setattr(cpu.Swarm, "_move", lambda *given: moved.append(move(*given)))
    stopped = mk.solve(WINDING, "gas", particles=10**8, timeout=0, threads=2)
    assert (stopped.status, len(moved), stopped.counts.sum()) == ("gave-up", 2, 10**8)


@pytest.mark.parametrize("solver", ["gas", "random-walk", "random-mouse"])
def test_off_a_terminal_a_long_run_gives_one_line_with_the_forecast(monkeypatch, capsys, solver):
    now, maze = [0.0], mk.Maze(np.eye(2, 1, -1) * (np.arange(3001) % 2), (0, 0), (0, 3000))
    monkeypatch.setattr(waiting, "clock", lambda: now[0])
    said, mean = "", mk.predict(maze, solver=solver).mean
    with waiting.watching(maze, solver, {}) as progress:
        progress(1)
        now[0] = 3.0
        for _ in range(6000):  # The forecast comes from another thread.
            progress(3)
            if said := capsys.readouterr().err:
                break
            time.sleep(0.01)
        progress(4)
    assert said.startswith(f"{solver}: 3 steps in 3 s, about {duration(mean)} to go")
    assert not capsys.readouterr().err


@pytest.mark.parametrize("solver", ["gas", "random-walk", "random-mouse"])
def test_timeout_gives_up(solver):
    walls = np.ones((2, 2_000_001), bool)
    walls[0], walls[1, ::2] = False, False
    result = mk.solve(walls, solver, start=(0, 0), goal=(0, 2_000_000), timeout=0.02)
    assert result.status == "gave-up"
    assert "0.02 s" in result.note


@pytest.mark.parametrize("solver", ["gas", "random-walk", "random-mouse"])
def test_starting_on_a_goal_takes_no_steps(solver):
    result = mk.solve([[0]], solver, start=(0, 0), goal=(0, 0))
    assert (result.status, result.steps, result.path.tolist()) == ("solved", 0, [[0, 0]])


@pytest.mark.parametrize("solver", ["gas", "random-walk", "random-mouse"])
def test_a_drawn_seed_repeats_the_run_and_results_pickle(solver):
    result = pickle.loads(pickle.dumps(mk.solve(WINDING, solver)))
    assert outcome(mk.solve(WINDING, solver, seed=result.seed)) == outcome(result)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"particles": 0}, "at least 1"),
        ({"particles": 10**9 + 1}, "at most"),
        ({"particles": 2.5}, "whole number"),
        ({"threads": 0}, "at least 1"),
        ({"seed": -1}, "at least 0"),
        ({"seed": 2**64}, "at most"),
        ({"device": "cdua"}, "did you mean 'cuda'"),
        ({"diagonal": True}, "no option 'diagonal'"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.solve(WINDING, "gas", **options)
