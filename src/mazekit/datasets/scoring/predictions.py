"""Reading what a model predicted. Arrays and plain lists are read in bulk, and the rest singly."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import chain
from math import prod
from typing import Any, Literal, get_args

import numpy as np

from mazekit.core.maze import Maze
from mazekit.datasets.header import Header
from mazekit.datasets.runs import Runs, padded
from mazekit.datasets.scoring.judging import MARKS, MOVES, NONSENSE, OUTSIDE, POSITIONS, Answers
from mazekit.datasets.scoring.texts import read_texts
from mazekit.datasets.tokens import FIRST_NODE, PADDING, PATH_END, PATH_START
from mazekit.errors import MazeError, brief, one_of
from mazekit.kernels import i64, kernel, u32, u64
from mazekit.kernels.arrays import Array
from mazekit.lab.answers import as_answer

KindName = Literal["positions", "moves", "tokens", "masks"]

_KINDS = {"positions": POSITIONS, "moves": MOVES, "marks": MARKS}  # of `as_answer`
_SAMPLE = 64  # rows that tell tokens' numbers from moves
_NOTHING: Array = np.empty(0, np.int32)


class Predictions:
    """One answer for each maze of a set. Raises `MazeError` only if they are not that."""

    def __init__(self, given: Any, count: int, header: Header, pitch: int, kind: Any) -> None:
        self._shape, self._pitch, self._node_pitch = header.shape, pitch, 1 + header.has_cells
        self._kind = None if kind is None else one_of("kind", kind, get_args(KindName))
        if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
            raise MazeError(f"predictions must have an answer for each maze, not {brief(given)}")
        if hasattr(given, "__array__"):
            given = _as_array(given)
            if given.dtype.kind not in "biuf" or given.ndim < 2:
                given = np.atleast_1d(given).tolist()
            else:
                given = self._with_kind(given)
        self._given = given if isinstance(given, list | np.ndarray | Runs) else list(given)
        if len(self._given) != count:
            raise MazeError(f"there are {len(self._given):,} predictions for {count:,} mazes")
        if pitch == 2 and self._kind == "masks":
            raise MazeError('masks are of squares: leave out by="cell"')

    def _with_kind(self, array: Array) -> Array:
        if array.ndim == 4 and array.shape[1] == 1:  # a network's one channel
            array = array[:, 0]
        kind = self._kind_of(array)
        if kind is None:
            forms = "mazes x moves, mazes x positions x 2, or masks of {} x {}".format(*self._shape)
            raise MazeError(f"an array of predictions must be {forms}, not of shape {array.shape}")
        self._kind = kind
        return array

    def _kind_of(self, answers: Array) -> str | None:
        """What an array of answers holds, if that can be the kind that was named."""
        shape, fitting = answers.shape[1:], []
        if len(shape) == 2 and shape[1] == 2 and answers.dtype != bool:
            fitting.append("positions")
        if shape == self._shape:
            fitting.append("masks")
        if len(shape) == 1:
            sample = answers[:: len(answers) // _SAMPLE + 1]
            has_nodes = (sample[:, :2] >= FIRST_NODE).any(axis=1) | (sample == PATH_START).any(1)
            are_tokens = 2 * has_nodes.sum() > len(sample)
            fitting = ["tokens", "moves"] if are_tokens else ["moves", "tokens"]
        return next((each for each in fitting if self._kind in (None, each)), None)

    def read(self, span: range, maze_at: Callable[[int], Maze]) -> Answers:
        """Those of a block."""
        given, rows = self._given, slice(span.start, span.stop)
        if isinstance(given, np.ndarray):
            return self._from_array(given[rows], str(self._kind))
        if isinstance(given, Runs):
            offsets = given.offsets[span.start : span.stop + 1]
            runs = Runs(given.values[offsets[0] : offsets[-1]], np.diff(offsets))
            if answers := self._from_runs(runs):
                return answers
            given, rows = list(runs), slice(None)
        some = given[rows]
        types = set(map(type, some))
        if types != {str} and (answers := self._from_lists(some, types)):
            return answers
        texts = some if types == {str} else list(map(_as_text, some))
        answers = read_texts(texts, self._pitch, self._node_pitch, self._kind == "tokens")
        used = int(answers.ends[-1])
        parts = [answers.values[:used]]
        for place in np.flatnonzero(answers.kinds == NONSENSE).tolist():
            kind, pitch, values = self._one(some[place], span[place], maze_at)
            answers.kinds[place], answers.pitches[place] = kind, pitch
            answers.firsts[place], answers.ends[place] = used, used + len(values)
            used += len(values)
            parts.append(values)
        if len(parts) == 1:
            return answers
        return answers._replace(values=np.concatenate(parts, dtype=np.int64))

    def _from_array(self, array: Array, kind: str) -> Answers:
        if kind == "masks":
            marked = np.flatnonzero(array if array.dtype == bool else array > 0.5)
            values = np.empty(2 * len(marked), np.int32)
            offsets = np.empty(len(array) + 1, np.int64)
            _list_marks(marked, array.shape[1], array.shape[2], offsets, values)
            return Answers.alike(MARKS, 1, offsets, values)
        offsets = np.arange(len(array) + 1) * array[:1].size
        return self._from_numbers(array.ravel(), offsets, kind)

    def _from_numbers(self, numbers: Array, offsets: Array, kind: str) -> Answers:
        values = _as_integers(numbers)
        if kind != "tokens":
            return Answers.alike(_KINDS[kind], self._pitch, offsets, values)
        positions = np.empty(2 * len(values), np.int32)
        answers = Answers.alike(POSITIONS, self._node_pitch, offsets, positions)
        _read_ids(values, offsets, self._shape[1] >> self._node_pitch - 1, answers)
        return answers

    def _from_lists(self, some: list[Any], types: set[type]) -> Answers | None:
        """Answers of different lengths, if all are plainly arrays or lists of one kind."""
        with suppress(TypeError, ValueError, OverflowError):
            sizes = np.fromiter(map(len, some), np.int64, len(some))
            if types == {np.ndarray} and len({each.dtype for each in some}) == 1:
                numbers = np.concatenate(some)
            elif types <= {list, tuple} and not isinstance(next(chain(*some), None), str):
                numbers = _from_rows(list(chain.from_iterable(some)))
            else:
                return None
            if numbers.dtype.kind in "biuf":
                return self._from_runs(Runs(numbers, sizes))
        return None

    def _from_runs(self, runs: Runs) -> Answers | None:
        sizes, inner = np.diff(runs.offsets), runs.values.shape[1:]
        if (sizes == sizes[0]).all():
            array = runs.values.reshape(len(runs), sizes[0], *inner)
            return self._from_array(array, kind) if (kind := self._kind_of(array)) else None
        sample = sizes[:_SAMPLE]
        values = runs.values[: sample.sum()]
        kind = self._kind_of(padded(values, sample, 0))
        if kind is None or kind == "masks":
            return None
        return self._from_numbers(runs.values.ravel(), runs.offsets * prod(inner), kind)

    def _one(
        self, given: Any, place: int, maze_at: Callable[[int], Maze]
    ) -> tuple[int, int, Array]:
        """The kind, the pitch and the values of an answer in any other form."""
        array, maze = _NOTHING, None
        if isinstance(given, str) and not given:
            return MOVES, self._pitch, _NOTHING
        if isinstance(given, list | tuple) or hasattr(given, "__array__"):
            with suppress(TypeError, ValueError):
                array = _as_array(given)
        if array.size and array.dtype.kind in "biuf":
            if self._kind is None and array.ndim == 2 and array.shape != self._shape:
                maze = maze_at(place)
                if array.shape == maze.shape and (array.shape[1] != 2 or array.dtype == bool):
                    return MARKS, 1, np.argwhere(array > 0.5).ravel()
            if kind := self._kind_of(array[np.newaxis]):
                read = self._from_array(array[np.newaxis], kind)
                return read.kinds[0], read.pitches[0], read.values[read.firsts[0] : read.ends[0]]
        answer = as_answer(maze or maze_at(place), given)
        if answer.kind not in _KINDS:
            return NONSENSE, 1, _NOTHING
        pitch = 1 if answer.kind == "marks" else self._pitch
        return _KINDS[answer.kind], pitch, answer.content.ravel()


def _as_array(given: Any) -> Array:
    """An array, also of a PyTorch tensor that has gradients or is on a GPU."""
    if hasattr(given, "detach"):
        given = given.detach().cpu()
        given = given.float() if given.is_floating_point() else given
    return np.asarray(given)


def _from_rows(rows: list[Any]) -> Array:
    """`np.array(rows)`, which is several times quicker when short rows come as one list."""
    is_nested = rows and isinstance(rows[0], list | tuple)
    if is_nested and set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {2}:
        return np.array(list(chain.from_iterable(rows))).reshape(len(rows), 2)
    return np.array(rows)


def _as_text(given: Any) -> str:
    """A text, or a list of tokens as one; else nothing."""
    if isinstance(given, str):
        return given
    if isinstance(given, list | tuple):
        with suppress(TypeError):
            return " ".join(given)
    return ""


def _as_integers(numbers: Array) -> Array:
    """Writable int32 or int64. NaN is padding, and a fraction is outside the maze."""
    if numbers.dtype.kind == "f":
        rounded = np.nan_to_num(numbers.astype(float), nan=-1).clip(-1, OUTSIDE)
        return np.where(rounded == rounded.round(), rounded, OUTSIDE).astype(np.int32)
    if numbers.dtype.kind == "u" and numbers.itemsize > 2:
        numbers = np.minimum(numbers, OUTSIDE)
    return np.require(numbers, np.int64 if numbers.itemsize == 8 else np.int32, ["C", "W"])


@kernel
def _list_marks(marked: Array, rows: int, cols: int, offsets: Array, values: Array) -> None:
    """Rising places in mazes × rows × cols, as each maze's positions."""
    place = offsets[0] = 0
    for maze in range(len(offsets) - 1):
        first = maze * rows * cols
        while place < len(marked) and marked[u64(place)] < first + rows * cols:
            square = u32(marked[u64(place)] - first)
            row = square // u32(cols)
            values[u64(2 * place)], values[u64(2 * place + 1)] = row, square - row * cols
            place += 1
        offsets[maze + 1] = 2 * place


@kernel
def _read_ids(ids: Array, offsets: Array, cols: int, answers: Answers) -> None:
    """As `texts` reads the same tokens when they are spelt out."""
    count, values = 0, answers.values
    for answer in range(len(offsets) - 1):
        first = at = offsets[answer]
        last, answers.firsts[answer] = offsets[answer + 1], count
        while at < last and ids[u64(at)] != PATH_START and ids[u64(at)] != PATH_END:
            at += 1
        first = at + 1 if at < last and ids[u64(at)] == PATH_START else first
        for place in range(first, last):
            token = i64(ids[u64(place)])
            if token in (PATH_END, PADDING) or token < 0:
                break
            row, col = divmod(min(token - FIRST_NODE, OUTSIDE), cols)
            values[u64(count)], values[u64(count + 1)] = OUTSIDE if row < 0 else row, col
            count += 2
        answers.ends[answer] = count
