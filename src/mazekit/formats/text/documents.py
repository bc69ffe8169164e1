"""Finding the maze in a JSON document: rows of values, of characters, or of objects for cells."""

import json
import re
from functools import lru_cache
from typing import Any

from mazekit.errors import MazeError
from mazekit.formats.text.characters import UNIT, Text, from_rows
from mazekit.formats.text.headers import Notes

_NAMES = r"(?i)|.*(maze|grid|map|layout|board|matrix|cells|tiles|rows|labyrinth)"
_SIDES = ("north|n|top|up", "east|e|right", "south|s|bottom|down", "west|w|left")  # as bits.NESW
_FLAGS = {"start": "S", "goal": "E", "end": "E", "exit": "E", "wall": "#", "blocked": "#"}

_Found = list[tuple[str, list[Any]]]  # each list of rows, with its key


def unwrap(text: Text, begin: int) -> tuple[Text, Notes, bytes] | None:
    """As `lists.unwrap`, for the JSON from `begin` on. None if that is not valid, or one row."""
    found: _Found = []
    whole = text.spell(text.data)
    try:
        document, end = json.JSONDecoder().raw_decode(whole, begin)
        if re.match(r"[\s,]*+[]\[{}]", whole[end:]):
            return None
        rest = json.dumps(_take_rows(document, "", found), ensure_ascii=False)
    except RecursionError:
        raise MazeError("the JSON is nested too deeply to be a maze") from None
    except ValueError:
        return None
    found = [each for each in found if re.fullmatch(_NAMES, each[0])] or found
    if len(found) != 1:
        raise MazeError(
            f"the JSON holds {'more than one' if found else 'no'} list of a maze's rows"
        )
    words = "\n".join(filter(str.strip, (whole[:begin], rest, whole[end:])))
    rows, notes = found[0][1], Notes(words=words[: 1 << 16], listed=True)
    if isinstance(rows[0], str):
        return from_rows([row] for row in rows), notes, b""
    if isinstance(rows[0][0], dict):
        cells = dict(_placed(rows))
        height, width = (1 + max(axis) for axis in zip(*cells, strict=True))
        if height * width != len(cells) or min(map(min, cells)) < 0:
            raise MazeError("the JSON's cells do not fill a rectangle, counting from 0")
        rows = [[_symbol(cells[row, col]) for col in range(width)] for row in range(height)]
        if isinstance(rows[0][0], int):
            ends = [
                f"{end} row {r} col {c}"
                for (r, c), at in cells.items()
                for end in _FLAGS
                if at.get(end) is True
            ]
            notes = notes._replace(words="\n".join([notes.words, *ends]), sided=True)
    return from_rows(rows), notes, UNIT.encode()


def _take_rows(value: Any, key: str, found: _Found) -> Any:
    """The value without its lists of rows, which are added to `found`."""
    if isinstance(value, dict):
        width = next((value[each] for each in ("width", "cols", "columns") if each in value), 0)
        return {
            name: _take_rows(_folded(each, name, width), name, found)
            for name, each in value.items()
        }
    if isinstance(value, str) and value.count("\n") > 1:
        value = value.strip("\n").split("\n")
    if not isinstance(value, list) or not value:
        return value
    named = bool(re.fullmatch(_NAMES, key))
    rows = [
        next(iter(row.values())) if isinstance(row, dict) and len(row) == 1 else row
        for row in value
    ]
    if all(isinstance(row, str) for row in rows):
        whole = len(rows) > 1 and len(rows[0]) > 1 and (named or len({*map(len, rows)}) == 1)
    elif all(isinstance(row, list) and row for row in rows):
        whole = named or len(rows[0]) > 2  # Pairs are positions.
    else:
        cells = named and all(isinstance(row, dict) for row in rows)
        whole, rows = cells and bool(_position(_plain(rows[0]))), [rows]
    if not whole:
        return [_take_rows(each, key, found) for each in value] if len(value) < 1000 else value
    found.append((key, rows))
    return None


def _folded(value: Any, key: str, width: Any) -> Any:
    """A flat list of squares as rows, where a width stands beside it."""
    flat = isinstance(value, list) and value and not isinstance(value[0], list | str)
    if not (
        flat and isinstance(width, int) and 0 < width < len(value) and re.fullmatch(_NAMES, key)
    ):
        return value
    return [value[at : at + width] for at in range(0, len(value), width)]


def _placed(rows: list[Any]) -> list[tuple[tuple[int, int], dict[str, Any]]]:
    """Each cell with its position: the one that it names, or else its place in the lists."""
    cells = [((r, c), _plain(cell)) for r, row in enumerate(rows) for c, cell in enumerate(row)]
    return [(_position(cell) or at, cell) for at, cell in cells]


def _plain(cell: Any) -> dict[str, Any]:
    """A cell's fields under plain names: isWall is wall, and walls.top or topWall is top."""
    if not isinstance(cell, dict):
        raise MazeError("the JSON's rows mix objects with other values")
    fields = cell | (cell["walls"] if isinstance(cell.get("walls"), dict) else {})
    return {_plain_name(name): each for name, each in fields.items()}


@lru_cache(256)
def _plain_name(name: str) -> str:
    return re.sub(r"^wall_?(?!s?$)|(?<=.)_?wall$", "", re.sub("^(is|has)_?", "", name.lower()))


def _position(cell: dict[str, Any]) -> tuple[int, int] | None:
    row, col = cell.get("row", cell.get("y")), cell.get("col", cell.get("column", cell.get("x")))
    return (row, col) if isinstance(row, int) and isinstance(col, int) else None


def _symbol(cell: dict[str, Any]) -> str | int:
    """A square's symbol, or the bits of a cell's four sides."""
    sides = [[cell[name] for name in side.split("|") if name in cell] for side in _SIDES]
    if all(side and side[0] in (0, 1) for side in sides):
        return sum(int(side[0]) << at for at, side in enumerate(sides))
    if cell.keys() & {"wall", "blocked"} and all(cell.get(name) in (0, 1, None) for name in _FLAGS):
        return next((symbol for name, symbol in _FLAGS.items() if cell.get(name)), ".")
    if isinstance(kind := cell.get("type", cell.get("value")), str | int):
        return str(kind)
    raise MazeError("the JSON's cells have no field such as wall, type, or one for each side")
