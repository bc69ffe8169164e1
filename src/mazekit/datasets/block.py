"""A block: some solved mazes as compact columns, the form in which they are made and stored."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple, TypeVar
from zlib import crc32

import numpy as np

from mazekit.datasets.runs import gathered, offsets_of
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.tilings.square import Shape

Places = range | Array
Progress = Callable[[int], object]
P = TypeVar("P", range, Array)

SPLITS = ("train", "validation", "test")
MOVES = b"URDL"  # in the order of the grid's directions
_BLOCK_SQUARES = 1 << 22  # a few hundredths of a second's work


@dataclass(eq=False)
class Block:
    """One row for each maze, except in `moves`."""

    indices: Array  #: int64: the maze's number
    seeds: Array  #: int64: what `generate` makes it from
    walls: Array  #: uint8: the squares in reading order, eight to a byte, as `np.packbits` does
    starts: Array  #: int32 (row, col)
    goals: Array
    lengths: Array  #: int32
    splits: Array  #: uint8: a place in SPLITS
    shapes: Array  #: int32 (rows, cols) of each maze within `walls`; no columns if none is padded
    moves: Array  #: uint8: the letters of every path, end to end

    @classmethod
    def empty(cls, count: int, shape: Shape, moves: int = 0, padded: bool = False) -> "Block":
        """Room for so many mazes and moves."""
        return cls(
            np.empty(count, np.int64),
            np.empty(count, np.int64),
            np.empty((count, -(-shape[0] * shape[1] // 8)), np.uint8),
            np.empty((count, 2), np.int32),
            np.empty((count, 2), np.int32),
            np.empty(count, np.int32),
            np.empty(count, np.uint8),
            np.empty((count, 2 * padded), np.int32),
            np.empty(moves, np.uint8),
        )

    @classmethod
    def joined(cls, blocks: Sequence["Block"]) -> "Block":
        """One or more blocks, end to end."""
        if len(blocks) == 1:
            return blocks[0]
        return cls(*(np.concatenate([getattr(each, name) for each in blocks]) for name in COLUMNS))

    @classmethod
    def collected(
        cls, blocks: Iterable["Block"], count: int, shape: Shape, padded: bool
    ) -> "Block":
        """Like `joined`, in less memory, for blocks that come one by one with `count` mazes."""
        whole, moves, first = cls.empty(count, shape, padded=padded), [], 0
        for block in blocks:
            whole.put_rows(first, block)
            moves.append(block.moves)
            first += len(block)
        whole.moves = np.concatenate([whole.moves, *moves])
        return whole

    def __len__(self) -> int:
        return len(self.indices)

    def columns(self) -> dict[str, Array]:
        """The arrays by name."""
        return {name: getattr(self, name) for name in COLUMNS}

    @cached_property
    def offsets(self) -> Array:
        """Where each maze's moves begin, and then where the last end."""
        return offsets_of(self.lengths)

    def take(self, places: Places) -> "Block":
        """The mazes at these places, in this order."""
        if isinstance(places, range) and places.step == 1:
            rows = slice(places.start, places.stop)
            moves = self.moves[self.offsets[rows.start] : self.offsets[rows.stop]]
            return Block(*[column[rows] for column in _by_maze(self)] + [moves])
        if isinstance(places, range):
            places = np.arange(places.start, places.stop, places.step)
        return self.take_rows(places, self.moves, self.offsets[places])

    def take_rows(self, rows: Array, moves: Array, firsts: Array) -> "Block":
        """Some rows, whose paths begin at `firsts` in `moves`."""
        columns = [column.take(rows, axis=0) for column in _by_maze(self)]
        return Block(*[*columns, gathered(moves, firsts, columns[COLUMNS.index("lengths")])])

    def put_rows(self, first: int, block: "Block") -> None:
        """Copy in another block's rows, from row `first` on. The moves are left to the caller."""
        for ours, theirs in zip(_by_maze(self), _by_maze(block), strict=True):
            ours[first : first + len(block)] = theirs

    def fits(self, count: int, shape: Shape, padded: bool) -> bool:
        """Whether columns read from a file are those of so many mazes of this shape."""
        models = Block.empty(0, shape, padded=padded).columns().values()
        sizes = [count] * (len(COLUMNS) - 1) + [self.lengths.sum()]
        alike = all(
            (column.dtype, column.shape) == (model.dtype, (size, *model.shape[1:]))
            for column, model, size in zip(self.columns().values(), models, sizes, strict=True)
        )
        if not (alike and (self.lengths >= 0).all() and (self.splits < len(SPLITS)).all()):
            return False
        own = self.own_shapes(shape)
        inside = all(((ends >= 0) & (ends < own)).all() for ends in (self.starts, self.goals))
        return bool(inside and (not padded or (own <= shape).all()))

    def own_shapes(self, shape: Shape) -> Array:
        """Each maze's rows and columns, in a set of this shape."""
        if self.shapes.shape[1]:
            return self.shapes
        return np.tile(np.array(shape, np.int32), (len(self), 1))

    def checksum(self) -> int:
        """The CRC-32 of the columns, in order and little-endian."""
        checksum = 0
        for column in self.columns().values():
            little_endian = np.ascontiguousarray(column, column.dtype.newbyteorder("<"))
            checksum = crc32(little_endian.ravel().data, checksum)
        return checksum


class Columns(NamedTuple):
    """A block's arrays, as a kernel can take them."""

    indices: Array
    seeds: Array
    walls: Array
    starts: Array
    goals: Array
    lengths: Array
    splits: Array
    shapes: Array
    moves: Array


COLUMNS = Columns._fields
_by_maze = attrgetter(*COLUMNS[:-1])  # the columns with a row for each maze
Source = Callable[[Iterator[range]], Generator[Block, None, None]]  # gives a block for each span


def unpacked(walls: Array, shape: Shape) -> Array:
    """Rows of packed squares as bools, mazes × rows × cols."""
    return np.unpackbits(walls, axis=1, count=shape[0] * shape[1]).view(bool).reshape(-1, *shape)


def framed(walls: Sequence[Array] | Array, shape: Shape) -> Array:
    """Mazes no larger than a shape as bools of that shape, with wall below and to the right."""
    frames = np.ones((len(walls), *shape), bool)
    for frame, each in (
        [(frames, walls)] if isinstance(walls, np.ndarray) else zip(frames, walls, strict=True)
    ):
        frame[..., : each.shape[-2], : each.shape[-1]] = each
    return frames


def packed(walls: Sequence[Array] | Array, shape: Shape) -> Array:
    """The same, as rows of packed squares."""
    return np.packbits(framed(walls, shape).reshape(len(walls), shape[0] * shape[1]), axis=1)


def block_size(shape: Shape) -> int:
    """How many mazes of a shape to handle at once."""
    return max(_BLOCK_SQUARES // max(shape[0] * shape[1], 256), 1)


def cut(places: P, size: int) -> Iterator[P]:
    """The places, `size` at a time."""
    return (places[first : first + size] for first in range(0, len(places), size))


def counted(
    blocks: Generator[Block, None, None], progress: Progress | None, done: int = 0
) -> Generator[Block, None, None]:
    """The same blocks, with `progress` told how many mazes there have been."""
    with closing(blocks):
        for block in blocks:
            done += len(block)
            if progress:
                progress(done)
            yield block
