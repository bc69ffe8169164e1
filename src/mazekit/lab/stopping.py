"""Stopping a user's code, which cannot be asked to pause: in this thread, or in a child process."""

import math
import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from time import perf_counter
from typing import IO, NamedTuple

from mazekit.core.pacing import SLICE_SECONDS


class Stop(BaseException):
    """Raised inside a user's function. `except Exception` does not catch it."""


def within(seconds: float, task: Callable[[], None]) -> bool:
    """Whether a task ran to its end. Once time is up, `Stop` is raised in its Python code."""
    if seconds == math.inf:
        with suppress(Stop):
            task()
            return True
        return False
    import ctypes

    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    this_thread = ctypes.c_ulong(threading.get_ident())
    over, running, in_time = threading.Event(), True, True

    def watch() -> None:
        nonlocal in_time
        wait = min(seconds, threading.TIMEOUT_MAX)
        while not over.wait(wait) and running:  # Again and again, in case the task catches it.
            in_time, wait = False, SLICE_SECONDS
            interrupt(this_thread, ctypes.py_object(Stop))

    watcher = threading.Thread(target=watch, name="mazekit-watch", daemon=True)
    try:
        try:
            watcher.start()
            task()
        finally:
            running = False
            over.set()
            watcher.join()
    except Stop:
        over.set()
        return False
    return in_time


def fork() -> int:
    """`os.fork`, during which signals wait: Python drops what a handler raises in its hooks."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
    try:
        return os.fork()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


class Ending(NamedTuple):
    """How a child process ended."""

    status: int  #: its exit status, or minus the signal that ended it
    seconds: float
    stopped: str  #: the limit that it reached, if any


def supervise(
    pid: int,
    wait: Callable[[], int],
    seconds: float,
    outputs: Sequence[IO[bytes]],
    most_bytes: int,
    progress: Callable[[int], object] | None = None,
) -> Ending:
    """Wait for a child that leads its own process group, and then kill all that is left in it.

    Its output goes to files, not pipes, which a stray child of its own could hold open.
    """
    began, ended, stopped = perf_counter(), [], ""
    reaped = threading.Event()  # Ctrl-C during `join` can make a thread seem to have ended.

    def reap() -> None:
        try:
            ended.append((wait(), perf_counter() - began))
        finally:
            reaped.set()

    waiter = threading.Thread(target=reap, name="mazekit-wait")
    try:
        waiter.start()
        over = False
        while not (stopped or over):
            over = reaped.wait(min(SLICE_SECONDS, max(began + seconds - perf_counter(), 0)))
            if max(os.fstat(each.fileno()).st_size for each in outputs) > most_bytes:
                stopped = f"{most_bytes / 1e6:.3g} MB of output"
            elif not over and perf_counter() - began >= seconds:
                stopped = f"{seconds:g} s"
            elif progress:
                progress(0)
    finally:
        with suppress(OSError):
            if hasattr(os, "killpg"):
                os.killpg(pid, signal.SIGKILL)
        if not ended:  # It may have left its group.
            with suppress(OSError):
                os.kill(pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        if waiter.ident:
            waiter.join()
    return Ending(*ended[0], stopped)


def in_words(status: int) -> str:
    """An exit status, for a message."""
    if status >= 0:
        return f"it exited with status {status}"
    return f"it was ended by signal {-status} ({signal.strsignal(-status)})"
