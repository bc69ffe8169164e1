"""Forked workers that run tasks side by side, and clear up after the children that they start."""

import ctypes
import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any

from mazekit.lab.stopping import fork

_SET_CHILD_SUBREAPER = 36  # of Linux's prctl: orphans become this process's children


def run_forked(
    task: Callable[[int], Any], count: int, workers: int
) -> Generator[tuple[int, Any], None, None]:
    """Yield each number below `count` with `task` of it, as they finish; None if its worker died.

    Workers are forks, so the task need not pickle, and nothing is imported again. They are no
    `multiprocessing.Process`, which a worker of a `Pool` may not start.
    """
    waiting = deque(range(count))
    pipes: dict[int, Any] = {}  # by each worker's pid
    busy: dict[Any, int] = {}

    def assign(pipe: Any = None) -> None:
        if pipe is None:
            pipe, far_end = Pipe()
            if not (pid := fork()):
                try:
                    _work(task, far_end, [pipe, *pipes.values()])
                finally:
                    os._exit(0)
            pipes[pid] = pipe
            far_end.close()
        busy[pipe] = waiting.popleft()
        pipe.send(busy[pipe])

    try:
        for _ in range(min(workers, count)):
            assign()
        while busy:
            ready: list[Any] = wait(list(busy))
            for pipe in ready:
                number = busy.pop(pipe)
                try:
                    answer = pipe.recv()
                except (EOFError, OSError):
                    answer = None
                if isinstance(answer, Exception):
                    raise answer
                if waiting:
                    assign(None if answer is None else pipe)
                yield number, answer
    finally:
        for pid, pipe in pipes.items():
            with suppress(OSError):
                pipe.send(None)  # Python drops the signal's exception if it comes in a finaliser.
                os.kill(pid, signal.SIGTERM)
        for pid in pipes:
            with suppress(ChildProcessError):  # SIGCHLD may be ignored.
                os.waitpid(pid, 0)


def _work(task: Callable[[int], Any], pipe: Connection, parents_ends: list[Connection]) -> None:
    for each in parents_ends:  # Else no worker would notice the end of its parent.
        each.close()
    gc.freeze()  # A collection in a fork would touch, and so copy, every page.
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C too, and ends us.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, _exit_once)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        with suppress(EOFError, OSError):
            while (number := pipe.recv()) is not None:
                try:
                    answer = task(number)
                except Exception as error:
                    answer = error
                _end_children()
                pipe.send(answer)
    finally:
        _end_children()


def _exit_once(*_: object) -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    raise SystemExit


def _end_children() -> None:
    """Those that left their run's process group come back to us as orphans, on Linux."""
    listing = Path(f"/proc/self/task/{os.getpid()}/children")
    with suppress(OSError):
        while children := [*map(int, listing.read_bytes().split())]:
            for child in children:
                os.kill(child, signal.SIGKILL)
            for child in children:
                os.waitpid(child, 0)
