"""What Numba loads and looks up while it compiles a kernel, cut down to what kernels need.

Other users of Numba in the process notice nothing of it.
"""

import copy
import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from typing import Any

import numba
from numba import types
from numba.core import typing
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.extending import models, register_model

#: These short cuts, and those of `lowering`, lean on Numba's insides. A release that they have not
#: been tried with goes without them, and only compiles more slowly.
SHORT_CUTS = numba.version_info.short <= (0, 68)
_IMPLEMENTATIONS = [
    *("cpython.builtins", "cpython.iterators", "cpython.listobj", "cpython.mathimpl"),
    *("cpython.numbers", "cpython.rangeobj", "cpython.tupleobj", "np.arrayobj"),
]


@contextmanager
def compiling() -> Iterator[None]:
    """For a block in which Numba compiles only kernels."""
    with global_compiler_lock, ExitStack() as undo:
        if gc.isenabled():  # Compiling makes millions of objects, and most last until it is over.
            gc.disable()
            undo.callback(gc.enable)
        if SHORT_CUTS:
            overrides = vars(cpu_target.target_context)
            overrides["load_additional_registries"] = _load_implementations
            undo.callback(overrides.pop, "load_additional_registries", None)
        yield


def _load_implementations() -> None:
    """Of numbers, ranges, tuples and subscripts. Numba's others would import SciPy's algebra."""
    for name in _IMPLEMENTATIONS:
        import_module(f"numba.{name}")
    target = cpu_target.target_context
    rtsys.initialize(target)
    # Numba notes each intrinsic in whichever of these it installed first.
    for registry in [numba.cpython.mathimpl.registry, *target._registries]:
        target.install_registry(registry)


class _Typing(typing.Context):  # type: ignore[misc]
    def _get_global_type(self, value: Any) -> Any:
        return _remembering(super()._get_global_type(value))

    def resolve_function_type(self, function: Any, args: Any, keywords: Any) -> Any:
        operation = _remembering(self._lookup_global(function))
        return super().resolve_function_type(operation or function, args, keywords)


#: Numba's typing context, whose tables it shares, with an `_Operation` for each function.
typing_context = copy.copy(cpu_target.typing_context)
typing_context.__class__ = _Typing


@cache
def _remembering(kind: Any) -> Any:
    return _Operation(kind.templates) if type(kind) is types.Function else kind


class _Operation(types.Function):  # type: ignore[misc]
    """An operator or built-in function that weighs its many overloads once for given operands."""

    def get_call_type(self, context: Any, args: Any, keywords: Any) -> Any:
        if keywords:
            return super().get_call_type(context, args, keywords)
        signature, implementation = self._choose(tuple(args))
        self._impl_keys[signature.args] = implementation
        return signature

    @cache  # noqa: B019 (these live as long as the process)
    def _choose(self, args: Any) -> Any:
        signature = super().get_call_type(cpu_target.typing_context, args, {})
        return signature, self.get_impl_key(signature)


register_model(_Operation)(models.OpaqueModel)
