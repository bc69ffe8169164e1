"""The `@kernel` decorator, and the process's choice between Python and Numba."""

import os
from collections.abc import Callable
from functools import update_wrapper
from time import perf_counter
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from mazekit.kernels.loading import loading
from mazekit.kernels.translation import Bindings, is_bindable, translate

P = ParamSpec("P")
R = TypeVar("R")

_PATIENCE = 0.15  # seconds of uncompiled work that loading Numba is worth
_SECONDS_PER_ELEMENT = 1e-6  # about what Python takes for one turn of an inner loop


class _Engine:
    """The process's choice between Python and Numba."""

    mode = os.environ.get("MAZEKIT_COMPILE", "auto")
    compiled = mode == "always"
    spent = 0.0  #: seconds in uncompiled kernels
    cold = False  #: whether some kernel's machine code was not in the cache


engine = _Engine()


def expect(work: float) -> None:
    """Announce about `work` turns of an inner loop, where the arrays' sizes do not show it."""
    if engine.mode != "never" and engine.spent + work * _SECONDS_PER_ELEMENT > _PATIENCE:
        engine.compiled = True


def warm_up() -> None:
    """Use compiled code from now on, however small the mazes. Call it before timing anything."""
    expect(float("inf"))


def cool_down() -> None:
    """For a server, between jobs: kernels not yet loaded run uncompiled, until work adds up."""
    if engine.mode == "auto":
        engine.compiled, engine.spent = False, 0.0


class Kernel(Generic[P, R]):
    """A function that runs in Python or compiled, as the package's docstring describes."""

    def __init__(self, function: Callable[P, R], bindings: Bindings | None = None) -> None:
        update_wrapper(self, function)
        self.function: Any = function
        self.bindings = bindings or {}
        self._plain: Callable[..., R] | None = None
        self._compiled: Callable[..., R] | None = None

    def bind(self, bindings: Bindings) -> "Kernel[P, R]":
        """A variant with other values for some hooks and constants, here and in every callee.

        This is how a kernel takes a function or a compile-time constant: Numba cannot cache
        closures or function arguments. Bind once and keep the variant.
        """
        for each in bindings:
            if not is_bindable(each):
                raise TypeError(f"only a @hook or a constant() can be bound, not {each!r}")
        return Kernel(self.function, {**self.bindings, **bindings})

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        if not engine.compiled and (self._compiled is None or engine.mode == "never"):
            expect(_largest(args))
            if not engine.compiled:
                return self._interpret(args)
        if self._compiled is None:
            with loading():
                from mazekit.kernels.compiler import compile_kernel, lock

                with lock:  # Else a second thread compiles it again while the first one is timed.
                    self._compiled = self._compiled or compile_kernel(self, args)
            if self._compiled is None:  # NUMBA_DISABLE_JIT
                engine.mode, engine.compiled = "never", False
                return self._interpret(args)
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


def _largest(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0


def _as_python(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        if value.flags.aligned:
            return value.data
        # As one may be that came over a network. A memoryview cannot index NumPy's format for it.
        return value.data.cast("B").cast(value.dtype.char, value.shape)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_as_python, value))
    return value
