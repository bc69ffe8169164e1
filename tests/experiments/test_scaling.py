import io
import json

import numpy as np
import pytest
from scipy import ndimage

import mazekit as mk


def assert_shows_itself(sweep):
    assert sweep.over in str(sweep) and "<img" in sweep._repr_html_()
    saved = json.loads(json.dumps(sweep.to_dict(), allow_nan=False))
    assert [run[sweep.over] for run in saved["runs"]] == [run.value for run in sweep.runs]
    sweep.save(file := io.BytesIO(), "csv")
    assert file.getvalue().split()[0].endswith(sweep.over.encode())


def test_brute_force_grows_as_the_area():
    sweep = mk.scaling("size", [64, 8, 16, 32, 128, 8], trials=30, seed=1, algorithm="kruskal")
    fit = sweep.exponents["brute-force"]["steps"]
    assert 1.7 < fit.low < 2 < fit.high < 2.3
    assert list(sweep.summary["brute-force"]) == [8, 16, 32, 64, 128]
    run = sweep.runs[-1]
    maze = mk.generate(128, 128, "kruskal", seed=run.maze_seed)
    assert mk.solve(maze, "brute-force").steps == run.steps == sweep.rerun(run).steps
    assert_shows_itself(sweep)


def test_a_censored_size_stays_in_the_table_but_not_in_the_fit():
    settings = {"solvers": "dfs", "trials": 5, "seed": 1}
    cut = mk.scaling("size", [4, 8, 16, 200], max_steps=600, **settings)
    assert cut.summary["dfs"][200].censored == 5 and "not in the fit" in str(cut)
    uncut = mk.scaling("size", [4, 8, 16], **settings)
    assert cut.exponents["dfs"]["steps"] == uncut.exponents["dfs"]["steps"]
    assert_shows_itself(cut)


def test_the_speed_up_of_particles_is_the_predicted_one():
    maze = mk.generate(5, 5, seed=1)
    sweep = mk.scaling("particles", [2, 20, 200], maze=maze, trials=100, seed=1, threads=1)
    exact = mk.predict(maze, particles=2).median / mk.predict(maze, particles=200).median
    assert sweep.speedup[200].low < exact < sweep.speedup[200].high
    assert sweep.efficiency[200].value == pytest.approx(sweep.speedup[200].value / 100)
    assert sweep.exact[2] / sweep.exact[200] == exact
    assert_shows_itself(sweep)


def test_threads_run_the_same_races():
    sweep = mk.scaling("threads", [1, 2], size=6, particles=500, trials=7, seed=1)
    one, two = sweep.curves["gas"].values()
    assert [run.steps for run in one] == [run.steps for run in two]
    assert [sweep.rerun(runs[0]).options["threads"] for runs in (one, two)] == [1, 2]
    ratios = [alone.seconds / both.seconds for alone, both in zip(one, two, strict=True)]
    assert sweep.speedup[2].value == np.median(ratios)
    assert sweep.efficiency[2].value == pytest.approx(np.median(ratios) / 2)
    assert_shows_itself(sweep)


def test_grids_stop_being_crossable_at_the_percolation_threshold():
    sweep = mk.scaling("density", [0, 0.37, 0.39, 0.41, 0.43, 0.45, 1], size=64, trials=150, seed=1)
    assert 0.39 < sweep.threshold.low < 0.4073 < sweep.threshold.high < 0.42
    assert (sweep.solvable[0].value, sweep.crossable[0].value, sweep.crossable[1].value) == (
        1,
        1,
        0,
    )
    for run in sweep.curves["side to side"][0.41][:40]:
        walls = mk.generate(64, 64, "noise", density=0.41, seed=run.maze_seed).walls
        pieces = ndimage.label(~walls)[0]
        assert (run.status == "solved") == bool(np.intersect1d(pieces[:, 0], pieces[:, -1]).any())
    assert_shows_itself(sweep)


@pytest.mark.parametrize("over", ["size", "particles", "threads", "density"])
def test_a_sweep_interrupted_after_one_run_shows_itself(over):
    def progress(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        mk.scaling(over, size=None if over == "size" else 5, progress=progress, max_steps=3)
    assert len(caught.value.partial.runs) == 1
    assert_shows_itself(caught.value.partial)


@pytest.mark.parametrize(
    ("over", "arguments", "cause"),
    [
        ("sise", {}, "did you mean 'size'"),
        ("size", {"values": []}, "values"),
        ("size", {"values": 5}, "values"),
        ("size", {"values": range(1, 10**12)}, "values"),
        ("size", {"values": [2.5]}, "whole"),
        ("size", {"values": [4, 10**6]}, "past the limit"),
        ("size", {"size": 5}, "varies size"),
        ("size", {"maze": [[0, 0]]}, "either a maze"),
        ("size", {"particles": 5}, "applies to none"),
        ("size", {"banana": None}, "no option 'banana'"),
        ("size", {"algorithm": False}, "unknown algorithm"),
        ("threads", {"device": "cuda"}, "takes no threads"),
        ("density", {"threads": 1, "executor": object()}, "not on both"),
        ("particles", {"values": [0]}, "at least 1"),
        ("particles", {"solvers": "bfs"}, "the gas alone"),
        ("threads", {"threads": 2}, "varies threads"),
        ("density", {"values": [40]}, "from 0 to 1"),
        ("density", {"solvers": "dfs"}, "no solver"),
    ],
)
def test_bad_input(over, arguments, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.scaling(over, **arguments)


def test_the_command(cli, tmp_path):
    line = "scaling", "size", "--values", "4, 8,16", "--solver", "bfs", "--trials", 3, "--seed", 2
    done = cli(*line, "--json", "-o", "a.svg", "--panel", "steps")
    expected = mk.scaling("size", [4, 8, 16], "bfs", trials=3, seed=2).exponents["bfs"]["steps"]
    assert json.loads(done.stdout)["exponents"]["bfs"]["steps"] == expected._asdict()
    assert "median steps" in (tmp_path / "a.svg").read_text()
    assert cli("scaling", "size", "--values", "four").returncode == 2


def test_counts_may_be_written_with_k(cli):
    done = cli("scaling", "particles", "--size", 3, "--values", "10,1k", "--trials", 1, "--json")
    assert [run["particles"] for run in json.loads(done.stdout)["runs"]] == [10, 1000]
    found = mk.compare(size=3, solvers="gas:particles=1.5k", trials=1)
    assert found.rerun(found.runs[0]).particles == 1500
