"""Building a maze of cells. Its plan depends on the seed, which places stairs and crossings."""

import numpy as np

from mazekit.core.marks import WALL
from mazekit.core.maze import Maze
from mazekit.generators import weave
from mazekit.generators.building import Building, Progress
from mazekit.generators.cell_ends import choose_ends
from mazekit.generators.design import Design
from mazekit.generators.lattice import CellLattice
from mazekit.generators.pieces import pieces_of_cells
from mazekit.generators.workspace import (
    BRAID,
    FINISHED,
    FIRST,
    GOAL_AT,
    LARGEST,
    STAGE,
    START_AT,
    odds,
)
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import below, draws, stream, word
from mazekit.tilings.cells import Cells
from mazekit.tilings.pattern import LEVEL, UPRIGHT

# The streams of a seed that are drawn from here. The stages' streams begin at the plan's salt.
_STAIRS, _SITES, _ROOT, _ENDS, _CROSSINGS, _DEAD_ENDS = range(-6, 0)
_USUAL_STAIRS, _FEWEST_STAIRS = 0.1, 9  # a share of a level's cells; a number of them


class CellBuilding(Building):
    """Carves in one run of the pipeline, and after any weaving, finishes in a second."""

    tiling: Cells

    def __init__(self, design: Design, seed: int) -> None:
        assert isinstance(design.tiling, Cells)
        self.tiling = tiling = design.tiling
        self.seed = seed
        mask = design.options["mask"]
        cells = np.broadcast_to(tiling.cells if mask is None else mask, tiling.shape)
        doors = tiling.doors.copy()
        self._sites, sites = np.empty(0, np.intp), np.zeros(tiling.shape, bool)
        if design.weave:
            sites = weave.choose_sites(cells, design.weave, stream(seed, _SITES))
        if tiling.levels > 1:
            self._place_stairs(doors, cells, sites, design)
        # Sites part no pieces, so the ends can be chosen as if they were not there.
        ranks, pieces, labels = pieces_of_cells(tiling, doors, cells, mask is not None)
        largest = tiling.unpadded(ranks) == LARGEST
        self._ends = choose_ends(tiling, cells, largest, design.options, stream(seed, _ENDS))
        if design.weave:
            sites[self._ends[0].position] &= not design.options.get("from_start")
            self._sites = np.flatnonzero(tiling.padded(sites, 0, bool))
            self.tiling = tiling.with_crossings(sites * np.uint8(UPRIGHT | LEVEL))
            ranks[self._sites] = 0
            pieces[:, -1] -= np.bincount(labels[self._sites], minlength=len(pieces))
        pieces[0, FIRST] = self._random_cell(ranks, pieces[0, FIRST])
        self._doors, self._passages = doors, np.zeros(tiling.size, np.uint8)
        ranks = np.ascontiguousarray(ranks.reshape(-1, tiling.stride)[1:-1, 1:-1]).ravel()
        plan = design.planned(self._lattice(), ranks, pieces)
        self._passes = plan.passes
        super().__init__(design, seed, plan._replace(passes=(*plan.passes[:BRAID], 0, 0, 0, 0)))
        self.workspace.state[START_AT] = tiling.to_index(self._ends[0].position)

    def _lattice(self) -> CellLattice:
        tiling = self.tiling
        return CellLattice(tiling.layout(self._doors & tiling.doors), tiling.layout(self._passages))

    def _random_cell(self, ranks: Array, otherwise: int) -> int:
        tries = (below(word(stream(self.seed, _ROOT), each), len(ranks)) for each in range(64))
        return next((each for each in tries if ranks[each] == LARGEST), otherwise)

    def _place_stairs(self, doors: Array, cells: Array, sites: Array, design: Design) -> None:
        """Shut all doors between levels but a random share, and at least one. Sites have none."""
        tiling = self.tiling
        usable = cells[0]
        if design.options["mask"] is not None:
            floor = Cells(tiling.name, tiling.rows, tiling.cols, wrap=tiling.wrap)
            usable = floor.unpadded(pieces_of_cells(floor, floor.doors, usable, True)[0]) == LARGEST
        count, flights = int(np.count_nonzero(usable)), tiling.levels - 1
        share = design.stairs or max(_USUAL_STAIRS, _FEWEST_STAIRS / count)
        rolls = draws(stream(self.seed, _STAIRS), flights * count).reshape(flights, count)
        rolls = np.where((sites[1:] | sites[:-1])[:, usable], np.int64(2**32), rolls)
        stairs = np.zeros((tiling.levels + 1, *usable.shape), bool)  # from the level below each
        stairs[1:-1, usable] = (rolls < odds(share)) | (rolls == rolls.min(axis=1, keepdims=True))
        inside = tiling.unpadded(doors)
        flat = inside >> 2  # The last two ways are the stairs, up and then down.
        inside[...] = flat | (flat + 1) * (stairs[1:] + stairs[:-1] * np.uint8(2)) & inside

    def picture(self) -> Array:
        return self._passages.copy()

    def view(self, finished: Maze) -> Maze:
        assert isinstance(finished.tiling, Cells)
        grid, passages = self.workspace.grid & WALL, self._passages.copy()
        weave.give_back(finished.tiling, grid, passages, self._sites)
        grid[passages != 0] = 0  # A passage may be carved a step before its cell.
        return Maze.from_cells(finished.tiling, grid, passages, seed=self.seed)

    def finish(self, progress: Progress = None) -> Maze:
        self.run(progress)
        grid, passages, state = self.workspace.grid, self._passages, self.workspace.state
        if self.design.weave:
            key = stream(self.seed, _CROSSINGS)
            crossings = weave.crossings_made(self.tiling, passages, self._sites, key)
            self.tiling = self.tiling.with_crossings(crossings)
            weave.give_back(self.tiling, grid, passages, self._sites)
            key = stream(self.seed, _DEAD_ENDS)
            weave.join_the_rest(self.tiling, grid, passages, self._sites, key)
        tiling = self.tiling
        state[START_AT], state[GOAL_AT] = (tiling.to_index(end.position) for end in self._ends)
        if any(self._passes[BRAID:FINISHED]):
            plan = self.workspace.plan._replace(lattice=self._lattice(), passes=self._passes)
            self.workspace, state[STAGE] = self.workspace._replace(plan=plan), BRAID
            self.run(progress)
        for position, opening in self._ends:
            if opening is not None:
                passages[tiling.to_index(position)] |= 1 << opening
        start, goal = (tiling.to_position(int(state[end])) for end in (START_AT, GOAL_AT))
        return Maze.from_cells(tiling, grid, passages, start, goal, self.seed)
