"""Costs in files: any grid of numbers, and mazes whose open squares are digits.

    costs: digits; under the marks: 14
    #######
    #S1199#
    #21#9E#
    #######

`#` is wall, and a digit is the cost of entering its square. A mark, such as an end, a dot or a
space, costs 1 unless the first line lists the digits that the marks hide, in reading order.
"""

from __future__ import annotations

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any, NamedTuple

import numpy as np

from mazekit.core.files import PathLike, writing
from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.source import Style
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, brief
from mazekit.formats import sources
from mazekit.formats.ends import Request, with_ends
from mazekit.formats.printing import Thing, joined, maze_of, squares
from mazekit.formats.text.characters import UNIT, to_text
from mazekit.kernels.arrays import Array

_WALL, _EMPTY = math.inf, -math.inf
_START, _GOAL, _MARK = -1e308, -1.1e308, -1.2e308  # what stands for these among the numbers
_SYMBOLS = {
    **dict.fromkeys(["#", "*", "x", "█", "-", "wall", "na", "n/a", "#n/a", "null", "none"], _WALL),
    **{"": _EMPTY, ".": _MARK, "s": _START, "e": _GOAL, "g": _GOAL, "f": _GOAL},
}
_HEADING = re.compile(r"(?im)^ *costs: *digits(?:; *under the marks: *([1-9]+))? *$")
_DECIMAL_COMMAS = re.compile(r"(?:[^\s,]+(?:,\d+)? +)+[^\s,]+(?:,\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


class _Row(NamedTuple):
    line: int
    text: str
    cells: Sequence[str]  #: a string, if each is one character
    values: Array  #: NaN for a cell that is no number or symbol


def load_costs(source: PathLike | IO[bytes] | IO[str], maze: Maze | None = None) -> Array:
    """Read the cost of entering each position, as `solve` takes it.

    source: a path or an open file: a table of numbers as text, nested lists, .npy, .xlsx, or a maze
        with digits. `#` or an empty cell stands for a wall.
    maze: the maze that they are for. Its shape tells a row or column of labels from costs, and
        lets levels stand one below another.

    >>> load_costs(io.StringIO("Terrain\\n1;2,5\\n3;#")).tolist()
    [[1.0, 2.5], [3.0, inf]]
    """
    data, shape = sources.content(source), maze.shape if maze else None
    try:
        if (kind := sources.sniff(data)) == "npy":
            return _from_npy(data)
        if kind == "picture":
            raise MazeError("it is a picture; save its pixels as numbers, as .npy or .csv")
        rows = (math.prod(shape[:-1]), shape[-1]) if shape else None
        costs, _, _ = _read(_from_xlsx(data) if kind == "xlsx" else data, rows)
    except MazeError as error:
        raise MazeError(f"the costs are not a grid of numbers: {error}") from None
    return costs.reshape(shape) if shape and costs.shape == rows else costs


def write_costs(target: PathLike, maze: Maze, costs: Any, wall: float) -> None:
    """A CSV table with this number for each wall. Levels stand one below another."""
    table = np.where(maze.walls, wall, costs).reshape(-1, maze.shape[-1])
    with writing(target) as file:
        np.savetxt(file, table, "%.17g", ",")


def read_digits(data: bytes, request: Request) -> Maze:
    """A maze that has its costs."""
    costs, starts, goals = _read(data, None, request.wall)
    if len(starts) > 1:
        raise MazeError(f"a maze has one start, not {len(starts)}")
    if len(odd := np.argwhere(costs <= 0)):
        where = tuple(odd[0].tolist())
        raise MazeError(f"{where} costs {costs[where]:g}; if that is a wall, say so with --wall")
    maze = with_ends(Maze(costs == _WALL), request, starts[0] if starts else None, goals)
    if np.isin(costs[~maze.walls], range(1, 10)).all():
        maze.source.style = "digits"
    return maze.with_costs(costs) if ((costs != 1) > maze.walls).any() else maze


def write_digits(thing: Thing, breadcrumbs: bool = False) -> bytes:
    """Raises `MazeError` unless each cost is a whole number from 1 to 9."""
    maze = maze_of(thing)
    costs = thing.options.get("costs", maze.costs) if isinstance(thing, Result) else maze.costs
    costs = np.where(maze.walls, 1, 1 if costs is None else costs)
    if len(odd := np.argwhere(~np.isin(costs, range(1, 10)))):
        where = tuple(odd[0].tolist())
        raise MazeError(f"digits hold only the costs 1 to 9, but {where} costs {costs[where]:g}")
    digits = costs.astype(np.uint8)
    codes = squares(thing, Style(open="1"), breadcrumbs)
    codes += (codes == ord("1")) * (digits - 1)
    hidden = digits[~np.isin(codes, list(b"#X123456789"))]
    under = f"; under the marks: {(hidden + ord('0')).tobytes().decode()}" * bool(
        (hidden > 1).any()
    )
    return joined(codes, head=f"costs: digits{under}\n")


def _from_npy(data: bytes) -> Array:
    try:
        return np.asarray(np.load(io.BytesIO(data)))
    except Exception:  # NumPy hands the header to Python's parser, which raises in many ways.
        raise MazeError("the .npy file is damaged, or holds objects") from None


def _from_xlsx(data: bytes) -> bytes:
    try:
        (rows,) = resolve("formats.exact.xlsx:read_sheets")(io.BytesIO(data))
    except MazeError:
        raise
    except Exception:
        raise MazeError("it is not a whole workbook with one sheet in use") from None
    cells = ([str(it) if isinstance(it, int | float | str) else "" for it in row] for row in rows)
    return "\n".join(UNIT.join(row) for row in cells).encode(errors="replace")


def _read(
    data: bytes, shape: tuple[int, ...] | None, wall: str = ""
) -> tuple[Array, list[tuple[int, ...]], list[tuple[int, ...]]]:
    """The costs, with infinity for a wall, and where any ends are marked."""
    coded = to_text(data)
    text = coded.spell(coded.data)
    heading = _HEADING.search(text[:1000]) and _HEADING.search(text)
    lines = _lines(text.replace(heading[0], "", 1) if heading else text)
    symbols = _SYMBOLS | dict.fromkeys("o<>^v:" if heading else "", _MARK)
    symbols |= dict.fromkeys(wall.lower(), _WALL)
    cells = zip(lines, _split([line for _, line in lines], shape), strict=False)
    costs = _without_labels(_body([_row(*line, each, symbols) for line, each in cells]), shape)
    marked = np.isin(costs, (_START, _GOAL, _MARK))
    places = np.argwhere(marked)
    starts, goals = ([*map(tuple, places[costs[marked] == at].tolist())] for at in (_START, _GOAL))
    hidden = [*map(int, heading[1])] if heading and heading[1] else None
    if hidden and len(hidden) != marked.sum():
        raise MazeError(f"the first line has {len(hidden):,} digits for {marked.sum():,} marks")
    costs[marked], costs[costs == _EMPTY] = hidden or 1, _WALL
    return costs, starts, goals


def _lines(text: str) -> list[tuple[int, str]]:
    """Each line that is not empty, with its number. A list of lists has a line for each."""
    if opening := re.search(r"[\[{(]\s*[\[{(]", text):
        rows = re.findall(r"[\[{(]([^][{}()]*)[]})]", text[opening.start() :])
        return [(number, " ".join(row.split()).rstrip(",")) for number, row in enumerate(rows, 1)]
    return [each for each in enumerate(text.split("\n"), 1) if each[1].strip()]


def _split(lines: list[str], shape: tuple[int, ...] | None) -> Sequence[Sequence[str]]:
    """Each line's cells, by the separator that most lines have."""
    sample = [line.strip(" ") for line in lines[:40] if not re.search(r"[A-Za-np-z]{5}", line)]

    def most(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in sample) > len(sample)

    marks = [each for each in UNIT + "\t;|," if most(re.escape(each))]
    if most(r"^[^,]*+,.*;$") and not most(";."):  # MATLAB ends its rows so.
        lines, marks = [line.rstrip("; ") for line in lines], [","]
    if marks and not (marks == [","] and all(map(_DECIMAL_COMMAS.fullmatch, sample))):
        try:
            return [
                next(csv.reader([it], delimiter=marks[0], skipinitialspace=True)) for it in lines
            ]
        except csv.Error as error:
            raise MazeError(f"it is not valid CSV: {error}") from None
    is_packed = most(r"[#*█]\S|\S[#*█]") or not (most(r"\s") or (shape and shape[-1] == 1))
    if not is_packed:
        return [line.split() for line in lines]
    indent = min((len(line) - len(line.lstrip()) for line in lines[-2:]), default=0)
    return [line.rstrip().removeprefix(" " * indent).replace(" ", ".") for line in lines]


def _row(line: int, text: str, cells: Sequence[str], symbols: dict[str, float]) -> _Row:
    if not (isinstance(cells, str) or any(map(str.isdigit, symbols))):
        with suppress(ValueError):
            numbers = np.array(cells, float)
            return _Row(line, text, cells, np.where(np.isnan(numbers), _WALL, numbers))
    values = {cell: _value(cell.strip(" '\"").lower(), symbols) for cell in set(cells)}
    if isinstance(cells, str) and cells.isascii():
        table = np.empty(128)
        table[[*map(ord, values)]] = [*values.values()]
        return _Row(line, text, cells, table.take(np.frombuffer(cells.encode(), np.uint8)))
    return _Row(line, text, cells, np.array([*map(values.__getitem__, cells)], float))


def _value(cell: str, symbols: dict[str, float]) -> float:
    if cell in symbols:
        return symbols[cell]
    if _THOUSANDS.fullmatch(cell):
        raise MazeError(f"{cell} may be about {cell.partition(',')[0]} or thousands; use a point")
    try:
        value = float(cell.replace(",", "."))
    except ValueError:
        return math.nan
    return _WALL if math.isnan(value) else value


def _body(rows: list[_Row]) -> Array:
    """The rows between any words above and below. They must be alike."""
    widths = Counter(len(row.values) for row in rows if not _is_words(row))
    if not widths:
        raise MazeError("there is no row of numbers")
    width = max(widths, key=lambda each: (widths[each], each))
    kept = [number for number, row in enumerate(rows) if not _is_words(row)]
    rows = rows[kept[0] : kept[-1] + 1]
    if _is_size(rows[0], len(rows) - 1, width):
        del rows[0]
    for row in rows:
        if len(odd := np.flatnonzero(np.isnan(row.values))):
            raise MazeError(f"line {row.line} holds {brief(row.cells[odd[0]])}, which is no cost")
        if len(row.values) != width:
            raise MazeError(f"line {row.line} has {len(row.values)} values, and most have {width}")
    return np.array([row.values for row in rows])


def _is_words(row: _Row) -> bool:
    """Whether it is a title, a remark or the columns' names, and not a row with a mistake."""
    unknown = np.isnan(row.values)
    if not unknown.any():
        return False
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    return bool(2 * unknown.sum() >= len(cells) or cells[:3] == ["A", "B", "C"])


def _is_size(row: _Row, rows: int, cols: int) -> bool:
    numbers = [*map(int, re.findall(r"\d{1,9}", row.text[:80]))]
    is_apart = len(row.values) != cols or re.search(r"\d *[xX×] *\d", row.text)
    return bool(is_apart) and numbers in ([rows], [rows, cols], [cols, rows])


def _without_labels(values: Array, shape: tuple[int, ...] | None) -> Array:
    """Without the empty margins and the numbering that a spreadsheet or pandas adds."""
    if values.shape == shape:
        return values
    filled = values != _EMPTY
    values = values[filled.any(axis=1)][:, filled.any(axis=0)]
    if not values.size:
        raise MazeError("its cells are all empty")
    for axis in (0, 1):
        labels = values[0] if axis == 0 else values[:, 0]
        labels = labels[labels != _EMPTY]
        counts_up = (
            len(labels) > 1 and labels[0] in (0, 1) and (labels[:-1] + 1 == labels[1:]).all()
        )
        if counts_up and (values.shape[axis] == shape[axis] + 1 if shape else labels[0] == 0):
            values = np.delete(values, 0, axis)
    return np.asarray(values)
