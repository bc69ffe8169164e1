"""Importing and compiling, kept whole: half a load breaks every later call in the process."""

import logging  # noqa: F401 (see the end of this file)
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from mazekit.kernels.signals import TERMINATIONS, handling
from mazekit.kernels.stopwatch import uncounted

_loaders: list[int] = []  # the threads that are inside `loading`
_changed = threading.Condition()


@contextmanager
def loading() -> Iterator[None]:
    """For a block that imports or compiles. The `clock` stops, and Ctrl-C and forks wait for it."""
    with uncounted(), _signals_deferred():
        with _changed:
            _loaders.append(threading.get_ident())
        try:
            yield
        finally:
            with _changed:
                _loaders.remove(threading.get_ident())
                _changed.notify_all()


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """Python's handlers raise wherever the code happens to be. The system's are left alone."""
    arrived: dict[int, Any] = {}  # each signal, with the frame that it interrupted
    try:
        with handling([signal.SIGINT, *TERMINATIONS], arrived.__setitem__, callable):
            yield
    finally:
        for number, frame in arrived.items():
            if callable(handler := signal.getsignal(number)):
                handler(number, frame)


def _wait_for_loaders() -> None:
    """A child would inherit another thread's locks, and no thread to release them."""
    _changed.acquire()
    while True:
        importers = [each for each, frame in sys._current_frames().items() if _imports(frame)]
        if {*_loaders, *importers} <= {threading.get_ident()}:
            return
        _changed.wait(0.01)


def _imports(frame: FrameType | None) -> bool:
    """Whether a thread is in an import that this package began, with or without `loading`."""
    while frame and frame.f_code.co_filename != "<frozen importlib._bootstrap>":
        frame = frame.f_back
    while frame and not str(frame.f_globals.get("__name__")).startswith("mazekit."):
        frame = frame.f_back
    return frame is not None


# A fork runs the latest of these first. Ours must run before `logging` takes its lock, which a
# loader may need to finish, so `logging` must be imported first.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_wait_for_loaders, after_in_parent=_changed.release, after_in_child=_changed.release
    )
