"""Solvers on the board. They run to the end once, and then again to each step that is asked for."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from math import isnan
from typing import Any, NamedTuple

from mazekit.core.result import Result
from mazekit.errors import MazeError
from mazekit.playground.board import Board
from mazekit.playground.fields import Fields
from mazekit.playground.jobs import Check
from mazekit.playground.making import MAX_SEED
from mazekit.playground.roster import MAX_SECONDS, Roster
from mazekit.playground.warming import choose_engine
from mazekit.render import captions
from mazekit.render.page_tape import tape
from mazekit.render.race import MAX_LANES, Race
from mazekit.render.scene import MAX_NUMBERED, Scene, written
from mazekit.solvers import solve
from mazekit.tilings.tiling import Position

MAX_PARTICLES = 100_000
NUMBERS = ("g", "h", "f")
_NEAR = 20  # steps
_RUN_UP = 9  # scenes in which the heat of all that a fresh replay has visited cools
_LEGIBLE = 2500  # positions that can each show a number


class Lineup(NamedTuple):
    """Who races, and by which rules."""

    solvers: list[str]
    diagonal: bool = False
    particles: int = 1000
    seed: int = 0

    @classmethod
    def of(cls, fields: Fields, roster: Roster) -> Lineup:
        """As a request has it."""
        return cls(
            fields.choices("solvers", roster.names, MAX_LANES),
            fields.flag("diagonal"),
            fields.whole("particles", 1, MAX_PARTICLES, 1000),
            fields.whole("seed", 0, MAX_SEED, 0),
        )


class Trial:
    """One running of a race. A solver that fails has a line in `errors`, in place of a lane."""

    def __init__(self, board: Board, lineup: Lineup, roster: Roster, check: Check) -> None:
        self.board, self.turn = board, threading.Lock()
        self.errors: list[dict[str, str]] = []
        diagonal = lineup.diagonal and board.maze.on_squares
        offered = {"costs": board.costs, "diagonal": diagonal, "particles": lineup.particles}
        results, labels = [], []
        for name in lineup.solvers:
            check()
            choose_engine(board.maze)
            try:
                with roster.using(name) as (solver, takes):
                    options: dict[str, Any] = {it: offered[it] for it in offered if it in takes}
                    options |= {"seed": lineup.seed, "timeout": MAX_SECONDS, "progress": check}
                    results.append(solve(board.maze, solver, **options))
                labels.append(captions.label(results[-1]) if name == "gas" else name)
            except MazeError as error:
                self.errors.append({"solver": name, "message": str(error)})
        self.race = Race(results, labels, board.costs, diagonal) if results else None
        self.lanes = [_Lane(board, self.race, each) for each in results] if self.race else []

    def described(self, timed: bool, numbers: tuple[str, ...]) -> dict[str, Any]:
        """The lanes, the key and the errors; and if it is to be played, the steps to pace it by."""
        found = self.race.described(frontier=True) if self.race else {"lanes": [], "key": []}
        if numbers and self._has_room:
            found["key"].append({"text": captions.key(numbers), "inks": []})
        timeline = self.race.timeline if self.race and timed else [0]
        return found | {
            "errors": self.errors,
            "timeline": timeline,
            "numbersFit": self._has_room,
        }

    @property
    def _has_room(self) -> bool:
        """Whether each position can show a number."""
        squares = self.board.maze.walls.size
        return squares <= MAX_NUMBERED and len(self.board.plan.cells.rows) <= _LEGIBLE

    def frames(self, step: int, numbers: tuple[str, ...], check: Check) -> list[dict[str, Any]]:
        """Each lane at a step, with these of g, h and f written on a search's positions."""
        frames = []
        for lane in self.lanes:
            check()
            choose_engine(self.board.maze)
            frames.append(lane.frame(step, numbers if self._has_room else ()))
        return frames


class _Lane:
    """One solver's scenes. Going on takes only the steps between; going back starts it again."""

    def __init__(self, board: Board, race: Race, result: Result) -> None:
        self.board, self.race, self.result = board, race, result
        self.has_frontier = result.frontier is not None
        self._step, self._layers = -1, tuple[str, ...]()
        self._scenes: Iterator[Scene] | None = None
        self._frame: dict[str, Any] = {}
        self._paused: tuple[int, Result] = result.steps, result

    def frame(self, step: int, numbers: tuple[str, ...]) -> dict[str, Any]:
        step = min(step, self.result.steps)
        layers = ("frontier", *numbers) if self.has_frontier else ()
        if (step, layers) == (self._step, self._layers):
            return self._frame
        # A scene's heat lingers from the one before, which after a leap would mislead.
        follows = self._step <= step <= 1.5 * self._step + _NEAR
        if self._scenes is None or not follows or layers != self._layers:
            self._scenes = self.race.scenes(self.result, iter(lambda: self._step, -1), layers)
            if not self.has_frontier and step < self.result.steps:
                for earlier in range(max(step - _RUN_UP, 0), step):
                    self._step = earlier
                    next(self._scenes)
        self._step, self._layers = step, layers
        scene = next(self._scenes)
        words = self.board.geometry.words(scene) if scene.numbers else None
        self._frame = {
            "tape": tape(scene.maze, [scene], self.race.terrain.length),
            "words": words and [each._asdict() for each in words],
        }
        return self._frame

    def scores(self, step: int, position: Position) -> dict[str, str]:
        """What a search knows of a position at a step: h always, and g and f once it is reached."""
        if not self.has_frontier:
            return {}
        if self._paused[0] != step:
            self._paused = step, self.result.at_step(step)
        values = {name: float(getattr(self._paused[1], name)[position]) for name in NUMBERS}
        return {name: "–" if isnan(it) else written(it) for name, it in values.items()}
