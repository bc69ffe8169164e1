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
from mazekit.core.search import NOWHERE
from mazekit.generators import frames, generate, options_in
from mazekit.generators.table import AlgorithmName
from mazekit.kernels.lazy import cached_property
from mazekit.kernels.rng import choose_seed
from mazekit.render.captions import TICKING, key, label, summary, unit
from mazekit.render.palette import FRONTIER, HEAT
from mazekit.render.scene import (
    Scene,
    bare,
    fault_of,
    numbers_of,
    on_terrain,
    terrain_of,
    view,
)
from mazekit.render.tints import Density, Glow, Trace
from mazekit.solvers import replay
from mazekit.tilings.table import TilingName, Wrap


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
    from_start, bias, density, solvable, smoothing, room_size, room_share: some algorithms' own.

    `generate` describes each one's values. Saving the `Carving` raises `MazeError` where
    `generate` would.

    >>> carving(4, 6, "wilson", seed=1, tiling="hex").maze.shape
    (4, 6)
    """
    return Carving(rows, cols, algorithm, choose_seed(seed), options_in(locals()))


class Carving:
    """A generator at work, to be saved as a film. `carving` makes one."""

    def __init__(
        self, rows: int, cols: int | None, algorithm: str, seed: int, options: dict[str, Any]
    ) -> None:
        self.algorithm = algorithm  #: the generator's name
        self.seed = seed  #: the one given, or else the one drawn
        self._arguments = rows, cols, algorithm
        self._options: dict[str, Any] = options | {"seed": seed}

    @cached_property
    def maze(self) -> Maze:
        """The finished maze."""
        return generate(*self._arguments, **self._options)

    def __repr__(self) -> str:
        return f"<Carving by {self.algorithm}, seed {self.seed}: save it as a .gif or an .mp4>"

    def carve(self, count: int) -> Iterator[Scene]:
        """Internal: `count` scenes. Positions glow as they change, and the last ones rest."""
        resting = count // 6
        stages = frames(*self._arguments, count=count - resting, **self._options)
        glow, before = Glow(self.maze.shape), None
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
    tint = Density(result.maze) if crowd else Trace(result, afterglow)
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
