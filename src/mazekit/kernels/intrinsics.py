"""What compiled code uses in place of the `@native` helpers, and of `min` and `max`."""

import operator
from typing import Any

from llvmlite import ir
from numba import int64, types, uint32, uint64
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

__all__ = ["int64", "prefetch", "registers", "trailing_zeros", "uint32", "uint64"]


@intrinsic  # type: ignore[untyped-decorator]
def registers(_: Any) -> Any:
    """16 uint32s on the stack. Indexed only by unrolled loops, they end up in registers."""

    def build(context: Any, builder: Any, *_: Any) -> Any:
        return cgutils.alloca_once(builder, context.get_data_type(uint32), size=16)

    return types.CPointer(uint32)(), build


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """LLVM's hint, which never faults. Its arguments mean: for writing, keep close, data."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, *map(cgutils.int32_t, (1, 3, 1))])
        return context.get_dummy_value()

    return types.none(array, int64), build


def _extreme(beats: Any) -> Any:
    def extreme(typing_context: Any, *numbers: Any) -> Any:
        kinds = [types.unliteral(each) for each in numbers]
        kind = typing_context.unify_types(*kinds)

        def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
            given = zip(cgutils.unpack_tuple(builder, args[0]), kinds, strict=True)
            best, *others = (context.cast(builder, value, was, kind) for value, was in given)
            compare = context.get_function(beats, types.boolean(kind, kind))
            for other in others:
                best = builder.select(compare(builder, (other, best)), other, best)
            return best

        return (kind(types.StarArgTuple.from_types(kinds)), build) if len(kinds) > 1 else None

    return intrinsic(extreme)


#: Numba's own would each be compiled to machine code, for every type of argument.
BUILTINS = {"min": _extreme(operator.lt), "max": _extreme(operator.gt)}
