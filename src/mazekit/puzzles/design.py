"""A request for a puzzle, settled as far as it can be without a seed."""

from typing import Any, NamedTuple

import numpy as np

from mazekit.core.ends import locate
from mazekit.core.maze import Maze
from mazekit.core.tables import resolve
from mazekit.errors import MazeError, flag, one_of, whole
from mazekit.generators import build
from mazekit.generators.design import Design
from mazekit.generators.table import GENERATORS
from mazekit.kernels.arrays import Array
from mazekit.render.geometry.cells import CellGeometry
from mazekit.render.geometry.floors import floor_of
from mazekit.tilings.cells import Cells
from mazekit.tilings.square import DOWN_BY, RIGHT_BY
from mazekit.tilings.table import TILINGS
from mazekit.tilings.tiling import Position

MAX_CELLS = 2**20

_WIDE = 1.4  # A shape that is this much wider than tall is crossed from left to right.
_TRIED = 200  # cells, nearest first, for one that has room for an entrance


class Entrance(NamedTuple):
    """A cell, and the side of it that is open to the outside, or -1."""

    cell: Position
    way: int = -1


class PuzzleDesign:
    """Takes `generate`'s arguments, but for the seed and the difficulty.

    Everything is worked out in cells, even if the maze is to be one of plain squares.
    """

    def __init__(
        self, rows: int | None, cols: int | None, algorithm: str, options: dict[str, Any]
    ) -> None:
        options = dict(options)
        algorithm = one_of("algorithm", algorithm, GENERATORS)
        if not GENERATORS[algorithm].perfect:
            raise MazeError(
                f"a puzzle is made of cells joined by passages, which {algorithm} is not"
            )
        self.unicursal = flag("unicursal", options.pop("unicursal", False))
        if self.unicursal:
            _check_labyrinth(algorithm, options)
        ink, rows, cols = _silhouette(rows, cols, options)
        design = Design(rows, cols, algorithm, options)
        if ink is not None and not design.generator.maskable:
            raise MazeError(
                f"{algorithm} fills a rectangle: for a shape or text use the backtracker"
            )
        tiling = design.tiling
        if design.rows * design.cols * tiling.levels > MAX_CELLS:
            raise MazeError(f"a puzzle has at most {MAX_CELLS:,} cells")
        self.tiling = (
            tiling if isinstance(tiling, Cells) else Cells("square", design.rows, design.cols)
        )
        self._floor = Cells(tiling.name, design.rows, design.cols)
        mask = design.options.get("mask")
        if ink is not None:
            mask = resolve("puzzles.silhouettes:cells_under")(ink, self._floor)
            if mask.sum() < 2:
                raise MazeError("the shape is too fine for so few cells: give a larger size")
        self._lay_out(mask, design)
        if self.unicursal:
            self._labyrinths = resolve("puzzles.labyrinth:Labyrinths")(self.tiling, self.mask)
        if mask is not None:
            options["mask"] = self.mask
        for role, (cell, _) in self.entrances.items():
            options[role] = tuple(2 * at + 1 for at in cell) if design.on_squares else cell
        if self.entrances:
            options["ends"] = "corners"
        self.design = Design(rows, cols, algorithm, options)

    def _lay_out(self, mask: Array | None, design: Design) -> None:
        """Join the pieces, and put each end that the user left free on the outline."""
        self.shaped = mask is not None
        self.mask = np.broadcast_to(self.tiling.cells, self._floor.shape) if mask is None else mask
        self._points = floor_of(self._floor).centres(*np.indices(self.mask.shape)).ravel()
        chain = [self.mask.ravel()]
        if self.shaped:
            graph = resolve("puzzles.bridges:adjacency")(self._floor)
            cells, chain = resolve("puzzles.bridges:joined")(graph, chain[0], self._points)
            self.mask = cells.reshape(self.mask.shape)
        self.entrances: dict[str, Entrance] = {}
        placed = design.options["ends"] not in ("corners", "border")
        if placed or design.options["min_distance"] or self.mask.sum() < 2:
            return
        taken, tiling = self._given_ends(design), self.tiling
        grid = tiling.padded(~self.mask, 1)
        geometry = CellGeometry(Maze.from_cells(tiling, grid, np.zeros_like(grid)))
        for role, pieces, level in (("start", chain, 0), ("goal", chain[::-1], tiling.levels - 1)):
            levels = (level,) * (tiling.levels > 1)
            outward = self._outward(pieces, role)
            for number in [] if role in taken else self._candidates(pieces[0], outward, role):
                cell = (*levels, *divmod(number, tiling.cols))
                way = geometry.outer_side(tiling.to_index(cell), outward)
                if (way >= 0 or self._is_hub(role, number)) and cell not in taken.values():
                    self.entrances[role], taken[role] = Entrance(cell, way), cell
                    break

    def _outward(self, pieces: list[Array], role: str) -> complex:
        """Which way an end faces: away from the next piece, or else along a shape's length."""
        own = self._points[pieces[0]]
        if len(pieces) > 1:
            away = own.mean() - self._points[pieces[1]].mean()
            sideways = abs(away.real) > abs(away.imag)
            return complex(np.sign(away.real) if sideways else 1j * np.sign(away.imag)) or 1j
        is_wide = self.shaped and np.ptp(own.real) > _WIDE * np.ptp(own.imag)
        return (1 if is_wide else 1j) * (1 if role == "goal" else -1)

    def _candidates(self, piece: Array, outward: complex, role: str) -> list[int]:
        """The numbers of a piece's cells, those that suit an entrance best first."""
        points = self._points
        inward = np.where(piece, -(points * np.conj(outward)).real, np.inf)
        edge = inward < inward.min() + 0.1
        if self.shaped:  # Of the cells on a flat edge, the one in its middle.
            ties = np.abs(points - points[edge].mean())
        else:  # The top left and the bottom right.
            ties = points.real * (-1 if role == "goal" else 1)
            if role == "goal" and self.unicursal and self.tiling.name == "square":
                # A path through all of an even number of squares ends on the other colour.
                odd = np.indices(self.mask.shape).sum(axis=0).ravel() % 2
                edge &= odd != 1 - (self.mask.size + 1) * self.tiling.levels % 2
        order = np.lexsort((ties.round(6), np.where(edge, -np.inf, inward.round(6))))
        return [0] * self._is_hub(role, 0) + order[: min(_TRIED, piece.sum())].tolist()  # type: ignore[no-any-return]

    def _is_hub(self, role: str, number: int) -> bool:
        """Whether this is the goal of a plain round maze."""
        return (role, number, self.tiling.name, self.shaped) == ("goal", 0, "polar", False)

    def _given_ends(self, design: Design) -> dict[str, Position]:
        """The cells of the ends that the user has fixed."""
        missing, found = np.broadcast_to(~self.mask, self.tiling.shape), {}
        for role in ("start", "goal"):
            if isinstance(end := design.options[role], str):
                found[role] = locate(missing, role, end, self.tiling)[0]
            elif end is not None:
                found[role] = tuple(at // (1 + design.on_squares) for at in end)
        return found

    def make(self, seed: int, progress: Any = None) -> Maze:
        """The puzzle for a seed."""
        maze = build(self.design, seed, progress)
        return self._opened(
            self._labyrinths.between_ends_of(maze, seed) if self.unicursal else maze
        )

    def _opened(self, maze: Maze) -> Maze:
        """With its entrances. On plain squares an end moves into its gap."""
        ends = {"start": maze.start, "goal": maze.goal}
        doors = {role: each for role, each in self.entrances.items() if each.way >= 0}
        if isinstance(maze.tiling, Cells):
            passages = maze.layout.passages.copy()
            for cell, way in doors.values():
                passages[maze.tiling.to_index(cell)] |= 1 << way
            return Maze.from_cells(maze.tiling, maze.grid, passages, **ends, seed=maze.seed)
        grid = maze.grid.copy()
        for role, ((row, col), way) in doors.items():
            ends[role] = gap = int(2 * row + 1 + DOWN_BY[way]), int(2 * col + 1 + RIGHT_BY[way])
            grid[maze.tiling.to_index(gap)] = 0
        return Maze.from_grid(grid, maze.shape, **ends, seed=maze.seed)


def _check_labyrinth(algorithm: str, options: dict[str, Any]) -> None:
    for name in ("braid", "weave", "stairs", "from_start", "min_distance"):
        if options.get(name):
            raise MazeError(f"a labyrinth is one plain path, so unicursal takes no {name}")
    if algorithm != "backtracker":
        raise MazeError(f"unicursal winds its own path, so it cannot use {algorithm}")


def _silhouette(
    rows: int | None, cols: int | None, options: dict[str, Any]
) -> tuple[Any, int | None, int | None]:
    """The picture that the options ask for, if any, and the size to fit. Those options go."""
    if len(asked := [name for name in ("shape", "text", "mask") if name in options]) > 1:
        raise MazeError(f"{' and '.join(asked)} each give the maze its outline: choose one")
    shape, text, font = (options.pop(name, None) for name in ("shape", "text", "font"))
    if font is not None and text is None:
        raise MazeError("font is for the letters of text")
    if shape is None and text is None:
        return None, rows, cols
    from mazekit.puzzles import silhouettes

    tiling = one_of("tiling", options.get("tiling", "square"), TILINGS)
    ink = silhouettes.of_shape(shape) if text is None else silhouettes.of_text(text, font)
    if rows is None:
        rows = silhouettes.usual_rows(ink, tiling, is_text=text is not None)
    if tiling == "polar":
        return ink, rows, cols
    asked_for = whole("rows", rows, 1), cols if cols is None else whole("cols", cols, 1)
    rows, cols = silhouettes.size_for(ink, tiling, *asked_for)
    if options.get("wrap"):  # Some cells join up only in even numbers.
        rows, cols = rows + rows % 2, cols + cols % 2
    return ink, rows, cols
