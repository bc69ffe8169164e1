"""One Parquet file of a dataset's folder. docs/datasets.md gives the layout."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from mazekit.core.files import writing
from mazekit.core.tables import require
from mazekit.datasets.block import SPLITS, Block, cut
from mazekit.datasets.header import Header
from mazekit.errors import MazeError
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Shape

pq = require("pyarrow.parquet", "parquet", "a folder of Parquet shards")
pa = require("pyarrow", "parquet", "a folder of Parquet shards")

_HEADER, _CHECKSUMS = b"mazekit", b"mazekit.crc32"
_ENDS = ("start_row", "start_col", "goal_row", "goal_col")
_SCHEMA = pa.schema(
    pa.field(name, kind, nullable=False)
    for name, kind in [
        ("index", pa.int64()),
        ("seed", pa.int64()),
        ("split", pa.string()),
        ("height", pa.int32()),
        ("width", pa.int32()),
        ("walls", pa.binary()),
        *((name, pa.int32()) for name in _ENDS),
        ("length", pa.int32()),
        ("moves", pa.string()),
    ]
)
_OWN_SHAPE = ("own_height", "own_width")
_PADDED_SCHEMA = pa.schema([*_SCHEMA, *(pa.field(name, pa.int32(), False) for name in _OWN_SHAPE)])
_SPLIT_BY_LENGTH = np.zeros(max(map(len, SPLITS)) + 1, np.uint8)  # No two names are as long.
_SPLIT_BY_LENGTH[[*map(len, SPLITS)]] = range(len(SPLITS))
_STORAGE = {
    "compression": "zstd",
    "use_dictionary": ["split"],
    "write_statistics": ["index", "length"],
    "write_page_checksum": True,
}


class DamagedShard(MazeError):
    """A shard that is missing, cut short or changed."""


def write(target: Path, text: str, header: Header, blocks: Iterable[Block], group: int) -> None:
    """Write a shard whole or not at all, with `group` mazes in each row group."""
    checksums, schema = [crc32(text.encode())], _PADDED_SCHEMA if header.padded else _SCHEMA
    with writing(target) as file, pq.ParquetWriter(file, schema, **_STORAGE) as writer:
        for block in blocks:
            writer.write_table(_as_table(block, header.shape, schema), row_group_size=group)
            checksums += [block.take(rows).checksum() for rows in cut(range(len(block)), group)]
        writer.add_key_value_metadata({_HEADER: text, _CHECKSUMS: json.dumps(checksums)})


class Shard:
    """A shard's footer. Its row groups are read, and checked, when they are asked for."""

    header: str | None = None  #: None for someone else's Parquet file

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._reading() as file:
            self._footer = pq.read_metadata(file)
            stored = self._footer.metadata or {}
            if _HEADER in stored or _CHECKSUMS in stored:
                of_header, *self._checksums = json.loads(stored[_CHECKSUMS])
                self._check(crc32(stored[_HEADER]) == of_header)
                self.header = stored[_HEADER].decode()

    def read(self, group: int, count: int, header: Header) -> Block:
        """The `count` mazes of a row group."""
        with self._reading() as file:
            reader = pq.ParquetFile(file, metadata=self._footer, page_checksum_verification=True)
            block = _as_block(reader.read_row_group(group, use_threads=False))
            self._check(block.fits(count, header.shape, header.padded))
            self._check(block.checksum() == self._checksums[group])
        return block

    def _check(self, holds: bool) -> None:
        if not holds:
            raise ValueError

    @contextmanager
    def _reading(self) -> Iterator[Any]:
        try:
            with self.path.open("rb") as file:
                yield file
        except PermissionError as error:
            raise MazeError(f"cannot read {str(self.path)!r}: {error.strerror}") from None
        except (pa.ArrowException, OSError, ValueError, LookupError, TypeError):
            cure = "make the dataset again into the same folder to mend it"
            raise DamagedShard(f"the shard {str(self.path)!r} is damaged: {cure}") from None


def _as_table(block: Block, shape: Shape, schema: Any) -> Any:
    count = len(block)
    ends = [*block.starts.T, *block.goals.T]
    splits = _strings(pa.string(), np.cumsum([0, *map(len, SPLITS)]), "".join(SPLITS).encode())
    columns = [
        *map(_numbers, (block.indices, block.seeds)),
        splits.take(_numbers(block.splits)),
        *(_numbers(np.full(count, side, np.int32)) for side in shape),
        _strings(pa.binary(), np.arange(count + 1) * block.walls.shape[1], block.walls),
        *map(_numbers, (*ends, block.lengths)),
        _strings(pa.string(), block.offsets, block.moves),
        *map(_numbers, block.shapes.T),
    ]
    return pa.Table.from_arrays(columns, schema=schema)


# Arrow arrays are made from buffers and read as buffers: pa.array and to_numpy import pandas.
def _numbers(values: Array) -> Any:
    buffers = [None, pa.py_buffer(np.ascontiguousarray(values))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def _strings(kind: Any, offsets: Array, content: Array | bytes) -> Any:
    buffers = [None, pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(content)]
    return pa.Array.from_buffers(kind, len(offsets) - 1, buffers)


def _as_block(table: Any) -> Block:
    count = table.num_rows

    def numbers(name: str, dtype: Any = np.int32, more: int = 0) -> Array:
        return np.frombuffer(table[name].chunk(0).buffers()[1], dtype, count + more)

    def content(name: str) -> Array:
        size = numbers(name, more=1)[-1]
        return np.frombuffer(table[name].chunk(0).buffers()[2], np.uint8, size)

    ends = [numbers(name) for name in _ENDS]
    shapes = [numbers(name) for name in _OWN_SHAPE if name in table.schema.names]
    splits = _SPLIT_BY_LENGTH.take(np.diff(numbers("split", more=1)))
    return Block(
        numbers("index", np.int64),
        numbers("seed", np.int64),
        content("walls").reshape(count, -1),
        np.column_stack(ends[:2]),
        np.column_stack(ends[2:]),
        numbers("length"),
        splits,
        np.array(shapes, np.int32).reshape(-1, count).T,
        content("moves"),
    )
