"""`mazekit demo`."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import mazekit
from mazekit.cli import options
from mazekit.cli.console import duration, notice
from mazekit.cli.show import show
from mazekit.cli.solve import summary
from mazekit.core.maze import Maze
from mazekit.core.threads import thread_count
from mazekit.kernels import engine, loading
from mazekit.kernels.rng import choose_seed
from mazekit.solvers.table import SOLVERS

_BEFORE_GAS = ("dfs", "brute-force", "random-mouse", "random-walk")
_FROM_GAS = ("gas", "bfs", "shortest")


def command(seed: options.Seed = None) -> None:
    """Make a maze, solve it with each of the classic solvers, and compare them.

    Example: mazekit demo --seed 1
    """
    seed = choose_seed(seed)
    maze = mazekit.generate(7, 19, seed=seed, braid=0.3)
    print(f"A maze of 7 x 19 cells with a few loops, seed {seed}:")
    show(maze)
    mazekit.warm_up()  # Only now: making the maze is not timed, so it need not be compiled.
    gc.disable()  # As in `timeit`.
    mazekit.solve(maze, "dfs", max_steps=1)  # This finds out whether machine code is stored.
    if engine.cold:
        notice("This first run compiles the solvers. Later ones start at once.")
    with _gas_compiled_meanwhile(maze):
        rows = [_present(maze, solver, seed) for solver in _BEFORE_GAS]
    rows += [_present(maze, solver, seed) for solver in _FROM_GAS]
    print()
    for row in [("solver", "length", "steps", "time"), *rows]:
        print("{:<14}{:>8}{:>10}{:>10}".format(*row))
    print("\nNow try: mazekit generate 15x15 | mazekit solve - --solver gas --watch")


def _present(maze: Maze, solver: str, seed: int) -> tuple[str, ...]:
    """Show the median of five runs, and return its row of the table."""
    runs = [mazekit.solve(maze, solver, seed=seed) for _ in range(5)]
    result = sorted(runs, key=lambda run: run.seconds)[2]
    print(f"\n{solver}: {SOLVERS[solver].summary}")
    show(result)
    print(summary(result))
    return solver, f"{result.length:,}", f"{result.steps:,}", duration(result.seconds)


@contextmanager
def _gas_compiled_meanwhile(maze: Maze) -> Iterator[None]:
    """The gas is half of the compiling, so a second core puts its machine code in the cache."""
    if not (engine.cold and hasattr(os, "fork") and thread_count(None) > 1):
        yield
        return
    from multiprocessing import get_context

    child = get_context("fork").Process(target=mazekit.solve, args=(maze, "gas"))
    try:
        with loading(), suppress(OSError):  # The child stays in this block, deaf to Ctrl-C.
            child.start()
        yield
        mazekit.solve(maze)  # The solvers after the gas compile while this process would wait.
        if child.is_alive():
            child.join()
    finally:
        if child.is_alive():
            child.kill()
