"""How much a grid of squares looks like a maze, which decides between readings that all fit."""

import math
from typing import NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.source import Placement
from mazekit.formats.ends import lone_gaps
from mazekit.formats.outline import border, bounds, sides
from mazekit.formats.pictures.pitch import is_narrow
from mazekit.kernels.arrays import Array
from mazekit.solvers.distances import distances
from mazekit.tilings.square import Position

_JOINED = 0.9  # of the floor; the rest may be pockets
_FEW = 300  # squares: fewer are no fine mesh over some other drawing, however wide the passages
_LARGE = 2**14  # squares: so many with as many links as a tree are one, so nothing is flooded
_HUGE = 2**20  # squares: nor is anything flooded within a closed border round so many


class Reading(NamedTuple):
    """The squares of a picture, and where they lie in it."""

    walls: Array
    placement: Placement
    doubt: str = ""  #: what the redrawing leaves unexplained
    lines: bool = False  #: whether the walls are thin, so that an end can only be in a cell
    gaps: list[Position] | None = None  #: in its outline, where that is not its border


class Merit(NamedTuple):
    """How much a reading is like a maze."""

    score: float  #: one more for each doubling of the corners that a walker can reach
    joined: bool  #: nearly all of the floor is one network
    enclosed: bool  #: narrow passages within a closed border, which is no mere frame
    typical: bool  #: both of those, and intricate, so that it cannot be an accident
    whole: bool  #: also perfect, tight or with two gaps, so that it holds nothing but the maze


def merit(reading: Reading) -> Merit:
    """A maze is one network of narrow passages with many corners, inside a closed border."""
    walls, shaped = reading.walls, reading.gaps is not None
    closed, perfect = shaped or is_closed(walls), is_perfect(walls)
    main = ~walls if perfect or (closed and walls.size > _HUGE) else network(walls)
    turns, narrow = corners(main), walls.size < _FEW or (is_narrow(main) and is_narrow(walls))
    crowding = 0 if shaped else max(np.count_nonzero(walls) / walls.size - 0.6, 0)
    joined, inner = _is_most(main, walls), walls[1:-1, 1:-1] if closed else walls
    # A corridor runs right round a maze in a frame. So it does round one that is read inside
    # out, but for the two squares that were its gaps, which part the floor.
    inner = inner[bounds(~inner)]  # A margin that is taken for wall may be of any width.
    clear = border(inner).sum() <= (0 if joined or reading.lines else 2)
    ringed = min(inner.shape) > 9 and clear and inner.mean() > 0.2
    enclosed = closed and narrow and not ringed and crowding < 0.15
    typical = joined and enclosed and turns > 20
    # Between a frame and its maze lie lines with no wall on them.
    tight = reading.lines and not reading.doubt and bool(border(walls).all())
    tight = tight and all(at[::2, 1::2].max(axis=1).all() for at in (walls, walls.T))
    whole = typical and (perfect or tight or len(reading.gaps or lone_gaps(walls)) == 2)
    turns = turns if typical else min(turns, 200)  # Text and textures have corners too.
    signs = 3 * closed + 2 * narrow - 4 * ringed + enclosed + typical + whole - bool(reading.doubt)
    tightness = -0.1 * math.log2(walls.size) * closed  # which takes a maze from its frame
    score = math.log2(turns + 4) + signs + tightness - 15 * crowding
    return Merit(score, joined, enclosed, typical, whole)


def sign_of_depth(maze: Maze) -> str:
    """What suggests that a line drawing has ways that do not lie on the page, if anything does."""
    top, bottom, left, right = (~side for side in sides(maze.walls))
    if sum(a.sum() for a, b in ((top, bottom), (left, right)) if (a == b).all()) > 1:
        return "the gaps on opposite sides match, so the maze seems to wrap round"
    walls = maze.walls.view(np.uint8)
    arms = walls[1:-2:2, 2:-1:2] + walls[3::2, 2:-1:2] + walls[2:-1:2, 1:-2:2] + walls[2:-1:2, 3::2]
    if arms.size > 100 and (arms == 1).mean() < 0.01 and (arms == 0).mean() > 0.1:
        return "no wall has a free end, so the lines seem to outline passages that may cross"
    if maze.start and maze.goals:
        reached = distances(maze, maze.start) >= 0
        rest = ~(maze.walls | reached) & (distances(maze, maze.goals[0]) < 0)
        if rest.any() and not reached[*np.transpose(maze.goals)].any():
            return "the floor is in several pieces, so the maze seems to have bridges or stairs"
    return ""


def corners(walls: Array) -> int:
    """How often the walls' edges turn, in as much of a large maze as is needed to tell."""
    part = walls[:1000, :1000]
    return int(np.count_nonzero(part[1:, 1:] ^ part[1:, :-1] ^ part[:-1, 1:] ^ part[:-1, :-1]))


def is_closed(walls: Array) -> bool:
    """Whether the border is a wall with a few gaps at most."""
    ring = border(walls)
    gaps = np.count_nonzero(ring[1:] > ring[:-1])
    return bool(min(walls.shape) > 2 and gaps <= 4 and np.count_nonzero(ring) > 0.75 * len(ring))


def is_perfect(walls: Array) -> bool:
    """Whether just one way joins any two open squares, and there are too many for chance."""
    floor = ~walls
    links = np.count_nonzero(floor[1:] & floor[:-1]) + np.count_nonzero(floor.T[1:] & floor.T[:-1])
    tree = links == np.count_nonzero(floor) - 1 > 24
    return bool(tree and (walls.size > _LARGE or np.array_equal(network(walls), floor)))


def settle(levels: Array, blurred: bool = False) -> tuple[Array, str]:
    """Walls from levels of 0 to 255, and any doubt about them.

    Grey squares may be pale walls or a drawn route. They are whichever alone makes a maze.
    A `blurred` wall may be half as strong as the others.
    """
    low, high = (77, 107) if blurred else (77, 178)
    walls = levels > 25
    if np.count_nonzero(walls) == np.count_nonzero(levels > 200):
        return walls, ""
    cuts = {np.count_nonzero(levels > each): each for each in (200, high, low, 25)}.values()
    choices = [levels > each for each in cuts]
    # Taking walls away always joins more floor, so that alone cannot take one that is beyond doubt.
    merits = [
        (is_perfect(each), cut <= high and _is_most(network(each), each))
        for cut, each in zip(cuts, choices, strict=True)
    ]
    if merits.count(max(merits)) == 1 and any(max(merits)):
        return choices[merits.index(max(merits))], ""
    grey = np.argwhere((levels > low) & (levels <= high)).tolist()
    walls = levels > (low + high) // 2
    return walls, f"square {tuple(grey[0])} is halfway between wall and floor" if grey else ""


def network(walls: Array) -> Array:
    """The largest piece of the floor, going by floods from a few of its squares."""
    floor, maze, main = np.flatnonzero(~walls), Maze(walls), np.zeros_like(walls)
    for probe in floor[len(floor) // 6 :: len(floor) // 3 + 1].tolist():
        if 2 * np.count_nonzero(main) < len(floor):
            reached = distances(maze, divmod(probe, walls.shape[1])) >= 0
            main = max(main, reached, key=np.count_nonzero)
    return main


def _is_most(main: Array, walls: Array) -> bool:
    return bool(np.count_nonzero(main) > _JOINED * np.count_nonzero(~walls))
