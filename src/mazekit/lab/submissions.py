"""Students' submissions: finding them, and giving each a name."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from mazekit.core.wording import printable
from mazekit.errors import MazeError
from mazekit.formats.table import format_for
from mazekit.lab.finding import as_solver
from mazekit.lab.folders import classify
from mazekit.lab.function_solver import Function
from mazekit.lab.functions import read_source, split
from mazekit.lab.programs import Program


class Source(NamedTuple):
    """A Python file, which only a child ever runs."""

    file: Path
    function: str
    text: bytes


Submission = Source | Program | Function


def find_submissions(given: Any, function: str) -> tuple[dict[str, Submission], list[str]]:
    """Solvers, files and folders of files, each under a name of its own; or a dict of them.

    The list names whatever else the folders hold.
    """
    found, skipped = [], []
    if isinstance(given, Mapping):
        found = [(str(name), "", _submission(each, function)) for name, each in given.items()]
    else:
        for each in (
            given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        ):
            if not (_is_file(each) and os.path.isdir(each)):  # noqa: PTH112
                found.append(_named(each, function))
                continue
            for file, is_submission in classify(Path(each), function):
                if is_submission:
                    name = file.relative_to(each).as_posix()
                    found.append((name, str(file), _submission(file, function)))
                else:
                    skipped.append(printable(str(file)))
    if not found:
        raise MazeError(
            "there is no submission: give Python files, compiled programs or a folder of them"
        )
    twins = Counter(short for short, _, _ in found)
    named: dict[str, Submission] = {}
    for number, (short, long, submission) in enumerate(found, 1):
        name = printable(long if long and twins[short] > 1 else short)
        named[f"{name} #{number}" if name in named else name] = submission
    return named, skipped


def _named(given: Any, function: str) -> tuple[str, str, Submission]:
    """A short name, one that tells it from others of that name, and the submission."""
    submission = _submission(given, function)
    if _is_file(given):
        return Path(given).name, os.fspath(given), submission
    assert not isinstance(submission, Source)
    return submission.name, "", submission


def _is_file(given: Any) -> bool:
    return isinstance(given, str | os.PathLike) and not str(given).startswith("run:")


def _submission(given: Any, function: str) -> Submission:
    if not _is_file(given):
        return as_solver(given)  # type: ignore[return-value]
    file, name = split(os.fspath(given), function)
    if file.suffix == ".py" or not file.is_file():
        return Source(file, name, read_source(file))
    if format_for(file.suffix.lower()):  # as from `--mazes *.txt`
        raise MazeError(f"{str(file)!r} looks like a maze: give --mazes its folder, or each file")
    if not os.access(file, os.X_OK):
        raise MazeError(f'{str(file)!r} is no Python file or program: compile it, or use "run:..."')
    return Program([str(file.absolute()), "{maze}", "{stdin}"])
