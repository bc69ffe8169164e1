"""Runs of different lengths, laid end to end in one array: paths, tokens and traces."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Self, SupportsIndex, overload

import numpy as np

from mazekit.kernels import kernel, prefetch, u64
from mazekit.kernels.arrays import Array


class Runs:
    """Rows for each maze, laid end to end. `runs[i]` is maze i's; a slice is `Runs`."""

    values: Array  #: all the runs
    offsets: Array  #: where each run begins in `values`, and then where the last ends

    def __init__(self, values: Array, sizes: Array) -> None:
        self.values, self.offsets = values, offsets_of(sizes)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, place: slice) -> Self: ...
    @overload
    def __getitem__(self, place: SupportsIndex) -> Array: ...
    def __getitem__(self, place: slice | SupportsIndex) -> Self | Array:
        chosen = range(len(self))[place]
        if isinstance(chosen, int):
            return self.values[self.offsets[chosen] : self.offsets[chosen + 1]]
        part = copy(self)
        part.values = np.concatenate([self.values[:0], *(self[each] for each in chosen)])
        part.offsets = offsets_of(np.diff(self.offsets)[place])
        return part

    def __iter__(self) -> Iterator[Array]:
        return (self[place] for place in range(len(self)))

    def padded(self) -> Array:
        """One array with a row for each maze, and -1 after the end of its run."""
        return padded(self.values, np.diff(self.offsets))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} mazes>"


def offsets_of(sizes: Array) -> Array:
    """Where each of these runs begins when they are laid end to end, and then their total."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    sizes.cumsum(out=offsets[1:])
    return offsets


def gathered(values: Array, firsts: Array, sizes: Array) -> Array:
    """Some runs of values, end to end."""
    offsets = offsets_of(sizes)
    found = np.empty(offsets[-1], values.dtype)
    _gather(values, firsts, offsets, found)
    return found


def padded(values: Array, sizes: Array, fill: int = -1) -> Array:
    """Runs that are laid end to end, as one array with a row for each."""
    rows = np.full((len(sizes), sizes.max(initial=0), *values.shape[1:]), fill, values.dtype)
    if rows.size:
        flat = np.ascontiguousarray(values).ravel().view(np.uint8)
        each = flat.size // len(values)
        _spread_out(flat, offsets_of(sizes) * each, rows.reshape(len(rows), -1).view(np.uint8))
    return rows


def joined_by_row(parts: Sequence[Runs]) -> Runs:
    """Runs of single values, each made of the same row of every part in turn."""
    sizes = np.column_stack([np.diff(part.offsets) for part in parts])
    shifts = offsets_of(np.array([len(part.values) for part in parts]))[:-1]
    firsts = np.column_stack([part.offsets[:-1] for part in parts]) + shifts
    values = np.concatenate([part.values for part in parts])
    return Runs(gathered(values, firsts.ravel(), sizes.ravel()), sizes.sum(axis=1))


@kernel
def _gather(values: Array, firsts: Array, offsets: Array, found: Array) -> None:
    for run in range(len(firsts)):
        prefetch(values, firsts[min(run + 8, len(firsts) - 1)])
        shift = firsts[run] - offsets[run]
        for place in range(offsets[run], offsets[run + 1]):
            found[u64(place)] = values[u64(place + shift)]


@kernel
def _spread_out(flat: Array, offsets: Array, rows: Array) -> None:
    for run in range(len(offsets) - 1):
        first = offsets[run]
        for place in range(offsets[run + 1] - first):
            rows[u64(run), u64(place)] = flat[u64(first + place)]
