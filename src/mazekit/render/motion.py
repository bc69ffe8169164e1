"""Series of scenes: a solver at work, or a generator carving.

Both run the real algorithm again from its seed and look at it while it is paused. Only the
latest scene is held, so a film's memory does not grow with the steps.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any, Literal, Never

import numpy as np

from mazekit.core.ends import End
from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.search import NOWHERE, Search
from mazekit.core.tables import resolve
from mazekit.generators.table import AlgorithmName
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.kernels.rng import choose_seed
from mazekit.render.captions import TICKING, key
from mazekit.render.captions import label as label
from mazekit.render.captions import summary as summary
from mazekit.render.captions import unit as unit
from mazekit.render.palette import FRONTIER, HEAT, HEAT_LEVELS, heat
from mazekit.render.scene import (
    Scene,
    bare,
    fault_of,
    numbers_of,
    on_terrain,
    terrain_of,
    tint_counts,
    view,
)
from mazekit.solvers import replay
from mazekit.tilings.square import Shape
from mazekit.tilings.table import TilingName, Wrap

_NOT_OPTIONS = ("rows", "cols", "algorithm", "seed", "unknown")
_COOLING = 8  # heat levels that a newly reached square loses each scene
_SAMPLE = 200_000  # particles that give the density of a larger gas
_DENSITY_LEVELS = 16  # Fewer than the ramp has, so that most squares keep theirs between frames.


def carving(
    rows: int,
    cols: int | None = None,
    algorithm: AlgorithmName | str = "backtracker",
    *,
    seed: int | None = None,
    tiling: TilingName | None = None,
    weave: float | None = None,
    levels: int | None = None,
    stairs: float | None = None,
    wrap: Wrap | None = None,
    ends: Literal["corners", "border", "random", "farthest"] | None = None,
    start: End | None = None,
    goal: End | None = None,
    min_distance: int | None = None,
    from_start: bool | None = None,
    braid: float | None = None,
    mask: Any = None,
    bias: float | None = None,
    density: float | tuple[float, float] | None = None,
    solvable: bool | None = None,
    smoothing: int | None = None,
    room_size: int | None = None,
    room_share: float | None = None,
    **unknown: Never,
) -> Carving:
    """The making of the maze that `generate` gives for the same arguments, to `save` as a film.

    rows, cols: the size in cells. A polar maze has `rows` rings.
    algorithm, seed: which generator runs, and from what. Without a seed, one is drawn.
    tiling, weave, levels, stairs, wrap: the cells' shape, and how they are joined.
    ends, start, goal, min_distance: where the ends go.
    braid, mask: the share of dead ends to remove, and where cells go.
    from_start, bias, density, solvable, smoothing, room_size, room_share: for those that take them.

    `help(generate)` gives each one's values. Saving raises `MazeError` where `generate` would.

    >>> carving(4, 6, "wilson", seed=1, tiling="hex").maze.shape
    (4, 6)
    """
    given = {
        name: it for name, it in locals().items() if it is not None and name not in _NOT_OPTIONS
    }
    return Carving(rows, cols, algorithm, choose_seed(seed), given | unknown)


class Carving:
    """A generator at work, to be saved as a film. `carving` makes one."""

    def __init__(
        self, rows: int, cols: int | None, algorithm: str, seed: int, options: dict[str, Any]
    ) -> None:
        self.algorithm, self.seed = algorithm, seed
        self._arguments, self._options = (rows, cols, algorithm), options | {"seed": seed}

    @cached_property
    def maze(self) -> Maze:
        """The finished maze."""
        maze: Maze = resolve("generators:generate")(*self._arguments, **self._options)
        return maze

    def carve(self, count: int) -> Iterator[Scene]:
        """`count` scenes. Positions glow as they change, and the last scenes rest on the maze."""
        resting = count // 6
        stages = resolve("generators:frames")(
            *self._arguments, count=count - resting, **self._options
        )
        glow, before = _Glow(self.maze.shape), None
        caption = f"{self.algorithm} · seed {self.seed}"
        for number in range(count):
            maze = next(stages, self.maze)
            now = maze.walls if maze.passages is None else maze.passages
            warmth, before = glow.step(now != (now if before is None else before)), now
            inks = bare(maze)
            if number < count - 1:
                inks |= (warmth + HEAT) * ((warmth > 0) > maze.walls)
            yield Scene(maze, inks, caption=caption)


def scenes(result: Result, count: int, layers: tuple[str, ...] = ()) -> Iterator[Scene]:
    """`count` scenes of a solver: its search, its route being drawn, and a rest on the answer."""
    count = max(count, 1)
    ending = max(count // 4, 1)
    # Diffusion spreads as the square root of time, so its front moves evenly at this pace.
    power, running = 2 if result.solver in TICKING else 1, count - ending
    pauses = [result.steps * number**power // running**power for number in range(running)]
    searching = moments(result, [*pauses, result.steps], "frontier" not in layers, layers)
    known = 0
    for _ in pauses:
        scene = next(searching)
        known = len(scene.path)
        yield scene
    (last,) = searching
    for share in np.linspace(0, 2, ending + 1)[1:].tolist():
        shown = known + round(share * (len(last.path) - known)) if share < 1 else None
        yield last._replace(inks=last.inks.copy(), path=last.path[:shown])


def moments(
    result: Result, pauses: Iterable[int], afterglow: bool = True, layers: tuple[str, ...] = ()
) -> Iterator[Scene]:
    """A solver's scene at each of these rising step counts. At its last step that is the answer.

    Without `afterglow` a search's front is only the squares reached since the last scene.
    `layers` adds the frontier and numbers.
    """
    crowd = result.details.get("particles", 1) > 1
    tint = Density(result.maze) if crowd else _Trace(result, afterglow)
    # Once the race is won only the winner has a place, so a crowd is seen one tick earlier.
    last = max(result.steps - crowd, 0)
    pauses, ahead = tee(pauses)  # They are read one at a time, as a live page gives them.
    searches = replay(result, (min(pause, last) for pause in ahead))
    name, terrain, legend = label(result), terrain_of(result), key(layers)
    for search, steps in zip(searches, pauses, strict=True):
        walkers, final = search.walkers(), steps >= result.steps
        inks = tint(search, walkers, final or "frontier" in layers)
        if "frontier" in layers:
            inks[view(result, "frontier", search)] = FRONTIER
        caption = summary(result) if final else f"{name} · {unit(result)} {steps:,}"
        yield Scene(
            result.maze,
            on_terrain(inks, terrain),
            *((result.path, NOWHERE) if final else (search.path(), walkers)),
            f"{caption} · {legend}" if legend else caption,
            steps,
            result.directed,
            numbers_of(result, layers, search),
            fault_of(result) if final else None,
        )


class _Glow:
    """A heat level for each square: full when something happens there, then cooling to 0."""

    def __init__(self, shape: Shape, cooling: int = _COOLING) -> None:
        self._levels, self._cooling = (
            np.zeros(shape, np.uint8),
            np.full(shape[-1], cooling, np.uint8),
        )

    def step(self, happened: Array) -> Array:
        self._levels -= np.minimum(self._levels, self._cooling)
        self._levels |= happened.view(np.uint8) * np.uint8(HEAT_LEVELS - 1)
        return self._levels


class _Trace:
    """Colours one solver's squares: a walker's by its visits, a search's with a glowing front."""

    def __init__(self, result: Result, afterglow: bool) -> None:
        self._maze = result.maze
        self._most = None if result.counts is None else int(result.counts.max())
        self._glow = _Glow(self._maze.shape, _COOLING if afterglow else HEAT_LEVELS)
        self._seen = np.zeros(self._maze.shape, bool)

    def __call__(self, search: Search, walkers: Array, final: bool = False) -> Array:
        squares = bare(self._maze)
        if self._most is not None and (counts := search.counts()) is not None:
            tint_counts(squares, counts, max(self._most, 8))
            return squares
        visited = search.visited()
        warmth = self._glow.step(visited > self._seen)
        self._seen = visited.copy()
        squares |= (HEAT if final else warmth + HEAT) * visited.view(np.uint8)
        return squares


class Density:
    """Colours the squares that a gas has reached by how crowded they are."""

    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._low = self._high = np.array(maze.start)  # corners of the box that it has reached
        if not maze.on_squares:  # A neighbour may lie anywhere in the array.
            self._low, self._high = np.zeros_like(self._low), np.array(maze.shape) - 1
        self._crowding = np.zeros(maze.shape, np.float32)
        self._reached = np.zeros(maze.shape, bool)
        self._steps = 0

    def __call__(self, search: Search, walkers: Array, final: bool = False) -> Array:
        squares = bare(self._maze)
        if not len(walkers):
            return squares
        walkers = walkers[:_SAMPLE]
        self._low = np.minimum(self._low, [each.min() for each in walkers.T])
        self._high = np.maximum(self._high, [each.max() for each in walkers.T])
        box = tuple(map(slice, self._low, self._high + 1))
        crowding, reached, floor = self._crowding[box], self._reached[box], ~self._maze.walls[box]
        places = np.ravel_multi_index(tuple((walkers - self._low).T), floor.shape)
        counts = np.bincount(places, minlength=floor.size).reshape(floor.shape)
        # Averaging over neighbours and recent scenes steadies what would otherwise flicker.
        # The spread is no more than a particle wanders unseen between two scenes.
        spread, self._steps = min((search.steps - self._steps) // 8, 3), search.steps
        if self._maze.on_squares:
            smooth = _smoothed(counts.astype(np.float32), floor, spread)
        else:
            smooth = _smoothed_cells(counts, self._maze, spread)
        crowding += (smooth - crowding) * 0.35
        reached |= crowding > 0
        share = np.sqrt(crowding / crowding.max())
        tints = heat(np.round(share * _DENSITY_LEVELS) / _DENSITY_LEVELS)
        np.copyto(squares[box], tints, where=reached)
        return squares


def _smoothed(counts: Array, floor: Array, rounds: int) -> Array:
    """Counts after a little diffusion among the open squares, which never crosses a wall."""
    ways = [(counts, floor[1:] & floor[:-1]), (counts.T, (floor[:, 1:] & floor[:, :-1]).T)]
    for lines, joined in ways * rounds:
        flow = (lines[1:] - lines[:-1]) * joined / 3
        lines[:-1] += flow
        lines[1:] -= flow
    return counts


def _smoothed_cells(counts: Array, maze: Maze, rounds: int) -> Array:
    """The same, through the passages of a maze of cells."""
    padded = maze.tiling.padded(counts, 0, np.float32)
    for _ in range(rounds):
        cells = np.flatnonzero(padded > 0)
        links = maze.links(cells)
        flow = padded[cells, None] * (links > 0) / np.float32(maze.tiling.ways + 1)
        padded[cells] -= flow.sum(axis=1)
        np.add.at(padded, links, flow)
    return maze.tiling.unpadded(padded)
