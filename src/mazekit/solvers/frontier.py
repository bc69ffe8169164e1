"""A priority queue of squares for kernels: a four-way heap in two arrays, least key first."""

from math import inf

from mazekit.core.grid import Array
from mazekit.core.kernel import helper, i64, u64


@helper
def push(keys: Array, squares: Array, size: int, key: float, square: int) -> int:
    """Add a square, and return the new size."""
    _rise(keys, squares, size, key, square)
    return size + 1


@helper
def pop(keys: Array, squares: Array, size: int) -> tuple[int, int]:
    """Remove the square with the least key. Returns it and the new size."""
    first = i64(squares[0])
    size -= 1
    key, square = keys[u64(size)], squares[u64(size)]
    for spare in range(3):  # So that the last family is always four to compare.
        keys[u64(size + spare)] = inf
    hole, child = 0, 1
    while child < size:  # Arithmetic picks the least child: an `if` would be guessed wrong.
        a, b = keys[u64(child)], keys[u64(child + 1)]
        c, d = keys[u64(child + 2)], keys[u64(child + 3)]
        left, right = i64(b < a), 2 + i64(d < c)
        child += left + (min(c, d) < min(a, b)) * (right - left)
        keys[u64(hole)], squares[u64(hole)] = keys[u64(child)], squares[u64(child)]
        hole, child = child, 4 * child + 1
    _rise(keys, squares, hole, key, square)
    return first, size


@helper
def _rise(keys: Array, squares: Array, hole: int, key: float, square: int) -> None:
    while hole and key < keys[u64((hole - 1) >> 2)]:
        parent = (hole - 1) >> 2
        keys[u64(hole)], squares[u64(hole)] = keys[u64(parent)], squares[u64(parent)]
        hole = parent
    keys[u64(hole)], squares[u64(hole)] = key, square
