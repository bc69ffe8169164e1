"""A picture with no square lattice as a maze of pixels, with the ends that it shows."""

import numpy as np

from mazekit.core.maze import Maze
from mazekit.core.source import Placement
from mazekit.errors import MazeError
from mazekit.formats.ends import Request, with_ends
from mazekit.formats.outline import bounds
from mazekit.formats.pictures import freeform, marks
from mazekit.formats.pictures.colours import INK, NAME_THE_WALL
from mazekit.formats.pictures.figures import figures
from mazekit.formats.pictures.freeform import Enclosure, enlarged
from mazekit.formats.pictures.pitch import is_regular, width
from mazekit.formats.pictures.search import BY_PIXELS
from mazekit.formats.pictures.views import View
from mazekit.kernels.arrays import Array
from mazekit.solvers.distances import distances
from mazekit.tilings.square import Position

_OPEN = (
    "the picture shows no closed outline: it is no maze, is cut off, or wraps round, which a"
    " picture cannot give; --format pixels solves it as it is"
)


def read(
    views: list[View], shape: tuple[int, int], request: Request, forced: bool
) -> tuple[Maze, Placement]:
    """The first figure that encloses corridors, or else obstacles on open ground."""
    clear = [view for view in views if (forced and request.wall) or _is_clear(view)]
    for view in clear:
        ink = enlarged(view.strength > INK, view.step, shape)
        if not (found := _enclosure(view, shape, forced)):
            continue
        if found.opening > 4.5 * (corridor := width(~ink[bounds(ink)])):
            if width(ink) > corridor / 3:  # Blocks and not lines, as on the map of a town.
                break
            if not (forced or (request.start and request.goal)):
                raise MazeError(_OPEN)
        start = freeform.admitted(found, ink, "start", request.start)
        goal = freeform.admitted(found, ink, "goal", request.goal)
        return _with_own_ends(found, view, request._replace(start=start, goal=goal), forced)
    if not clear or not (forced or (clear[0].flat and not clear[0].ink.sweeping)):
        raise MazeError(
            f"cannot tell the picture's walls from its floor; {NAME_THE_WALL}, with --format pixels"
        )
    walls = enlarged(clear[0].strength > INK, clear[0].step, shape)
    ground = Enclosure(walls, min(width(~walls), max(shape) / 30), [], 0, (0, 0), False)
    return _with_own_ends(ground, clear[0], request, forced)


def _enclosure(view: View, shape: tuple[int, int], forced: bool) -> Enclosure | None:
    """With cracks closed, unless that also shuts a gap, as it may round an arrow."""
    drawn = view.strength > INK
    ink = drawn if forced else freeform.mended(drawn)
    found = _first_enclosure(ink, view, shape, forced)
    if found and len(found.gaps) < 2 and (ink != drawn).any():
        plain = _first_enclosure(drawn, view, shape, forced)
        return plain if plain and len(found.gaps) < len(plain.gaps) <= 2 else found
    return found


def _first_enclosure(
    ink: Array, view: View, shape: tuple[int, int], forced: bool
) -> Enclosure | None:
    for figure in figures(ink):
        if not (forced or view.evened) and is_regular(figure[bounds(figure)]):
            raise MazeError(
                "the picture's edges keep to a lattice, but its walls do not redraw as one;"
                f" {NAME_THE_WALL}, {BY_PIXELS}"
            )
        if found := freeform.enclosure(*(enlarged(at, view.step, shape) for at in (ink, figure))):
            return found
    return None


def _is_clear(view: View) -> bool:
    """Whether the walls are the lesser part, and little is grey or of another colour."""
    counts, levels = view.picture.counts, view.ink.levels
    grey, inked = counts[(levels > 64) & (levels < 192)].sum(), counts[levels > INK].sum()
    others = view.coloured * (not view.evened)
    return bool(grey < counts.sum() / 4 and 0 < inked < 0.62 * counts.sum() and others < 2 * inked)


def _with_own_ends(
    found: Enclosure, view: View, request: Request, forced: bool
) -> tuple[Maze, Placement]:
    """Marks, then gaps in the outline, then a room at the centre."""

    def locate(spot: Array) -> Position | None:
        near = [freeform.nearest_open(found.walls, spot * view.step), *found.gaps]
        away = np.linalg.norm(np.subtract(near, spot * view.step), axis=1) / found.corridor
        away[0] *= 8  # A mark outside stands for the gap beside it.
        return near[away.argmin()] if away.min() < 4 else None

    if found.walls.all():
        raise MazeError(f"the picture shows no floor; {NAME_THE_WALL}")
    reach = 3 * found.corridor / view.step
    spots = marks.spots(
        view.picture, view.ink.tinted, max(reach, len(view.strength) / 16), reach / 30
    )
    start, goals = marks.marked_ends(spots, locate, len(found.gaps), request.swap_colours)
    maze = with_ends(Maze(found.walls), request, start, goals, use_gaps=False)
    taken = np.reshape([*filter(None, [maze.start]), *maze.goals], (-1, 2))
    free = [
        *found.gaps,
        *[found.centre] * (len(found.gaps) == 1 and found.has_court and not len(taken)),
    ]
    free = [at for at in free if (np.linalg.norm(taken - at, axis=1) > 2 * found.corridor).all()]
    if len(free) == (maze.start is None) + (not maze.goals) > 0:
        maze = maze.with_ends(maze.start or free[0], maze.goals or free[-1])
    elif maze.start and not maze.goals and not free and found.has_court:
        maze = maze.with_ends(goal=found.centre)
    if (
        maze.start
        and maze.goals
        and not forced
        and distances(maze)[*np.transpose(maze.goals)].max() < 0
    ):
        raise MazeError(
            "no way joins the ends in the picture's pixels, so a stroke or a label may have"
            " been taken for wall; --format pixels solves it as it is"
        )
    maze.source.note = "no square lattice: positions and lengths are in pixels"
    rows, cols = np.ogrid[: maze.shape[0], : maze.shape[1]]
    return maze, Placement(rows + 0.5, cols + 0.5, found.corridor, freeform=True)
