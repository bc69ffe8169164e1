"""Solving a sparse system that is not symmetric."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from mazekit.kernels import loading
from mazekit.kernels.arrays import Array


def solved(matrix: Any, y: Array) -> Array:
    """x, where matrix @ x = y. Raises RuntimeError if the matrix is singular.

    SuperLU runs on a thread of its own, since a caller that only waits can hear Ctrl-C.
    """

    def solve() -> Array:
        with loading():  # A fork must wait: SciPy fails in a child that inherits factors.
            from scipy.sparse.linalg import splu

            # Narrow panels suit the small blocks of a flat maze.
            return np.asarray(splu(matrix.tocsc(), panel_size=4, relax=2).solve(y))

    home = ThreadPoolExecutor(1, "mazekit-superlu")
    try:
        return home.submit(solve).result()
    finally:
        home.shutdown(wait=False)
