"""Reading an answer: what a function returned, or what a program printed among its other words."""

import json
import re
import struct
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from contextlib import suppress
from functools import cache, reduce
from itertools import chain, islice
from operator import iadd
from typing import Any, Literal, NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.errors import brief
from mazekit.kernels.arrays import Array
from mazekit.lab.compass import read_moves

_FAR = 10**15  # stands for any larger coordinate
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?")
_ONLY_NUMBERS = re.compile(r"""[-+\d\s,;|()\[\]{}>→"'.eE]*""")
_WRAPPERS = re.compile(r"np\.u?int\d+|array")
_NUMBERING = re.compile(r"^(?:step|move)? *+\d++ *+(?::|[.)] ++(?=[(\[a-z]))", re.I)
_LABEL = re.compile(
    r"^[^:=]{0,80}\b(?:path|route|solution|moves|answer|directions)\b[^:=]{0,80}[:=]", re.I
)
_NO_PATH = re.compile(
    r"\bno[ _-]?(?:\w+ )?(?:path|solution|route|way|exit)\b|\b(?:unsolvable|unreachable|impossible)"
    r"|\bnot (?:found|solvable|reachable)|^ *+(?:none|null|-1|\[ *+\])[ .!]*+$",
    re.I | re.M,
)
_BRACKETED = re.compile(r"[(\[] *+-?\d++(?:, *+-?\d++){1,2} *+[)\]]")
_PLAIN_LINES = r"(?:[ (\[]*+\d{1,9}+(?:[ ,\t]++\d{1,9}+){%d}[ )\],]*+\r?(?:\n|\Z))++"
_SPACED = str.maketrans("()[],", "     ")
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


class Answer(NamedTuple):
    """An answer that has been read, but not yet believed."""

    kind: Literal["positions", "moves", "marks", "no-path", "unreadable"]
    #: positions or marks, one to a row; the moves' numbers; why it is unreadable; or how
    #: it came to say "no path"
    content: Any = None


def as_answer(maze: Maze, given: Any, diagonal: bool = False) -> Answer:
    """Positions, moves, a mask, text, a `Result`, or None for "no path". Nonsense is unreadable."""
    if given.__class__ is list and (positions := _plain_positions(given, len(maze.shape))):
        return positions
    if isinstance(given, Answer):
        return given
    if isinstance(given, Result):
        if given.status not in ("solved", "no-path"):
            return Answer("unreadable", f"{given.solver} has no answer: {given.note}")
        given = given.path
    if isinstance(given, bytes):
        given = given.decode(json.detect_encoding(given), "replace")
    if isinstance(given, str):
        return _from_text(maze, given, diagonal)
    if given is None or given is False:
        return Answer("no-path")
    if isinstance(given, np.ndarray):
        if given.dtype == bool and given.shape == maze.shape:
            return Answer("marks", np.argwhere(given))
        given = given if given.dtype.kind in "iuf" and given.ndim else given.tolist()
    elif isinstance(given, Iterable) and not isinstance(given, Mapping | AbstractSet):
        given = given if isinstance(given, list) else [*islice(given, longest_answer(maze))]
    if not isinstance(given, list | np.ndarray):
        return _unreadable(given)
    if not len(given):
        return Answer("no-path")
    if all(isinstance(each, str) for each in given):
        return _from_text(maze, "\n".join(given), diagonal)
    return _as_positions(maze, given)


def longest_answer(maze: Maze) -> int:
    """The positions at which an endless answer is cut off."""
    return 16 * maze.walls.size + (1 << 20)


def _plain_positions(given: list[Any], axes: int) -> Answer | None:
    """The usual answer, tuples of whole numbers, in half the time that NumPy takes to read it."""
    try:
        if {*map(len, given)} == {axes} and given[0].__class__ is tuple:
            packed = struct.pack(f"{axes * len(given)}q", *reduce(iadd, given, []))
            return Answer("positions", np.ndarray((len(given), axes), np.int64, packed))
    except (TypeError, ValueError, struct.error):
        pass
    return None


def _as_positions(maze: Maze, given: Any) -> Answer:
    with suppress(TypeError, ValueError, OverflowError):
        numbers = np.asarray(given)
        if numbers.shape[1:] == (len(maze.shape),):
            if numbers.dtype.kind != "i":
                numbers = numbers.astype(float).clip(-_FAR, _FAR)
            if numbers.dtype.kind == "i" or (numbers == numbers.round()).all():
                return Answer("positions", numbers.astype(np.int64))
    form = "(row, col)" if len(maze.shape) == 2 else "(level, row, col)"
    return Answer("unreadable", f"each position must be {form} in whole numbers: {brief(given)}")


def _unreadable(given: Any) -> Answer:
    kinds = 'a list of positions, moves, a picture of this maze or "no path"'
    return Answer("unreadable", f"the answer must be {kinds}, not {brief(given)}")


def _from_text(maze: Maze, text: str, diagonal: bool) -> Answer:
    text = _COLOURS.sub("", text.removeprefix("\ufeff"))
    if not text.strip():
        if maze.start in maze.goals:
            return Answer("moves", np.empty(0, np.uint8))
        return Answer("unreadable", "the answer is empty")
    if re.fullmatch(_PLAIN_LINES % (len(maze.shape) - 1), text, re.ASCII):  # the usual, quickly
        numbers = np.fromstring(text.translate(_SPACED), np.int64, sep=" ")
        positions = numbers.reshape(-1, len(maze.shape))
        has_size = len(positions) > 1 and tuple(positions[0]) == maze.shape
        return Answer("positions", positions[1:] if has_size else positions)
    with suppress(ValueError, RecursionError, KeyError):
        if isinstance(fields := json.loads(text), dict):  # such as `solve --json` prints
            if fields.get("status", "solved") not in ("solved", "no-path"):
                return Answer("unreadable", f"the answer's status is {brief(fields['status'])}")
            return as_answer(maze, fields["path"], diagonal)
    lines, marks = text.splitlines(), None
    if maze.on_squares and not all(map(_is_position, lines)):
        from mazekit.lab.drawn import find_picture

        lines, marks = find_picture(maze, lines)
    if marks is not None:  # A size above a picture is no position.
        lines = [each for each in lines if not _is_size(maze, each)]
    elif len(lines) > 1 and _is_size(maze, lines[0]):
        del lines[0]
    listed = _listed(maze, lines, diagonal or maze.tiling.name == "hex")
    if listed:
        return listed
    if _NO_PATH.search("\n".join(lines)):
        return Answer("no-path")
    return marks or _among_words(maze, lines) or _unreadable(text.strip())


def _is_size(maze: Maze, line: str) -> bool:
    return len(line) < 200 and [*map(float, _NUMBER.findall(line))] == [*maze.shape]


def _among_words(maze: Maze, lines: list[str]) -> Answer | None:
    """Positions in brackets: the last line that lists several, or else one on each line."""
    found = [each for line in lines if (each := _BRACKETED.findall(line))]
    several = [each for each in found if len(each) > 2]
    return _listed(maze, several[-1] if several else [*chain.from_iterable(found)], False)


def _is_position(line: str) -> bool:
    return (
        len(line) < 40 and len(_NUMBER.findall(line)) <= 3 and bool(_ONLY_NUMBERS.fullmatch(line))
    )


def _listed(maze: Maze, lines: list[str], slanted: bool) -> Answer | None:
    """The positions or the moves. A line of words, or a lone number such as a count, is passed."""
    numbers: list[str] = []
    moves: list[int] = []
    tidied, moves_in = cache(_tidied), cache(read_moves)  # Lines of moves repeat.
    for line in lines:
        if not _ONLY_NUMBERS.fullmatch(line):
            line = tidied(line)
        if _ONLY_NUMBERS.fullmatch(line) and (found := _NUMBER.findall(line)):
            numbers += found * (len(found) > 1)
        else:
            moves += moves_in(line, slanted) or ()
    if numbers:
        axes = len(maze.shape)
        if len(numbers) % axes:
            return Answer(
                "unreadable", f"{len(numbers):,} numbers are not positions of {axes} each"
            )
        return _as_positions(maze, np.array(numbers, float).reshape(-1, axes))
    return Answer("moves", np.array(moves, np.uint8)) if moves else None


def _tidied(line: str) -> str:
    """A line without its number, its label and NumPy's names for types."""
    return _WRAPPERS.sub("", _LABEL.sub("", _NUMBERING.sub("", line.strip())))


def indices_of(maze: Maze, positions: Array) -> Array:
    """The index of each position, or of a wall in the border for one outside the grid."""
    padded = maze.tiling.padded_shape  # Whatever lies outside is clipped to the border of walls.
    return np.asarray(np.ravel_multi_index(tuple(positions.T + 1), padded, mode="clip"))
