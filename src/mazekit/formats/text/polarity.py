"""In a file of two symbols custom says which is wall, unless it reads as well the other way round.

Both readings are made. The other one is a rival if its floor leads from the start to a goal, and
a strong one if that floor is also one network where the customary reading is no maze.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from mazekit.core.maze import Maze
from mazekit.errors import MazeError
from mazekit.formats.ends import lone_gaps
from mazekit.formats.outline import border, is_closed, is_framed, is_ringed
from mazekit.formats.text import EndsOffTheFloor
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Position, is_lattice

MOST = 0.7
FAR = 4  # moves; ends that are nearer may be joined by chance
_SMALL = 64  # squares, too few to show which symbol makes the corridors
_NONE, _WEAK, _STRONG = range(3)


class Fit(NamedTuple):
    """How well a reading makes a maze."""

    length: int  #: of the shortest path, or -1
    share: float  #: of the floor that the start reaches, or 0 if there is no path


def choose(read: Callable[[str], Maze], walls: Array, pair: str, own: bool) -> Maze:
    """The maze that `read` gives for the right one of a `pair`: the customary wall, and the floor.

    A file that is spelled as mazekit writes them, `own`, may be a stored one, and must open. A
    matrix of ours with a strong rival has always had a legend.
    """
    wall, floor, digits = pair[0], pair[1], pair == "10"
    gaps = int(np.count_nonzero(~border(walls)))
    other = None
    if _may_be_inside_out(walls, gaps, digits, own):
        with suppress(MazeError):
            other = read(floor)
    if other is None:
        return read(wall)
    if digits and gaps > 2 and _has_walls_for_cells(walls, other, own):
        other.source.note = "read 0 as wall and 1 as open, going by the border and the ends"
        return other
    question = MazeError(
        f"cannot tell whether {wall} or {floor} is wall; give --wall {floor} or --wall {wall}"
        if digits
        else f"the border may be wall and {wall!r} open; give --wall {floor!r} or --wall {wall!r}"
    )
    try:
        maze = read(wall)
    except MazeError as error:
        if not digits or gaps <= 2:
            raise
        if not isinstance(error, EndsOffTheFloor) or is_framed(walls) or fit(other).length < FAR:
            raise question from None
        other.source.note = "read 0 as wall and 1 as open, as the listed ends stand on 1s"
        return other
    doubt = min(_doubt(maze, other, gaps), _STRONG if gaps > 2 or not digits else _WEAK)
    tolerated = own + (not digits)
    if doubt > tolerated:
        raise question
    if doubt == tolerated != _NONE:
        maze.source.note = f"read {wall!r} as wall, as is usual; give --wall {floor} if it is open"
    return maze


def fit(maze: Maze) -> Fit:
    """Search from the start."""
    from mazekit.solvers.distances import flood

    if not (maze.start and maze.goals):
        return Fit(-1, 0)
    start, goals = maze.end_indices()
    distance, reached = flood(maze, [start])
    length = min((int(each) for each in distance[goals] if each >= 0), default=-1)
    return Fit(length, (length >= 0) * len(reached) / np.count_nonzero(~maze.walls))


def _may_be_inside_out(walls: Array, gaps: int, digits: bool, own: bool) -> bool:
    """What a glance leaves in doubt. Walls that make a closed border need no second reading."""
    if min(walls.shape) < 3:
        return False
    dense = bool(np.count_nonzero(walls) > MOST * walls.size)
    if not digits:
        bare = is_ringed(walls) and not is_closed(walls[1:-1, 1:-1])
        return bare or (dense and not own)
    return gaps > 2 or dense or (walls.size <= _SMALL and not own) or _is_in_a_margin(walls)


def _is_in_a_margin(walls: Array) -> bool:
    """Whether a closed border may be only a margin, round a maze whose walls are the floor."""
    inside = walls[1:-1, 1:-1]
    if min(walls.shape) < 7 or (walls[2, 2:-1:2].any() and np.count_nonzero(inside[0]) > 2):
        return False  # Most mazes show at the top that they are not.
    return is_ringed(inside) or _are_cells(inside, 2)


def _has_walls_for_cells(walls: Array, other: Maze, own: bool) -> bool:
    """Whether the walls are the cells of a lattice, with or without a border, with the ends."""
    marked, inside = _marked(walls, other), walls[1:-1, 1:-1]
    if is_ringed(walls) and not walls[::2, ::2].any() and _are_cells(inside, len(marked)):
        # A maze in an open margin looks the same, but is closed and has its ends on posts.
        if ends := marked or lone_gaps(~walls):
            return not any(row % 2 == col % 2 == 0 for row, col in ends)
        return not is_closed(inside) and bool(other.start or not own)
    if len(marked) < 2 or np.remainder(marked, 2).any() or not _are_cells(walls, len(marked)):
        return False
    # So does a lattice with its ends in its border, but that has few gaps and a path.
    inland = np.remainder(marked, np.subtract(walls.shape, 1)).all(axis=1).any()
    unlike = inland or (~border(walls)).sum() > 6 or fit(Maze(walls, *marked[:2])).length < 0
    return bool(unlike) and fit(other).length >= 0


def _are_cells(walls: Array, marks: int) -> bool:
    """Whether the walls and the marks are the cells of a lattice that has no border."""
    cells = walls[::2, ::2]
    lattice = walls.shape[0] % 2 and walls.shape[1] % 2 and not walls[1::2, 1::2].any()
    return bool(lattice and cells.size > 8 and np.count_nonzero(~cells) <= marks)


def _marked(walls: Array, other: Maze) -> list[Position]:
    """The ends that have a symbol of their own, and so are open in both readings."""
    return [end for end in (other.start, *other.goals) if end and not walls[end]]


def _doubt(maze: Maze, other: Maze, gaps: int) -> int:
    """How strong a rival the other reading is."""
    walls, marked = maze.walls, _marked(maze.walls, other)
    ringed, margined = is_ringed(walls), gaps <= 2 and _is_in_a_margin(walls)
    if not (other.start and other.goals):
        return _WEAK * (ringed or (margined and not (maze.start or is_lattice(walls))))
    ends, last = [other.start, *other.goals], np.subtract(walls.shape, 1)
    shut = ~walls  # A drawn path is open in both readings, and proves nothing.
    shut[tuple(np.transpose(ends))] = False
    rival = fit(Maze(shut, other.start, other.goals) if marked else other)
    if rival.length < 2:  # Ends that touch tell nothing.
        return _NONE
    usual = fit(maze)
    closed = is_closed(walls) if walls.size > _SMALL else gaps <= 2 * bool(marked)
    if closed and usual.length >= 0:
        in_cells = is_lattice(walls) and np.remainder(ends, 2).any()
        if not (margined and marked and np.remainder(ends, last).all()) or in_cells:
            return _NONE
        start, *goals = ((row - 1, col - 1) for row, col in ends)
        return _WEAK * (fit(Maze(shut[1:-1, 1:-1], start, goals)).length >= 0)  # not by the margin
    if maze.start and maze.goals and not marked:  # A named corner is found on either symbol.
        return _STRONG * (ringed or not np.remainder(ends, last).any())
    if rival.length >= FAR and rival.share > MOST and (is_framed(~walls) or _is_in_pieces(maze)):
        return _STRONG
    return _WEAK * (walls.size <= _SMALL or ringed or rival.share >= min(usual.share, MOST))


def _is_in_pieces(maze: Maze) -> bool:
    """Whether the ends are boxed in, or walls are many and cut most of the floor off from them."""
    from mazekit.solvers.distances import flood

    ends = [maze.tiling.to_index(each) for each in (maze.start, *maze.goals) if each]
    floor, reached = int(np.count_nonzero(~maze.walls)), len(flood(maze, ends)[1])
    return reached == len(ends) or (floor <= 0.55 * maze.walls.size and reached < 0.6 * floor)
