"""The table of formats. It feeds `load`, `encode`, the command's help, tests and benchmarks."""

from typing import NamedTuple


class Format(NamedTuple):
    """One row: what the format looks like, and where its reader and writer are."""

    summary: str
    reader: str
    writer: str | None = None
    suffixes: tuple[str, ...] = ()  #: choose the format on writing; reading goes by content
    binary: bool = False
    keeps_ends: bool = True


_TEXT, _GRID, _DRAWING = (
    "formats.text.reading:read",
    "formats.text.reading:read_grid",
    "formats.text.reading:read_drawing",
)

FORMATS = {
    "text": Format(
        "the characters that the maze was read in, else blocks",
        _TEXT,
        "formats.printing:text",
        (".txt",),
    ),
    "blocks": Format("# for walls, with S and E", _GRID, "formats.printing:blocks"),
    "course": Format("ROWS x COLS, then * for walls, S and F", _GRID, "formats.printing:course"),
    "matrix": Format("0 and 1 split by spaces, with S and E", _GRID, "formats.printing:matrix"),
    "csv": Format("0 and 1 split by commas", _GRID, "formats.printing:csv", (".csv",)),
    "json": Format(
        "a list of rows; 2 and 3 are the ends", _GRID, "formats.printing:json", (".json",)
    ),
    "npy": Format(
        "a NumPy array; 2 and 3 are the ends",
        "formats.exact.npy:read",
        "formats.exact.npy:write",
        (".npy",),
        binary=True,
    ),
    "drawing": Format("+---+ and |", _DRAWING, "formats.sketching:drawing"),
    "box": Format("box-drawing characters", _DRAWING, "formats.sketching:box"),
    "underscore": Format("_ and |", _DRAWING, "formats.sketching:underscore", keeps_ends=False),
    "micromouse": Format("o---o, with S and G", _DRAWING, "formats.sketching:micromouse"),
    "maz": Format(
        "micromouse, one byte a cell",
        "formats.exact.micromouse:read_maz",
        "formats.exact.micromouse:write_maz",
        (".maz",),
        binary=True,
        keeps_ends=False,
    ),
    "num": Format(
        "micromouse, one line a cell",
        "formats.text.reading:read_num",
        "formats.exact.micromouse:write_num",
        (".num",),
        keeps_ends=False,
    ),
    "movingai": Format(
        "a Moving AI benchmark map",
        "formats.text.reading:read_movingai",
        "formats.exact.movingai:write",
        (".map",),
        keeps_ends=False,
    ),
    "digits": Format(
        "# for walls, and each square's cost from 1 to 9",
        "formats.costs:read_digits",
        "formats.costs:write_digits",
    ),
    "bits": Format(
        "a hex or decimal number for each cell's walls", "formats.text.reading:read_bits"
    ),
    "pyamaze": Format("pyamaze's table of cells", "formats.exact.pyamaze:read"),
    "xlsx": Format("an Excel workbook", "formats.exact.xlsx:read", binary=True),
    "picture": Format("a picture, read by its lattice", "formats.pictures:read", binary=True),
    "pixels": Format("a picture, each pixel a square", "formats.pictures:read_pixels", binary=True),
    "ros": Format("a ROS map's YAML file", "formats.pictures.ros:read", binary=True),
}


def format_of(data: bytes) -> str:
    """The format of a file that is no picture, going by its content."""
    if data.startswith(b"\x93NUMPY"):
        return "npy"
    if data.startswith(b"PK\x03\x04") and b"xl/" in data:
        return "xlsx"
    if len(data) in (256, 1024) and max(data) < 16:
        return "maz"
    if b"costs: digits" in data[:200].lower().replace(b"\0", b""):
        return "digits"
    return "text"


def format_for(suffix: str) -> str | None:
    """The format that a suffix such as ".csv" stands for, if any."""
    wanted = "." + suffix.lower().lstrip(".")
    return next((name for name, row in FORMATS.items() if wanted in row.suffixes), None)
