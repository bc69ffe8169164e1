"""Progress while random walkers run, with the time that they can be expected to take.

A terminal gets a bar. Anything else gets one line, and only for a run that will be long.
"""

import math
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

import mazekit
from mazekit.cli.console import duration, notice, progress_bar
from mazekit.core.maze import Maze
from mazekit.core.tables import resolve
from mazekit.errors import MazeError
from mazekit.kernels import clock

_LONG_RUN = 2.0  # seconds; a shorter run is never slowed by predicting it
_WORTH_A_LINE = 30.0  # seconds still to go
_FORECAST_WAIT = 10.0  # seconds after which the line is given without a forecast
_SETTLED_TICKS = 256  # Before them a cloud's time goes to setting up and measuring.
_RANDOM = ("gas", "random-walk", "random-mouse")

#: Does the slow work, and gives the steps that are left after so many.
Predictor = Callable[[], Callable[[int], float]]


@contextmanager
def watching(
    maze: Maze, solver: str, options: dict[str, Any]
) -> Iterator[Callable[[int], None] | None]:
    """Yields the `progress` function for `solve` with these options, or None if none would show."""
    max_steps, timeout = options.get("max_steps"), options.get("timeout")

    def predictor() -> Callable[[int], float]:
        walk = {name: options[name] for name in ("particles", "rule", "drift") if name in options}
        law = mazekit.predict(maze, solver=solver, **walk)
        # The mouse's steps are nearly memoryless, and only their mean is known.
        return getattr(law, "remaining", lambda _: law.mean)

    if solver not in _RANDOM and not sys.stderr.isatty():
        yield None
        return
    forecast = Forecast(solver, predictor if solver in _RANDOM else None, max_steps, timeout)
    with closing(forecast), progress_bar(solver, "steps") as report:
        yield lambda steps: report(steps, max_steps, forecast.remark(steps))


@contextmanager
def watching_cloud(
    maze: Maze, options: dict[str, Any], remote: bool
) -> Iterator[Callable[[int, int], None]]:
    """Yields the `progress` function for `diffuse` with these options."""
    ticks = options.get("ticks")
    particles = options.get("particles", resolve("gas.race:DEFAULT_PARTICLES"))

    def predictor() -> Callable[[int], float]:
        if ticks is not None or not maze.goals:  # Then only the limit is forecast.
            return lambda _: math.inf
        # Those that are out cost nothing, so the work left is one particle's mean, at first.
        walk = {name: options[name] for name in ("start", "rule", "drift") if name in options}
        mean = mazekit.predict(maze, 1, **walk).mean
        return lambda _: mean

    if remote:
        with progress_bar("diffuse", "particles") as report:
            yield lambda _, done: report(done, particles)
        return
    forecast = Forecast("diffuse", predictor, ticks, options.get("timeout"), _SETTLED_TICKS)
    with closing(forecast), progress_bar("diffuse", "ticks") as report:
        yield lambda tick, out: report(
            tick, ticks, f"{out:,} out " * bool(maze.goals) + forecast.remark(tick)
        )


class Forecast:
    """Predicts a run in the background, once it has proved to be a long one."""

    def __init__(
        self,
        name: str,
        predictor: Predictor | None,
        limit: int | None,
        timeout: float | None,
        least_steps: int = 1,
    ) -> None:
        self._least_steps = least_steps
        self._name, self._predictor = name, predictor
        self._limit = math.inf if limit is None else limit
        self._timeout = math.inf if timeout is None else timeout
        self._began, self._over = clock(), threading.Event()
        self._steps, self._seconds = 0, 0.0
        self._left: float | None = None  # seconds
        self._notice_due = predictor is not None and not sys.stderr.isatty()

    def close(self) -> None:
        """Stop predicting."""
        self._over.set()

    def remark(self, steps: int) -> str:
        """What to show beside the count of steps. Off a terminal, this gives the one line."""
        self._steps, self._seconds = steps, clock() - self._began
        if self._predictor and steps >= self._least_steps and self._seconds > _LONG_RUN:
            threading.Thread(target=self._follow, args=[self._predictor], daemon=True).start()
            self._predictor = None
        left = self._left
        words = "no forecast of the time to go" if left is None else f"about {duration(left)} to go"
        if self._notice_due and (
            self._seconds > _FORECAST_WAIT if left is None else left > _WORTH_A_LINE
        ):
            self._notice_due = False
            so_far = f"{steps:,} steps in {duration(self._seconds)}"
            notice(f"{self._name}: {so_far}, {words}; --timeout S sets a limit")
        return "" if left is None else f"({words})"

    def _follow(self, predictor: Predictor) -> None:
        # No figure is shown where it cannot vouch for one, or once Python is shutting down.
        with suppress(MazeError, MemoryError, RuntimeError):
            remaining = predictor()
            while not self._over.is_set():
                steps, seconds = self._steps, self._seconds
                left = min(remaining(steps), self._limit - steps) * seconds / steps
                left = min(left, max(self._timeout - seconds, 0))
                self._left = left if left < math.inf else None
                self._over.wait(1)
        self._left = None
