"""`grade`: a class's solvers on a set of mazes, and a mark for each."""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from mazekit.core.files import PathLike, Target, descriptor_of, writing
from mazekit.core.maze import Maze, as_maze
from mazekit.core.threads import thread_count
from mazekit.core.wording import duration, printable
from mazekit.errors import MazeError, flag, one_of, real, whole
from mazekit.experiments.tables import Table, as_csv, percent
from mazekit.formats import load
from mazekit.formats.costs import write_costs
from mazekit.lab.answers import Answer
from mazekit.lab.checking import Judge, Verdict
from mazekit.lab.running import Limits, preload, run
from mazekit.lab.submissions import find_submissions
from mazekit.lab.workers import run_forked
from mazekit.render.saving import check_destination, save

TIMEOUT, MEMORY, MAX_OUTPUT = 2.0, 512, 10
_LOST = Answer("unreadable", "the process that watched it was killed"), 0.0


class GradedRun(NamedTuple):
    """One submission on one maze."""

    submission: str  #: its name
    maze: str  #: the maze's name
    passed: bool  #: whether the answer was valid; with `shortest`, optimal
    optimal: bool  #: whether it was valid, and no path is shorter
    seconds: float  #: from the start of its process to the end
    note: str  #: the verdict in words


class Mark(NamedTuple):
    """One submission's row of the table."""

    submission: str  #: its name
    mark: float  #: the percentage of the mazes that it passed
    passed: int  #: how many it passed
    optimal: int  #: on how many its answer was also a shortest one
    mazes: int  #: how many there were
    seconds: float  #: of all its runs
    smallest_failure: str  #: the name of the smallest maze that it failed, or ""
    note: str  #: what went wrong there


def grade(
    submissions: Any,
    mazes: Any = None,
    *,
    function: str = "solve",
    format: str | None = None,
    wall: str | None = None,
    swap_colours: bool = False,
    unknown: str | None = None,
    shortest: bool = False,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
    timeout: float = TIMEOUT,
    memory: float = MEMORY,
    max_output: float = MAX_OUTPUT,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Grades:
    """Run each submission on each maze, in a child process with limits, and check its answer.

    This is no sandbox: a submission can do all that you can. It needs a system that can fork.

    submissions: Python files, "file.py:function", programs, "run:COMMAND", functions or folders of
        files; or a dict of them by name.
    mazes: mazes, files or folders of files; or a dict of them by name. By default `nasty_mazes()`,
        for which "nasty" also stands.
    function: what to call in a Python file, unless it is named there.
    format, wall, swap_colours, unknown: how to read the maze files, as for `load`. In the format
        "digits" each has its own costs.
    shortest: pass only a shortest path.
    diagonal, costs: as for `check`. A solver gets them as it would from `solve`.
    timeout, memory, max_output: each run's limits, in seconds, MB and MB.
    seed: for Python's `random`, and for a solver that asks for one.
    workers: how many run at once; by default one for each core.
    progress: is called with the runs done and their total.

    >>> marks = grade({"lazy": lambda maze: None}).marks
    >>> marks[0].passed, marks[0].smallest_failure, marks[0].note
    (2, 'one-column', 'there is a path, of length 5, but it returned None')
    """
    if not hasattr(os, "fork"):
        raise MazeError("grade needs a system that can fork, such as Linux, macOS or WSL")
    megabytes = real("memory", memory, 1, 1e9), real("max_output", max_output, 1e-3, 1e6)
    limits = Limits(real("timeout", timeout, 1e-3, 1e6), *(round(1e6 * it) for it in megabytes))
    options = {"diagonal": flag("diagonal", diagonal), "seed": whole("seed", seed), "threads": 1}
    shortest = flag("shortest", shortest)
    workers = thread_count(None) if workers is None else whole("workers", workers, 1, 1024)
    solvers, skipped = find_submissions(submissions, function)
    reading = {"format": format, "wall": wall, "swap_colours": swap_colours, "unknown": unknown}
    judges = _judges("nasty" if mazes is None else mazes, reading, options["diagonal"], costs)
    plan = [(student, maze) for student in solvers for maze in judges]

    def attempt(number: int) -> tuple[Answer, float]:
        student, maze = plan[number]
        judge = judges[maze]
        return run(solvers[student], judge.maze, options | judge.terrain, limits)

    preload(solvers.values())
    runs: dict[int, GradedRun] = {}
    failures: dict[str, tuple[str, Verdict]] = {}
    ranks = {name: (it.maze.walls.size, place) for place, (name, it) in enumerate(judges.items())}
    with closing(run_forked(attempt, len(plan), workers)) as outcomes:
        for number, outcome in outcomes:
            (student, maze), (answer, seconds) = plan[number], outcome or _LOST
            verdict = judges[maze].verdict(answer)
            passed, note = verdict.optimal if shortest else verdict.valid, printable(verdict.note)
            runs[number] = GradedRun(student, maze, passed, verdict.optimal, seconds, note)
            if not passed and (
                student not in failures or ranks[maze] < ranks[failures[student][0]]
            ):
                failures[student] = maze, verdict
            if progress:
                progress(len(runs), len(plan))
    return Grades([runs[number] for number in sorted(runs)], failures, skipped)


def _judges(
    given: Any, reading: dict[str, Any], diagonal: Any, costs: ArrayLike | None
) -> dict[str, Judge]:
    judges, mazes = {}, _named_mazes(given)
    if not any(map(_is_file, mazes.values())):
        for name in filter(reading.get, reading):
            raise MazeError(f"{name} is for maze files, and none is given")
    for key, each in mazes.items():
        name = printable(str(key))
        try:
            maze = load(each, **reading) if _is_file(each) else as_maze(each)
            judges[name] = Judge(maze, diagonal, costs)
        except MazeError as error:
            raise MazeError(f"{name}: " * (repr(name) not in str(error)) + str(error)) from None
    if not judges:
        raise MazeError("there is no maze to grade on")
    return judges


def _is_file(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def _named_mazes(given: Any) -> Mapping[Any, Any]:
    if isinstance(given, Mapping):
        return given
    named: dict[Any, Any] = {}
    several = isinstance(given, Iterable) and not isinstance(given, str)
    for number, each in enumerate(given if several and getattr(given, "ndim", 3) == 3 else [given]):
        if not _is_file(each):
            named[number] = each
        elif Path(each).is_dir():
            files = (file for file in sorted(Path(each).iterdir()) if not file.name.startswith("."))
            named |= {file: file for file in files if file.is_file()}
        elif each == "nasty":
            from mazekit.lab.nasty import nasty_mazes

            named |= nasty_mazes()
        else:
            named[each] = each
    return named


class Grades:
    """The answer of `grade`. Printing it gives the table."""

    runs: list[GradedRun]  #: a `GradedRun` for each submission and maze
    marks: list[Mark]  #: a `Mark` for each submission
    failures: dict[str, Verdict]  #: for each who failed any, the verdict on the smallest such maze
    skipped: list[str]  #: what the submissions' folders hold besides, such as helpers or C source

    def __init__(
        self, runs: list[GradedRun], failures: dict[str, tuple[str, Verdict]], skipped: list[str]
    ) -> None:
        self.runs, self.marks, self.skipped = runs, [], skipped
        self.failures = {student: verdict for student, (_, verdict) in failures.items()}
        groups: dict[str, list[GradedRun]] = {}
        for each in runs:
            groups.setdefault(each.submission, []).append(each)
        for student, own in groups.items():
            passed, optimal = sum(it.passed for it in own), sum(it.optimal for it in own)
            maze, verdict = failures.get(student, ("", None))
            note = "" if verdict is None else printable(verdict.note)
            mark = round(100 * passed / len(own), 2)
            seconds = round(sum(it.seconds for it in own), 3)
            self.marks.append(Mark(student, mark, passed, optimal, len(own), seconds, maze, note))

    def to_dict(self) -> dict[str, Any]:
        """The marks and the runs as plain values, as `--json` prints them."""
        rows = {name: [row._asdict() for row in getattr(self, name)] for name in ("marks", "runs")}
        return rows | {"skipped": self.skipped}

    @staticmethod
    def kind_of(target: Target, format: str | None = None) -> str:
        """Internal: the kind of file that `save` would write. Raises if there is none."""
        check_destination(target, format)
        if format is None:
            path = Path(target)  # type: ignore[arg-type]
            format = "csv" if descriptor_of(path) is not None else path.suffix or path.name
        return one_of("kind of file", format.lstrip("."), ("csv", "json"))

    def save(self, target: Target, format: str | None = None) -> None:
        """Write the marks.

        target: the file's name, or a binary file object.
        format: "csv", or "json" to add every run. By default the target's suffix tells.
        """
        is_csv = self.kind_of(target, format) == "csv"
        text = as_csv([Mark._fields, *self.marks]) if is_csv else json.dumps(self.to_dict()) + "\n"
        with writing(target) as file:
            file.write(text.encode())

    def save_failures(self, folder: PathLike) -> None:
        """Write each student's smallest failing maze, and a picture of the fault, in a folder.

        They are NAME-fails.txt (.json for cells) and NAME-fails.png, with any costs in
        NAME-fails.csv. Such files are removed for a student who now passes.
        """
        taken: set[str] = set()
        for student in (each.submission for each in self.marks):
            stem = re.sub(r"[^\w-]+", "_", student.removesuffix(".py")).strip("_")[-50:]
            while stem.casefold() in taken:
                stem += "_"
            taken.add(stem.casefold())
            files = [Path(folder, f"{stem}-fails.{it}") for it in ("txt", "json", "png", "csv")]
            (text, cells, png, table), stale = files, set(files)
            if (verdict := self.failures.get(student)) is not None:
                Path(folder).mkdir(parents=True, exist_ok=True)
                maze: Maze = verdict.maze
                save(maze, file := text if maze.on_squares else cells)
                save(verdict, png, title=printable(verdict.note)[:80])
                stale -= {file, png}
                if (costs := verdict.options.get("costs")) is not None:
                    write_costs(table, maze, costs, wall=math.inf)
                    stale.remove(table)
            for file in stale:
                file.unlink(missing_ok=True)

    def _table(self) -> Table:
        rows = [["submission", "mark", "passed", "optimal", "time"]]
        for each in self.marks:
            counts = f"{each.passed:,}", f"{each.optimal:,}", duration(each.seconds)
            rows.append([each.submission, percent(each.passed / each.mazes), *counts])
        mazes = self.marks[0].mazes
        return Table(f"Marks on {mazes:,} maze{'s' * (mazes > 1)}", rows)

    def __str__(self) -> str:
        failed = [each for each in self.marks if each.note]
        lines = [f"{it.submission} fails {it.smallest_failure}: {it.note}" for it in failed]
        skipped = f"Not marked: {', '.join(self.skipped)}" * bool(self.skipped)
        return "\n\n".join(filter(None, [self._table().text(), "\n".join(lines), skipped]))

    __repr__ = __str__
