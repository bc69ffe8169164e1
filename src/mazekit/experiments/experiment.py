"""What comparisons and sweeps share: gathering runs, and showing and saving them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import Any, Literal, Self

from mazekit.core.executors import WorkersLost, run_tasks
from mazekit.core.files import Target, writing
from mazekit.core.result import Result
from mazekit.core.tables import check_options, resolve
from mazekit.core.wording import printable
from mazekit.errors import MazeError, brief
from mazekit.experiments.saving import PLOTS, kind_of, panels_named, plain
from mazekit.experiments.tables import Table, as_csv
from mazekit.experiments.trials import Run, Trial, gpu_runs, is_for_gpu, timed_run
from mazekit.kernels.lazy import cached_property

Progress = Callable[[int, int], object]


class Experiment:
    """Runs, in order of trial, and what they show."""

    kinds = {"csv": (), "json": ()} | PLOTS  #: Internal: what `save` writes.
    over: str | None = None  #: what a sweep varies
    title: str  #: what was run, as tables and plots say it

    def __init__(self, trials: Sequence[Trial], seed: int) -> None:
        self.seed = seed  #: what every trial's seed comes from
        self.runs: list[Run] = []  #: every run that finished
        self.interrupted = False  #: whether Ctrl-C or lost workers cut it short
        self.entrants = {trial.entrant.label: trial.entrant for trial in trials}
        self._trials = trials

    def run(self, executor: Any, progress: Progress | None) -> Self:
        """Internal: gather the runs. An interruption leaves with them as its `partial`."""
        on_gpu = [trial for trial in self._trials if is_for_gpu(trial)]
        others = [trial for trial in self._trials if not is_for_gpu(trial)]
        if executor is not None and not others:
            raise MazeError("these trials all run on this machine's GPU, so they take no executor")
        try:
            with closing(self._run_all(others, executor)) as runs:
                for run in chain(gpu_runs(on_gpu), runs):
                    self.runs.append(run)
                    if progress:
                        progress(len(self.runs), len(self._trials))
        except (KeyboardInterrupt, WorkersLost) as interrupt:
            self.interrupted = True
            self.title += ", interrupted"
            interrupt.partial = self  # type: ignore[union-attr]
            interrupt.add_note(f"Its attribute `partial` has the {len(self.runs):,} finished runs.")
            raise
        finally:
            if on_gpu:
                self.runs.sort(key=self._place)
        return self

    def _run_all(self, trials: Sequence[Trial], executor: Any) -> Any:
        """Here, one at a time: runs side by side would slow each other and spoil the timings."""
        return run_tasks(timed_run, trials, executor, threads=1)

    def rerun(self, run: Run) -> Result:
        """Do a run again, for its path and picture. It has the run's length, steps and note."""
        trial = self._trials[self._place(run)]
        if not trial.entrant.row.address:  # A user's own may never take a step, or do otherwise.
            return trial.solve(trial.maze())
        limit = {"max_steps": run.steps} if run.status == "gave-up" else {}
        result = trial.solve(trial.maze(), timeout=None, **limit)
        # The limit only finds the place where it stopped, and is not why it stopped there.
        result.length, result.note = run.length, run.note
        return result

    def caption(self, solver: str) -> str:
        """Internal: a solver's name in tables and pictures, with what it ignores of the terrain."""
        ignores = self.entrants[solver].ignores
        return f"{solver} (ignores {ignores})" if ignores else solver

    def _place(self, run: Run) -> int:
        try:
            return self._places[run.solver, run.trial, run.seed, run.maze, run.value]
        except (KeyError, AttributeError):
            raise MazeError(f"{brief(run)} is not one of these runs") from None

    @cached_property
    def _places(self) -> dict[tuple[Any, ...], int]:
        return {
            (trial.entrant.label, trial.number, trial.seed, trial.name, trial.value): place
            for place, trial in enumerate(self._trials)
        }

    def tables(self) -> list[Table]:
        """Internal: what is printed."""
        raise NotImplementedError

    def findings(self) -> Iterator[str]:
        """Internal: the sentences below the tables."""
        if any(entrant.ignores for entrant in self.entrants.values()):
            yield "Every path is priced on the same terrain, whatever its solver ignores."
        if censored := sum(run.status == "gave-up" for run in self.runs):
            yield f"{censored:,} of the runs gave up and are censored: > marks a lower bound."
        for name, run in {
            run.solver: run for run in self.runs[::-1] if run.status == "wrong"
        }.items():
            yield f"{name} was wrong, first in trial {run.trial}: {printable(run.note)}."
        if self.interrupted:
            yield f"Interrupted after {len(self.runs):,} of {len(self._trials):,} runs."

    def figures(self) -> dict[str, Any]:
        """Internal: the attributes that sum the runs up."""
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain values, as `--json` prints it."""
        about = {"seed": self.seed, "interrupted": self.interrupted} | self.figures()
        rows = [dict(zip(self._columns(), run, strict=False)) for run in self.runs]
        return {name: plain(value) for name, value in about.items()} | {"runs": rows}

    def _columns(self) -> list[str]:
        return [*Run._fields[:-1], *filter(None, [self.over])]

    def plot(
        self, ax: Any = None, panel: str | None = None, theme: Literal["light", "dark"] = "light"
    ) -> Any:
        """Draw one panel of the plot, and return its axis.

        ax: a Matplotlib axis; by default a new one.
        panel: such as "steps" or "seconds"; by default the first.
        theme: the colours.
        """
        return resolve("experiments.figures:draw_panel")(self, ax, panel, theme)

    @classmethod
    def check_panels(cls, names: str | Iterable[str] | None) -> list[str]:
        """Internal: the panels that some names ask for."""
        return panels_named(names, resolve("experiments.panels:PANELS")[cls.over])

    def save(
        self,
        target: Target,
        format: str | None = None,
        *,
        panels: str | Iterable[str] | None = None,
        theme: Literal["light", "dark"] | None = None,
        title: str | None = None,
        **page: Any,
    ) -> None:
        """Write the runs (csv, json), a plot (png, svg, pdf) or a comparison's race page (html).

        target: a file's name, or a binary file.
        format: the kind of file, if not the name's suffix.
        panels: the plot's panels, such as "steps"; all by default.
        theme, title: of the plot or the page.
        page: the other options that `mk.save` has for a race page. It shows the first trial.
        """
        kind = kind_of(self.kinds, target, format)
        named = {"panels": panels, "theme": theme, "title": title}
        options: dict[str, Any] = {name: it for name, it in named.items() if it is not None} | page
        if kind == "html":
            content = self._page(options).encode()
        elif kind in PLOTS:
            check_options(kind, options, PLOTS[kind])
            content = resolve("experiments.figures:encode")(self, kind, **options)
        else:
            check_options(kind, options, ())
            content = (self._csv() if kind == "csv" else json.dumps(self.to_dict()) + "\n").encode()
        with writing(target) as file:
            file.write(content)

    def _page(self, options: dict[str, Any]) -> str:
        raise NotImplementedError

    def _csv(self) -> str:
        columns = self._columns()
        return as_csv([columns, *(run[: len(columns)] for run in self.runs)])

    def __str__(self) -> str:
        tables = [table.text() for table in self.tables()] if self.runs else []
        return "\n\n".join(filter(None, [*tables, "\n".join(self.findings())]))

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return str(resolve("experiments.figures:notebook_html")(self))
