"""NumPy's .npy files, read without pickles and checked before anything is allocated."""

import io
import re

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.source import Style
from mazekit.errors import MazeError
from mazekit.formats.ends import Request
from mazekit.formats.printing import LEGEND, Thing, legend, maze_of, squares
from mazekit.formats.text.characters import Sheet, Text
from mazekit.formats.text.headers import Notes
from mazekit.formats.text.reading import read_sheet
from mazekit.formats.text.separated import MAX_SPELLINGS
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import check_size

# NumPy's own reader hands the header to Python's parser, which warns and raises in many ways.
_HEADER = re.compile(
    rb"(?s)\x93NUMPY(?:\x01\x00..|[\x02\x03]\x00....)"
    rb"(?=[^\n]*?'descr': *'([<>|=]?)(\w+)')(?=[^\n]*?'fortran_order': *(True|False))"
    rb"(?=[^\n]*?'shape': *\(((?:\d{1,18}+(?!\d)L?[, ]*)*+)\))[^\n]*\n"
)
_TYPES = b"b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 S1 U1".split()


def read(data: bytes, request: Request) -> Maze:
    """A 2-D array of numbers or single characters, with the meanings that they have in text."""
    notes = Notes(words=LEGEND * data.endswith(LEGEND.encode()), listed=True, own=True)
    return read_sheet(_to_sheet(_array(data)), request, notes)


def write(thing: Thing, breadcrumbs: bool = False) -> bytes:
    """uint8: 0 for open, 1 for wall, 2 for the start and 3 for a goal."""
    file = io.BytesIO()
    np.save(file, squares(maze_of(thing), Style("\1", "\0", "\2", "\3")))
    file.write(legend(thing).encode())  # NumPy reads no further than the array.
    return file.getvalue()


def _array(data: bytes) -> Array:
    found = _HEADER.match(data[: 1 << 12])
    if not found or found[2] not in _TYPES:
        held = "objects" if found and found[2] == b"O" else "records or other types"
        fault = f"must hold numbers or single characters, not {held}"
        raise MazeError(f"the array {fault}" if b"descr" in data[:99] else "no valid .npy header")
    start = found.end()
    dtype, by_columns = np.dtype((found[1] + found[2]).decode()), found[3] == b"True"
    shape = tuple(map(int, re.findall(rb"\d+", found[4])))
    if len(shape) != 2:
        raise MazeError(f"the array must have 2 dimensions, not {len(shape)}")
    check_size(*shape)
    size = shape[0] * shape[1]
    if len(data) - start < size * dtype.itemsize:
        raise MazeError(f"the file is too short for its array of {shape[0]} x {shape[1]}")
    flat = np.frombuffer(data, dtype, size, start)
    return flat.reshape(shape, order="F" if by_columns else "C")


def _to_sheet(array: Array) -> Sheet:
    """Each different value gets a code, and the name that it would have in text."""
    letters = array.dtype.kind in "SU"
    if letters or array.dtype == bool:
        array = array.view(array.dtype.str[0] + f"u{array.dtype.itemsize}")
    if not letters and array.dtype.kind != "f" and 0 <= array.min() <= array.max() <= 9:
        return Sheet(np.add(array, ord("0"), dtype=np.uint8, casting="unsafe"))
    names = list(Text(b"").names)
    codes = np.zeros(array.shape, np.uint8)
    for _ in range(MAX_SPELLINGS):
        value = array[np.unravel_index(codes.argmin(), codes.shape)]
        if np.isnan(value):
            raise MazeError("the array holds NaN: use 0 for open and 1 for wall")
        name = chr(min(max(int(value), 32), 0xFFFD)) if letters else f"{float(value) + 0:g}"
        names += [name] * (name not in names)
        codes += (array == value) * np.uint8(names.index(name))
        if codes.all():
            return Sheet(codes, tuple(names))
    raise MazeError(f"the array holds more than {MAX_SPELLINGS} different values; use 0 and 1")
