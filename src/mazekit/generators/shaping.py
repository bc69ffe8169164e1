"""Refusing the other tilings, for the jobs that are only for the plain square grid."""

from typing import Any

from mazekit.errors import MazeError, brief
from mazekit.generators.design import SHAPING, Design

_ANY_TILING_FITS = 4  # rows and columns


def require_plain_squares(options: dict[str, Any], job: str, advice: str) -> None:
    """Raise `MazeError` if these options of `generate` ask for any other tiling."""
    shaping = {name: options[name] for name in SHAPING if options.get(name) is not None}
    if shaping and not Design(_ANY_TILING_FITS, None, "backtracker", shaping).on_squares:
        asked = ", ".join(f"{name}={brief(value)}" for name, value in shaping.items())
        raise MazeError(f"{job} needs the plain square grid, not {asked}; {advice}")
