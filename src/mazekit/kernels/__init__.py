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
- It calls only `@helper`, `@hook` and `@kernel` functions, Python's built-ins for numbers and
  those of `math`, by a bare global name. Numba's versions of NumPy's functions are not loaded.

MAZEKIT_COMPILE=always or never overrides the choice. NUMBA_DISABLE_JIT=1 means never.
"""

from mazekit.kernels.decorator import Kernel, cool_down, engine, expect, kernel, warm_up
from mazekit.kernels.loading import loading
from mazekit.kernels.primitives import i64, prefetch, trailing_zeros, u32, u64
from mazekit.kernels.stopwatch import clock, uncounted
from mazekit.kernels.translation import constant, helper, hook, native

__all__ = [
    "Kernel",
    "clock",
    "constant",
    "cool_down",
    "engine",
    "expect",
    "helper",
    "hook",
    "i64",
    "kernel",
    "loading",
    "native",
    "prefetch",
    "trailing_zeros",
    "u32",
    "u64",
    "uncounted",
    "warm_up",
]
