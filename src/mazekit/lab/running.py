"""Running one submission on one maze, in a child process with limits."""

import faulthandler
import json
import math
import os
import random
import signal
import sys
import warnings
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, gettempdir
from typing import IO, Any, NamedTuple, NoReturn

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.lab.answers import Answer, as_answer
from mazekit.lab.folders import imports_with_helpers
from mazekit.lab.function_solver import Function
from mazekit.lab.functions import FromFile, compiled, describe
from mazekit.lab.own import SolverError
from mazekit.lab.programs import Launch, Program, answer_of, cannot_run, last_error_line
from mazekit.lab.stopping import Ending, fork, in_words, supervise
from mazekit.lab.submissions import Source, Submission

_LIBRARIES = ("networkx", "scipy", "numpy", "pandas", "matplotlib", "queue", "heapq", "dataclasses")
_BLOCK = 1 << 16  # bytes; no less than a file system gives out at a time
_RECURSION_LIMIT = 1000  # Python's own


class Limits(NamedTuple):
    """What one run may use."""

    seconds: float
    memory: int  #: bytes
    output: int  #: bytes
    in_use: int = 0  #: the memory that Python and mazekit have already, which does not count


class _Files(NamedTuple):
    """Where a child writes."""

    out: IO[bytes]
    err: IO[bytes]
    reply: IO[bytes]  #: a function's answer, or why a program did not start


def preload(submissions: Iterable[Submission]) -> None:
    """Compile them and import their well-known libraries: once, and not in every child."""
    import_module("resource")
    sources = [each for each in submissions if isinstance(each, Source)]
    for source in sources:
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            compiled(source.text, str(source.file))
    for module in sorted(
        {name for it in sources for name in imports_with_helpers(it.file, it.text)}
    ):
        if module.partition(".")[0] in _LIBRARIES and "__" not in module:
            with suppress(Exception):  # It is no module, or its own import will say what is wrong.
                import_module(module)


def run(
    submission: Submission, maze: Maze, options: dict[str, Any], limits: Limits
) -> tuple[Answer, float]:
    """Its answer and seconds. Whatever else happens is an unreadable answer that says so."""
    with TemporaryFile() as out, TemporaryFile() as err, TemporaryFile() as reply:
        files = _Files(out, err, reply)
        if isinstance(submission, Program):
            with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                launch = submission.launch(maze, options, Path(folder))
                ending = _fork(launch, maze, options, limits, files)
        else:
            ending = _fork(submission, maze, options, limits, files)
        try:
            if ending.stopped:
                raise SolverError(f"reached the limit of {ending.stopped}")
            _check_room(files)
            if reply.seek(0, os.SEEK_END) or not isinstance(submission, Program):
                return _read_reply(maze, options["diagonal"], ending.status, files), ending.seconds
            return answer_of(maze, options["diagonal"], ending.status, out, err), ending.seconds
        except SolverError as error:
            return Answer("unreadable", str(error)), ending.seconds


def _check_room(files: _Files) -> None:
    """A full disk may have cut an answer short, and that must not cost a student the mark."""
    out, err, reply = (os.fstat(each.fileno()).st_size for each in files)
    try:
        os.pwrite(files.err.fileno(), b"?", max(out, err, reply) + _BLOCK)
        os.ftruncate(files.err.fileno(), err)
    except OSError as error:
        raise MazeError(f"cannot write in {gettempdir()!r}: {error.strerror}") from None


def _fork(
    job: Launch | Source | Function,
    maze: Maze,
    options: dict[str, Any],
    limits: Limits,
    files: _Files,
) -> Ending:
    if not isinstance(job, Launch):
        limits = limits._replace(in_use=_memory_in_use())
    if not (pid := fork()):
        _run_in_child(job, maze, options, limits, files)

    def wait() -> int:
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    return supervise(pid, wait, limits.seconds, files, limits.output)


def _run_in_child(
    job: Launch | Source | Function,
    maze: Maze,
    options: dict[str, Any],
    limits: Limits,
    files: _Files,
) -> NoReturn:
    """Replies in JSON: unpickling would run a submission's code in the parent."""
    out, err, reply = files
    pid, status = os.getpid(), 1
    try:
        try:
            os.setsid()
            stdin = os.open(job.stdin if isinstance(job, Launch) else os.devnull, os.O_RDONLY)
            for standard, descriptor in enumerate((stdin, out.fileno(), err.fileno())):
                os.dup2(descriptor, standard)
            faulthandler.disable()  # It would write to the parent's standard error.
            for each in ("SIGINT", "SIGTERM", "SIGHUP", "SIGPIPE", "SIGXFSZ"):
                signal.signal(getattr(signal, each), signal.SIG_DFL)
            _restrict(limits)
            answer = _execute(job) if isinstance(job, Launch) else _call(job, maze, options)
        except BaseException as error:
            note = str(error) if isinstance(error, MazeError) else describe(error)
            if isinstance(error.__cause__ or error, MemoryError):
                note = f"reached the limit of {limits.memory / 1e6:g} MB of memory"
            answer = Answer("unreadable", note)
        if os.getpid() == pid:  # Not a fork that it made.
            reply.write(_encoded(answer, maze, options["diagonal"]))
            reply.flush()
        status = 0
    finally:
        os._exit(status)


def _restrict(limits: Limits) -> None:
    import resource

    for kind, most in (
        (resource.RLIMIT_DATA, limits.in_use + limits.memory),
        (resource.RLIMIT_FSIZE, limits.output + 1),
        (resource.RLIMIT_CPU, math.ceil(limits.seconds * (os.cpu_count() or 1)) + 1),  # a backstop
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError, OSError):  # It is lower already, or the system has no such limit.
            resource.setrlimit(kind, (most, most))


def _memory_in_use() -> int:
    try:
        return int(Path("/proc/self/statm").read_bytes().split()[5]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 1 << 50  # With no telling, it gets no limit.


def _execute(launch: Launch) -> Answer:
    try:
        os.execvpe(launch.arguments[0], launch.arguments, launch.variables)
    except OSError as error:
        return Answer("unreadable", cannot_run(launch.arguments[0], error))


def _call(job: Source | Function, maze: Maze, options: dict[str, Any]) -> Any:
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(standard, mode, encoding="utf-8", errors="replace", closefd=False)
        for standard, mode in enumerate("rww")
    )
    depth, frame = 0, sys._getframe()
    while frame := frame.f_back:  # type: ignore[assignment]
        depth += 1
    sys.setrecursionlimit(depth + _RECURSION_LIMIT)
    random.seed(options["seed"])
    if isinstance(job, Source):
        sys.argv = [str(job.file)]
        job = Function(FromFile(*job, alone=True))
    return job.call(maze, options)


def _encoded(given: Any, maze: Maze, diagonal: bool) -> bytes:
    """A plain list goes as it is: each page of NumPy that a fork touches must be copied."""
    if given.__class__ is list:
        with suppress(TypeError, ValueError):
            return json.dumps(["list", given]).encode()
    kind, content = as_answer(maze, given, diagonal)
    return json.dumps([kind, np.asarray(content).tolist()]).encode()


def _read_reply(maze: Maze, diagonal: bool, status: int, files: _Files) -> Answer:
    _, err, reply = files
    reply.seek(0)
    try:
        kind, content = json.load(reply)
    except (ValueError, RecursionError):
        raise SolverError(f"{in_words(status)}, with no answer{last_error_line(err)}") from None
    if kind == "list":
        return as_answer(maze, content, diagonal)
    if kind == "moves":
        return Answer(kind, np.array(content, np.uint8))
    is_array = kind in ("positions", "marks")
    return Answer(
        kind, np.array(content, np.int64).reshape(-1, len(maze.shape)) if is_array else content
    )
