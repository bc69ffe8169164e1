import json

import pytest

import mazekit as mk

MAZE = "3 x 6\n******\n*S  F*\n******\n"
SHUT = "3 x 6\n******\n*S *F*\n******\n"


def test_the_picture_the_summary_and_the_path(cli):
    done = cli("solve", "-", "--solver", "DFS", "--path", stdin=MAZE)
    lines = done.stdout.splitlines()
    assert (done.returncode, done.stderr, lines[1]) == (0, "", "*SooF*")
    assert lines[3].startswith("Solved by dfs: length 3, ")
    assert lines[4:] == ["(1, 1)", "(1, 2)", "(1, 3)", "(1, 4)"]
    assert mk.loads(done.stdout) == mk.loads(MAZE)


def test_json_is_the_library_s_result(cli):
    done = cli("solve", "-", "--solver", "gas", "--particles", 7, "--seed", 3, "--json", stdin=MAZE)
    expected = mk.solve(mk.loads(MAZE), "gas", particles=7, seed=3).to_dict()
    assert json.loads(done.stdout) | {"seconds": 0} == expected | {"seconds": 0}


@pytest.mark.parametrize("solver", ["shortest", "random-mouse", "gas"])
def test_no_path_is_status_1(cli, solver):
    done = cli("solve", "-", "--solver", solver, stdin=SHUT)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "No path exists.")


def test_giving_up_is_status_3(cli):
    done = cli("solve", "-", "--solver", "random-walk", "--max-steps", 2, stdin=MAZE)
    assert done.returncode == 3
    assert "limit of 2 steps" in done.stdout


def test_costs_come_from_a_file(cli, tmp_path):
    (tmp_path / "costs.csv").write_text("1;1;1;1;1;1\r\n1;1;2.5;1;4;1\r\n1;1;1;1;1;1\r\n\r\n")
    done = cli("solve", "-", "--costs", "costs.csv", "--json", stdin=MAZE)
    assert json.loads(done.stdout)["length"] == 7.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "missing\x1b[2J.txt"], "missing"),
        (["solve", "-", "--solver", "brute"], "did you mean 'brute-force'"),
        (["solve", "-", "--start", "0,0"], "on a wall"),
        (["solve", "-", "--goal", "9,9"], "outside"),
        (["solve", "-", "--goal", "1.5"], "not a position"),
        (["solve", "-", "--particles", "5"], "no option 'particles'"),
        (["solve", "-", "--seed", "x"], "--seed"),
        (["solve", "-", "--sovler", "dfs"], "--solver"),
        (["solve", "-", "-o", "nowhere/out.png"], "no such folder"),
        (["solve"], "FILE"),
        (["slove"], "did you mean 'solve'"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, arguments, cause):
    done = cli(*arguments, stdin=MAZE)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert "\x1b" not in done.stderr


def test_the_demo_solves_with_every_classic_solver(cli):
    done = cli("demo", "--seed", 1)
    assert (done.returncode, done.stdout.count("Solved by")) == (0, 7)
