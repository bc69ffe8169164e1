"""Compiling a kernel with Numba.

Left to itself, Numba optimises every helper and makes machine code of it, and does both again
inside each caller. Here a helper is only translated to LLVM's language. LLVM then sees the kernel
with all its helpers inlined, once.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from types import FunctionType
from typing import Any

import numba
from numba.core import codegen, compiler, errors, registry, typed_passes
from numba.core.runtime import rtsys

from mazekit.kernels import intrinsics
from mazekit.kernels.cache import Cache, digest
from mazekit.kernels.contexts import SHORT_CUTS, compiling, typing_context
from mazekit.kernels.decorator import engine
from mazekit.kernels.loading import loading
from mazekit.kernels.translation import translate

# Kernels allocate nothing, so Numba's reference counting (_nrt) would be pure cost.
_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "_nrt": False,
    "no_cfunc_wrapper": True,
}
_HELPER_OPTIONS = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
# Numba's passes for what kernels do not have: array expressions, `with`, literals, closures,
# variables to release, and reports.
_NEEDLESS_PASSES = {
    "nopython_rewrites",
    "with_lifting",
    "find_literally",
    "literal_unroll",
    "LiteralPropagation",
    "inline_closure_likes",
    "make_function_op_code_to_jit_function",
    "inline_inlinables",
    "ir_legalization",
    "annotate_types",
}
lock = threading.Lock()
_helpers: dict[str, Any] = {}


def compile_kernel(kernel: Any, args: tuple[Any, ...]) -> Callable[..., Any] | None:
    """The kernel, ready for arguments of these types, or None if the user has disabled Numba."""
    if numba.config.DISABLE_JIT:
        return None
    function = with_digest(translate(kernel, _compile_helper, _intrinsic))
    compiled = _Kernel(function, {}, dict(_OPTIONS), pipeline_class=_KernelPipeline)
    with suppress(RuntimeError):  # No folder is writable: compile in every process.
        compiled._cache = Cache(function)
    compiled.compile(tuple(map(numba.typeof, args)))
    engine.cold |= bool(compiled.stats.cache_misses)
    return compiled


def with_digest(function: FunctionType) -> FunctionType:
    """Put a digest of all that the function depends on into the name by which it is cached."""
    function.__qualname__ = f"{function.__name__}_{digest(function)}"
    return function


def _intrinsic(stub: Any) -> Any:
    return getattr(intrinsics, stub.native)


def _compile_helper(function: FunctionType) -> Any:
    name = with_digest(function).__qualname__
    if name not in _helpers:
        _helpers[name] = _Helper(
            function, {}, dict(_HELPER_OPTIONS), pipeline_class=_HelperPipeline
        )
    return _helpers[name]


class _Kernel(registry.CPUDispatcher):  # type: ignore[misc]
    """A compiled kernel. Numba calls `compile` whenever it meets new argument types."""

    def compile(self, signature: Any) -> Any:
        with loading(), compiling():
            return super().compile(signature)


class _Helper(registry.CPUDispatcher):  # type: ignore[misc]
    """A function that only compiled code can call."""

    def add_overload(self, compiled: Any) -> None:
        # With no machine code to point at, callers know it by its description.
        name = compiled.fndesc
        self.overloads[compiled.signature.args] = compiled._replace(entry_point=name)
        self.targetctx.insert_user_function(name, name, [compiled.library])

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        try:  # Else `f(0)` and `f(1)` are each compiled.
            return super().get_call_template(tuple(map(numba.types.unliteral, args)), keywords)
        except errors.TypingError:
            return super().get_call_template(args, keywords)


class _HelperCode(codegen.JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that waits to be inlined. It is still simplified, or some loops run slower."""

    def add_linking_library(self, library: Any) -> None:
        if library is not rtsys.library:  # Numba's runtime is there to allocate.
            super().add_linking_library(library)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _KernelPipeline(compiler.CompilerBase):  # type: ignore[misc]
    """Numba's passes, less those for features that kernels do not have."""

    code = codegen.JITCodeLibrary

    def __init__(self, typing: Any, target: Any, *rest: Any) -> None:
        if SHORT_CUTS:
            typing, target = typing_context, target.subtarget(typing_context=typing_context)
        super().__init__(typing, target, *rest)

    def compile_extra(self, function: FunctionType) -> Any:
        for name, replacement in intrinsics.BUILTINS.items():
            function.__globals__.setdefault(name, replacement)  # `translate` made them a copy.
        return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        from mazekit.kernels.lowering import Lowering  # Loading stored code has no need of it.

        state = self.state
        state.library = self.code(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.passes = [
            (Lowering if SHORT_CUTS and step is typed_passes.NativeLowering else step, summary)
            for step, summary in pipeline.passes
            if step.name() not in _NEEDLESS_PASSES
        ]
        pipeline.finalize()
        return [pipeline]


class _HelperPipeline(_KernelPipeline):
    code = _HelperCode

    def define_pipelines(self) -> list[Any]:
        self.state.flags.no_compile = True
        return super().define_pipelines()
