"""One timed run of one solver on one maze: the task that an executor is given."""

import math
import statistics
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from mazekit.core.executors import checkpoint
from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.search import Status, path_length
from mazekit.core.tables import resolve
from mazekit.experiments.entrants import Entrant, Recipe
from mazekit.kernels import warm_up
from mazekit.kernels.rng import child_seed
from mazekit.solvers import solve

DEFAULT_TIMEOUT = 10.0
MAX_TRIALS = 1_000_000
UNFINISHED = ("gave-up", "wrong")  #: the statuses of a run that never came to a right answer
_QUICK_SECONDS = 0.01  # One hiccup could spoil a shorter run, so it is done at least three times,
_TIMED_SECONDS = 0.0005  # and until it has taken this long.
_WARMING_SECONDS = 0.02

_warmed: set[str] = set()  # the entrants that this process has run before


class Run(NamedTuple):
    """One row of an experiment. If it is censored, its steps and seconds are only lower bounds."""

    solver: str  #: its name, with its own options
    trial: int  #: counted from 0
    seed: int  #: what `solve` was given
    status: Status  #: as in a `Result`
    length: float | None  #: on the experiment's terrain
    steps: int  #: in the solver's own unit
    seconds: float  #: for a quick run, the median of several
    shortest: float | None  #: the least possible length, if this run found a path
    maze: str  #: its file, key, number or recipe
    maze_seed: int | None  #: what generated the maze
    ignores: str  #: "costs", "diagonals" or both, if the solver planned without them
    note: str  #: why it gave up, or what else the solver had to say
    value: float | None  #: in a sweep, the size, particles, threads or density

    @property
    def censored(self) -> bool:
        """Whether it ended without a right answer."""
        return self.status in UNFINISHED

    @property
    def over_shortest(self) -> float | None:
        """The length over the least possible one, if this run found a path."""
        return None if self.length is None else self.length / self.shortest if self.shortest else 1


class Trial(NamedTuple):
    """All that decides a run."""

    entrant: Entrant
    number: int
    seed: int
    name: str
    source: Maze | Recipe
    value: float | None = None

    @property
    def maze_seed(self) -> int | None:
        """Not the trial's own seed, or the maze and the walker would share random numbers."""
        return child_seed(self.seed, 0) if isinstance(self.source, Recipe) else self.source.seed

    def maze(self) -> Maze:
        """The maze, made now if need be."""
        source = self.source
        return source.make(child_seed(self.seed, 0)) if isinstance(source, Recipe) else source

    def solve(self, maze: Maze, **changes: Any) -> Result:
        """Run the solver once."""
        options = self.entrant.options | changes
        return solve(maze, self.entrant.solver, seed=self.seed, progress=checkpoint, **options)


def timed_run(trial: Trial) -> Run:
    """The run, compiled and warmed. A quick one is repeated, and its median time kept."""
    warm_up()
    maze = trial.maze()
    if trial.entrant.label not in _warmed:
        is_ours = trial.entrant.row.address  # A user's code might be cut off amid an import.
        trial.solve(maze, **({"timeout": _WARMING_SECONDS} if is_ours else {}))
        _warmed.add(trial.entrant.label)
    result = trial.solve(maze)
    times = [result.seconds]
    if result.seconds < _QUICK_SECONDS and result.status not in UNFINISHED:
        while len(times) < 3 or sum(times) < _TIMED_SECONDS:
            times.append(trial.solve(maze).seconds)
    return _row(trial, result, statistics.median(times))


def plain_run(trial: Trial) -> Run:
    """The run, done once, for where only its outcome matters."""
    result = trial.solve(trial.maze())
    return _row(trial, result, result.seconds)


def is_for_gpu(trial: Trial) -> bool:
    """Whether the trial can share a GPU with others of its solver and maze."""
    return trial.entrant.options.get("device") == "cuda" and isinstance(trial.source, Maze)


def gpu_runs(trials: Sequence[Trial]) -> Iterator[Run]:
    """The runs of gas trials, those of each entrant and maze raced together."""
    batches: dict[Any, list[Trial]] = {}
    for trial in trials:
        batches.setdefault((trial.entrant.label, trial.value, id(trial.source)), []).append(trial)
    for batch in batches.values():
        options = {
            name: given for name, given in batch[0].entrant.options.items() if name != "threads"
        }
        seeds = [trial.seed for trial in batch]
        results = resolve("gas.batch:solve_many")(batch[0].source, seeds, **options)
        for trial, result in zip(batch, results, strict=True):
            yield _row(trial, result, result.seconds)


def _row(trial: Trial, result: Result, seconds: float) -> Run:
    entrant = trial.entrant
    length, shortest = _lengths(entrant, result)
    outcome = result.status, length, result.steps, seconds, shortest
    about = trial.name, trial.maze_seed, entrant.ignores, result.note, trial.value
    return Run(entrant.label, trial.number, trial.seed, *outcome, *about)


def _lengths(entrant: Entrant, result: Result) -> tuple[float | None, float | None]:
    """The path's length and the least possible one, both on the experiment's terrain."""
    terrain, maze = entrant.terrain, result.maze
    if maze.costs is None and not entrant.ignores and entrant.row.surely_optimal(result.options):
        return result.length, result.length
    if terrain.costs is None:
        terrain = terrain._replace(costs=maze.costs)
    terrain = terrain.checked(maze)  # A bad one is refused even where there is no path to price.
    if result.length is None:
        return None, None
    length = result.length
    if entrant.ignores:
        length = float(path_length(result.path, terrain.diagonal, terrain.costs))
    shortest = terrain.shortest(maze)
    is_shortest = shortest is not None and math.isclose(length, shortest, rel_tol=1e-12)
    return shortest if is_shortest and entrant.ignores else length, shortest
