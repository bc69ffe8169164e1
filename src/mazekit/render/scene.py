"""What a picture shows, whatever it is drawn on."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.core.search import NOWHERE
from mazekit.core.tables import resolve
from mazekit.errors import MazeError
from mazekit.formats.printing import maze_of
from mazekit.kernels.arrays import Array
from mazekit.render.palette import FRONTIER, ON_TERRAIN, TERRAIN_LEVELS, VISITED, heat
from mazekit.tilings.tiling import Position

NUMBERS = ("costs", "g", "h", "f")  #: the layers that write a number on each position
MAX_NUMBERED = 2**14  #: positions

_BAND = 1 << 16  # positions coloured at a time, so that floats never take a whole picture's room
_SEARCHED = {"path", "visited", "counts", "frontier", "g", "h", "f"}  # what a bare maze lacks


class Scene(NamedTuple):
    """One picture's content. Whoever draws it may write on `inks`."""

    maze: Maze
    inks: Array  #: a palette index for each position: WALL, FLOOR or a tint
    path: Array = NOWHERE
    walkers: Array = NOWHERE
    caption: str = ""
    steps: int = 0
    directed: bool = False  #: whether the path may keep loops, and so shows arrows
    numbers: tuple[Array, ...] = ()  #: for each such layer, a number or NaN for each position
    fault: Position | None = None  #: where an answer goes wrong


def bare(maze: Maze) -> Array:
    """A fresh array of WALL and FLOOR."""
    return np.array(maze.walls.view(np.uint8), order="C")


def still(thing: Maze | Result, layers: tuple[str, ...] | None = None) -> Scene:
    """A maze or a result with these layers, on its terrain if it has costs."""
    layers = usual_layers(thing) if layers is None else layers
    if len(heats := [name for name in ("distance", "counts", "components") if name in layers]) > 1:
        raise MazeError(f"the layers {' and '.join(heats)} use the same colours: choose one")
    if isinstance(thing, Maze) and _SEARCHED.intersection(layers):
        from mazekit.solvers import solve

        thing = solve(thing, "astar" if {"frontier", "g", "h", "f"} & set(layers) else "shortest")
    maze = maze_of(thing)
    inks, numbers = bare(maze), numbers_of(thing, layers)
    if "distance" in layers:
        _tint_distance(inks, thing)
    if "components" in layers:
        resolve("render.components:tint_components")(inks, maze)
    if isinstance(thing, Maze):
        return Scene(maze, on_terrain(inks, terrain_of(maze), not heats), numbers=numbers)
    if "visited" in layers and {"distance", "components"} & set(layers):
        np.copyto(inks, maze.walls, where=~thing.visited)
    elif "visited" in layers:
        tint_visited(inks, thing.visited)
    if "counts" in layers:
        if thing.counts is None:
            raise MazeError(f"{thing.solver} keeps no visit counts: only a walker does")
        tint_counts(inks, thing.counts, int(thing.counts.max()))
    if "frontier" in layers:
        inks[view(thing, "frontier")] = FRONTIER
    inks = on_terrain(inks, terrain_of(thing), under_heat=not heats)
    if "path" not in layers:
        return Scene(maze, inks, numbers=numbers)
    shown = thing.path, thing.walkers
    return Scene(maze, inks, *shown, "", thing.steps, thing.directed, numbers, fault_of(thing))


def usual_layers(thing: Maze | Result) -> tuple[str, ...]:
    """An answer shows its path, and an unfinished search how far it has come."""
    if isinstance(thing, Maze):
        return ()
    if thing.status == "paused":
        return ("path", "visited", *["frontier"] * (thing.frontier is not None))
    return ("visited",) if thing.status in ("no-path", "gave-up") else ("path",)


def fault_of(result: Result) -> Position | None:
    """Where a wrong answer goes wrong. One that leaves the maze does so where its path ends."""
    fault = result.details.get("fault")
    if fault is None and result.status == "wrong" and len(result.path):
        fault = result.path[-1]
    return None if fault is None else tuple(map(int, fault))


def view(result: Result, name: str, search: Any = None) -> Array:
    """A result's `frontier`, `g`, `h` or `f`, or that of a search that is replaying it."""
    found: Array | None = getattr(result, name) if search is None else getattr(search, name)()
    if found is None:
        raise MazeError(f"{result.solver} keeps no frontier, so it has no layer {name}: try astar")
    return found


def check_numbered(maze: Maze) -> None:
    """Refuse a maze with too many positions to write a number on each."""
    if maze.walls.size > MAX_NUMBERED:
        size = maze.tiling.size_in_words()
        raise MazeError(f"numbers fit in at most {MAX_NUMBERED:,} {maze.tiling.unit}s, not {size}")


def numbers_of(thing: Any, layers: Collection[str], search: Any = None) -> tuple[Array, ...]:
    """The arrays of the layers with numbers. Beside g or f, h shows only where they do."""
    maze, names = maze_of(thing), [name for name in NUMBERS if name in layers]
    if names:
        check_numbered(maze)
    found = {name: view(thing, name, search) for name in names if name != "costs"}
    if "h" in found and len(found) > 1:
        found["h"] = np.where(np.isnan(found.get("g", found.get("f", 0))), np.nan, found["h"])
    if "costs" in names:
        if (costs := costs_of(thing)) is None:
            raise MazeError(
                "the layer costs is for a maze that has costs, or was solved with costs"
            )
        found["costs"] = np.where(maze.walls, np.nan, costs)
    return tuple(found[name] for name in names)


def written(number: float) -> str:
    """A number in the few characters that a square has room for."""
    if number >= 1e200:
        return "∞"
    if number >= 1e5 or 0 < number < 0.095:
        return f"{number:.1g}".replace("e+", "e").replace("e0", "e").replace("e-0", "e-")
    return f"{number:.{int(number < 1000)}f}".removesuffix(".0")


def costs_of(thing: Maze | Result) -> Any:
    """The `Costs` that a result was found with, or else its maze's own, or None."""
    maze = maze_of(thing)
    costs = thing.options.get("costs") if isinstance(thing, Result) else None
    if costs is None and maze.costs is not None:
        return resolve("solvers.costs:as_costs")(maze, maze.costs)
    return costs


def terrain_of(thing: Maze | Result) -> Array | None:
    """`terrain_levels` of a result's costs."""
    return terrain_levels(costs_of(thing))


def terrain_levels(costs: Any) -> Array | None:
    """A level for each position, by the logarithm of its `Costs`. Only the cheapest have 0."""
    if costs is None or costs.lowest >= costs.highest:
        return None
    steps = np.geomspace(costs.lowest, costs.highest, TERRAIN_LEVELS + 1)[:-1]
    values = np.asarray(costs)
    levels = np.zeros(values.shape, np.uint8)
    for step in steps.astype(values.dtype):
        levels += values > step
    return levels


def on_terrain(inks: Array, terrain: Array | None, under_heat: bool = True) -> Array:
    """Inks with the terrain showing through the floor, the visited and any heat that has cooled."""
    if terrain is None:
        return inks
    return np.asarray(ON_TERRAIN[int(under_heat)].take(terrain * np.uint16(256) + inks))


def tint_visited(inks: Array, visited: Array) -> None:
    """Colour the visited positions of a bare picture."""
    inks |= visited.view(np.uint8) * np.uint8(VISITED)


def tint_counts(inks: Array, counts: Array, most: int) -> None:
    """Colour each position that has a count, by its square root, up to `most`."""
    _tint(inks, counts, 1, lambda count: np.sqrt((count - 1) / max(most - 1, 1)))


def _tint_distance(inks: Array, thing: Maze | Result) -> None:
    from mazekit.solvers.distances import distances

    options = thing.options if isinstance(thing, Result) else {}
    moves = {"costs": costs_of(thing), "diagonal": options.get("diagonal", False)}
    distance = distances(maze_of(thing), **moves)
    if distance.dtype.kind == "f":  # Scaled now, as the tints are worked out in float32.
        distance = np.where(np.isfinite(distance), distance, -1)
        distance /= distance.max() or 1
    farthest = max(int(distance.max()), 1)
    _tint(inks, distance, 0, lambda moves: moves / farthest)


def _tint(inks: Array, values: Array, least: int, share: Callable[[Array], Array]) -> None:
    rows = max(_BAND // inks[0].size, 1)
    for top in range(0, len(inks), rows):
        band = values[top : top + rows]
        if (counted := band >= least).any():
            tints = heat(share(np.maximum(band, least, dtype=np.float32, casting="unsafe")))
            inks[top : top + rows] |= tints * counted
