"""How many threads to use, and sharing kernel calls among them."""

import os
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from mazekit.errors import whole
from mazekit.kernels import engine, uncounted

MAX_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """The user's number of threads, checked, or one for each core that this process may use."""
    if threads is not None:
        return whole("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_out(task: Callable[[int], None], count: int, threads: int) -> None:
    """Call `task` with 0 to `count` - 1, on this thread and others. Each call must be short."""
    waiting = deque(range(count))

    def work() -> None:
        while True:
            try:
                number = waiting.popleft()
            except IndexError:
                return
            task(number)

    others = []
    try:
        with suppress(RuntimeError):  # The system has no more threads: fewer will do the work.
            for _ in range(min(threads, count) - 1 if engine.compiled else 0):
                others.append(_pool().submit(work))
        work()
    finally:
        waiting.clear()
        for other in others:  # Even after Ctrl-C, none may be left at work on the caller's arrays.
            other.exception()
    for other in others:
        other.result()


@cache
def _pool() -> Any:
    """Threads that outlive a call, since starting one costs as much as a small race."""
    with uncounted():
        from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(MAX_THREADS, "mazekit")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)
