"""`diffuse`, against lone walkers, direct iteration and the race."""

import csv
import io
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from chains import arrived, densities
from PIL import Image
from scipy import stats
from tiled import made
from walkers import drawn, fate, random_maze, walk

import mazekit as mk
from mazekit.gas import cpu, transition_table

ROOMS = drawn("G..#....", ".#...#..", "...S.#.#", ".#.#....", ".#...##G")
WALKS = [
    ("blind", None),
    ("myopic", None),
    ("no-reverse", None),
    ("blind", "right:0.25"),
    ("no-reverse", "right:0.5"),
]
PINS = [
    [7, 227, 105],
    [8, 39, 15],
    [12, 25, 11],
    [63, 126, 156],
    [19, 44, 11],
]  # the arrivals of seed 1


def assert_drawn_from(counts, chances):
    assert not counts[chances == 0].any()
    expected = counts.sum() * chances
    seen, wanted = (
        np.append(it[expected > 5], it[expected <= 5].sum()) for it in (counts, expected)
    )
    assert stats.chisquare(seen[wanted > 0], wanted[wanted > 0]).pvalue > 1e-4


@pytest.mark.parametrize("largest", [0, 10**6], ids=["folded", "direct"])
def test_every_particle_makes_the_naive_walk(either_way, monkeypatch, largest):
    monkeypatch.setattr(transition_table, "_MAX_ENTRIES", largest)
    for seed in range(12):
        maze, ticks = random_maze(seed), 1 + 17 * seed
        cloud = mk.diffuse(maze, 23, ticks, seed=seed)
        walks = [walk(maze, seed, particle, ticks) for particle in range(23)]
        ends = [each[-1] for each in walks]
        assert list(map(tuple, cloud.positions.tolist())) == ends
        assert cloud.exits.tolist() == [
            (*maze.goals, end).index(end) if end in maze.goals else -1 for end in ends
        ]
        assert cloud.arrivals.tolist() == [
            len(each) - 1 if each[-1] in maze.goals else -1 for each in walks
        ]
        at = np.array([[each[: tick + 1][-1] for each in walks] for tick in cloud.times])
        squares = ((at - maze.start) ** 2).sum(axis=2)
        assert cloud.msd == pytest.approx(squares.mean(axis=1))
        assert cloud.msd_error == pytest.approx(stats.sem(squares, axis=1), abs=1e-6)


@pytest.mark.parametrize(("rule", "drift"), WALKS)
def test_each_rule_follows_direct_iteration(rule, drift):
    push = drift and ((0, 1), float(drift[6:]))
    cloud = mk.diffuse(ROOMS, 100_000, 41, rule=rule, drift=drift, seed=1)
    *_, density = densities(ROOMS, 41, rule, push)
    assert_drawn_from(cloud.density, density)
    each_tick = np.diff(arrived(ROOMS, 41, rule, push), axis=0, prepend=0)
    seen = np.bincount(np.where(cloud.exits < 0, 84, 2 * cloud.arrivals + cloud.exits))
    assert_drawn_from(seen, np.append(each_tick, 1 - each_tick.sum()))


@pytest.mark.parametrize(
    ("shape", "rule", "drift", "step"),
    [
        ("hex", "myopic", "left:0.25", (0, -1)),
        ("triangle", "myopic", "right:0.25", (0, 1)),
        ("polar-levels", "no-reverse", None, None),
        ("levels", "blind", "upstairs:0.25", (1, 0, 0)),
    ],
)
@pytest.mark.parametrize("either_way", ["never"], indirect=True)
def test_rules_on_other_tilings_follow_direct_iteration(either_way, shape, rule, drift, step):
    maze = made(shape, size=3, seed=1, braid=1)
    cloud = mk.diffuse(maze, 2500, 7, rule=rule, drift=drift, seed=1, times=[])
    *_, density = densities(maze, 7, rule, step and (step, 0.25))
    assert_drawn_from(cloud.density, density)


@pytest.mark.parametrize(("rule", "drift"), WALKS)
def test_the_first_arrival_is_the_winner_of_the_race(monkeypatch, rule, drift):
    maze, options = mk.generate(6, 6, seed=1, braid=0.3), {"rule": rule, "drift": drift, "seed": 3}
    cloud = mk.diffuse(maze, 57, 3001, **options)
    race = mk.solve(maze, "gas", particles=57, **options)
    arrivals = np.where(cloud.arrivals < 0, np.inf, cloud.arrivals)
    assert (race.steps, race.winner) == (arrivals.min(), arrivals.argmin())
    alone = mk.solve(maze, "random-walk", max_steps=3001, **options)
    assert cloud.arrivals[0] == (alone.steps if alone.solved else -1)
    monkeypatch.setattr(transition_table, "_MAX_ENTRIES", 0)
    assert fate(mk.diffuse(maze, 57, 3001, **options)) == fate(cloud)


@pytest.mark.parametrize(("walk", "expected"), list(zip(WALKS, PINS, strict=True)))
def test_seeds_keep_their_walks(walk, expected):
    cloud = mk.diffuse(ROOMS, 3, rule=walk[0], drift=walk[1], seed=1, start="anywhere")
    assert cloud.arrivals.tolist() == expected


def test_threads_shares_and_executors_do_not_change_the_result(monkeypatch):
    run = partial(mk.diffuse, made("hex", size=5, seed=1), 1234, start="anywhere", seed=2)
    expected = fate(run(threads=1))
    with ThreadPoolExecutor(2) as pool:
        assert fate(run(executor=pool)) == expected
    monkeypatch.setattr(cpu, "_MAX_SHARE", 100)
    monkeypatch.setattr(transition_table.TransitionTable.grow, "__defaults__", (1,))
    assert fate(run(threads=3)) == expected


def test_a_dask_cluster_gives_the_same_result():
    distributed = pytest.importorskip("distributed")
    with distributed.Client(processes=False, dashboard_address=None) as client:
        assert fate(mk.diffuse(ROOMS, 700, seed=1, executor=client)) == fate(
            mk.diffuse(ROOMS, 700, seed=1)
        )


def test_until_all_are_out():
    cloud = mk.diffuse(ROOMS, 5000, seed=1)
    assert cloud.ticks == cloud.times[-1] == cloud.arrivals.max()
    assert cloud.out[-1] == cloud.density[0, 0] + cloud.density[4, 7] == 5000
    error = stats.sem(cloud.arrivals)
    assert cloud.arrivals.mean() == pytest.approx(mk.predict(ROOMS, 1).mean, abs=4 * error)
    assert fate(pickle.loads(pickle.dumps(cloud))) == fate(cloud)


def test_starts_take_turns_and_a_mask_is_drawn_from():
    turns = mk.diffuse(ROOMS, 5, 0, start=[(0, 0), (0, 2)])
    assert turns.starts.tolist() == turns.positions.tolist() == [[0, 0], [0, 2]] * 2 + [[0, 0]]
    assert turns.arrivals.tolist() == [0, -1, 0, -1, 0]
    mask = np.arange(8) < np.full((5, 1), 4)
    inside = mask & ~ROOMS.walls
    assert_drawn_from(mk.diffuse(ROOMS, 9000, 0, start=mask, seed=1).density, inside / inside.sum())
    assert mk.diffuse([[0, 1, 0, 0]], 50, 9, start="largest").density[0, 0] == 0


@pytest.mark.parametrize("tiling", ["square", "hex", "triangle"])
def test_each_move_is_one_long(tiling):
    maze = mk.generate(4, 4, tiling=tiling, wrap="torus", braid=1, seed=1)
    cloud = mk.diffuse(maze, 300, 1, start="anywhere", goal=[], rule="myopic")
    assert cloud.msd == pytest.approx([1])


def test_open_space_has_the_exponent_one_and_honest_errors():
    room = mk.Maze(np.zeros((201, 201)), "centre")
    clouds = [mk.diffuse(room, 2000, 512, seed=seed) for seed in range(40)]
    scores = [(cloud.exponent - 1) / cloud.exponent_error for cloud in clouds]
    assert stats.kstest(scores, "norm").pvalue > 1e-3
    assert clouds[0].fit()[2:] == (32, 512) and clouds[0].fit(2, 16)[2:] == (2, 16)
    pushed = mk.diffuse(room, 20_000, 100, drift=("up", 0.1), seed=1)
    assert pushed.displacement[-1] == pytest.approx([-10, 0], abs=0.2)


def test_a_timeout_leaves_the_cloud_of_an_earlier_tick():
    room = mk.Maze(np.zeros((9, 9)), "centre")
    stopped = mk.diffuse(room, 100, timeout=0.05, seed=1)
    assert stopped.timed_out
    assert fate(stopped) == fate(mk.diffuse(room, 100, stopped.ticks, seed=1))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"goal": []}, "no goal"),
        ({"maze": drawn("S#G")}, r"reached from \(0, 0\)"),
        ({"maze": [[0]]}, "no start"),
        ({"drift": "left:1"}, "for ever"),
        ({"drift": "north:0.1"}, "choose from up"),
        ({"drift": 0.1}, "a direction and a strength"),
        ({"drift": ("up", 2)}, "from 0 to 1"),
        ({"rule": "myopc"}, "did you mean"),
        ({"start": np.ones((2, 2), bool)}, "shape"),
        ({"start": ROOMS.walls}, "no open position"),
        ({"ticks": 5, "times": [6]}, "at most 5"),
        ({"fit": (9, 3)}, "at least 10"),
        ({"executor": object(), "timeout": 1}, "cannot go with"),
        ({"banana": 1}, "no option"),
    ],
)
def test_bad_input_is_refused(options, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.diffuse(**{"maze": ROOMS} | options)


def test_files_hold_the_arrays():
    cloud = mk.diffuse(ROOMS, 30, 40, seed=1)

    def saved(kind, **options):
        mk.save(cloud, file := io.BytesIO(), kind, **options)
        return io.BytesIO(file.getvalue())

    stored = np.load(saved("npz"))
    assert (stored["density"] == cloud.density).all() and stored["seed"] == 1
    rows = list(csv.DictReader(io.TextIOWrapper(saved("csv"))))
    assert [int(row["arrival"]) for row in rows] == cloud.arrivals.tolist()
    table = np.loadtxt(saved("csv", table="msd"), delimiter=",", skiprows=1)
    assert table[:, 1].tolist() == cloud.msd.tolist()
    assert Image.open(saved("gif", duration=0.5, fps=10)).n_frames == 5
    assert len(np.unique(Image.open(saved("png", panels="density")).convert("L"))) > 10
    with pytest.raises(mk.MazeError, match="no option 'fps'"):
        saved("png", fps=3)


def test_the_command(cli, tmp_path):
    mk.save(ROOMS, tmp_path / "maze.txt")
    options = "--particles", 40, "--ticks", 30, "--seed", 1, "--rule", "myopic"
    done = cli("diffuse", "maze.txt", *options, "--json", "-o", "a.csv", "--table", "density")
    cloud = mk.diffuse(ROOMS, 40, 30, seed=1, rule="myopic")
    assert json.loads(done.stdout)["msd"] == cloud.msd.tolist()
    assert (tmp_path / "a.csv").read_text().startswith("row,col,particles\n")
    refused = cli("diffuse", "maze.txt", "--fps", 3, "-o", "b.csv")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("start", ["centre", "anywhere"])
def test_the_default_fit_ends_before_the_cloud_fills_the_maze(start):
    cloud = mk.diffuse(np.zeros((101, 101)), 2000, 200_000, start=start, seed=1)
    assert cloud.exponent == pytest.approx(1, abs=0.07)
    assert cloud.fit(500, 200_000).exponent < 0.5
    with pytest.raises(mk.MazeError, match="fit's first tick"):
        mk.diffuse(np.zeros((5, 5)), 10, 100, start=start, fit=(100, 200))


def test_the_command_takes_lists_panels_and_a_file_of_starts(cli, tmp_path):
    mk.save(ROOMS, tmp_path / "maze.txt")
    np.save(tmp_path / "left.npy", np.arange(8) < np.ones((5, 1)))
    line = "diffuse", "maze.txt", "--particles", 20, "--ticks", "1k", "--start", "left.npy"
    files = "-o", "a.npz", "-o", "a.svg", "--panel", "msd,arrivals"
    assert cli(*line, "--times", "10, 100 1k", "--fit", "10,100", *files).returncode == 0
    with np.load(tmp_path / "a.npz") as saved:
        assert saved["times"].tolist() == [10, 100, 1000] and not saved["starts"][:, 1].any()
    assert "no commas inside" in cli(*line, "--times", "500,1,000").stderr
    assert "ends in .png" in cli(*line, "--panel", "msd", "-o", "a.csv").stderr
