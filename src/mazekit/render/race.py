"""The race page: one HTML file in which solvers run side by side.

Python records every solver at the same step counts, and the page (in `page/`) only plays that
back. The playground shows the same `Race`, a moment at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.errors import MazeError
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.render import captions, motion, palette
from mazekit.render.geometry import geometry_of
from mazekit.render.geometry.base import check_squares
from mazekit.render.look import Look
from mazekit.render.page_files import asset, bundled, embedded, filled, palettes
from mazekit.render.page_geometry import described, numbered
from mazekit.render.page_tape import tape
from mazekit.render.saving import KINDS
from mazekit.render.scene import Scene, fault_of, on_terrain, terrain_levels, written
from mazekit.solvers.terrain import Terrain

MAX_SQUARES = 2**22
MAX_LANES = KINDS["html"].most
_EVERY_STEP = 2500  # A stretch of the race this short is recorded step by step,
_OPENING = 100  # and so are these first steps.
_SAMPLED = 500  # moments in a longer stretch
_EFFORT = 1e9  # squares looked at, over all the moments of all the solvers
HEAT_RAMP = [*range(palette.HEAT, palette.HEAT + palette.HEAT_LEVELS, 9)]


def write(things: list[Maze | Result], target: Path, look: Look) -> None:
    """The results must be of one maze, with the same ends."""
    results = [each for each in things if isinstance(each, Result)]
    if len(results) < len(things):
        raise MazeError("a race page shows solvers at work: solve the maze, and save the results")
    target.write_text(Race(results, look.labels).page(look), encoding="utf-8")


def check_size(maze: Maze) -> None:
    """Refuse a maze that a browser could not play."""
    check_squares([maze], MAX_SQUARES, "the race page")


def check_lanes(count: int) -> None:
    """Refuse more solvers than a screen has room for."""
    if count > MAX_LANES:
        raise MazeError(f"a race page holds at most {MAX_LANES} solvers, not {count}")


class Race:
    """Results on one maze, a lane for each. Every path is drawn and priced on the same terrain.

    That is `costs` and `diagonal`, with whatever the maze or any of the solvers has besides.
    """

    def __init__(
        self,
        results: Sequence[Result],
        labels: Sequence[str] = (),
        costs: Any = None,
        diagonal: bool = False,
    ) -> None:
        self.results, self.maze = results, results[0].maze
        self.labels = labels or [*map(captions.label, results)]
        if costs is None:
            costs = next(filter(None, map(_planned_costs, results)), self.maze.costs)
        diagonal = diagonal or any(each.options.get("diagonal") for each in results)
        self._check()
        self.terrain = Terrain(costs, diagonal).checked(self.maze)

    def _check(self) -> None:
        if any(result.maze != self.maze for result in self.results):
            raise MazeError("the solvers of a race page must run on one maze, with the same ends")
        check_lanes(len(self.results))
        check_size(self.maze)
        if (longest := max(len(result.path) for result in self.results)) > MAX_SQUARES:
            limit = f"the race page's limit of {MAX_SQUARES:,}"
            raise MazeError(f"a path of {longest:,} is past {limit}")
        if len(self.labels) != len(self.results):
            raise MazeError(f"there are {len(self.labels)} labels for {len(self.results)} results")

    def page(self, look: Look, about: str = "") -> str:
        """The page's HTML. `about` stands beside the title, after the maze's size."""
        if self.terrain.costs is not None and self.maze.on_squares:  # Every square has a cost.
            look = look._replace(style=look.style or "blocks")
        race = self.described() | {
            "palettes": palettes(self.maze, look),
            "geometry": described(geometry_of(self.maze, look.thin(self.maze))),
            "duration": look.duration,
            "timeline": self.timeline,
            "tapes": [*map(self._recorded, self.results)],
        }
        return filled(
            asset("race.html"),
            title=escape(look.title or "Maze race"),
            about=escape(" · ".join(filter(None, [captions.size_of(self.maze), about]))),
            choice=look.theme if look.themed else "",
            style="".join(asset(f"{name}.css") for name in ("base", "arena", "player")),
            support=asset("support.js"),
            script=bundled("race.js"),
            race=embedded(race),
        )

    def described(self, frontier: bool = False) -> dict[str, Any]:
        """What each lane's card says, and the key to the colours, with or without frontiers."""
        lanes = [self._lane(*it, frontier) for it in zip(self.results, self.labels, strict=True)]
        return {"lanes": lanes, "key": self._key(frontier)}

    @cached_property
    def timeline(self) -> list[int]:
        """The step counts to record. From one finish to the next is a stretch with its own pace.

        Solvers finish orders of magnitude apart, and at one pace most would be done at once.
        """
        finishes = sorted({0} | {result.steps for result in self.results})
        squares = self.maze.walls.size * len(self.results)
        affordable = max(int(_EFFORT / squares / len(finishes)), 16)
        timeline = {*finishes, *range(min(_OPENING, affordable // 4, finishes[-1]))}
        for begin, end in pairwise(finishes):
            if end - begin <= min(_EVERY_STEP, affordable):
                timeline.update(range(begin, end))
            else:
                roots = np.linspace(begin**0.5, end**0.5, min(_SAMPLED, affordable))
                timeline.update(round(root**2) for root in roots[1:-1].tolist())
        return sorted(timeline)

    def scenes(
        self, result: Result, pauses: Iterable[int], layers: tuple[str, ...] = ()
    ) -> Iterator[Scene]:
        """A lane's scene at each of these rising step counts."""
        afterglow = self.maze.walls.size < 2**16
        for scene in motion.moments(result, pauses, afterglow, layers):
            if _planned_costs(result) is None:
                scene = scene._replace(inks=on_terrain(scene.inks, self._levels))
            yield scene

    @cached_property
    def _levels(self) -> Array | None:
        return terrain_levels(self.terrain.costs)

    def _recorded(self, result: Result) -> str:
        pauses = [steps for steps in self.timeline if steps <= result.steps]
        return tape(self.maze, self.scenes(result, pauses), self.terrain.length)

    def _lane(self, result: Result, label: str, frontier: bool) -> dict[str, Any]:
        ahead = sum(other.solved and other.steps < result.steps for other in self.results)
        fault = fault_of(result)
        return {
            "label": label,
            "ignores": self.terrain.ignored_by(Terrain.of(result.options)),
            "status": result.status,
            "note": result.note,
            "place": ahead + 1 if result.solved and len(self.results) > 1 else None,
            "steps": result.steps,
            "unit": captions.unit(result),
            "extent": "reached" if frontier and result.frontier is not None else "visited",
            "length": self.terrain.length(result.path) if result.solved else None,
            "seed": None if result.seed is None else str(result.seed),  # too long for a JS number
            "particles": result.details.get("particles"),
            "fault": fault and int(numbered(np.array(fault), self.maze.shape)[0]),
        }

    def _key(self, frontier: bool) -> list[dict[str, Any]]:
        """Each entry is a ramp of inks and its meaning. The heat means what its solver counts."""
        key: dict[str, list[int]] = {}
        for result in self.results:
            if result.details.get("particles", 1) > 1:
                key["gas: thin to crowded"] = HEAT_RAMP
            elif result.counts is not None:
                key["walker: few to many visits"] = HEAT_RAMP
            elif frontier and result.frontier is not None:
                key |= {"visited": [palette.HEAT], "frontier": [palette.FRONTIER]}
            else:
                key["search: earlier to just now"] = HEAT_RAMP
        if self._levels is not None:
            costs = self.terrain.costs
            prices = f"costs {written(costs.lowest)} to {written(costs.highest)}"
            levels = range(palette.TERRAIN_LEVELS)
            key[prices] = [palette.TERRAIN + level for level in levels]
            key["the same, visited"] = [palette.VISITED_TERRAIN + level for level in levels]
        return [{"text": text, "inks": inks} for text, inks in key.items()]


def _planned_costs(result: Result) -> Any:
    return result.options.get("costs")
