"""Keeping a kernel's machine code on disk for the next process.

Numba's own cache looks only at the kernel's source file, knows a named tuple only by its name, and
runs whatever a damaged file holds. Here a file is named by a digest of all that went into its
code, and begins with a checksum. One that fails it is compiled and written again.
"""

import hashlib
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from pkgutil import get_data
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import caching, serialize

from mazekit.kernels.translation import globals_used

_CHECKSUM_BYTES = 32


def digest(function: FunctionType) -> str:
    """A digest of a translated function's code, and of every global and callee that it uses."""
    code = function.__code__
    parts = function.__module__, code, function.__defaults__, *globals_used(function).values()
    return _hashed(numba.config.BOUNDSCHECK, _identity(parts, code.co_names))


def _hashed(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def _identity(value: Any, attributes: tuple[str, ...] = ()) -> Any:
    """What compiled code takes from a value. Of a module or class, that is these attributes."""
    if isinstance(value, tuple):
        return _identity(type(value)), [_identity(each, attributes) for each in value]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, value.co_varnames, _identity(value.co_consts)
    if isinstance(value, type) and hasattr(value, "_fields"):
        return value.__module__, value.__qualname__, value._fields
    if isinstance(value, type | ModuleType):
        members = vars(value)
        return value.__name__, [_identity(members[name]) for name in attributes if name in members]
    if isinstance(value, numba.types.BaseTuple):
        return _identity(getattr(value, "instance_class", tuple)), _identity(value.types)
    if hasattr(value, "py_func"):  # A helper, whose name holds its own digest.
        return value.py_func.__qualname__
    # An object's address differs in each process.
    return getattr(value, "__name__", type(value) if " at 0x" in repr(value) else value)


# A change in how kernels are compiled outdates them all.
_SOURCES = [get_data(__name__, name) for name in ("compiler.py", "intrinsics.py", "lowering.py")]
_TOOLCHAIN = _hashed(numba.__version__, sys.version, _SOURCES)


class Cache(caching.FunctionCache):  # type: ignore[misc]
    """One file for each kernel, argument types and processor, in the folder that Numba chooses.

    Raises `RuntimeError` if no folder is writable.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The stored code, or None. Kernels need none of the imports that Numba would make here."""
        try:
            stored = self._file(signature, context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(content).digest():
            return None
        return self._impl.rebuild(context, pickle.loads(content))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        """Store the code. A reader that meets a half-written file finds its checksum wrong."""
        if self._impl.check_cachable(compiled):
            content = serialize.dumps(self._impl.reduce(compiled))
            with suppress(OSError):  # The disk is full: the code is compiled all the same.
                file = self._file(signature, compiled.codegen)
                file.write_bytes(hashlib.sha256(content).digest() + content)

    def _file(self, signature: Any, codegen: Any) -> Path:
        key = _hashed(_TOOLCHAIN, codegen.magic_tuple(), _identity(signature))
        return Path(self.cache_path, f"{self._py_func.__qualname__}.{key}.nbc")
