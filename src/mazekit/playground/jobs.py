"""Work that may take long runs on a thread, and is dropped once nobody wants it."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeVar

from mazekit.errors import MazeError
from mazekit.kernels import cool_down

T = TypeVar("T")
Check = Callable[..., None]  #: raises `Stale` if the work should stop; it serves as a `progress`

MAX_SECONDS = 120.0  #: for any request, with the compiling of a first run


class Stale(Exception):
    """A newer edit has made the work pointless, or the page has stopped waiting for it."""


async def run(
    task: Callable[[Check], T],
    is_current: Callable[[], bool] = lambda: True,
    turn: AbstractContextManager[Any] | None = None,
) -> T:
    """A task's answer. It is given a check to call now and then.

    Tasks that cannot call it take `turn`s with their kind, so that the stale ones never start.
    """
    abandoned, answer = threading.Event(), Future[T]()

    def check(*_steps: object) -> None:
        if abandoned.is_set() or not is_current():
            raise Stale

    def work() -> None:
        if answer.set_running_or_notify_cancel():
            try:
                with turn or nullcontext():
                    check()
                    cool_down()  # One long job must not make all the short ones compile.
                    answer.set_result(task(check))
            except BaseException as error:
                answer.set_exception(error if isinstance(error, Exception) else Stale())

    # No pool: its threads are joined at exit, and a user's solver may never return.
    threading.Thread(target=work, name="mazekit-play", daemon=True).start()
    try:
        found = await asyncio.wait_for(asyncio.wrap_future(answer), MAX_SECONDS)
        check()
        return found
    except TimeoutError:
        raise MazeError(f"that took more than the limit of {MAX_SECONDS:g} s") from None
    finally:
        abandoned.set()
