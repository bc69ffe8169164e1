"""Choosing how a dataset is stored, and gathering one in memory."""

import os
from contextlib import closing
from pathlib import Path
from typing import Any, Literal, get_args

from mazekit.core.tables import resolve
from mazekit.core.threads import thread_count
from mazekit.datasets.block import Block, Progress, Source, block_size, counted, cut
from mazekit.datasets.header import Header
from mazekit.errors import MazeError, brief, one_of
from mazekit.tilings.square import Shape

FormatName = Literal["parquet", "npz", "jsonl"]

FORMATS: tuple[str, ...] = get_args(FormatName)
MAX_IN_MEMORY = 1 << 33  # squares, counting 256 more for each maze's other columns


def as_path(name: Any) -> Path:
    """A user's name for a file or folder."""
    if not isinstance(name, str | os.PathLike) or not os.fspath(name) or "\0" in str(name):
        raise MazeError(f"a dataset needs the name of a file or folder, not {brief(name)}")
    return Path(name)


def format_of(target: Path, format: str | None, shard_size: int | None) -> str:
    """`format`, or else what a name asks for. A folder's name may have a dot in it, as in v1.2."""
    suffix = target.suffix[1:].lower()
    if format is not None:
        format = one_of("dataset format", format, FORMATS)
    elif suffix in FORMATS:
        format = suffix
    elif suffix.isalpha() and not target.is_dir():
        kinds = "a folder (with no suffix), .npz or .jsonl"
        raise MazeError(f"a dataset is written as {kinds}, not as {brief(target.suffix)}")
    if shard_size is not None and format in ("npz", "jsonl"):
        raise MazeError("shard_size is for a folder of Parquet shards")
    if format in ("npz", "jsonl") and not target.parent.is_dir():
        raise MazeError(f"cannot write {str(target)!r}: there is no such folder")
    return format or "parquet"


def check_memory(count: int, shape: Shape) -> None:
    """Refuse more mazes than one block may hold."""
    if count * (shape[0] * shape[1] + 256) > MAX_IN_MEMORY:
        raise MazeError(
            f"{count:,} mazes of this size are too many for memory: "
            "keep them in a folder, with -o FOLDER (output=), and take a part at a time"
        )


def gather(header: Header, source: Source, progress: Progress | None = None) -> Block:
    """All the mazes as one block."""
    check_memory(header.count, header.shape)
    size = block_size(header.shape)
    # Smaller blocks give every thread a share of a small set.
    size = min(size, max(header.count // (4 * thread_count(None)), size // 16, 1))
    with closing(counted(source(cut(range(header.count), size)), progress)) as blocks:
        return Block.collected(blocks, header.count, header.shape, header.padded)


def write_file(
    target: Path, format: str, header: Header, source: Source, progress: Progress | None
) -> Block | None:
    """Write a .npz or .jsonl file. Returns the mazes if they had to be gathered for it."""
    if format == "npz":
        block = gather(header, source, progress)
        resolve("datasets.npz:write")(target, header, block)
        return block
    spans = cut(range(header.count), block_size(header.shape))
    with closing(counted(source(spans), progress)) as blocks:
        resolve("datasets.jsonl:write")(target, header, blocks)
    return None
