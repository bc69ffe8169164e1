"""Trying each proposal (view, place, straightening, lattice), and keeping the best scored."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mazekit.core.source import Placement
from mazekit.core.tables import resolve
from mazekit.errors import MazeError
from mazekit.formats.outline import bounds
from mazekit.formats.pictures import lattice
from mazekit.formats.pictures.colours import INK, NAME_THE_WALL
from mazekit.formats.pictures.figures import Box, edges, figures, grown
from mazekit.formats.pictures.marks import GREEN, RED, are_on_posts, hues
from mazekit.formats.pictures.pitch import is_fine, is_regular
from mazekit.formats.pictures.plausibility import Merit, Reading, corners, is_closed, merit
from mazekit.formats.pictures.views import View
from mazekit.kernels.arrays import Array

BY_PIXELS = "or --format pixels to solve it pixel by pixel"

_LEAST = 3.0  # the score of a few obstacles on open ground
_MOST = 0.7  # of a view's edges: a reading that holds so many leaves no room for another maze


class Found(NamedTuple):
    """A reading, and the view that it is of."""

    reading: Reading
    view: View
    merit: Merit
    box: Box  #: the pixels that it covers
    share: float  #: of the view's edges, which lie in that box
    score: float
    inverted: bool  #: whether it seems to have taken a lattice's cells for its posts


def best_lattice(seen: Iterator[View], tried: list[View], named: bool) -> Found | None:
    """The reading that is most like a maze, of those that explain the picture.

    Raises `MazeError` if that one leaves a doubt. The views that were looked at go in `tried`.
    If the user has `named` the walls' colour, no score is too low.
    """
    found: list[Found] = []
    best = None
    for number, view in enumerate(seen):
        tried.append(view)
        credible = filter(_is_credible, _readings(view, number))
        found += [each for each in credible if named or each.score > _LEAST]
        best = max(found, key=lambda each: each.score, default=None)
        if best and _is_settled(best, len(tried)):
            break
    if not best:
        return None
    if best.reading.doubt:
        raise doubtful(best.reading)
    if not (best.view is tried[0] or best.merit.joined or best.merit.enclosed):
        raise MazeError(f"cannot tell whether the walls are dark or light; {NAME_THE_WALL}")
    if any(_is_second_maze(each, best) for each in found):
        raise MazeError("the picture shows more than one maze; crop it to the one to solve")
    return best


def doubtful(reading: Reading) -> MazeError:
    """The refusal of a reading that leaves something unexplained."""
    return MazeError(
        f"the picture has a lattice, but {reading.doubt}; {NAME_THE_WALL}, {BY_PIXELS}"
    )


def _is_credible(found: Found) -> bool:
    """Squares that are unlike a maze are believed only if the picture shows little else."""
    view, reading, like = found.view, found.reading, found.merit
    passage = reading.placement.passage
    mesh = passage > 1 and (passage < 1.9 or (is_closed(reading.walls) and not like.enclosed))
    if passage < 3.9 and (reading.doubt or mesh) and not like.whole:
        return False  # Small enough squares cover any picture.
    plain = view.flat and view.coloured < 0.4 * view.strength.size
    alone = found.share > 0.5 and not view.ink.sweeping
    return like.typical or (alone and (like.enclosed or plain))


def _is_settled(best: Found, views: int) -> bool:
    """Whether more views need no trial. Much of another colour may be more of the walls."""
    view, reading, like = best.view, best.reading, best.merit
    clear = like.typical or (views > 1 and like.enclosed and reading.placement.passage > 6)
    plain = views > 2 or not view.coloured or view.coloured < np.count_nonzero(view.strength > INK)
    return bool(clear and plain and not reading.doubt and not best.inverted)


def _is_second_maze(other: Found, best: Found) -> bool:
    spans = zip(other.box, best.box, strict=True)
    apart = any(a.stop <= b.start or b.stop <= a.start for a, b in spans)
    alike = other.merit.typical and other.merit.score > best.merit.score - 1.5
    return apart and alike and not np.array_equal(other.reading.walls, best.reading.walls)


def _readings(view: View, number: int) -> Iterator[Found]:
    """The lattices that explain each place where the maze may be, until one is certain."""
    if view.flat and is_fine(view.strength):
        yield _scored(lattice.by_pixel(view.strength), view, number)
        return
    for box, figure in _places(view):
        for reading in map(_sealed, _lattices(view, number, box, figure)):
            yield (found := _scored(reading, view, number))
            if not reading.doubt and found.merit.whole and found.share > _MOST:
                return
            if not reading.doubt and is_closed(reading.walls):
                break


def _scored(reading: Reading, view: View, number: int) -> Found:
    """Its merit, with what the rest of the picture says for and against it."""
    ys, xs, passage, _ = reading.placement
    rows, cols = (slice(int(at.min()), int(at.max()) + 1) for at in (ys, xs))
    box = grown((rows, cols), int(passage), view.strength.shape)
    share = 1.0
    if view.strength[box].shape != view.strength.shape:
        outline = edges(view.strength > INK)
        share = float(np.count_nonzero(outline[box]) / (np.count_nonzero(outline) + 1))
    like, colours = merit(reading), hues(view.picture.palette[view.ink.tinted])
    marked = RED in colours and GREEN in colours  # so neither mark was taken for wall
    # Dark walls are likelier than light ones, and one pair of colours than the next.
    unlikely = 0.4 * (number % 2) + 0.45 * min(number // 2, 2) + view.ink.sweeping - marked
    if not like.typical:  # Only round a typical maze can the rest be put down to titles.
        unlikely = 2.5 * unlikely + 4 * (1 - share)
    inverted = bool(colours.any()) and are_on_posts(view.picture, view.ink.tinted, reading)
    return Found(reading, view, like, box, share, like.score - unlikely - 2 * inverted, inverted)


def _places(view: View) -> Iterator[tuple[Box, Array | None]]:
    """Each place's box, and its strokes if they are not all of those in the box."""
    whole = slice(0, view.strength.shape[0]), slice(0, view.strength.shape[1])
    yield whole, None
    # Pale seams and marks may lie beyond the last wall.
    if (drawn := bounds((view.strength > INK // 4) | view.picture.paint(view.ink.tinted))) != whole:
        yield drawn, None
    for figure in figures(view.strength > INK):
        yield bounds(figure), figure


def _lattices(view: View, number: int, box: Box, figure: Array | None) -> Iterator[Reading]:
    """A place as it lies, and then straightened. A photograph is never quite level."""
    if not view.evened and (level := lattice.read(view.strength, box, figure)):
        yield level
    if (
        figure is None
        or view.ink.sweeping
        or (view.flat and number > 1)
        or figure[box].mean() > 0.7
    ):
        return
    if view.evened or not is_regular(figure[box], best=0.99):  # or else it is as level as can be
        for reading in resolve("formats.pictures.photograph:readings")(view.strength, figure):
            # Walls that keep to no lattice are better read pixel by pixel.
            if not (reading.doubt and (view.flat or reading.doubt == lattice.ASTRAY)):
                yield reading


def _sealed(reading: Reading) -> Reading:
    """With the outside filled in, if it is a lattice in some other shape than a rectangle."""
    walls, (ys, xs, passage, _) = reading.walls, reading.placement
    if is_closed(walls) or corners(walls) < 60:
        return reading
    if not (found := resolve("formats.pictures.freeform:sealed")(walls)):
        return reading
    (rows, cols), walls, gaps = found
    return reading._replace(
        walls=walls, placement=Placement(ys[rows], xs[:, cols], passage), gaps=gaps
    )
