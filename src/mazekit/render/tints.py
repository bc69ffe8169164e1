"""The colours of a film's ground, which depend on the scenes that came before."""

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.search import Search
from mazekit.kernels.arrays import Array
from mazekit.render.palette import HEAT, HEAT_LEVELS, heat
from mazekit.render.scene import bare, tint_counts
from mazekit.tilings.square import Shape

_COOLING = 8  # heat levels that a newly reached square loses each scene
_SAMPLE = 200_000  # particles that give the density of a larger gas
_DENSITY_LEVELS = 16  # Fewer than the ramp has, so that most squares keep theirs between frames.


class Glow:
    """A heat level for each square: full when something happens there, then cooling to 0."""

    def __init__(self, shape: Shape, cooling: int = _COOLING) -> None:
        self._levels = np.zeros(shape, np.uint8)
        self._cooling = np.full(shape[-1], cooling, np.uint8)  # A row is quicker than a number.

    def step(self, happened: Array) -> Array:
        """The levels, one scene later."""
        self._levels -= np.minimum(self._levels, self._cooling)
        self._levels |= happened.view(np.uint8) * np.uint8(HEAT_LEVELS - 1)
        return self._levels


class Trace:
    """Colours one solver's squares: a walker's by its visits, a search's with a glowing front."""

    def __init__(self, result: Result, afterglow: bool) -> None:
        self._maze = result.maze
        self._most = None if result.counts is None else int(result.counts.max())
        self._glow = Glow(self._maze.shape, _COOLING if afterglow else HEAT_LEVELS)
        self._seen = np.zeros(self._maze.shape, bool)

    def __call__(self, search: Search, walkers: Array, final: bool = False) -> Array:
        """The inks of the next scene."""
        inks = bare(self._maze)
        if self._most is not None and (counts := search.counts()) is not None:
            tint_counts(inks, counts, max(self._most, 8))
            return inks
        visited = search.visited()
        warmth = self._glow.step(visited > self._seen)
        self._seen = visited.copy()
        inks |= (HEAT if final else warmth + HEAT) * visited.view(np.uint8)
        return inks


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
        """The inks of the next scene."""
        inks = bare(self._maze)
        if not len(walkers):
            return inks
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
        np.copyto(inks[box], tints, where=reached)
        return inks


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
