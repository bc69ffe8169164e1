"""Solving a sparse system that is not symmetric."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from mazekit.gas.prediction.elimination import Solve


@contextmanager
def factorised(matrix: Any) -> Iterator[Solve]:
    """The function that solves a sparse system by SuperLU.

    The factors live on a thread of their own: a caller that only waits can hear Ctrl-C, and
    SciPy frees them only on the thread that made them.
    """
    from scipy.sparse.linalg import splu

    options = {"panel_size": 4, "relax": 2}  # Narrow panels suit the small blocks of a flat maze.
    home, factors = ThreadPoolExecutor(1, "mazekit-superlu"), []
    try:
        home.submit(lambda: factors.append(splu(matrix.tocsc(), **options))).result()
        yield lambda y: home.submit(lambda: factors[0].solve(y)).result()
    finally:
        home.submit(factors.clear)
        home.shutdown(wait=False)
