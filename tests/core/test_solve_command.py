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
        (["solve", "-", "-o", "out.png", "--style", "thin"], "lattice"),
        (["solve", "-", "--max-steps", "1.5"], "not a count"),
        (["solve"], "FILE"),
        (["slove"], "did you mean 'solve'"),
    ],
)
def test_bad_input_is_one_line_and_status_2(cli, arguments, cause):
    done = cli(*arguments, stdin=MAZE)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert "\x1b" not in done.stderr


@pytest.mark.parametrize("command", ["solve", "compare"])
def test_a_folder_as_output_is_refused_before_the_work(cli, tmp_path, command):
    (tmp_path / "out.png").mkdir()
    done = cli(command, "-", "-o", "out.png", stdin=MAZE)
    assert (done.returncode, done.stdout) == (2, "")
    assert "it is a folder" in done.stderr


def test_the_answer_survives_a_picture_that_cannot_be_made(cli, tmp_path):
    done = cli("solve", "-", "--layers", "counts", "-o", "out.png", stdin=MAZE)
    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
    assert done.stdout.startswith("Solved")


@pytest.mark.parametrize("count", ["2000", "2,000", "2e3", "2K", "0.002m"])
def test_counts_as_people_write_them(cli, count):
    done = cli("solve", "-", "--solver", "gas", "--particles", count, "-o", "-", stdin=MAZE)
    assert "*SooF*" in done.stdout and "of 2,000 won" in done.stdout


def test_compare_takes_names_split_by_commas(cli):
    solvers = "--solver", "dfs,bfs", "--solver", "gas:particles=2,threads=1"
    done = cli("compare", "-", *solvers, "--trials", 1, "--json", stdin=MAZE)
    assert list(json.loads(done.stdout)["summary"]) == ["dfs", "bfs", solvers[-1]]


def test_help_is_also_a_command(cli):
    assert cli("help", "solve").stdout == cli("solve", "--help").stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("generate 9 -a wi", ["wilson"]),
        ("dataset 9 9 --algorithm kr", ["kruskal"]),
        ("compare --solver tr", ["tremaux"]),
        ("predict x --solver random", ["random-mouse", "random-walk"]),
        ("analyze x --format pi", ["picture", "pixels"]),
        ("convert x --to p", ["png", "pdf"]),
        ("scaling de", ["density"]),
    ],
)
def test_the_shell_completes_names(cli, typed, offered):
    words = {"COMP_WORDS": f"mazekit {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert cli(_MAZEKIT_COMPLETE="complete_bash", **words).stdout.split() == offered


def test_the_demo_solves_with_every_classic_solver(cli):
    done = cli("demo", "--seed", 1)
    assert (done.returncode, done.stdout.count("Solved by")) == (0, 7)


def test_to_names_the_kind_of_file_for_a_pipe(cli):
    done = cli("solve", "-", "--to", "svg", stdin="S..E\n####\n")
    assert done.stdout.rstrip().endswith("</svg>") and "Solved" in done.stderr


def test_json_refuses_the_options_of_a_picture_that_it_would_not_draw(cli):
    done = cli("solve", "-", "--json", "--theme", "dark", stdin="S..E\n####\n")
    assert done.returncode == 2 and "--theme needs a file" in done.stderr
