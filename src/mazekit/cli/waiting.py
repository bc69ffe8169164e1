"""Progress while a solver runs, with the time that a race of particles can be expected to take."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import mazekit
from mazekit.cli.console import duration, progress_bar
from mazekit.core.errors import MazeError
from mazekit.core.kernel import clock
from mazekit.core.maze import Maze
from mazekit.core.tables import resolve

_LONG_RUN = 2.0  # seconds; a shorter race is never slowed by predicting it


@contextmanager
def watching(
    maze: Maze, solver: str, particles: int | None, max_steps: int | None
) -> Iterator[Callable[[int], None] | None]:
    """Yields the `progress` function for `solve`, or None where no terminal would show it."""
    if not sys.stderr.isatty():
        yield None
        return
    forecast = None
    if solver in ("gas", "random-walk"):
        default = resolve("gas.race:DEFAULT_PARTICLES") if solver == "gas" else 1
        forecast = Forecast(maze, particles or default)
    with progress_bar(solver, "steps") as report:
        yield lambda steps: report(steps, max_steps, forecast.remark(steps) if forecast else "")


class Forecast:
    """Predicts a race in the background once it has proved to be a long one."""

    def __init__(self, maze: Maze, particles: int) -> None:
        self._began = clock()
        self._due = self._began + _LONG_RUN
        self._thread = threading.Thread(target=self._predict, args=(maze, particles), daemon=True)
        self._prediction: Any = None
        self._remark = ""

    def remark(self, steps: int) -> str:
        """What to show beside the count of steps."""
        now = clock()
        if now >= self._due:
            self._due = now + 1
            if self._thread.ident is None:
                self._thread.start()
            if self._prediction and steps:
                with suppress(MazeError):  # It cannot vouch for a figure, so none is shown.
                    left = self._prediction.remaining(steps) * (now - self._began) / steps
                    self._remark = f"(about {duration(left)} to go)"
        return self._remark

    def _predict(self, maze: Maze, particles: int) -> None:
        with suppress(MazeError, MemoryError):
            self._prediction = mazekit.predict(maze, particles=particles)
