"""Forked workers that run tasks side by side, and clear up after the children that they start."""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

_SET_CHILD_SUBREAPER = 36  # of Linux's prctl: orphans become this process's children


def run_forked(
    task: Callable[[int], Any], count: int, workers: int
) -> Generator[tuple[int, Any], None, None]:
    """Yield each number below `count` with `task` of it, as they finish; None if its worker died.

    Workers are forks, so the task need not pickle, and nothing is imported again.
    """
    context, waiting = multiprocessing.get_context("fork"), deque(range(count))
    processes: list[Any] = []
    busy: dict[Any, int] = {}

    def assign(pipe: Any = None) -> None:
        if pipe is None:
            pipe, far_end = context.Pipe()
            processes.append(context.Process(target=_work, args=(task, far_end, [pipe, *busy])))
            processes[-1].start()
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
        for process in processes:
            process.terminate()
        for process in processes:
            process.join()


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
            while True:
                number = pipe.recv()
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
