"""What is stored with the mazes: the format's version, their number, shape and settings.

Versions 1 and 2 have one layout. In version 1 the finished walls chose each maze's split, and in
version 2 openings made for the ends had no part in it. A set without such openings is version 1.
Version 3 is for what those cannot hold: several sizes, and mazes without a generator's settings.
"""

import json
from typing import Any, NamedTuple

import numpy as np

from mazekit.errors import MazeError
from mazekit.generators.table import GENERATORS
from mazekit.tilings.square import Shape

VERSIONS = (1, 2, 3)
_WITHOUT_CELLS = {name for name, row in GENERATORS.items() if not row.lattice}


class Header(NamedTuple):
    """What a dataset says of itself."""

    count: int  # type: ignore[assignment]
    shape: Shape
    settings: dict[str, Any]
    version: int
    padded: bool = False  #: whether `shape` only holds the mazes, and each has its own too

    @property
    def has_cells(self) -> bool:
        """Whether the mazes have cells, at the odd positions."""
        if "algorithm" not in self.settings:
            return bool(self.settings["cells"])
        return self.settings["algorithm"] not in _WITHOUT_CELLS

    def in_words(self) -> str:
        """Such as "wilson mazes of 5..9 x 12"."""
        settings = self.settings
        if "algorithm" not in settings:
            return "mazes of {}{} x {} squares".format("up to " * self.padded, *self.shape)
        sides = settings["rows"], settings["cols"] or settings["rows"]
        rows, cols = ("..".join(map(str, np.unique(side))) for side in sides)
        return f"{settings['algorithm']} mazes of {rows} x {cols}"

    def dumps(self, **more: Any) -> str:
        """As JSON, with whatever else a kind of file needs."""
        fields = {"version": self.version} | self._asdict() | more
        if self.version < 3:
            del fields["padded"]
        return json.dumps(fields, separators=(",", ":"))


def read_header(text: str | bytes, source: str) -> tuple[Header, dict[str, Any]]:
    """The header, and the rest of what was stored with it."""
    stored = json.loads(text)
    if (version := stored.pop("version")) not in VERSIONS:
        raise MazeError(f"{source!r} has format version {version}: it needs a newer mazekit")
    rows, cols = stored.pop("shape")
    count, settings = int(stored.pop("count")), dict(stored.pop("settings"))
    padded = bool(stored.pop("padded", False))
    return Header(count, (int(rows), int(cols)), settings, version, padded), stored
