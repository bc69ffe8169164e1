"""`compare`: several solvers, the same mazes and seeds, many trials."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, Never

from numpy.typing import ArrayLike

from mazekit.core.ends import End, Ends
from mazekit.core.maze import Maze
from mazekit.errors import MazeError, whole
from mazekit.experiments import tables
from mazekit.experiments.entrants import (
    Entrant,
    Mazes,
    Named,
    Recipe,
    Size,
    Solvers,
    chosen_options,
    entrants,
    named_mazes,
    recipe,
)
from mazekit.experiments.estimates import Spread, Summary, paired_ratio, summarise
from mazekit.experiments.experiment import Experiment, Progress
from mazekit.experiments.tables import SHOW, Table
from mazekit.experiments.trials import DEFAULT_TIMEOUT, MAX_TRIALS, Run, Trial
from mazekit.gas.rule_names import DriftLike, RuleName
from mazekit.generators.table import AlgorithmName
from mazekit.kernels.lazy import cached_property
from mazekit.kernels.rng import child_seed, choose_seed
from mazekit.solvers.table import HeuristicName
from mazekit.tilings.table import TilingName, Wrap

DEFAULT_SOLVERS = ("bfs", "brute-force", "random-mouse", "gas")
DEFAULT_TRIALS = 30


def compare(
    maze: Mazes | None = None,
    solvers: Solvers = DEFAULT_SOLVERS,
    *,
    trials: int | None = None,
    seed: int | None = None,
    size: Size | None = None,
    algorithm: AlgorithmName | str | None = None,
    costs: ArrayLike | None = None,
    diagonal: bool = False,
    heuristic: HeuristicName | Callable[..., float] | ArrayLike | None = None,
    weight: float | None = None,
    particles: int | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    rule: RuleName | None = None,
    drift: DriftLike | None = None,
    hand: Literal["right", "left"] | None = None,
    threads: int | None = None,
    max_steps: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    tiling: TilingName | None = None,
    weave: float | None = None,
    levels: int | None = None,
    stairs: float | None = None,
    wrap: Wrap | None = None,
    ends: Literal["corners", "border", "random", "farthest"] | None = None,
    start: End | None = None,
    goal: Ends | None = None,
    min_distance: int | None = None,
    from_start: bool | None = None,
    braid: float | None = None,
    mask: Any = None,
    bias: float | None = None,
    density: float | None = None,
    solvable: bool | None = None,
    smoothing: int | None = None,
    room_size: int | None = None,
    room_share: float | None = None,
    executor: Any = None,
    progress: Progress | None = None,
    **unknown: Never,
) -> Comparison:
    """Run several solvers many times. In each trial they share the maze and the seed.

    maze: a `Maze`, an array of walls or a file's name; or a list or dict of them.
    solvers: as for `solve`, your own included. Each may carry options of its own, as
        "gas:particles=10" or ("gas", {"particles": 10}).
    trials: the runs of each solver on each maze; by default 30 over all the mazes.
    seed: gives every trial's seed. Without one, a seed is drawn and kept in the answer.
    size: in place of `maze`, gives each trial a fresh one of n × n or (rows, cols), or n rings.
    algorithm: what generates those; "backtracker" by default.
    costs, diagonal: the terrain on which every path is priced. A solver that cannot plan with
        them still runs, and is labelled as ignoring them.
    heuristic, weight, particles, device, rule, drift, hand, threads: as for `solve`. They go to
        each solver that takes them.
    max_steps, timeout: a run that reaches so many steps, or seconds, is censored.
    start, goal: the ends of every maze, in place of its own.
    tiling, weave, levels, stairs, wrap, ends, min_distance, from_start, braid, mask, bias,
    density, solvable, smoothing, room_size, room_share: for fresh mazes, as for `generate`.
    executor: a concurrent.futures executor or a Dask client, in place of this process.
    progress: is called with the runs done and their total.

    Raises `MazeError` for an option that nothing would use. On Ctrl-C, the KeyboardInterrupt's
    `partial` has the finished runs.

    >>> found = compare(size=8, solvers=["bfs", "gas:particles=10"], trials=6, seed=1)
    >>> len(found.runs), found.summary["bfs"].over_shortest.median.value
    (12, 1.0)
    """
    options = chosen_options("compare", locals(), unknown)
    if (maze is None) == (size is None) or (maze is not None and algorithm is not None):
        raise MazeError("compare needs either mazes, or a size (and algorithm) to generate them")
    if maze is None:
        sources = [recipe(size, "backtracker" if algorithm is None else algorithm, options).named()]
    else:
        sources = named_mazes(maze, options)
    first = sources[0].source
    if len(sources) == 1 and isinstance(first, Maze) and first.costs is not None:
        options.setdefault("costs", first.costs)
    entered = entrants(solvers, options)
    if trials is None:
        trials = -(-DEFAULT_TRIALS // len(sources))
    trials = whole("trials", trials, 1, max(MAX_TRIALS // len(sources), 1))
    return Comparison(entered, sources, trials, choose_seed(seed)).run(executor, progress)


class Comparison(Experiment):
    """The answer of `compare`. `runs` has every run, and printing it gives the table."""

    kinds = Experiment.kinds | {"html": ("theme", "title", "duration", "style")}

    def __init__(
        self, entered: list[Entrant], sources: Sequence[Named], trials: int, seed: int
    ) -> None:
        # Solvers take turns, so that a busy spell or Ctrl-C hits them all alike.
        plan = []
        for number in range(trials * len(sources)):
            shared = number, child_seed(seed, number), *sources[number % len(sources)]
            plan += [Trial(entrant, *shared) for entrant in entered]
        super().__init__(plan, seed)
        first = sources[0].source
        #: the maze, if every run had the same one
        self.maze = first if len(sources) == 1 and isinstance(first, Maze) else None
        if isinstance(first, Recipe):
            self.title = f"{trials:,} fresh {first.name} maze{'s' * (trials > 1)}"
        else:
            where = first.tiling.size_in_words() if self.maze else f"each of {len(sources):,} mazes"
            self.title = f"{trials:,} trial{'s' * (trials > 1)} on {where}"
        self.title += f", seed {seed}"

    @cached_property
    def by_solver(self) -> dict[str, list[Run]]:
        """Each solver's runs."""
        groups = {name: [run for run in self.runs if run.solver == name] for name in self.entrants}
        return {name: runs for name, runs in groups.items() if runs}

    @cached_property
    def summary(self) -> dict[str, Summary]:
        """Each solver's solved share, length, length over the shortest, steps and seconds."""
        return {name: summarise(runs) for name, runs in self.by_solver.items()}

    @cached_property
    def ratios(self) -> dict[str, dict[str, Spread]]:
        """The "steps" and "seconds" of each later solver over the first one's, trial by trial."""
        baseline = next(iter(self.by_solver.values()), [])
        return {
            name: {each: paired_ratio(runs, baseline, each) for each in ("steps", "seconds")}
            for name, runs in self.by_solver.items()
            if runs is not baseline
        }

    def figures(self) -> dict[str, Any]:
        return {"summary": self.summary, "ratios": self.ratios}

    def tables(self) -> list[Table]:
        rows = [["solver", "solved", "length", "/ shortest", "steps", "time"]]
        for name, summary in self.summary.items():
            rows += _rows(self.caption(name), summary)
        found = [Table(f"Medians of {self.title}", rows)]
        if self.ratios:
            first = self.caption(next(iter(self.summary)))
            rows = [["solver", "steps", "time"]]
            for name, ratios in self.ratios.items():
                cells = [
                    tables.median_with_interval(each, tables.times) for each in ratios.values()
                ]
                rows.append([self.caption(name), *cells])
            found.append(Table(f"Paired with {first}: the median ratio (95% interval)", rows))
        return found

    def _page(self, options: dict[str, Any]) -> str:
        from mazekit.render.race import Race, check_lanes
        from mazekit.render.saving import look_for

        look, firsts = look_for("html", options), [runs[0] for runs in self.by_solver.values()]
        check_lanes(len(firsts))
        first, last = self._trials[0], self._trials[-1]
        about = [first.name] * (self.maze is None)
        about += [f"the first of {last.number + 1:,} trials" if last.number else "the only trial"]
        labels, terrain = look.labels or [*self.by_solver], first.entrant.terrain
        race = Race([*map(self.rerun, firsts)], labels, terrain.costs, terrain.diagonal)
        return race.page(look, " · ".join([*about, f"seed {self.seed}"]))


def _rows(name: str, summary: Summary) -> list[list[str]]:
    solved = f"{summary.solved:,}/{summary.runs:,}"
    medians, quartiles = [name, solved], ["  middle half", ""]
    intervals = [
        "  95% interval",
        tables.value_range(*summary.solved_share.interval, tables.percent),
    ]
    for measure, show in SHOW.items():
        spread: Spread = getattr(summary, measure)
        medians.append(tables.median(spread, show))
        intervals.append(tables.value_range(*spread.median.interval, show))
        quartiles.append(tables.value_range(*spread.quartiles, show))
    rows = [medians, intervals, quartiles]
    for label, count in (
        ("no path", summary.no_path),
        ("censored", summary.censored - summary.wrong),
        ("wrong", summary.wrong),
    ):
        if count:
            rows.append([f"  {label}", f"{count:,}", *[""] * len(SHOW)])
    return [row for row in rows if any(row[1:])]
