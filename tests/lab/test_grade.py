import csv
import multiprocessing
import os
import signal
import subprocess
import sys
import time

import pytest
from naive import drawn, shortest_length

import mazekit as mk
from mazekit.experiments.grading import grade
from mazekit.lab.nasty import nasty_mazes

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

ROW, LONGER = drawn("S.G"), drawn("S..G")
RECURSIVE = """
def solve(maze):
    seen = set()
    def search(here):
        seen.add(here)
        if here in maze.goals:
            return [here]
        for there in maze.neighbours(here):
            if there not in seen and (rest := search(there)):
                return [here] + rest
    return search(maze.start)
"""


def submitted(folder, **bodies):
    """Each does its deed on the short row, and is right on the longer one."""
    for name, body in bodies.items():
        source = f"import os, sys, time\ndef solve(maze):\n if maze.goal[1] == 2:\n  {body}\n"
        (folder / f"{name}.py").write_text(source + " return 'R' * maze.goal[1]")
    return folder


@pytest.mark.parametrize(
    ("deed", "fault", "limit"),
    [
        ("while True: pass", "limit of 1 s", {"timeout": 1}),
        ("1 / 0", "a.py, line 4: ZeroDivisionError", {}),
        ("sys.exit(0)", "line 4: it called exit", {}),
        ("os._exit(0)", "exited with status 0, with no answer", {}),
        ("os.abort()", "signal 6", {}),
        ("input()", "EOFError", {}),
        ("while True: print('x' * 999)", "limit of 0.1 MB of output", {"max_output": 0.1}),
        ("return {1: 2}", "the answer must be", {}),
        ("os.kill(os.getppid(), 9)", "was killed", {}),
        pytest.param(
            "bytearray(100_000_000)",
            "limit of 30 MB of memory",
            {"memory": 30},
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits it"),
        ),
    ],
)
def test_a_mishap_costs_only_its_mark(tmp_path, deed, fault, limit):
    folder = submitted(tmp_path, a=deed, b="print('debugging')")
    first, second = grade(folder, [ROW, LONGER], workers=1, **{"timeout": 60} | limit).marks
    assert (first.mark, first.smallest_failure, second.mark, second.note) == (50, "0", 100, "")
    assert fault in first.note


@pytest.mark.parametrize("escape", ["None", "os.setsid()"][: 1 + (sys.platform == "linux")])
def test_a_stray_child_is_ended(tmp_path, escape):
    log = tmp_path / "pid"
    child = f"({escape}, open({str(log)!r}, 'w').write(str(os.getpid())), time.sleep(20))"
    wait = f"while not (os.path.exists({str(log)!r}) and os.path.getsize({str(log)!r})): pass"
    folder, began = submitted(tmp_path, a=f"os.fork() or {child}\n  {wait}"), time.monotonic()
    assert grade(folder, ROW, timeout=15).marks[0].mark == 100
    assert time.monotonic() - began < 15
    with pytest.raises(ProcessLookupError):
        os.kill(int(log.read_text()), 0)


def test_the_nasty_mazes_are_what_they_say_and_survive_a_file():
    mazes = nasty_mazes()
    lengths = {name: shortest_length(maze) for name, maze in mazes.items()}
    assert [name for name, length in lengths.items() if length is None] == ["shut-in", "no-path"]
    assert lengths["start-beside-goal"] == 1 and lengths["too-deep-for-recursion"] > 2000
    assert all(mk.loads(mk.dumps(maze)) == maze for maze in mazes.values())


def test_recursion_fails_only_where_it_is_too_deep(tmp_path):
    (file := tmp_path / "ada.py").write_text(RECURSIVE)
    (mark,) = grade(file, timeout=60).marks
    assert (mark.passed, mark.smallest_failure) == (mark.mazes - 1, "too-deep-for-recursion")
    assert "RecursionError" in mark.note
    (strict,) = grade(file, shortest=True, timeout=60).marks
    assert (strict.passed, strict.smallest_failure) == (mark.optimal, "many-loops")
    assert mark.optimal < mark.passed


def test_programs_functions_and_twins(tmp_path):
    for name in ("ada", "bob"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "s.py").write_text("def solve(maze: = 1" if name == "bob" else RECURSIVE)
    (script := tmp_path / "script").write_text('#!/bin/sh\ngrep -q S.E "$1" && echo RR\n')
    script.chmod(0o700)
    given = [*sorted(tmp_path.glob("*/s.py")), script, "run:echo RRR", "run:./none", lambda m: "RR"]
    found = grade(given, {"long": LONGER, "short": ROW}, timeout=60)
    assert [each.smallest_failure for each in found.marks] == [
        "",
        "short",
        "long",
        "short",
        "short",
        "long",
    ]
    assert "bob/s.py fails short: s.py, line 1: SyntaxError" in str(found)
    assert "cannot run './none'" in found.marks[4].note


def test_the_terrain_reaches_the_solver_and_the_check():
    field, costs = drawn("S. .G"), [[1, 1], [9, 1]]
    solvers = {
        "straight": lambda maze: [maze.start, *maze.neighbours(maze.start)[2:]],
        "cheap": lambda maze, costs: "RD" if costs[0, 1] < costs[1, 0] else "DR",
    }
    marks = grade(solvers, field, diagonal=True, costs=costs, timeout=60).marks
    assert [(each.passed, each.optimal) for each in marks] == [(1, 1), (1, 0)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(([],), "no submission"), (("none.py",), "cannot read"), ((len, [[[0, 0]]]), "0: .*no start")],
)
def test_bad_input(arguments, cause):
    with pytest.raises(mk.MazeError, match=cause):
        grade(*arguments)


def test_the_command(cli, tmp_path):
    submitted(tmp_path, **{"=1+1": "return 'L'", "b\x1b": "pass"})
    (tmp_path / "mazes").mkdir()
    mk.save(ROW, tmp_path / "mazes/row.txt")
    done = cli("grade", ".", "--mazes", "mazes", "-o", "marks.csv", "--timeout", 60)
    assert (done.returncode, "\x1b" in done.stdout) == (0, False)
    rows = [*csv.DictReader((tmp_path / "marks.csv").read_text().splitlines())]
    assert [(row["submission"], row["mark"]) for row in rows] == [
        ("'=1+1.py", "0.0"),
        ("b\\x1b.py", "100.0"),
    ]
    assert mk.load(tmp_path / "marks-failures/1_1-fails.txt") == ROW
    submitted(tmp_path, **{"=1+1": "pass"})
    cli("grade", ".", "--mazes", "mazes", "-o", "marks.csv", "--timeout", 60)
    assert not any((tmp_path / "marks-failures").iterdir())


def test_ctrl_c_ends_the_runs_quietly(tmp_path):
    log = tmp_path / "pid"
    submitted(tmp_path, a=f"open({str(log)!r}, 'w').write(str(os.getpid())); time.sleep(30)")
    mk.save(ROW, tmp_path / "row.txt")
    line = [sys.executable, "-m", "mazekit", "grade", "a.py", "--mazes", "row.txt", "--timeout=30"]
    with subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE) as command:
        while command.poll() is None and not (log.exists() and log.read_text()):
            time.sleep(0.02)
        command.send_signal(signal.SIGINT)
        assert (command.communicate()[1], command.returncode) == (b"", 130)
    with pytest.raises(ProcessLookupError):
        os.kill(int(log.read_text()), 0)


def mark_of_a_lazy_solver():
    return mk.grade({"lazy": lambda maze: None}, [mk.Maze([[0, 1, 0]], (0, 0), (0, 2))]).marks[0]


def test_a_worker_of_a_pool_may_grade():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(mark_of_a_lazy_solver).get(60).mark == 100


def test_a_full_disk_costs_no_student_a_mark(tmp_path):
    (tmp_path / "mine.py").write_text("def solve(maze): return [maze.start] * 100")
    limited = f"ulimit -f 1; exec {sys.executable} -B -m mazekit grade mine.py"
    done = subprocess.run(
        limited, shell=True, cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stdout) == (2, "") and "cannot write in" in done.stderr
