"""Making mazes: `generate` runs any row of the table of generators."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import Any, Literal, Never

import numpy as np

from mazekit.core.ends import End
from mazekit.core.maze import Maze
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, flag, whole
from mazekit.generators.building import Building
from mazekit.generators.design import Design
from mazekit.generators.table import AlgorithmName, Difficulty, ShapeName
from mazekit.kernels.rng import choose_seed
from mazekit.tilings.table import TilingName, Wrap

_PUZZLE = frozenset(["difficulty", "shape", "text", "font", "unicursal"])
_ALL_OPTIONS = _PUZZLE | Design.OPTIONS
MAX_FRAMES = 100_000
_LOOKS_PER_FRAME = 4


def generate(
    rows: int | None = None,
    cols: int | None = None,
    algorithm: AlgorithmName | str = "backtracker",
    *,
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
) -> Maze:
    """A random maze.

    rows, cols: the size in cells; in squares for "noise" and "cave". Without `cols` it has as
        many as rows, or as its shape or text needs. A polar maze has `rows` rings. With a
        difficulty, a shape or text the size may be left out.
    algorithm: on any tiling "backtracker", "kruskal", "prim", "wilson", "aldous-broder",
        "hunt-and-kill" or "growing-tree"; on plain squares also "binary-tree", "sidewinder",
        "eller", "division", "rooms", "cave" or "noise".
    seed: gives the same maze on every platform and in every release. Without one, a seed is
        drawn and kept as `maze.seed`.
    difficulty: the lowest, middle or highest `analyze(maze).rating` of 25 mazes of this size.
    shape: the maze's outline: a name, a picture or an array, as for `mask`. It keeps its
        proportions, its pieces are joined, and the entrances go on its edge.
    text, font: words to be the outline, and a font's file or name for them.
    unicursal: makes a labyrinth, whose one path winds through the cells with no junction.
    tiling: the shape of the cells; "square" by default.
    weave: from 0 to 1, how often passages go over and under one another.
    levels: how many floors there are, joined by stairs.
    stairs: the share of the cells at which two levels may be joined.
    wrap: "cylinder" joins the left and right edges, and "torus" also the top and bottom.
    ends: where the start and the goal go; "corners" by default.
    start, goal: fixes one end, as a position or a place such as "centre".
    min_distance: on plain squares, makes the ends random but at least so many moves apart. The
        maze is drawn again until it has such a pair.
    from_start: for "backtracker" and "growing-tree", carves from the start's cell.
    braid: the share of dead ends to remove, from 0 to 1.
    mask: an array that is non-zero, or a picture that is dark, where cells go.
    bias: for "growing-tree" the chance of the newest cell; by rows, the chance of going right.
    density: for "noise" and "cave", the chance that a square is a wall; or the lowest and the
        highest, between which each maze draws its own.
    solvable: for "noise", guarantees a path.
    smoothing: for "cave", the rounds of the automaton.
    room_size, room_share: for "rooms", a room's longest side, and the share of cells to cover.
    progress: is called with the steps so far during long work.

    Raises `MazeError` for an option that the algorithm or the tiling cannot honour.

    >>> generate(2, 3, "wilson", seed=1)
    <Maze of 5 x 7 squares, start=(1, 1), goals=((3, 5),)>
    >>> generate(4, tiling="polar")
    <Maze of 4 rings, start=(3, 0), goals=((0, 0),)>
    """
    options = options_in(locals())
    if not options and type(rows) is type(cols) is int and type(algorithm) is str:
        return build(_plain_design(rows, cols, algorithm), choose_seed(seed), progress)
    return maker(rows, cols, algorithm, options)(choose_seed(seed), progress)


def maker(
    rows: int | None, cols: int | None, algorithm: str, options: dict[str, Any]
) -> Callable[..., Maze]:
    """Internal: checks a request, and gives what makes its maze from a seed and `progress`."""
    if is_puzzle(options):
        return resolve("puzzles.grading:puzzle_maker")(rows, cols, algorithm, options)  # type: ignore[no-any-return]
    return partial(build, Design(rows, cols, algorithm, options))


def options_in(arguments: dict[str, Any]) -> dict[str, Any]:
    """Internal: of a function's `locals()`, those options that are set, and `unknown`."""
    given = {name: it for name, it in arguments.items() if it is not None and name in _ALL_OPTIONS}
    if "unicursal" in given and not flag("unicursal", given["unicursal"]):
        del given["unicursal"]
    return given | arguments.get("unknown", {})  # type: ignore[no-any-return]


def is_puzzle(options: dict[str, Any]) -> bool:
    """Internal: whether these options, all of which are set, need the `puzzles` package."""
    return not _PUZZLE.isdisjoint(options)


def build(design: Design, seed: int, progress: Callable[[int], object] | None = None) -> Maze:
    """Internal: the maze of a design and a seed."""
    return _begin(design, seed).finish(progress)


@lru_cache
def _plain_design(rows: int, cols: int, algorithm: str) -> Design:
    """Kept, as checking a request for a small maze takes longer than building it."""
    return Design(rows, cols, algorithm, {})


def _begin(design: Design, seed: int) -> Building:
    kind = Building if design.on_squares else resolve("generators.cell_building:CellBuilding")
    return kind(design, seed)


def frames(
    rows: int,
    cols: int | None = None,
    algorithm: AlgorithmName | str = "backtracker",
    *,
    seed: int | None = None,
    count: int = 100,
    **options: Any,
) -> Iterator[Maze]:
    """Views of the carving of a maze. The last is what `generate` gives for this seed.

    rows, cols, algorithm, seed: as in `generate`.
    count: how many views. All but the last have no ends yet, and about as much changes from each
        to the next.
    options: those of `generate`, but for a puzzle's.

    Raises `MazeError` where `generate` would.

    >>> *_, last = frames(5, 5, "prim", seed=1, count=10)
    >>> last == generate(5, 5, "prim", seed=1)
    True
    """
    if asked := _PUZZLE.intersection(options):
        raise MazeError(f"a film shows one plain carving, so it takes no {min(asked)}")
    return _film(
        Design(rows, cols, algorithm, options),
        choose_seed(seed),
        whole("count", count, 1, MAX_FRAMES),
    )


def _film(design: Design, seed: int, count: int) -> Iterator[Maze]:
    whole_run, building = _begin(design, seed), _begin(design, seed)
    whole_run.run()
    steps = whole_run.steps
    finished = whole_run.finish()
    pauses = _pauses(_begin(design, seed), steps, count)
    for pause in pauses:
        building.run(until=pause)
        yield building.view(finished)
    yield finished


def _pauses(rehearsal: Building, steps: int, count: int) -> list[int]:
    """The steps at which to pause. A rehearsal finds them, as many steps change nothing in view."""
    grid, _, _, plan = rehearsal.workspace
    laid = len(grid) + rehearsal.design.generator.lattice * plan.rows * plan.cols
    rehearsal.run(until=laid + plan.prelude)
    looks = np.linspace(rehearsal.steps, steps, _LOOKS_PER_FRAME * count).astype(np.int64)
    before, changes = rehearsal.picture(), []
    for look in looks.tolist():
        rehearsal.run(until=look)
        after = rehearsal.picture()
        changes.append(np.count_nonzero(after != before))
        before = after
    so_far = np.cumsum(changes)
    wanted = np.arange(1, count) * so_far[-1] / count
    return [int(step) for step in np.interp(wanted, so_far, looks)]
