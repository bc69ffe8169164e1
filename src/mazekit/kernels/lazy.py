"""A `cached_property` that is safe after a fork.

Python 3.11's has one lock for all the objects of a class. Threads then take turns, and a child
that is forked while one of them holds it waits for ever. Python 3.12 dropped the lock.
"""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

T = TypeVar("T")


class cached_property(functools.cached_property[T]):
    """As in Python 3.12: two threads that ask at once may each compute the value."""

    def __init__(self, function: Callable[[Any], T]) -> None:
        super().__init__(function)
        self.lock = nullcontext()
