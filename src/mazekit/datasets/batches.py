"""Going through a set in batches, in order or shuffled."""

from collections.abc import Callable, Iterator

import numpy as np

from mazekit.datasets.block import Block, block_size, cut
from mazekit.datasets.header import Header
from mazekit.datasets.runs import gathered, offsets_of
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import draws, stream

Take = Callable[[range], Block]

_SPANS_MIXED = 256  # at once, in memory


def in_batches(take: Take, header: Header, size: int, seed: int | None) -> Iterator[Block]:
    """`size` of the header's mazes at a time, in order if there is no seed."""
    at_once = max(block_size(header.shape) // size, 1) * size
    if seed is None:
        blocks: Iterator[Block] = map(take, cut(range(header.count), at_once))
    else:
        blocks = _shuffled(take, header, at_once, seed)
    left: list[Block] = []
    for block in blocks:
        block = Block.joined([*left, block])
        ready = len(block) // size * size
        yield from map(block.take, cut(range(ready), size))
        left = [block.take(range(ready, len(block)))] if ready < len(block) else []
    yield from left


def _shuffled(take: Take, header: Header, size: int, seed: int) -> Iterator[Block]:
    """The set's spans are put in random order, and the mazes of each few are mixed."""
    spans = list(cut(range(header.count), block_size(header.shape)))
    for number, chosen in enumerate(cut(_permutation(len(spans), stream(seed, -1)), _SPANS_MIXED)):
        sizes = np.array([len(spans[each]) for each in chosen])
        # They are read in stored order, since neighbours share a row group.
        blocks = (take(spans[each]) for each in np.sort(chosen))
        read = Block.collected(blocks, sizes.sum(), header.shape, header.padded)
        firsts = offsets_of(sizes[chosen.argsort()])[chosen.argsort().argsort()]
        rows = gathered(np.arange(len(read)), firsts, sizes)
        yield from map(read.take, cut(rows[_permutation(len(read), stream(seed, number))], size))
        del read  # before the next are read


def _permutation(count: int, key: int) -> Array:
    """By our own random numbers: NumPy's may change between its releases."""
    keys = draws(key, count).astype(np.uint64) << 32 | np.arange(count, dtype=np.uint64)
    return np.sort(keys).astype(np.uint32)
