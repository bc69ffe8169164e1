"""Choosing mazes by their ratings: one of a difficulty, or a series that gets harder.

Mazes of one size and kind differ threefold in rating, so several are made and one is kept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, Literal, Never

import numpy as np

from mazekit.core.ends import End
from mazekit.core.maze import Maze
from mazekit.errors import MazeError, brief, flag, one_of, whole
from mazekit.generators import maker, options_in
from mazekit.generators.table import AlgorithmName, Difficulty, ShapeName
from mazekit.kernels import expect
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import child_seed, choose_seed, stream
from mazekit.puzzles.design import PuzzleDesign
from mazekit.puzzles.rating import rating
from mazekit.tilings.table import TilingName, Wrap

Size = int | tuple[int | None, int | None]

MAX_COUNT = 100_000  # More belong in a dataset.
MAX_GRADED = 1000

_CANDIDATES, _FOR_A_SERIES = 25, 12  # mazes made for each that is kept
_STREAM = -8  # of the seed, for the candidates' own
_CELLS_KEPT = 2**22  # in the designs of a graded series, which needs each of them twice
_SIZES = {"easy": 10, "medium": 20, "hard": 30}  # cells a side, if no size is given
_RANKS = {"easy": 0.0, "medium": 0.5, "hard": 1.0}  # among the candidates
# The ranks of a series' first and last mazes, among those of their sizes.
_SPANS = {None: (0.05, 0.9), "easy": (0.0, 0.3), "medium": (0.35, 0.65), "hard": (0.7, 0.99)}


def puzzle_maker(
    rows: int | None, cols: int | None, algorithm: str, options: dict[str, Any]
) -> Callable[..., Maze]:
    """What makes `generate`'s maze for a difficulty, a shape, text or a labyrinth, from a seed."""
    options = dict(options)
    if (difficulty := _difficulty(options)) is None:
        return PuzzleDesign(rows, cols, algorithm, options).make
    design, rank = _rated_design(rows, cols, algorithm, options, difficulty), _RANKS[difficulty]

    def make(seed: int, progress: Any = None) -> Maze:
        order = np.argsort(_ratings(design, seed, _CANDIDATES), kind="stable")
        maze = design.make(_candidate(seed, int(order[round(rank * (_CANDIDATES - 1))])), progress)
        maze.__dict__["seed"] = seed  # It is the seed asked for that makes it again.
        return maze

    return make


def series(
    first: Size | None = None,
    last: Size | None = None,
    algorithm: AlgorithmName | str = "backtracker",
    *,
    count: int,
    graded: bool = False,
    seed: int | None = None,
    difficulty: Difficulty | None = None,
    shape: ShapeName | Any = None,
    text: str | None = None,
    font: Any = None,
    unicursal: bool | None = None,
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
    progress: Callable[[int], object] | None = None,
    **unknown: Never,
) -> list[Maze]:
    """Mazes for a book, which `save` writes as one PDF.

    first, last: the sizes of the first and last mazes, each as rows or `(rows, cols)`. Those
        between grow evenly. Without `last` all have one size.
    algorithm, seed: the generator, and what gives the same series again.
    count: how many mazes.
    graded: each maze has a higher `analyze(maze).rating` than the one before, where mazes of
        these sizes have that many different ratings, and never a lower one.
    difficulty: for a graded series, which part of each size's ratings it keeps to.
    shape, text, font, unicursal, tiling, weave, levels, stairs, wrap, ends, start, goal,
    min_distance, from_start, braid, mask, bias, density, solvable, smoothing, room_size,
    room_share: as in `generate`.
    progress: is called with the number of mazes so far.

    Raises `MazeError` where `generate` would.

    >>> [maze.shape for maze in series(2, 4, count=3, seed=1)]
    [(5, 5), (7, 7), (9, 9)]
    """
    options = options_in(locals())
    sizes = sizes_between(first, last, count)
    return list(
        mazes_of_series(
            sizes, algorithm, choose_seed(seed), flag("graded", graded), options, progress
        )
    )


def sizes_between(first: Size | None, last: Size | None, count: int) -> list[tuple[Any, Any]]:
    """The rows and columns of each maze of a series."""
    count, (low, high) = whole("count", count, 1, MAX_COUNT), map(_pair, (first, last or first))
    if low == high:
        return [low] * count
    if low[0] is None:
        raise MazeError("a last size needs a first")
    if (low[1] is None) != (high[1] is None):
        low, high = ((rows, cols or rows) for rows, cols in (low, high))
    steps = max(count - 1, 1)
    rows, cols = (
        [begin and begin + (2 * (end - begin) * n + steps) // (2 * steps) for n in range(count)]
        for begin, end in zip(low, high, strict=True)
    )
    return list(zip(rows, cols, strict=True))


def _pair(size: Any) -> tuple[Any, Any]:
    pair = tuple(size) if isinstance(size, tuple | list) else (size, None)
    if len(pair) != 2:
        raise MazeError(f"a size is rows or (rows, cols), not {brief(size)}")
    return tuple(None if each is None else whole("a size", each, 1) for each in pair)  # type: ignore[return-value]


def mazes_of_series(
    sizes: list[tuple[Any, Any]],
    algorithm: str,
    seed: int,
    graded: bool,
    options: dict[str, Any],
    progress: Callable[[int], object] | None = None,
) -> Iterator[Maze]:
    """A series, one maze at a time."""
    report = progress or (lambda number: None)
    if (
        len(set(sizes)) > 1
        and options.get("wrap")
        and options.get("tiling") not in (None, "square")
    ):
        sizes = [(rows + rows % 2, cols and cols + cols % 2) for rows, cols in sizes]
    if graded:
        yield from _graded(sizes, algorithm, seed, dict(options), report)
        return
    maker_for = lru_cache(2)(lambda size: maker(size[0], size[1], algorithm, options))
    maker_for(sizes[-1])  # A last size that is too large is refused before any work.
    for number, size in enumerate(sizes):
        yield maker_for(size)(child_seed(seed, number))
        report(number + 1)


def _graded(
    sizes: list[tuple[Any, Any]], algorithm: str, seed: int, options: dict[str, Any], report: Any
) -> Iterator[Maze]:
    whole("the count of a graded series", len(sizes), 1, MAX_GRADED)
    difficulty, rated, counts = _difficulty(options), [], []

    def design_for(size: tuple[Any, Any]) -> PuzzleDesign:
        return _rated_design(*size, algorithm, options, difficulty)

    most = design_for(sizes[-1]).mask
    design_for = lru_cache(max(_CELLS_KEPT // most.size, 1))(design_for)
    if most.sum() < design_for(sizes[0]).mask.sum():
        raise MazeError("a graded series gets harder: give the smaller size first")
    expect(50 * _FOR_A_SERIES * len(sizes) * most.size)
    for number, size in enumerate(sizes):
        rated.append(_ratings(design_for(size), child_seed(seed, number), _FOR_A_SERIES))
        counts.append(design_for(size).mask.sum())
        report(number + 1)
    ratings, cells = np.array(rated), np.array(counts)
    for number, candidate in _rising(ratings, _targets(ratings, cells, _SPANS[difficulty]), cells):
        maze = design_for(sizes[number]).make(_candidate(child_seed(seed, number), candidate))
        maze.__dict__["seed"] = None  # No call of `generate` makes it alone.
        yield maze


def _targets(ratings: Array, cells: Array, span: tuple[float, float]) -> Array:
    """A smooth rise: a power of the size, times a rising rank among the mazes of that size."""
    logs, sizes = np.log1p(ratings), np.log(cells)
    trend = np.zeros(len(cells))
    if np.ptp(cells):
        slope = max(np.polyfit(sizes, logs.mean(axis=1), 1)[0], 0)
        trend = slope * sizes
    return np.asarray(trend + np.quantile(logs - trend[:, None], np.linspace(*span, len(cells))))


def _rising(ratings: Array, targets: Array, cells: Array) -> list[tuple[int, int]]:
    """For each page, the number and candidate of its maze, in the order of their ratings.

    A page may have any candidate of its size. Dynamic programming finds the rising choice that
    is nearest to the targets.
    """
    width, flat = ratings.shape[1], ratings.ravel()
    costs, before, trail = np.zeros(1), np.array([-1.0]), []
    for size, target in zip(cells, targets, strict=True):
        pool = np.flatnonzero(np.repeat(cells == size, width))
        pool = pool[np.argsort(flat[pool], kind="stable")]
        # The best of the last page's mazes that rate lower; or failing that, of any.
        least = np.minimum.accumulate(costs)
        best = np.maximum.accumulate(np.where(costs == least, np.arange(len(costs)), 0))
        lower = np.searchsorted(before, flat[pool]) - 1
        costs = least[lower] + 1e6 * (lower < 0) + (np.log1p(flat[pool]) - target) ** 2
        before = flat[pool]
        trail.append((pool, best[lower]))
    place = int(costs.argmin())
    chosen: set[int] = set()
    for pool, came_from in reversed(trail):
        # Where the ratings cannot all differ, the mazes still do.
        nearest = np.argsort(np.abs(np.arange(len(pool)) - place), kind="stable")
        chosen.add(next(each for each in map(int, pool[nearest]) if each not in chosen))
        place = came_from[place]
    return [divmod(each, width) for each in sorted(chosen, key=lambda each: (flat[each], each))]


def _difficulty(options: dict[str, Any]) -> str | None:
    """The difficulty, which the options lose."""
    given = options.pop("difficulty", None)
    return None if given is None else one_of("difficulty", given, _RANKS)


def _rated_design(
    rows: Any, cols: Any, algorithm: str, options: dict[str, Any], difficulty: str | None
) -> PuzzleDesign:
    if difficulty and rows is None and "shape" not in options and "text" not in options:
        rows = _SIZES[difficulty] // (1 + (options.get("tiling") == "polar"))
    design = PuzzleDesign(rows, cols, algorithm, options)
    if design.unicursal:
        raise MazeError("a labyrinth has no decisions, so it is neither graded nor hard")
    return design


def _candidate(seed: int, number: int) -> int:
    return child_seed(stream(seed, _STREAM), number)


def _ratings(design: PuzzleDesign, seed: int, count: int) -> list[float]:
    """Rounded, so that the last bits of a logarithm do not choose the maze."""
    expect(100 * count * design.mask.size)
    return [round(rating(design.make(_candidate(seed, n))) or 0, 6) for n in range(count)]
