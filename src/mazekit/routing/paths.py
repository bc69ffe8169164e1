"""The answer to a batch of queries."""

from collections.abc import Iterator
from typing import Any, overload

import numpy as np

from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property


class Paths:
    """What `Router.paths` found. `found[i]` is a path: int32 positions, or none if there is no way.

    A slice, a mask or an array of numbers picks out some, as in `found[found.solved]`.

    >>> from mazekit import Router
    >>> found = Router([[0, 0, 1, 0]]).paths([(0, 0), (0, 3)], (0, 1))
    >>> found.lengths.tolist(), found[0].tolist(), len(found[1])
    ([1.0, inf], [[0, 0], [0, 1]], 0)
    """

    lengths: Array  #: float64; infinity where there is no path

    def __init__(self, lengths: Array, blocks: dict[int, Array], spans: Any) -> None:
        self.lengths = lengths
        self._blocks = blocks  # of positions, each with some paths one after another
        self._spans = spans  # each path's block, and where in it the path begins and ends

    @classmethod
    def _of(cls, lengths: Array, paths: list[Array]) -> "Paths":
        """From separate paths."""
        spans = [(number, 0, len(path)) for number, path in enumerate(paths)]
        return cls(lengths, {0: np.empty((0, 2), np.int32), **dict(enumerate(paths))}, spans)

    @property
    def solved(self) -> Array:
        """A bool for each query: whether it has a path."""
        return np.asarray(np.isfinite(self.lengths))

    @cached_property
    def positions(self) -> Array:
        """All the paths, one after another."""
        return np.concatenate([self._blocks[0][:0], *self])

    @cached_property
    def offsets(self) -> Array:
        """Where each path begins in `positions`, and then where the last one ends."""
        return np.cumsum([0, *(end - begin for _, begin, end in self._listed())])

    def __len__(self) -> int:
        return len(self.lengths)

    @overload
    def __getitem__(self, which: int) -> Array: ...
    @overload
    def __getitem__(self, which: slice | Array | list[int]) -> "Paths": ...
    def __getitem__(self, which: int | slice | Array | list[int]) -> "Array | Paths":
        if isinstance(which, slice | list) or (isinstance(which, np.ndarray) and which.ndim):
            spans = np.reshape(self._spans, (-1, 3))
            return Paths(self.lengths[which], self._blocks, spans[which])
        block, begin, end = self._listed()[which]
        return self._blocks[block][begin:end]

    def __iter__(self) -> Iterator[Array]:
        blocks = self._blocks
        return (blocks[block][begin:end] for block, begin, end in self._listed())

    def _listed(self) -> list[tuple[int, int, int]]:
        """The spans come as an array, and turn into a list, which is quicker to read, when read."""
        if not isinstance(self._spans, list):
            self._spans = self._spans.tolist()
        return self._spans

    def __repr__(self) -> str:
        return f"<Paths: {np.count_nonzero(self.solved):,} found, of {len(self):,} asked for>"
