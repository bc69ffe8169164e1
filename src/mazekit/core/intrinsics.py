"""What compiled code uses in place of the `@native` helpers."""

from typing import Any

from numba import int64, types, uint32, uint64
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

__all__ = ["int64", "registers", "trailing_zeros", "uint32", "uint64"]


@intrinsic  # type: ignore[untyped-decorator]
def registers(_: Any) -> Any:
    """16 uint32s on the stack. Indexed only by unrolled loops, they end up in registers."""

    def build(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(uint32), size=16)

    return types.CPointer(uint32)(), build
