"""How the model's objects show themselves.

Drawing belongs to higher layers, so it is found by address at the moment it is asked for.
"""

from typing import Any

from mazekit.core.tables import resolve


class Drawable:
    """Gives a maze or a result its text, its notebook picture and its Matplotlib plot."""

    __slots__ = ()

    def __str__(self) -> str:
        if not getattr(self, "maze", self).on_squares:  # type: ignore[union-attr]
            return repr(self)  # Characters cannot draw it.
        return str(resolve("formats:dumps")(self)).rstrip("\n")

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return resolve("render.notebook:bundle")(self)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw it with Matplotlib, and return the axis.

        ax: the axis; a new one by default.
        options: the picture options of `save`.
        """
        return resolve("render.notebook:plot")(self, ax, **options)
