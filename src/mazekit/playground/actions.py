"""All that the page can ask for. The board changes only here, and only on the server's loop."""

from __future__ import annotations

import asyncio
import math
import threading
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any, TypeVar

import numpy as np

from mazekit.core.search import ENDLESS
from mazekit.generators.ends import ENDS
from mazekit.playground import downloads, editing, jobs, making, racing
from mazekit.playground.board import Board
from mazekit.playground.fields import Fields
from mazekit.playground.forecast import forecast
from mazekit.playground.history import History
from mazekit.playground.jobs import Check, Stale
from mazekit.playground.photograph import straightened
from mazekit.playground.racing import Lineup, Trial
from mazekit.playground.roster import Roster
from mazekit.playground.walking import Walk
from mazekit.playground.warming import prepare_edits
from mazekit.render.page_geometry import pairs
from mazekit.render.palette import THEMES
from mazekit.render.race import MAX_LANES
from mazekit.render.scene import written
from mazekit.tilings.table import TILINGS, WRAPS

T = TypeVar("T")
File = tuple[str, bytes]  #: a name, and the content
Answer = dict[str, Any]

_QUICK_SECONDS = 0.08
_KEPT_TRIALS = 3  # Several tabs may each be playing one.

#: by name: a method that takes a request's fields, and gives JSON or a file
ACTIONS: dict[str, Callable[[Playground, Fields], Awaitable[Answer | File]]] = {}


def _action(method: Callable[[Playground, Fields], Awaitable[Any]]) -> Any:
    ACTIONS[method.__name__] = method
    return method


class Playground:
    """One board with its history, shared by every tab, and what is being done on it."""

    def __init__(self, board: Board, roster: Roster) -> None:
        self.history, self.roster = History(board), roster
        self._stroke: editing.Stroke | None = None
        self._walk: Walk | None = None
        self._trials: dict[int, Trial] = {}
        self._trial_numbers = count(1)
        self._turns: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def settings(self) -> Answer:
        """What the page builds its controls from."""
        return {
            "solvers": self.roster.described(),
            "chosen": self.roster.chosen,
            "versions": self.roster.versions(),
            "palettes": self.history.board.plan.described["palettes"],
            "generators": making.generators(),
            "choices": {"tiling": TILINGS, "wrap": WRAPS, "ends": ENDS},
            "limits": {"lanes": MAX_LANES, "file": making.MAX_FILE},
        }

    @_action
    async def poll(self, _: Fields) -> Answer:
        """What may change behind the page's back: the board in another tab, or a solver's file."""
        return {"revision": self.history.revision, "versions": self.roster.versions()}

    @_action
    async def board(self, fields: Fields) -> Answer:
        """The board as it is. Each action that changes it answers so too."""
        history = self.history
        return history.board.described(fields.values.get("planKey")) | {
            "revision": history.revision,
            "canUndo": bool(history.past),
            "canRedo": bool(history.future),
        }

    @_action
    async def stroke(self, fields: Fields) -> Answer:
        """A tool is pressed at the first point, or else the last one is dragged on.

        With the fields of a race, how that ends comes too if it is quick, to spare a request.
        """
        board = self.history.board
        height, width = board.geometry.shape
        points = [
            complex(min(max(it.real, -2), width + 1), min(max(it.imag, -2), height + 1))
            for it in fields.points("points")
        ]
        if "tool" in fields and points:
            brush = editing.Brush(
                fields.choice("tool", editing.TOOLS),
                fields.whole("cost", 1, editing.MAX_COST, 5),
                fields.real("reach", 0, math.inf, 0),
                fields.real("radius", 0, editing.MAX_RADIUS, 0),
            )
            self._stroke = editing.Stroke(board, brush, points.pop(0))
            board = self._stroke.pressed(board)
        if self._stroke and points:
            board = self._stroke.dragged(board, points)
        lineup, is_changed = Lineup.of(fields, self.roster), board is not self.history.board
        self.history.change(board, self._stroke)
        answer: Answer = await self.board(fields)
        if is_changed and lineup.solvers and self.roster.own.keys().isdisjoint(lineup.solvers):
            with suppress(TimeoutError, Stale):
                race = self._race(board, lineup, _numbers(fields), finish=True)
                answer["trial"] = await asyncio.wait_for(race, _QUICK_SECONDS)
        return answer

    @_action
    async def undo(self, fields: Fields) -> Answer:
        """Go back an edit."""
        self.history.undo()
        return await self._changed(fields)

    @_action
    async def redo(self, fields: Fields) -> Answer:
        """Go on again."""
        self.history.redo()
        return await self._changed(fields)

    @_action
    async def clear(self, fields: Fields) -> Answer:
        """Remove all the walls, or all the mud."""
        ways = {"walls": editing.without_walls, "mud": editing.without_mud}
        self.history.change(ways[fields.choice("what", ways)](self.history.board))
        return await self._changed(fields)

    @_action
    async def restyle(self, fields: Fields) -> Answer:
        """Show and edit a lattice as thin walls, or as blocks."""
        style, board = fields.choice("style", ("thin", "blocks")), self.history.board
        self.history.change(await self._run(lambda _: board.styled(style), "making"))
        return await self._changed(fields)

    @_action
    async def generate(self, fields: Fields) -> Answer:
        """Replace the board with a new maze."""
        self.history.change(await self._run(partial(making.generated, fields), "making"))
        return await self._changed(fields)

    async def open(self, fields: Fields, data: bytes) -> Answer:
        """Replace the board with the maze in a file's bytes."""
        name = str(fields.values.get("name", "a file"))
        reading = fields.choice("reading", making.READINGS, "auto")
        self.history.change(await self._run(lambda _: making.opened(data, name, reading), "making"))
        return await self._changed(fields) | {"note": self.history.board.plan.source.note}

    @_action
    async def photograph(self, _: Fields) -> File:
        """The picture that the maze was read from."""
        board = self.history.board
        return "photograph.jpg", await jobs.run(lambda _: straightened(board))

    @_action
    async def cursor(self, fields: Fields) -> Answer:
        """Where an arrow key takes the keyboard's cursor, among cells or also their sides."""
        plan = self.history.board.plan
        targets = plan.cells_and_sides if fields.flag("onSides") else plan.cells
        point = targets.towards(fields.point("point"), fields.point("heading"))
        return {"point": [point.real, point.imag]}

    @_action
    async def race(self, fields: Fields) -> Answer:
        """Run solvers, and say how each ends. With `finish`, the last frames come too."""
        board, lineup = self._board_at(fields), Lineup.of(fields, self.roster)
        return await self._race(board, lineup, _numbers(fields), fields.flag("finish"))

    async def _race(
        self, board: Board, lineup: Lineup, numbers: tuple[str, ...], finish: bool
    ) -> Answer:
        def run(check: Check) -> tuple[Trial, Answer]:
            for name in lineup.solvers if finish else ():  # Edits will follow.
                if name not in self.roster.own:
                    prepare_edits(board.maze, name)
            trial = Trial(board, lineup, self.roster, check)
            answer = trial.described(not finish, numbers)
            if finish:
                answer["frames"] = trial.frames(ENDLESS, numbers, check)
            return trial, answer

        trial, answer = await self._run(run)
        self._trials[number := next(self._trial_numbers)] = trial
        for old in [*self._trials][:-_KEPT_TRIALS]:
            del self._trials[old]
        return answer | {"trial": number}

    @_action
    async def frames(self, fields: Fields) -> Answer:
        """Each lane of a race at a step."""
        trial, step = self._trial(fields), fields.whole("step", 0, ENDLESS)
        task = partial(trial.frames, step, _numbers(fields))
        frames = await jobs.run(task, lambda: trial.board is self.history.board, trial.turn)
        return {"frames": frames}

    @_action
    async def inspect(self, fields: Fields) -> Answer:
        """The position at a point, its cost, and what a lane's search knows of it at a step."""
        trial, step = self._trial(fields), fields.whole("step", 0, ENDLESS)
        board, lane = trial.board, fields.whole("lane", 0, len(trial.lanes) - 1)
        if (position := board.position_at(fields.point("point"))) is None:
            return {}
        task = partial(trial.lanes[lane].scores, step, position)
        facts = await jobs.run(lambda _: task(), turn=trial.turn)
        if board.costs is not None:
            facts["cost"] = written(float(board.mud[position]))
        (point,) = pairs(board.geometry.centres(np.array([position])))
        return {"position": position, "point": point, "facts": facts}

    @_action
    async def predict(self, fields: Fields) -> Answer:
        """When the gas should arrive, and how a real `arrival` compares."""
        board, lineup = self._board_at(fields), Lineup.of(fields, self.roster)
        arrival = fields.whole("arrival", 0, ENDLESS) if "arrival" in fields else None
        return await self._run(partial(forecast, board, lineup.particles, arrival), "predicting")

    @_action
    async def walk(self, fields: Fields) -> Answer:
        """Make any move that is asked for, and show the walk. Another board begins another."""
        board = self._board_at(fields)
        if self._walk is None or self._walk.board is not board or fields.flag("again"):
            self._walk = Walk(board)
        walk, fog, reveal = self._walk, fields.flag("fog"), fields.flag("reveal")

        def move(_: Check) -> Answer:
            if "heading" in fields:
                walk.head(fields.point("heading"), fields.flag("other"))
            elif "point" in fields:
                walk.head_for(fields.point("point"))
            elif "climb" in fields:
                walk.climb(fields.whole("climb", -1, 1))
            elif fields.flag("back"):
                walk.step_back()
            return walk.described(fog, reveal)

        return await self._run(move, "walking")

    @_action
    async def download(self, fields: Fields) -> File:
        """The maze, its mud, a picture, a PDF or the race page."""
        kind = fields.choice("kind", (*downloads.OF_THE_BOARD, *downloads.OF_A_RACE))
        board, lineup = self.history.board, Lineup.of(fields, self.roster)
        theme = fields.choice("theme", THEMES, "light")

        def write(check: Check) -> File:
            if kind in downloads.OF_THE_BOARD:
                return downloads.board_file(board, kind)
            return downloads.race_file(Trial(board, lineup, self.roster, check), kind, theme)

        return await jobs.run(write, turn=self._turns["saving"])

    async def _changed(self, fields: Fields) -> Answer:
        self._stroke = None  # What it held may be gone.
        answer: Answer = await self.board(fields)
        return answer

    async def _run(self, task: Callable[[Check], T], kind: str | None = None) -> T:
        """Work that the next change of the board makes stale."""
        revision, turn = self.history.revision, self._turns[kind] if kind else None
        return await jobs.run(task, lambda: self.history.revision == revision, turn)

    def _board_at(self, fields: Fields) -> Board:
        """The board, if it is the one that the page shows."""
        if fields.whole("revision", 0, ENDLESS) != self.history.revision:
            raise Stale
        return self.history.board

    def _trial(self, fields: Fields) -> Trial:
        if (trial := self._trials.get(fields.whole("trial", 0, ENDLESS))) is None:
            raise Stale
        return trial


def _numbers(fields: Fields) -> tuple[str, ...]:
    return tuple(fields.choices("numbers", racing.NUMBERS, len(racing.NUMBERS)))
