"""`check`: whether an answer is right, and if not, its first fault in words."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.ends import End, Ends
from mazekit.core.maze import Maze, as_maze
from mazekit.core.result import Result
from mazekit.core.search import Status, path_length
from mazekit.core.wording import number
from mazekit.errors import flag
from mazekit.kernels.arrays import Array
from mazekit.lab import rules
from mazekit.lab.answers import Answer, as_answer, indices_of
from mazekit.lab.compass import MOVES, compass_for
from mazekit.lab.playback import Record
from mazekit.solvers import check_tiling, solve
from mazekit.solvers.costs import Costs, as_costs
from mazekit.tilings.tiling import Position


class Verdict(Result):
    """The answer of `check`. It is true if the answer is valid, and it draws like any result.

    Its `status` is "solved", "no-path" or "wrong". Its `path` is the answer as far as it is legal,
    and its `note` says in a line what was found.
    """

    valid: bool  #: it is a legal path from the start to a goal, or a true "no path"
    #: it begins at the start and every move is allowed, wherever it ends: a `Score`'s `valid`
    legal: bool
    optimal: bool  #: it is valid, and no path is shorter
    shortest: float | None  #: the least length; None if there is no path
    fault: Position | None  #: where it first goes wrong, if that is in the grid

    def __bool__(self) -> bool:
        return self.valid

    def __repr__(self) -> str:
        return f"<Verdict: {self.note}>"


def check(
    maze: Maze | ArrayLike,
    answer: Any,
    *,
    start: End | None = None,
    goal: Ends | None = None,
    diagonal: bool = False,
    costs: ArrayLike | None = None,
) -> Verdict:
    """Say whether an answer is valid, reaches a goal and is shortest, or name its first fault.

    maze: a `Maze`, or an array in which non-zero means wall.
    answer: positions from the start to a goal; moves, such as "RRD"; a bool mask of the path; None
        for "no path"; a `Result`; or a program's output with any of these or a picture in it.
    start, goal: replace the maze's own ends.
    diagonal: allow diagonal moves, of length √2, that cut no corner.
    costs: an array of the maze's shape: the cost of entering each position, if not the maze's own.

    Raises `MazeError` for a bad maze or option, but never for a bad answer.

    >>> maze = Maze([[0, 1, 0], [0, 0, 0]], start=(0, 0), goal=(0, 2))
    >>> check(maze, "DRRU").optimal
    True
    >>> check(maze, [(0, 0), (0, 1), (0, 2)]).note
    'move 1 enters the wall at (0, 1)'
    """
    return Judge(as_maze(maze, start, goal), flag("diagonal", diagonal), costs).verdict(answer)


class _Walk(NamedTuple):
    """How far an answer gets."""

    outcome: int
    route: Array  #: the indices of its legal part
    at_fault: int  #: an index, or 0


_NO_WALK = _Walk(rules.WRONG_START, np.empty(0, int), 0)


class Judge:
    """Checks any number of answers to one maze."""

    def __init__(self, maze: Maze, diagonal: bool = False, costs: ArrayLike | None = None) -> None:
        self.maze, self.diagonal = maze, diagonal
        self.start, self.goals = maze.end_indices()
        check_tiling(maze, "shortest", diagonal)
        costs = maze.costs if costs is None else costs
        self.costs: Costs | None = None if costs is None else as_costs(maze, costs)
        self.terrain: dict[str, Any] = {"diagonal": True} if diagonal else {}
        if self.costs is not None:
            self.terrain["costs"] = self.costs
        self.shortest = solve(maze, **self.terrain).length

    def verdict(self, given: Any) -> Verdict:
        """What `check` returns."""
        record = self.record(given)
        verdict = Verdict(record.finished(self.maze), "answer", self.terrain, record.play)
        vars(verdict).update(record.details)
        return verdict

    def record(self, given: Any) -> Record:
        """The verdict, as a solver whose steps are the answer's moves."""
        answer, maze = as_answer(self.maze, given, self.diagonal), self.maze
        status: Status = "wrong"
        walk, length = _NO_WALK, None
        path = np.empty((0, len(maze.shape)), np.int32)
        if answer.kind == "unreadable":
            note = answer.content
        elif answer.kind == "no-path" and self.shortest is None:
            status, note = "no-path", "right: there is no path"
        elif answer.kind == "no-path":
            note = f"there is a path, of length {number(self.shortest)}{answer.content or ''}"
        else:
            walk = self._follow(answer)
            if answer.kind == "positions":
                path = answer.content[: len(walk.route)].astype(np.int32)
            else:
                path = maze.tiling.to_positions(walk.route)
            if walk.outcome <= rules.TANGLED:
                status, length = "solved", self._length(answer, walk, path)
            else:
                note = self._hint(answer, walk) + self._fault(answer, walk)
                note += "; in fact there is no path" * (self.shortest is None)
        optimal = status == "no-path"
        if length is not None and self.shortest is not None:
            optimal = rules.is_shortest(length, self.shortest)
            rank = "the shortest" if optimal else f"but the shortest has {number(self.shortest)}"
            note = f"a valid path of length {number(length)}, {rank}"
        details = {
            "valid": status != "wrong",
            "legal": status != "wrong" or walk.outcome == rules.STOPS_SHORT,
            "optimal": optimal,
            "shortest": self.shortest,
            "fault": self._position(walk.at_fault) if status == "wrong" else None,
        }
        marked = indices_of(maze, answer.content) if answer.kind == "marks" else walk.route
        steps = walk.route[1:] if len(walk.route) else marked
        return Record(status, path, length, note, details, steps, marked, is_walk=True)

    def _follow(self, answer: Answer) -> _Walk:
        maze, given = self.maze, answer.content
        moves = maze.tiling.all_moves if self.diagonal else maze.tiling.moves
        ground = rules.with_goals(maze.grid, self.goals), maze.layout, self.start
        route = np.zeros(len(given) + 3, np.int64)
        if answer.kind == "positions":
            route[: len(given)] = indices_of(maze, given)
            outcome, count = moves.bind(rules.follow_positions)(*ground, route, len(given))
        elif answer.kind == "moves":
            compass = compass_for(maze.tiling)
            outcome, count = moves.bind(rules.follow_moves)(*ground, compass, given, route)
            if outcome == rules.ILLEGAL:  # Where would it have led?
                here = route[count - 1 : count]
                way = compass[
                    0 if maze.on_squares else maze.layout.kinds[here[0]], given[count - 1]
                ]
                route[count] = (here + maze.tiling.offsets(here, way))[0] if way >= 0 else 0
        else:
            drawn, tried = self._between_ends(given), np.zeros(len(route), np.uint8)
            outcome, count = moves.bind(rules.follow_marks)(*ground, drawn, route, tried)
        return _Walk(outcome, route[:count], int(route[count]))

    def _between_ends(self, marks: Array) -> Array:
        indices = indices_of(self.maze, marks)
        return np.asarray(indices[~np.isin(indices, [self.start, *self.goals])])

    def _length(self, answer: Answer, walk: _Walk, path: Array) -> float:
        if walk.outcome == rules.TANGLED:  # In whatever order, each mark is entered once.
            entered = np.append(self._between_ends(answer.content), walk.route[-1])
            return (
                float(self.costs.padded[entered].sum(dtype=float)) if self.costs else len(entered)
            )
        return path_length(path, self.diagonal, self.costs)

    def _position(self, index: int) -> Position | None:
        position = self.maze.tiling.to_position(index)
        inside = all(0 <= at < side for at, side in zip(position, self.maze.shape, strict=True))
        return position if inside else None

    def _hint(self, answer: Answer, walk: _Walk) -> str:
        """A usual mistake that would explain it all."""
        if answer.kind != "positions":
            return ""
        given = answer.content
        mistakes = {
            "row and column seem swapped": np.column_stack([given[:, :-2], given[:, :-3:-1]]),
            "the path seems to run backwards": given[::-1],
            "positions seem to count from 1, not 0": given - 1,
            "the start seems to be left out": np.vstack([self.maze.start or (), given]),
        }
        for mistake, mended in mistakes.items():
            if self._follow(Answer("positions", mended)).outcome == rules.ARRIVES:
                return f"{mistake}: "
        return ""

    def _fault(self, answer: Answer, walk: _Walk) -> str:
        maze, where = self.maze, self._position(walk.at_fault)
        if answer.kind == "marks":
            if walk.outcome == rules.ILLEGAL:
                return f"the path is drawn over the wall at {where}"
            if walk.outcome == rules.STRAY:
                return "the marks are not a single line" + f": see {where}" * (where is not None)
            if not len(answer.content):
                return "no path is drawn in the picture"
            return f"the drawn path stops at {where}, short of a goal"
        if walk.outcome == rules.WRONG_START:
            first = tuple(answer.content[0].tolist())
            return f"the path begins at {first}, not at the start {maze.start}"
        if walk.outcome == rules.STOPS_SHORT:
            passed = np.flatnonzero(np.isin(walk.route, self.goals))
            after = f"; it went on from one after move {passed[0]:,}" if len(passed) else ""
            return f"the path ends at {where}, not at a goal{after}"
        return f"move {len(walk.route):,} {self._illegal_move(answer, walk)}"

    def _illegal_move(self, answer: Answer, walk: _Walk) -> str:
        maze, last, made = self.maze, walk.route[-1:], answer.content[len(walk.route) - 1 :]
        here, there = self._position(int(last[0])), self._position(walk.at_fault)
        if answer.kind == "moves" and not walk.at_fault and not (maze.on_squares and made[0] < 8):
            return f"goes {MOVES[made[0]]}, but {here} has no such side"
        if there is None:
            to = f", to {tuple(made[1].tolist())}" if answer.kind == "positions" else ""
            return f"leaves the maze from {here}{to}"
        if there == here:
            return f"stays at {here}"
        beside = last + maze.tiling.offsets(last, np.arange(maze.tiling.ways))
        is_diagonal = maze.on_squares and np.abs(np.subtract(here or (), there)).tolist() == [1, 1]
        if not is_diagonal and walk.at_fault not in beside:
            return f"jumps from {here} to {there}"
        if not maze.on_squares:
            return f"goes through the wall between {here} and {there}"
        if maze.walls[there]:
            return f"enters the wall at {there}"
        if self.diagonal:
            return f"cuts a wall's corner between {here} and {there}"
        return f"is diagonal, from {here} to {there}, and diagonal moves are not allowed"
