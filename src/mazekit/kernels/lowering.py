"""Numba's translation of a typed function to LLVM's language, made to say less.

Compile time grows with the text that LLVM is handed. Left to itself, Numba copies an array's
whole description to the stack for each subscript, and LLVM then has to undo that.
"""

from typing import Any

from numba import types
from numba.core import cgutils, lowering, typed_passes
from numba.core.compiler_machinery import register_pass
from numba.np import arrayobj


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_getitem(self, kind: Any, expression: Any, array: Any, index: Any, call: Any) -> Any:
        if (address := self._element(array, index)) is None:
            return super().lower_getitem(kind, expression, array, index, call)
        value = arrayobj.load_item(self.context, self.builder, call.args[0], address)
        return self.context.cast(self.builder, value, call.return_type, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, call: Any) -> None:
        if (address := self._element(array, index)) is None:
            super().lower_setitem(array, index, value, call)
        else:
            stored = self._cast_var(value, call.args[0].dtype)
            arrayobj.store_item(self.context, self.builder, call.args[0], stored, address)

    def _element(self, array: Any, index: Any) -> Any:
        """The address of `array[index]`, or None unless that is one element of an array."""
        context, builder = self.context, self.builder
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        several = isinstance(index_kind, types.BaseTuple)
        kinds = list(index_kind) if several else [index_kind]
        if not isinstance(kind, types.Array) or len(kinds) != kind.ndim:
            return None
        if not all(isinstance(each, types.Integer) for each in kinds):
            return None
        model, description = context.data_model_manager[kind], self.loadvar(array.name)
        data, shape, strides = (
            model.get(builder, description, field) for field in ("data", "shape", "strides")
        )
        shape, strides = (
            cgutils.unpack_tuple(builder, shape),
            cgutils.unpack_tuple(builder, strides),
        )
        given = self.loadvar(index.name)
        indices = cgutils.unpack_tuple(builder, given, len(kinds)) if several else [given]
        places = [
            arrayobj.fix_integer_index(context, builder, *axis)
            for axis in zip(kinds, indices, shape, strict=True)
        ]
        checked = context.enable_boundscheck
        return cgutils.get_item_pointer2(
            context, builder, data, shape, strides, kind.layout, places, boundscheck=checked
        )


@register_pass(mutates_CFG=True, analysis_only=False)
class Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
    """The pass that takes the place of Numba's."""

    _name = "mazekit_lowering"
    lowering_class = _Lower
