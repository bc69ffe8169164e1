"""The answers of `scaling`: what each kind of sweep makes of its runs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

import numpy as np

from mazekit.core.executors import run_tasks
from mazekit.core.wording import duration
from mazekit.errors import MazeError
from mazekit.experiments import estimates, tables
from mazekit.experiments.entrants import Recipe
from mazekit.experiments.estimates import Estimate, Summary
from mazekit.experiments.experiment import Experiment
from mazekit.experiments.tables import Table, median_with_interval, with_interval
from mazekit.experiments.trials import Run, Trial, plain_run
from mazekit.gas.prediction import Prediction
from mazekit.kernels.lazy import cached_property

OWN_ENDS, ACROSS = "start to goal", "side to side"


class Sweep(Experiment):
    """Runs at several values. `runs` has them all, and printing it gives the table."""

    over: str

    def __init__(self, trials: Sequence[Trial], seed: int) -> None:
        super().__init__(trials, seed)
        count, first = trials[-1].number + 1, trials[0]
        self.title = f"{count:,} trial{'s' * (count > 1)} each, {self._setting(first)}, seed {seed}"

    def _setting(self, trial: Trial) -> str:
        return f"on {trial.maze().tiling.size_in_words()}"

    def _curve(self, run: Run) -> str:
        return run.solver

    @cached_property
    def curves(self) -> dict[str, dict[float, list[Run]]]:
        """The runs of each curve, at each value."""
        found: dict[str, dict[Any, list[Run]]] = {}
        for run in self.runs:
            found.setdefault(self._curve(run), {}).setdefault(run.value, []).append(run)
        return found

    @cached_property
    def summary(self) -> dict[str, dict[float, Summary]]:
        """For each solver, the summary of its runs at each value."""
        return {
            name: {value: estimates.summarise(runs) for value, runs in curve.items()}
            for name, curve in self.curves.items()
        }

    def figures(self) -> dict[str, Any]:
        return {"over": self.over, "summary": self.summary}

    def _table(self, name: str, more: dict[str, dict[float, str]]) -> Table:
        rows = [[self.over, "solved", "steps", "time", *more]]
        for value, summary in self.summary[name].items():
            steps = median_with_interval(summary.steps, tables.count)
            time = median_with_interval(summary.seconds, duration)
            solved = f"{summary.solved:,}/{summary.runs:,}"
            rows.append(
                [f"{value:,}", solved, steps, time, *(each[value] for each in more.values())]
            )
        return Table(f"{self.caption(name)}: medians (95% interval) of {self.title}", rows)


class SizeSweep(Sweep):
    """Solvers on mazes of n × n, or of n rings."""

    over = "size"

    def _setting(self, trial: Trial) -> str:
        return f"on {cast(Recipe, trial.source).family} mazes"

    @cached_property
    def exponents(self) -> dict[str, dict[str, Estimate]]:
        """For each solver, the k for which its median "steps" and "seconds" grow as n**k."""
        return {
            name: {
                measure: estimates.exponent(
                    list(curve), [getattr(each, measure).median.value for each in curve.values()]
                )
                for measure in ("steps", "seconds")
            }
            for name, curve in self.summary.items()
        }

    def figures(self) -> dict[str, Any]:
        return super().figures() | {"exponents": self.exponents}

    def tables(self) -> list[Table]:
        rows = [["solver", "steps", "time"]]
        for name, fits in self.exponents.items():
            cells = (with_interval(fit, "{:.2f}".format) for fit in fits.values())
            rows.append([self.caption(name), *cells])
        fitted = Table("The exponent k in n^k (95% interval)", rows)
        return [*(self._table(name, {}) for name in self.summary), fitted]

    def findings(self) -> Iterator[str]:
        yield from super().findings()
        summaries = [each for curve in self.summary.values() for each in curve.values()]
        if any(each.steps.median.value is None for each in summaries):
            yield "A size whose median is only a bound is not in the fit."


class _GasSweep(Sweep):
    """One solver, by default the gas, with more and more of something."""

    def _speedup(self, value: float, first: float, name: str) -> Estimate:
        raise NotImplementedError

    @cached_property
    def speedup(self) -> dict[float, Estimate]:
        """At each value, how many times sooner the race ends than at the first."""
        return {
            value: Estimate(1, 1, 1)
            if value == min(curve)
            else self._speedup(value, min(curve), name)
            for name, curve in self.curves.items()
            for value in curve
        }

    @cached_property
    def efficiency(self) -> dict[float, Estimate]:
        """The speed-up, over how many times more particles or threads it took."""
        first = min(self.speedup, default=1)
        return {
            value: estimates.ratio(speedup, Estimate(*[value / first] * 3))
            for value, speedup in self.speedup.items()
        }

    def figures(self) -> dict[str, Any]:
        return super().figures() | {"speedup": self.speedup, "efficiency": self.efficiency}

    def _gains(self) -> dict[str, dict[float, str]]:
        return {
            "speed-up": {n: with_interval(each, tables.times) for n, each in self.speedup.items()},
            "efficiency": {
                n: with_interval(Estimate(each.value), tables.percent)
                for n, each in self.efficiency.items()
            },
        }

    def tables(self) -> list[Table]:
        return [self._table(name, self._gains()) for name in self.summary]


class ParticleSweep(_GasSweep):
    """Its speed-up is in ticks: the time saved if each particle had a processor of its own."""

    over = "particles"

    def _speedup(self, value: float, first: float, name: str) -> Estimate:
        curve = self.summary[name]
        return estimates.ratio(curve[first].steps.median, curve[value].steps.median)

    @cached_property
    def exact(self) -> dict[float, float]:
        """The predicted median exit tick at each value, where there is one to vouch for."""
        maze, law, medians = self._trials[0].maze(), self._trials[0].entrant.law, {}
        for count in [] if self.interrupted else self.speedup:  # Ctrl-C must not wait for these.
            law["particles"] = int(count)
            with suppress(MazeError):  # The maze is past its limits, or it cannot vouch.
                medians[count] = Prediction(maze, **law).median
        return {count: median for count, median in medians.items() if 0 < median < float("inf")}

    def figures(self) -> dict[str, Any]:
        return super().figures() | {"exact": self.exact}

    def _gains(self) -> dict[str, dict[float, str]]:
        exact = {n: with_interval(Estimate(self.exact.get(n)), tables.count) for n in self.speedup}
        return super()._gains() | ({"exact steps": exact} if self.exact else {})

    def findings(self) -> Iterator[str]:
        yield from super().findings()
        yield "The speed-up is in ticks, as if each particle had a processor of its own."


class ThreadSweep(_GasSweep):
    """Its speed-up is in seconds, over the very same work."""

    over = "threads"
    weak = False  #: whether the work grew with the threads
    law = "Amdahl's law"  #: Internal: what is fitted.

    def _setting(self, trial: Trial) -> str:
        particles = trial.entrant.options.get("particles")
        return (f"{int(particles):,} particles " if particles else "") + super()._setting(trial)

    def _per_unit(self, runs: list[Run]) -> list[Run]:
        """The runs, with their seconds for a unit of work."""
        return runs

    def _speedup(self, value: float, first: float, name: str) -> Estimate:
        fewest, these = (self._per_unit(self.curves[name][each]) for each in (first, value))
        return estimates.paired_ratio(fewest, these, "seconds").median

    @cached_property
    def serial_share(self) -> Estimate:
        """The share of the work that threads do not split, fitted to each trial's times."""
        curve = next(iter(self.curves.values()), {})
        trials = zip(*map(self._per_unit, curve.values()), strict=False)
        whole = [runs for runs in trials if not any(run.censored for run in runs)]
        times = np.array([[run.seconds for run in runs] for runs in whole])
        return estimates.serial_share(list(curve), times, self.weak)

    def figures(self) -> dict[str, Any]:
        return super().figures() | {"weak": self.weak, "serial_share": self.serial_share}

    def findings(self) -> Iterator[str]:
        yield from super().findings()
        if self.weak:
            yield "The work grows with the threads, and the speed-up is in work done a second."
        if (serial := self.serial_share.value) is not None:
            share = with_interval(self.serial_share, tables.percent)
            yield f"By {self.law} the serial share is {share}."
            if serial and not self.weak:
                _, low, high = self.serial_share
                most = Estimate(1 / serial, 1 / high if high else None, 1 / low if low else None)
                yield f"So more threads can give no more than {with_interval(most, tables.times)}."


class WeakSweep(ThreadSweep):
    """Each thread brings its own work: more particles, or else more maze."""

    weak = True
    law = "Gustafson's law"

    def _setting(self, trial: Trial) -> str:
        return f"from {super()._setting(trial).removeprefix('on ')}"

    def _per_unit(self, runs: list[Run]) -> list[Run]:
        trial = self._trials[self._place(runs[0])]
        work = trial.entrant.options.get("particles") or np.count_nonzero(~trial.maze().walls)
        is_gas = trial.entrant.solver == "gas"  # More particles arrive in fewer ticks.
        return [
            run._replace(seconds=run.seconds / work / (max(run.steps, 1) if is_gas else 1))
            for run in runs
        ]


class DensitySweep(Sweep):
    """Noise grids, solved between their own two ends and from one side to the other."""

    over = "density"

    def _curve(self, run: Run) -> str:
        return ACROSS if run.maze.endswith("across") else OWN_ENDS

    def _run_all(self, trials: Sequence[Trial], executor: Any) -> Any:
        threads = trials[0].entrant.options.get("threads")
        if executor is not None and threads is not None:
            raise MazeError("a sweep over density runs on an executor or on threads, not on both")
        return run_tasks(plain_run, trials, executor, threads)

    def shares(self, curve: str) -> dict[float, Estimate]:
        """Internal: a curve's solved share at each density. Censored runs widen the interval."""
        found = {}
        for density, each in self.summary.get(curve, {}).items():
            most = estimates.share(each.solved + each.censored, each.runs)
            found[density] = each.solved_share._replace(high=most.high)
        return found

    @cached_property
    def solvable(self) -> dict[float, Estimate]:
        """At each density, the share of grids with a path from their start to their goal."""
        return self.shares(OWN_ENDS)

    @cached_property
    def crossable(self) -> dict[float, Estimate]:
        """At each density, the share of grids with a path from the left side to the right."""
        return self.shares(ACROSS)

    @cached_property
    def threshold(self) -> Estimate:
        """The density at which half of the grids can be crossed. Censored runs leave it unknown."""
        shares = self.crossable
        if not shares or any(each.censored for each in self.summary[ACROSS].values()):
            return Estimate()
        return estimates.halfway(list(shares), list(shares.values()))

    def figures(self) -> dict[str, Any]:
        names = ("solvable", "crossable", "threshold")
        return super().figures() | {name: getattr(self, name) for name in names}

    def tables(self) -> list[Table]:
        rows = [["density", OWN_ENDS, ACROSS]]
        for density, solvable in self.solvable.items():
            shares = solvable, self.crossable.get(density, Estimate())
            rows.append([f"{density:g}", *(with_interval(each, tables.percent) for each in shares)])
        return [Table(f"The solvable share (95% interval) of {self.title}", rows)]

    def findings(self) -> Iterator[str]:
        yield from super().findings()
        if self.threshold.value is not None:
            density = with_interval(self.threshold, "{:.4f}".format)
            yield f"Half of the grids can be crossed at a density of {density}."
