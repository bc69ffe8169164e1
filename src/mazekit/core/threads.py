"""How many threads to use."""

import os

from mazekit.core.errors import whole

MAX_THREADS = 1024


def thread_count(threads: int | None) -> int:
    """The user's number of threads, checked, or one for each core that this process may use."""
    if threads is not None:
        return whole("threads", threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
