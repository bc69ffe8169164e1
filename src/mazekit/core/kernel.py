"""Hot loops, written once and run either by Python or compiled by Numba.

Loading Numba costs more than solving a classroom maze, so a `@kernel` runs as plain Python
until the process has done, or is about to do, enough work to pay for it. Both ways agree when
a kernel keeps to these rules:

- It takes numbers, arrays and tuples of them, returns numbers, and allocates nothing.
- It uses arrays only by `a[i]`, `a[i, j]`, `len(a)`, `a.shape` and flat views `a[i:j]`.
  Uncompiled they arrive as memoryviews, whose elements are Python's own numbers.
- Arithmetic that should wrap says so with `u64`, `i64` or `u32`. `a[u64(i)]` also spares
  compiled code the test for a negative index.
- No variable is `u64` on one branch and signed on another: Numba would make it a float.
- It calls only `@helper` and `@kernel` functions, by a bare global name.

MAZEKIT_COMPILE=always or never overrides the choice.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import update_wrapper
from time import perf_counter
from types import CodeType, FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

_PATIENCE = 0.15  # seconds of uncompiled work that loading Numba is worth
_SECONDS_PER_ELEMENT = 1e-6  # about what Python takes for one turn of an inner loop


class _Engine:
    """The process's choice between Python and Numba."""

    mode = os.environ.get("MAZEKIT_COMPILE", "auto")
    compiled = mode == "always"
    spent = 0.0


class _Overhead(threading.local):
    """Seconds that this thread has spent loading Numba and compiling."""

    seconds = 0.0


engine = _Engine()
overhead = _Overhead()


def clock() -> float:
    """A stopwatch, in seconds, that stands still while this thread compiles."""
    return perf_counter() - overhead.seconds


@contextmanager
def uncounted() -> Iterator[None]:
    """Stop this thread's `clock` for a block that loads or compiles."""
    began = clock()
    try:
        yield
    finally:
        overhead.seconds += clock() - began


def expect(work: float) -> None:
    """Announce about `work` turns of an inner loop, where the arrays' sizes do not show it."""
    if engine.mode != "never" and engine.spent + work * _SECONDS_PER_ELEMENT > _PATIENCE:
        engine.compiled = True


def warm_up() -> None:
    """Use compiled code from now on, however small the mazes. Call it before timing anything."""
    expect(float("inf"))


def helper(function: F) -> F:
    """Mark a function that kernels call. It is inlined there, and stays plain Python here."""
    function.__dict__["is_helper"] = True
    return function


def native(address: str) -> Callable[[F], F]:
    """Mark a helper that compiled code replaces with the object at a table address."""

    def mark(function: F) -> F:
        function.__dict__["native"] = address
        return function

    return mark


@native("core.intrinsics:uint64")
def u64(value: int) -> int:
    """The low 64 bits, unsigned."""
    return value & 0xFFFF_FFFF_FFFF_FFFF


@native("core.intrinsics:uint32")
def u32(value: int) -> int:
    """The low 32 bits, unsigned."""
    return value & 0xFFFF_FFFF


@native("core.intrinsics:int64")
def i64(value: int) -> int:
    """The low 64 bits, signed."""
    return ((int(value) + 2**63) & 0xFFFF_FFFF_FFFF_FFFF) - 2**63


@native("core.intrinsics:trailing_zeros")
def trailing_zeros(value: int) -> int:
    """The place of the lowest set bit of a value that is not 0."""
    return (value & -value).bit_length() - 1


@native("core.intrinsics:prefetch")
def prefetch(array: Any, index: int) -> None:
    """Have the processor fetch an element that may soon be written. Any index is safe."""


class Kernel(Generic[P, R]):
    """A function that runs in Python or compiled, as the module's docstring describes."""

    def __init__(self, function: Callable[P, R], bound: dict[str, Any] | None = None) -> None:
        update_wrapper(self, function)
        self.function: Any = function
        self.bound = bound or {}
        self._plain: Callable[..., R] | None = None
        self._compiled: Callable[..., R] | None = None

    def bind(self, **names: Any) -> "Kernel[P, R]":
        """A variant in which some global names, here and in every callee, mean something else.

        This is how a kernel takes a function or a compile-time constant: Numba cannot cache
        closures or function arguments. Bind once and keep the variant.
        """
        return Kernel(self.function, self.bound | names)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if not engine.compiled:
            expect(_largest(args))
            if not engine.compiled:
                return self._interpret(args)
        if self._compiled is None:
            with uncounted():
                from mazekit.core.compiler import compile_kernel, lock

                with lock:  # Else a second thread compiles it again while the first one is timed.
                    self._compiled = self._compiled or compile_kernel(self, args)
        return self._compiled(*args)

    def _interpret(self, args: tuple[Any, ...]) -> R:
        if self._plain is None:
            self._plain = translate(self, lambda function: function, lambda function: function)
        began = perf_counter()
        answer = self._plain(*map(_as_python, args))
        engine.spent += perf_counter() - began
        return answer


def kernel(function: Callable[P, R]) -> Kernel[P, R]:
    """Make a `Kernel` of a function. Call it with positional arguments."""
    return Kernel(function)


def translate(
    root: Kernel[..., Any],
    on_helper: Callable[[Any], Any],
    on_native: Callable[[Any], Any],
) -> FunctionType:
    """A copy of a kernel's function whose callees have been passed through a compiler."""

    def rebuild(function: Any, bound: dict[str, Any]) -> FunctionType:
        scope = dict(function.__globals__)
        for name, value in globals_used(function, bound).items():
            if isinstance(value, Kernel):
                value = on_helper(rebuild(value.function, bound | value.bound))
            elif hasattr(value, "native"):
                value = on_native(value)
            elif hasattr(value, "is_helper"):
                value = on_helper(rebuild(value, bound))
            scope[name] = value
        return FunctionType(function.__code__, scope, function.__name__, function.__defaults__)

    return rebuild(root.function, root.bound)


def globals_used(function: Any, bound: dict[str, Any]) -> dict[str, Any]:
    """The global names that a function mentions, with their values."""
    code: CodeType = function.__code__
    scope = function.__globals__ | bound
    return {name: scope[name] for name in code.co_names if name in scope}


def _largest(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0


def _as_python(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.data
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_as_python, value))
    return value
