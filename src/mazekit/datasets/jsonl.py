"""A dataset as JSON Lines, with each maze as ASCII and in maze-dataset's two forms.

Those forms, a drawing and adjacency-list tokens, hold the maze's graph (see `tokens`). `ascii`
holds its very squares, and is what is read back. The file does not hold the set's settings.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from itertools import pairwise, permutations
from pathlib import Path
from typing import Any

import numpy as np

from mazekit.core.files import writing
from mazekit.datasets.arrays import imported
from mazekit.datasets.block import SPLITS, Block, block_size, cut, unpacked
from mazekit.datasets.header import Header
from mazekit.datasets.sizes import by_size
from mazekit.datasets.solving import USUAL_TIES, Floods
from mazekit.datasets.tokens import IN_ORDER, Graph
from mazekit.errors import MazeError, brief, whole
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Shape

# No field can hold a character that JSON escapes, and this is many times quicker than json.dumps.
_LINE = (
    b'{"index":%d,"seed":%d,"split":"%s","start":[%d,%d],"goal":[%d,%d],"length":%d,"moves":"%s",'
    b'"ascii":"%s","lattice_ascii":"%s","tokens":"%s"}\n'
)


def write(target: Path, header: Header, blocks: Iterable[Block]) -> None:
    """Write the file whole, or leave the old one."""
    graph = Graph(header)
    with writing(target) as file:
        for block in blocks:
            file.writelines(_lines(block, header, graph))


def _lines(block: Block, header: Header, graph: Graph) -> Iterator[bytes]:
    walls, shapes = unpacked(block.walls, header.shape), block.own_shapes(header.shape)
    columns = block.indices, block.seeds, block.splits, block.starts, block.goals, block.lengths
    moves, offsets = block.moves.tobytes(), block.offsets.tolist()
    splits, routes = [name.encode() for name in SPLITS], graph.routes(block)
    origins, targets = routes.values[routes.offsets[:-1]], routes.values[routes.offsets[1:] - 1]
    lattice_shapes = shapes if graph.has_cells else 2 * shapes + 1
    # Without a border of walls, a space could be taken for indentation or a blank line.
    floor = " " if graph.has_cells else "."
    rows = zip(
        *(column.tolist() for column in columns),
        (moves[first:last] for first, last in pairwise(offsets)),
        _pictures(walls, shapes, block.starts, block.goals, floor),
        _pictures(_lattices(graph, walls), lattice_shapes, 2 * origins + 1, 2 * targets + 1, " "),
        graph.spelling.lines(graph.tokens(block, IN_ORDER, True)).split(b"\n")[:-1],
        strict=True,
    )
    for index, seed, split, start, goal, *rest in rows:
        yield _LINE % (index, seed, splits[split], *start, *goal, *rest)


def _lattices(graph: Graph, walls: Array) -> Array:
    """Each maze as maze-dataset draws it: every node open, with walls or edges between."""
    (rows, cols), passages = graph.shape, graph.passages(walls)
    drawn = np.ones((len(walls), 2 * rows + 1, 2 * cols + 1), bool)
    drawn[:, 1::2, 1::2] = False
    drawn[:, 1::2, 2:-1:2], drawn[:, 2:-1:2, 1::2] = ~passages.across, ~passages.down
    return drawn


def _pictures(walls: Array, shapes: Array, starts: Array, goals: Array, floor: str) -> list[bytes]:
    letters = walls * np.uint8((ord("#") - ord(floor)) % 256) + np.uint8(ord(floor))
    for ends, letter in ((goals, "E"), (starts, "S")):
        letters[np.arange(len(walls)), ends[:, 0], ends[:, 1]] = ord(letter)
    pictures = np.empty(len(walls), object)
    for (rows, cols), places in by_size(shapes):
        text = np.empty((len(places), rows, cols + 2), np.uint8)
        text[..., :cols], text[..., cols:] = letters[places, :rows, :cols], list(rb"\n")
        pictures[places] = np.fromiter((each.tobytes()[:-2] for each in text), object)
    return list(pictures)


def json_lines(source: Path | str) -> Iterator[tuple[int, Any]]:
    """The number and the value of each line that is not blank. The text "-" is standard input."""
    name, is_piped = str(source), source == "-"
    try:
        with open(sys.stdin.fileno() if is_piped else source, "rb", closefd=not is_piped) as file:
            text = TextIOWrapper(file, json.detect_encoding(file.peek(4)), "replace")
            for number, line in enumerate(text, 1):
                try:
                    if not line.isspace():
                        yield number, json.loads(line)
                except (ValueError, RecursionError):
                    fault = f"is not JSON: {brief(line.rstrip())}"
                    raise MazeError(f"line {number:,} of {name!r} {fault}") from None
    except OSError as error:
        raise MazeError(f"cannot read {name!r}: {error.strerror}") from None


def read(source: Path) -> tuple[Header, Block]:
    """Read all of it. With no checksum to trust, the mazes are solved again and compared."""
    rows = []
    for number, line in json_lines(source):
        try:
            rows.append(_row(line))
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            fault = f"it has no {error}" if isinstance(error, KeyError) else "it is damaged"
            where = f"line {number:,} of {str(source)!r}"
            raise MazeError(f"{where} is no maze of a dataset: {fault}") from None
    if not rows:
        raise MazeError(f"{str(source)!r} has no mazes")
    walls, starts, goals, splits, indices, seeds, moves, cells = zip(*rows, strict=True)
    header, block = imported(walls, starts, goals, splits, False, USUAL_TIES)
    block.indices[:], block.seeds[:] = indices, seeds
    block.moves = np.frombuffer(bytearray().join(moves), np.uint8)
    ties = _ties_of(block, header.shape) if [*map(len, moves)] == block.lengths.tolist() else None
    if ties is None:
        raise MazeError(f"{str(source)!r} is damaged: its moves are not those of its mazes")
    settings = {"cells": all(cells), "ties": ties, "crc32": block.checksum()}
    return header._replace(settings=settings), block


def _row(line: Any) -> tuple[Any, ...]:
    lines, (row, col) = line["ascii"].encode().split(b"\n"), line["start"]
    walls = np.array(lines).view(np.uint8).reshape(len(lines), -1)
    if not walls.all():  # A line is shorter than the others.
        raise ValueError
    numbers = whole("index", line["index"]), whole("seed", line["seed"], -1)
    has_cells = f"<ORIGIN_START> ({row},{col}) " not in line["tokens"]
    ends = (row, col), line["goal"]
    return walls == ord("#"), *ends, str(line["split"]), *numbers, line["moves"].encode(), has_cells


def _ties_of(block: Block, shape: Shape) -> str | None:
    """The first order of moves that gives a block's paths, if any does."""
    parts = list(map(block.take, cut(range(len(block)), block_size(shape))))
    for ties in map("".join, permutations(USUAL_TIES)):
        solved = (Floods(it.walls, shape, it.goals).letters(it.starts, ties) for it in parts)
        if all(map(np.array_equal, solved, (it.moves for it in parts))):
            return ties
    return None
