"""The maze: walls on a tiling, with an optional start and any number of goals."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.display import Drawable
from mazekit.core.ends import End, Ends, as_position, locate
from mazekit.core.scratch import Cache
from mazekit.core.source import Source
from mazekit.errors import MazeError, brief
from mazekit.kernels.arrays import SLICE, Array
from mazekit.tilings.moves import Layout
from mazekit.tilings.square import new_grid, squares, unpadded
from mazekit.tilings.tiling import Position, Shape, Tiling

if TYPE_CHECKING:
    from mazekit.tilings.cells import Cells


class Maze(Drawable):
    """An immutable maze. `generate` and `load` make them too, also on other tilings.

    walls: any 2-D array-like in which non-zero means wall. It is copied.
    start: a `(row, col)`, or a place: "top-left", "top-right", "bottom-left", "bottom-right" or
        "centre".
    goal: likewise, or a list of several.

    Raises `MazeError` for an end on a wall or outside.

    >>> maze = Maze([[0, 1], [0, 0]], start="top-left", goal=(1, 1))
    >>> maze.shape, maze.start, maze.goals
    ((2, 2), (0, 0), ((1, 1),))
    """

    tiling: Tiling  #: its `name` is "square", "hex", "triangle" or "polar"
    on_squares: bool  #: whether it is the plain grid, on which a wall fills a square
    shape: Shape  #: its rows and columns of positions, after the levels if there are several
    #: read-only bool, of that shape. Where walls stand between cells, it marks the missing cells.
    walls: Array
    start: Position | None = None  #: a position, or None
    goals: tuple[Position, ...] = ()  #: any number of positions
    costs: Array | None = None  #: the cost of entering each position, if it carries its own
    seed: int | None = None  #: what `generate` made it from; None for any other maze
    source: Source  #: what is known of its file: a robot's map has a `World` in `source.world`
    grid: Array  #: internal: the padded grid, read-only
    stride: int  #: internal: the padded grid's width
    layout: Layout  #: internal: what kernels need to find a neighbour
    cache: Cache  #: internal

    def __init__(
        self, walls: ArrayLike, start: End | None = None, goal: Ends | None = None
    ) -> None:
        given = _as_squares(walls)
        grid = new_grid(*given.shape)
        inside, band = unpadded(grid.view(bool), given.shape), SLICE // given.shape[1] + 1
        for top in range(0, len(given), band):
            inside[top : top + band] = _is_wall(given[top : top + band])
        tiling = squares(given.shape)
        self._fill(tiling, grid, tiling.stride, None)
        self._set_ends(start, goal)

    @classmethod
    def from_grid(
        cls,
        grid: Array,
        shape: Shape,
        start: End | None = None,
        goal: Ends | None = None,
        seed: int | None = None,
    ) -> Maze:
        """Internal: take over a padded grid of 0 and 1 without copying it."""
        maze, tiling = cls.__new__(cls), squares(shape)
        maze._fill(tiling, grid, tiling.stride, seed)
        maze._set_ends(start, goal)
        return maze

    @classmethod
    def from_cells(
        cls,
        tiling: Cells,
        grid: Array,
        passages: Array,
        start: End | None = None,
        goal: Ends | None = None,
        seed: int | None = None,
    ) -> Maze:
        """Internal: take over a padded grid and its passages, which must agree, without copying."""
        maze = cls.__new__(cls)
        maze._fill(tiling, grid, tiling.layout(_locked(passages)), seed)
        maze._set_ends(start, goal)
        return maze

    def with_grid(self, grid: Array) -> Maze:
        """Internal: the same tiling and passages with another padded grid, and no ends."""
        maze = Maze.__new__(Maze)
        maze._fill(self.tiling, grid, self.layout, None)
        return maze

    def _fill(self, tiling: Tiling, grid: Array, layout: Layout, seed: int | None) -> None:
        grid = _locked(grid)
        self.__dict__.update(
            tiling=tiling,
            on_squares=tiling.unit == "square",
            shape=tiling.shape,
            walls=tiling.unpadded(grid.view(bool)),
            seed=seed,
            source=Source(),
            grid=grid,
            stride=tiling.stride,
            layout=layout,
            cache=Cache(),
        )

    def _set_ends(self, start: End | None, goal: Ends | None) -> None:
        if start is not None:
            starts = locate(self.walls, "start", start, self.tiling)
            if len(starts) != 1:
                raise MazeError(f"a maze has one start, not {len(starts)}")
            self.__dict__["start"] = starts[0]
        if goal is not None:
            self.__dict__["goals"] = locate(self.walls, "goal", goal, self.tiling)

    def with_ends(self, start: End | None = None, goal: Ends | None = None) -> Maze:
        """The same walls, not copied, with another `start`, another `goal` or goals, or both.

        >>> Maze([[0, 0, 0]], (0, 0), (0, 2)).with_ends(goal=(0, 1))
        <Maze of 1 x 3 squares, start=(0, 0), goals=((0, 1),)>
        """
        maze = Maze.__new__(Maze)
        maze.__dict__.update(self.__dict__)
        maze._set_ends(start, goal)
        return maze

    def with_costs(self, costs: ArrayLike | None) -> Maze:
        """The same maze, carrying a copy of these costs. Its paths are then priced by them.

        >>> from mazekit import solve
        >>> solve(Maze([[0, 0, 0]], (0, 0), (0, 2)).with_costs([[1, 2, 5]])).length
        7.0
        """
        maze, copy = self.with_ends(), None
        if costs is not None:
            with suppress(TypeError, ValueError):
                copy = np.array(costs, float)
            if copy is None or copy.shape != self.shape:
                raise MazeError(f"costs must be numbers in the maze's shape, {self.shape}")
            copy[self.walls] = np.inf
        maze.__dict__["costs"] = None if copy is None else _locked(copy)
        return maze

    @property
    def goal(self) -> Position | None:
        """The first goal, if there is one."""
        return self.goals[0] if self.goals else None

    @property
    def passages(self) -> Array | None:
        """Where walls stand between cells: a bit for each open side of each cell, read-only."""
        return None if self.on_squares else self.tiling.unpadded(self.layout.passages)

    def neighbours(self, position: End, *, diagonal: bool = False) -> list[Position]:
        """The open positions one move from a position, clockwise: on squares, from the one above.

        With `diagonal`, those that cut no corner follow, from up-right on.

        >>> Maze([[0, 1], [0, 0]]).neighbours((1, 0))
        [(0, 0), (1, 1)]
        """
        here = as_position(position, "position", self.shape)
        found = self.tiling.neighbours(self.grid.data, self.layout, here)
        if diagonal:
            self.require_squares("diagonal", "there a move always crosses a side of a cell")
            row, col = here
            up, right, down, left = row - 1, col + 1, row + 1, col - 1
            for r, c in (up, right), (down, right), (down, left), (up, left):
                if (r, col) in found and (row, c) in found and not self.walls.item(r, c):
                    found.append((r, c))
        return found

    def links(self, indices: Array) -> Array:
        """Internal: indices × ways: the index that each move leads to, or 0 where there is none."""
        beyond = self.tiling.beyond(indices)
        if not self.on_squares:
            beyond *= self.layout.passages[indices, None] >> np.arange(self.tiling.ways) & 1
        return np.asarray(beyond * (self.grid[beyond] == 0))

    def require_squares(self, what: str, instead: str) -> None:
        """Internal: refuse a maze of cells for a job that needs the plain grid."""
        if not self.on_squares:
            tiling = self.tiling.size_in_words()
            raise MazeError(f"{what} needs the plain square grid, not {tiling}; {instead}")

    def end_indices(self) -> tuple[int, list[int]]:
        """Internal: the start and the goals in the padded grid. Raises if either is missing."""
        if self.start is None or not self.goals:
            role = "start" if self.start is None else "goal"
            raise MazeError(f"the maze has no {role}: give one with --{role} ROW,COL ({role}=)")
        to_index = self.tiling.to_index
        return to_index(self.start), [*map(to_index, self.goals)]

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a Maze is immutable; with_ends() gives one with other ends")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        self.require_squares("an array of walls", "use maze.neighbours() or to_networkx()")
        return np.array(self.walls, dtype=dtype, copy=copy)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Maze):
            return NotImplemented
        return (
            self._outline() == other._outline()
            and np.array_equal(self.grid, other.grid)
            and (self.on_squares or np.array_equal(self.layout.passages, other.layout.passages))
            and np.array_equal(self.costs, other.costs)  # type: ignore[arg-type]
        )

    def __hash__(self) -> int:
        walls = np.packbits(self.grid) if self.on_squares else self.layout.passages
        return hash((self._outline(), walls.tobytes()))

    def _outline(self) -> tuple[Any, ...]:
        return self.tiling, self.start, frozenset(self.goals)

    def __reduce__(self) -> tuple[Any, ...]:
        ends = self.start, self.goals
        state = {"seed": self.seed, "source": self.source, "costs": self.costs}
        if self.on_squares:
            return Maze, (self.walls, *ends), state
        return Maze.from_cells, (self.tiling, self.grid, self.layout.passages, *ends), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self.costs is not None:
            self.__dict__["costs"] = _locked(self.costs)

    def __repr__(self) -> str:
        ends = f"start={self.start}, goals={brief(self.goals)}"
        return f"<Maze of {self.tiling.size_in_words()}, {ends}>"


def as_maze(given: Maze | ArrayLike, start: End | None = None, goal: Ends | None = None) -> Maze:
    """A maze or an array of walls as a `Maze`, with any ends given in place of its own."""
    if not isinstance(given, Maze):
        return Maze(given, start, goal)
    return given if start is None and goal is None else given.with_ends(start, goal)


def _locked(array: Array) -> Array:
    array.flags.writeable = False
    return array.view()  # A view of a locked array cannot be unlocked.


def _as_squares(walls: ArrayLike) -> Array:
    try:
        given = np.asarray(walls)
    except (ValueError, TypeError):
        raise MazeError("the rows of walls must all have the same length") from None
    if given.dtype.kind not in "biuf":
        raise MazeError(
            f"walls must be numbers or booleans, not {brief(walls)}; load() reads files and text"
        )
    if given.ndim != 2:
        raise MazeError(f"walls must have 2 dimensions, not {given.ndim}")
    return given


def _is_wall(given: Array) -> Array:
    if given.dtype.kind == "f" and np.isnan(given.min()):
        raise MazeError("walls must not hold NaN: use 0 for open and any other number for wall")
    # A bool array viewed from other data can hold bytes above 1, and kernels count on 0 and 1.
    return np.not_equal(given.view(np.uint8) if given.dtype == bool else given, 0)
