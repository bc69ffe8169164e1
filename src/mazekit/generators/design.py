"""A user's request for a maze, checked and turned into a plan for the kernels."""

from functools import lru_cache
from importlib import import_module
from typing import Any
from zlib import crc32

import numpy as np

from mazekit.core.ends import locate
from mazekit.core.tables import check_options, resolve
from mazekit.errors import MazeError, brief, flag, one_of, real, whole
from mazekit.generators import distant_ends
from mazekit.generators.ends import CORNERS, ENDS, FARTHEST, RANDOM
from mazekit.generators.lattice import Lattice
from mazekit.generators.masks import as_mask
from mazekit.generators.pieces import pieces_of_squares
from mazekit.generators.pipeline import Stages, carving_with
from mazekit.generators.table import GENERATORS
from mazekit.generators.workspace import LARGEST, REGISTERS, SIZE, Plan, Workspace, odds
from mazekit.kernels import Kernel
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import check_size, squares
from mazekit.tilings.table import TILINGS
from mazekit.tilings.tiling import Tiling

SHAPING = ("tiling", "weave", "levels", "stairs", "wrap")  #: the options that choose a tiling

_SPARE_WORDS = 34 << 10  # of working memory, for what does not grow with the maze
_SQUARES_DRAWN = 1 << 28  # a few seconds' worth, in the search for distant ends
_SWITCHES = ("solvable", "braid", "weave", "wrap", "from_start")  # False turns these off


class Design:
    """Everything about a maze but its seed. Raises `MazeError` if it cannot be built."""

    OPTIONS = frozenset(SHAPING).union(*(row.options for row in GENERATORS.values()))

    tiling: Tiling
    plan: Plan  #: on squares; for cells see `cell_building`

    def __init__(
        self, rows: int | None, cols: int | None, algorithm: str, options: dict[str, Any]
    ) -> None:
        if rows is None:
            raise MazeError("give the maze's size, such as 20x30")
        if algorithm.__class__ is not str or algorithm not in GENERATORS:
            algorithm = one_of("algorithm", algorithm, GENERATORS)
        self.algorithm = algorithm
        self.generator = generator = GENERATORS[algorithm]
        given = {
            name: value
            for name, value in options.items()
            if not (value is None and name in self.OPTIONS)
            and not (value is False and name in _SWITCHES)
        }
        self._shape(rows, cols, **{name: given.pop(name) for name in SHAPING if name in given})
        #: every option that the algorithm takes, in one spelling
        self.options = generator.options
        check_options(algorithm, given, self.options)
        self.options |= {name: self._checked(name, value) for name, value in given.items()}
        if self.options["min_distance"]:
            self._check_distance("ends" in given)
        self.stages = self._stages_needed()
        if self.on_squares:
            self.plan = self._plan_squares()

    def _stages_needed(self) -> Stages:
        options, on_squares = self.options, self.on_squares
        ends, distant = options["ends"], options["min_distance"] > 0
        masked, solvable = options.get("mask") is not None, options.get("solvable", False)
        tunnels = on_squares and masked and ends == "border"
        fixed = options["start"] is not None or options["goal"] is not None
        in_corners = ends == "corners" and self.generator.perfect and not masked and not fixed
        return Stages(
            braids=options.get("braid", 0) > 0,
            floods=ends == "farthest" or solvable or distant or tunnels,
            foresees=on_squares and options.get("from_start", False),
            distant_ends=distant,
            seeks_ends=on_squares and not in_corners,
        )

    def _shape(
        self,
        rows: int,
        cols: int | None,
        tiling: str = "square",
        weave: float = 0.0,
        levels: int = 1,
        stairs: float | None = None,
        wrap: str | None = None,
    ) -> None:
        if isinstance(cols, str):
            raise MazeError(
                f"cols must be a number: name the algorithm, as algorithm={brief(cols)}"
            )
        rows, cols = whole("rows", rows, 1), whole("cols", rows if cols is None else cols, 1)
        tiling, levels = one_of("tiling", tiling, TILINGS), whole("levels", levels, 1)
        self.weave = real("weave", weave, 0, 1)
        self.stairs = None if stairs is None else max(real("stairs", stairs, 0, 1), 2**-32)
        if stairs is not None and levels == 1:
            raise MazeError("stairs join levels: give levels too, at least 2")
        if self.weave and tiling != "square":
            raise MazeError(f"weave is for square cells, not {tiling}")
        if tiling == "polar" and cols != rows:
            raise MazeError(f"a polar maze's size is one number, its rings, not {rows} x {cols}")
        self.on_squares = tiling == "square" and not self.weave and levels == 1 and wrap is None
        if self.on_squares:
            shape = (2 * rows + 1, 2 * cols + 1) if self.generator.lattice else (rows, cols)
            check_size(*shape)
            self.tiling, self.rows, self.cols = squares(shape), rows, cols
        elif self.generator.squares_only:
            others = ", ".join(name for name, row in GENERATORS.items() if not row.squares_only)
            raise MazeError(
                f"{self.algorithm} needs the plain square grid; these work on any tiling: {others}"
            )
        else:
            self.tiling = _cells(tiling, rows, cols, levels, wrap and str(wrap))
            self.rows, self.cols = self.tiling.shape[-2:]
        self.shape = self.tiling.shape

    def _checked(self, name: str, value: Any) -> Any:
        if name == "ends":
            return one_of("ends", value, ENDS)
        if name == "mask":
            return as_mask(value, self.rows, self.cols, self.tiling)
        if name in ("start", "goal"):
            return self._end(name, value)
        if name == "density" and isinstance(value, list | tuple) and len(value) == 2:
            low = real(name, value[0], 0, 1)
            return [low, real("the highest density", value[1], low, 1)]
        default = self.options[name]
        if isinstance(default, bool):
            return flag(name, value)
        return whole(name, value) if isinstance(default, int) else real(name, value, 0, 1)

    def _check_distance(self, has_ends: bool) -> None:
        options = self.options
        if not self.on_squares:
            raise MazeError(
                'min_distance needs the plain square grid; ends="farthest" works on any'
            )
        if has_ends and options["ends"] != "random":
            raise MazeError(f"min_distance is for random ends, not ends={options['ends']!r}")
        if options["goal"] is not None and (options["start"] or options.get("from_start")):
            raise MazeError("min_distance needs an end that it may move: do not fix the goal")
        if options["min_distance"] > (self.rows * self.cols - 1) << self.generator.lattice:
            raise MazeError(f"no path in a maze of this size has {options['min_distance']:,} moves")
        options["ends"] = "random"

    def too_near(self) -> MazeError:
        """The error for when no maze had room for `min_distance`."""
        tries, moves = self.plan.redraws + 1, self.plan.min_distance
        return MazeError(
            f"none of {tries:,} mazes in a row had ends {moves:,} moves apart: lower min_distance"
        )

    def _end(self, role: str, end: Any) -> Any:
        """A place's name as it is, or a position that is a cell."""
        missing = np.broadcast_to(np.logical_not(self.tiling.cells), self.shape)
        found = locate(missing, role, end, self.tiling)
        if isinstance(end, str):
            return end
        if len(found) != 1:
            raise MazeError(f"a new maze has one {role}, not {len(found)}; with_ends() adds goals")
        if self.on_squares and self.generator.lattice and not found[0][0] & found[0][1] & 1:
            raise MazeError(f"the {role} {found[0]} is not a cell: cells are at odd rows and cols")
        return found[0]

    def _plan_squares(self) -> Plan:
        pitch, stride = 1 + self.generator.lattice, self.tiling.stride
        if self.options.get("mask") is None:
            first, last = pitch * (stride + 1), pitch * (self.rows * stride + self.cols)
            mask = np.empty(0, np.uint8)
            pieces = np.array([[first, last, self.rows * self.cols]], np.int64)
        else:
            mask, pieces = pieces_of_squares(self.options["mask"])
            row, col = np.divmod(pieces[:, :SIZE], self.cols)
            pieces[:, :SIZE] = pitch * ((row + 1) * stride + col + 1)
        return self.planned(stride, mask, pieces)

    def planned(self, lattice: Lattice, mask: Array, pieces: Array) -> Plan:
        """The plan for carving these cells."""
        options, tiling, lays = self.options, self.tiling, 1 + self.generator.lattice
        rows, pitch = (self.rows, lays) if self.on_squares else (len(mask) // self.cols, 1)
        start, goal = self._cell("start", mask), self._cell("goal", mask)
        if start == goal >= 0 and self.on_squares:
            raise MazeError("the start and the goal must be different cells")
        ends = ENDS.index(options["ends"])
        if ends == RANDOM and pieces[0, SIZE] == 1:
            ends = CORNERS
        braid = options.get("braid", 0.0)
        chance = options.get("bias", options.get("density", 0))
        low, high = map(odds, chance if isinstance(chance, list) else (chance, chance))
        plan = Plan(
            rows=rows,
            cols=self.cols,
            pitch=pitch,
            stride=tiling.stride,
            lattice=lattice,
            passes=(),
            pieces=pieces,
            mask=mask,
            ends=ends,
            start=start,
            goal=goal,
            braid=braid,
            salt=crc32(self.algorithm.encode()),
            chance=low,
            leeway=high - low,
            from_start=options.get("from_start", False),
        )
        carving = 1
        module = import_module(f"mazekit.generators.{self.generator.module}")
        if hasattr(module, "configure"):
            plan, carving = module.configure(plan, options | {"tiling": tiling})
        # Ends that are not connected are not far apart.
        connect = plan.anywhere and (options["solvable"] or ends == FARTHEST)
        placing, stretching = int(self.on_squares), 4 * (ends == FARTHEST)
        if self.stages.distant_ends:
            redraws = max(_SQUARES_DRAWN // (tiling.size + 256), 20)
            plan = plan._replace(min_distance=options["min_distance"], redraws=redraws)
            connect, stretching = False, distant_ends.PASSES
        lays += self.stages.foresees
        passes = lays, carving, 2 * (braid > 0), placing, 2 * connect, stretching
        return plan._replace(passes=passes)

    def _cell(self, role: str, mask: Array) -> int:
        """The number of the cell at or nearest to which an end must be, or -1."""
        end = self.options[role]
        if end is None or not self.on_squares:  # Cells have their ends already.
            return -(end is None)
        if isinstance(end, str):
            row, col = locate(np.broadcast_to(False, (self.rows, self.cols)), role, end)[0]
            return row * self.cols + col
        row, col = (each >> self.generator.lattice for each in end)
        if len(mask) and mask[row * self.cols + col] != LARGEST:
            raise MazeError(f"the {role} {end} is outside the mask's largest piece")
        return int(row * self.cols + col)

    def bound(self, builder: Kernel[..., Any]) -> Kernel[..., Any]:
        """`pipeline.build`, or a kernel that calls it, for this algorithm and tiling."""
        return self.tiling.moves.bind(carving_with(builder, self.algorithm, self.stages))

    def new_workspace(self, plan: Plan) -> Workspace:
        """Memory for building one maze at a time. What is never touched costs nothing."""
        size, words = self.tiling.size, self.generator.words
        if self.on_squares:
            words *= (self.rows + 2) * (self.cols + 2)
        else:  # Whatever is kept for each wall is kept for each way.
            words = size * (self.tiling.ways + 1 if words > 1 else words)
        work = np.empty(max(words, size * self.stages.floods) + _SPARE_WORDS, np.uint32)
        return Workspace(np.empty(size, np.uint8), work, np.zeros(REGISTERS, np.int64), plan)


@lru_cache(4)
def _cells(*outline: Any) -> Tiling:
    """Kept, as mazes of one size tend to come in numbers."""
    return resolve("tilings.cells:Cells")(*outline)  # type: ignore[no-any-return]
