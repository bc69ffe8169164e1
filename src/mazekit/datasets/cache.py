"""Row groups kept side by side in one set of arrays, so that any mazes are one gather away."""

import os
import threading
from collections.abc import Callable

import numpy as np

from mazekit.datasets.block import Block
from mazekit.datasets.header import Header
from mazekit.kernels.arrays import Array

_ABSENT = -1


class GroupCache:
    """Has a slot for each of the groups that were read last. Memory is taken as they are filled."""

    def __init__(self, header: Header, groups: int, group_size: int, slots: int) -> None:
        slots = min(slots, groups)
        self._size, self._reads = group_size, 0
        self._locks: dict[int, threading.Lock] = {}  # by process: a fork may copy one that is held
        self._slot_of, self._group_in = np.full(groups, _ABSENT), np.full(slots, _ABSENT)
        self._rows = Block.empty(slots * group_size, header.shape, padded=header.padded)
        self._firsts = np.empty(slots * group_size, np.int64)  # within a slot's moves
        self._moves = np.empty((slots, 0), np.uint8)

    def take(self, groups: Array, rows: Array, read: Callable[[int], Block]) -> Block:
        """One row from each of these groups. `read` gives a group that is not kept."""
        with self._locks.setdefault(os.getpid(), threading.Lock()):
            parts, places, wanted = [], [], np.arange(len(groups))
            while (is_absent := self._slot_of[groups] == _ABSENT).any():
                absent = np.unique(groups[is_absent])
                if self._reads + len(absent) > len(self._group_in):  # Others will be pushed out.
                    parts.append(self._gather(groups[~is_absent], rows[~is_absent]))
                    places.append(wanted[~is_absent])
                    groups, rows, wanted = groups[is_absent], rows[is_absent], wanted[is_absent]
                for group in absent[: len(self._group_in)].tolist():
                    self._keep(group, read(group))
            last = self._gather(groups, rows)
        if not parts:
            return last
        return Block.joined([*parts, last]).take(np.argsort(np.concatenate([*places, wanted])))

    def _gather(self, groups: Array, rows: Array) -> Block:
        slots = self._slot_of[groups]
        rows = slots * self._size + rows
        firsts = slots * self._moves.shape[1] + self._firsts[rows]
        return self._rows.take_rows(rows, self._moves.ravel(), firsts)

    def _keep(self, group: int, block: Block) -> None:
        slot, width = self._reads % len(self._group_in), self._moves.shape[1]
        if self._group_in[slot] != _ABSENT:
            self._slot_of[self._group_in[slot]] = _ABSENT
            self._group_in[slot] = _ABSENT
        if len(block.moves) > width:
            wider = np.empty((len(self._moves), len(block.moves) * 9 // 8), np.uint8)
            used = self._group_in != _ABSENT
            wider[used, :width] = self._moves[used]
            self._moves = wider
        first = slot * self._size
        self._rows.put_rows(first, block)
        self._firsts[first : first + len(block)] = block.offsets[:-1]
        self._moves[slot, : len(block.moves)] = block.moves
        self._group_in[slot] = group
        self._slot_of[group] = slot  # Last, so that Ctrl-C or a fork never leaves half a slot.
        self._reads += 1
