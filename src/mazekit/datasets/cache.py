"""Row groups kept side by side in one set of arrays, so that any mazes are one gather away."""

import os
import threading
from collections.abc import Callable

import numpy as np

from mazekit.datasets.block import COLUMNS, Block, cut, gathered, offsets_of
from mazekit.datasets.header import Header
from mazekit.kernels.arrays import Array

_ABSENT = -1


class GroupCache:
    """Has a slot for each of the groups that were read last. Memory is taken as they are filled."""

    def __init__(self, header: Header, groups: int, group_size: int, slots: int) -> None:
        slots = min(slots, groups)
        self._size, self._next = group_size, 0
        self._locks: dict[int, threading.Lock] = {}  # by process: a fork may copy one that is held
        self._slot_of, self._group_in = np.full(groups, _ABSENT), np.full(slots, _ABSENT)
        self._rows = Block.empty(slots * group_size, header.shape, padded=header.padded)
        self._firsts = np.empty(slots * group_size, np.int64)  # within a slot's moves
        self._moves = np.empty((slots, 0), np.uint8)

    def take(self, groups: Array, rows: Array, read: Callable[[int], Block]) -> Block:
        """One row from each of these groups. `read` gives a group that is not kept."""
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            is_kept = self._slot_of[groups] != _ABSENT
            if is_kept.all():
                return self._gather(groups, rows)
            places = [np.flatnonzero(is_kept)]
            parts = [self._gather(groups[is_kept], rows[is_kept])]
            for some in cut(np.unique(groups[~is_kept]), len(self._group_in)):
                for group in some.tolist():
                    self._keep(group, read(group))
                places.append(np.flatnonzero(np.isin(groups, some)))
                parts.append(self._gather(groups[places[-1]], rows[places[-1]]))
        return Block.joined(parts).take(np.argsort(np.concatenate(places)))

    def _gather(self, groups: Array, rows: Array) -> Block:
        slots = self._slot_of[groups]
        rows = slots * self._size + rows
        columns = [getattr(self._rows, name).take(rows, axis=0) for name in COLUMNS[:-1]]
        firsts = slots * self._moves.shape[1] + self._firsts[rows]
        return Block(*[*columns, gathered(self._moves.ravel(), firsts, self._rows.lengths[rows])])

    def _keep(self, group: int, block: Block) -> None:
        slot, width = self._next, self._moves.shape[1]
        if self._group_in[slot] != _ABSENT:
            self._slot_of[self._group_in[slot]] = _ABSENT
            self._group_in[slot] = _ABSENT
        if len(block.moves) > width:
            wider = np.empty((len(self._moves), len(block.moves) * 9 // 8), np.uint8)
            used = self._group_in != _ABSENT
            wider[used, :width] = self._moves[used]
            self._moves = wider
        rows = slice(slot * self._size, slot * self._size + len(block))
        for name in COLUMNS[:-1]:
            getattr(self._rows, name)[rows] = getattr(block, name)
        self._firsts[rows] = offsets_of(block.lengths)[:-1]
        self._moves[slot, : len(block.moves)] = block.moves
        self._group_in[slot] = group
        self._slot_of[group] = slot  # Last, so that Ctrl-C or a fork never leaves half a slot.
        self._next = (slot + 1) % len(self._group_in)
