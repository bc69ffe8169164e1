"""Any program as a solver. It gets the maze in a file or on standard input, and prints a path."""

import os
import re
import shlex
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import perf_counter
from typing import IO, Any, NamedTuple

from mazekit.core.maze import Maze
from mazekit.core.threads import thread_count
from mazekit.errors import MazeError, brief, one_of, whole
from mazekit.formats.costs import write_costs
from mazekit.formats.table import FORMATS
from mazekit.lab.answers import Answer, as_answer
from mazekit.lab.own import Attempt, OwnSolver, Progress, SolverError
from mazekit.lab.stopping import in_words, supervise
from mazekit.render.saving import save

_FIELD = re.compile(r"\{(maze|stdin|threads|seed|particles|costs|diagonal)(?::([\w-]+))?\}")
_FORMATS = [*(name for name, row in FORMATS.items() if row.writer), "png"]
_PARTICLES = 1000
_ERROR_TAIL = 4096  # bytes at the end of standard error in which to look for the cause of a crash


class Launch(NamedTuple):
    """All that starts one run of a program."""

    arguments: list[str]
    variables: dict[str, str]  #: its environment
    stdin: str  #: a file's name


class Program(OwnSolver):
    """A program as a solver. "run:COMMAND" is short for `Program("COMMAND")`.

    command: its words, or a line that is split as a shell would, though no shell runs it. In it,
        `{maze}` becomes the name of a file with the maze; without that, the maze is its standard
        input. `{threads}`, `{seed}`, `{particles}` and `{diagonal}` (0 or 1) become those options,
        and `{costs}` the name of a CSV file. `threads` also sets OMP_NUM_THREADS.
    format: the maze's format; by default the one that it was read in, or else `#` for walls.
        `{maze:csv}`, or the word `{stdin:csv}`, says the same in the command.

    It prints positions, moves, a picture with the path drawn, or "no path".

    >>> import sys, mazekit as mk
    >>> mine = Program([sys.executable, "-c", "print('RR')"])
    >>> mk.solve([[0, 0, 0]], mine, start=(0, 0), goal=(0, 2)).length
    2
    """

    def __init__(self, command: str | list[str], format: str | None = None) -> None:
        try:
            is_line = isinstance(command, str)
            words = shlex.split(str(command), posix=os.name != "nt") if is_line else command
            self.words = [os.fspath(word) for word in words]
        except (TypeError, ValueError) as error:
            raise MazeError(f"cannot read the command {brief(command)}: {error}") from None
        self.name = "run:" + (str(command).strip() if is_line else " ".join(self.words))
        fields = [found.groups() for word in self.words for found in _FIELD.finditer(word)]
        self.fields = {name for name, _ in fields}
        formats = {each for _, each in [*fields, ("", format)] if each}
        if len(formats) > 1:
            raise MazeError(
                f"a program gets the maze in one format, not {', '.join(sorted(formats))}"
            )
        self.format = one_of("format", formats.pop(), _FORMATS) if formats else None
        self.words = [word for word in self.words if not re.fullmatch(r"\{stdin(:.*)?\}", word)]
        if not self.words:
            raise MazeError('run: needs a command, as in "run:./a.out {maze}"')
        asked = [name for name in ("seed", "particles", "costs") if name in self.fields]
        self.options = ("threads", "diagonal", *asked)

    def __call__(self, maze: Maze) -> Any:
        """Its answer, unchecked."""
        return self.attempt(maze, {}, 0, float("inf"), None).answer

    def launch(self, maze: Maze, options: dict[str, Any], folder: Path) -> Launch:
        """Internal: write its input files in a folder."""
        format = self.format or ("text" if maze.on_squares else "json")
        suffixes = FORMATS[format].suffixes if format in FORMATS else (".png",)
        file = folder / f"maze{suffixes[0] if suffixes else '.txt'}"
        threads = thread_count(options.get("threads"))
        save(maze, file, format)
        if self.format is None and maze.source.style == "digits":
            # A program would take its heading for a row.
            file.write_bytes(file.read_bytes().partition(b"\n")[2])
        values = {
            "maze": file,
            "threads": threads,
            "seed": options.get("seed", 0),
            "particles": whole("particles", options.get("particles", _PARTICLES), 1),
            "diagonal": int(options.get("diagonal", False)),
            "costs": folder / "costs.csv",
        }
        if "costs" in self.fields:
            write_costs(folder / "costs.csv", maze, options.get("costs", 1), wall=0)
        words = [_FIELD.sub(lambda it: str(values.get(it[1], "")), word) for word in self.words]
        variables = dict(os.environ)
        if "threads" in options:
            variables["OMP_NUM_THREADS"] = str(threads)
        on_stdin = "stdin" in self.fields or "maze" not in self.fields
        return Launch(words, variables, str(file) if on_stdin else os.devnull)

    def attempt(
        self, maze: Maze, options: dict[str, Any], limit: int, seconds: float, progress: Progress
    ) -> Attempt:
        with TemporaryDirectory() as folder, TemporaryFile() as out, TemporaryFile() as err:
            arguments, variables, stdin = self.launch(maze, options, Path(folder))
            with Path(stdin).open("rb") as file:
                began = perf_counter()
                try:
                    child = subprocess.Popen(
                        arguments, env=variables, stdin=file, stdout=out, stderr=err,
                        start_new_session=True,
                    )  # fmt: skip
                except OSError as error:
                    raise MazeError(cannot_run(arguments[0], error)) from None
                starting = perf_counter() - began
            most_bytes = 64_000_000 + 64 * maze.walls.size
            ending = supervise(child.pid, child.wait, seconds, (out, err), most_bytes, progress)
            answer = None
            if not ending.stopped:
                answer = answer_of(maze, options.get("diagonal", False), ending.status, out, err)
        return Attempt(answer, starting + ending.seconds, stopped=ending.stopped)


def cannot_run(program: str, error: OSError) -> str:
    """Why a program did not start."""
    is_here = os.sep not in program and Path(program).is_file() and os.access(program, os.X_OK)
    return f"cannot run {program!r}: {error.strerror or error}" + f"; write ./{program}" * is_here


def answer_of(maze: Maze, diagonal: bool, status: int, out: IO[bytes], err: IO[bytes]) -> Answer:
    """What a program printed. Raises `SolverError` if it failed; "no path" may exit with 1."""
    out.seek(0)
    answer = as_answer(maze, out.read(), diagonal)
    if status == 0 or (status == 1 and answer.kind == "no-path"):
        return answer
    raise SolverError(in_words(status) + last_error_line(err))


def last_error_line(err: IO[bytes]) -> str:
    """The last line of standard error, to end a message."""
    err.seek(max(err.seek(0, os.SEEK_END) - _ERROR_TAIL, 0))
    lines = err.read().decode(errors="replace").strip().splitlines()
    return f": {lines[-1].strip()[:200]}" if lines else ""
