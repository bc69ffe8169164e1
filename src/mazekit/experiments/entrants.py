"""Who takes part in an experiment, and on what: solvers with their options, and mazes."""

import ast
import os
import re
from collections.abc import Iterable, Mapping
from copy import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.files import PathLike
from mazekit.core.maze import Maze, as_maze
from mazekit.core.tables import check_options, resolve
from mazekit.core.wording import printable
from mazekit.errors import MazeError, brief
from mazekit.generators import generate
from mazekit.generators.design import Design
from mazekit.solvers.table import SOLVERS, AnySolver, look_up
from mazekit.solvers.terrain import Terrain, common_terrain

#: "gas", "gas:particles=10,threads=1" or ("gas", {"particles": 10, "threads": 1})
SolverSpec = AnySolver | tuple[AnySolver, Mapping[str, Any]]
Solvers = SolverSpec | Iterable[SolverSpec]
_OneMaze = Maze | ArrayLike | PathLike
Mazes = _OneMaze | Iterable[_OneMaze] | Mapping[Any, _OneMaze]
Size = int | tuple[int, int]

_EVERY_SOLVERS = ("timeout", "max_steps", "threads")
_SPEC = re.compile(r"(run:.*|.+?\.py(?::\w+(?=:|$))?(?=:|$)|[^:]*):?(.*)", re.DOTALL)


class Entrant(NamedTuple):
    """A solver with its options. The label names it in tables, in the form that users type."""

    label: str
    solver: Any  #: a name, or a user's own solver
    options: dict[str, Any]
    terrain: Terrain = Terrain()  #: the experiment's, which is the same for every entrant
    ignores: str = ""  #: the parts of the terrain that it plans without

    @property
    def law(self) -> dict[str, Any]:
        """The options that decide how its steps are distributed, as `predict` takes them."""
        names = "particles", "rule", "drift"
        return {name: value for name, value in self.options.items() if name in names}

    @property
    def row(self) -> Any:
        """Its row of the table of solvers, or what stands for that."""
        return SOLVERS.get(self.solver, self.solver)


class Recipe(NamedTuple):
    """A maze that is made from a seed where it is needed, on whichever worker that is."""

    rows: int
    cols: int
    algorithm: str
    options: dict[str, Any]
    shape_words: tuple[str, ...]  #: such as ("hex", "torus"); none for the plain square grid
    across: bool = False  #: add an open column on each side, and put the ends in those

    @property
    def name(self) -> str:
        """What tables call its mazes."""
        size = f"{self.rows}-ring" if "polar" in self.shape_words else f"{self.rows}x{self.cols}"
        return " ".join([self.algorithm, size, *self.shape_words]) + " across" * self.across

    @property
    def family(self) -> str:
        """What tables call its mazes of any size n."""
        size = "n-ring" if "polar" in self.shape_words else "n x n"
        return " ".join([size, self.algorithm, *self.shape_words])

    def named(self) -> "Named":
        """Itself, with its name."""
        return Named(self.name, self)

    def make(self, seed: int) -> Maze:
        """The maze of a seed."""
        maze = generate(self.rows, self.cols, self.algorithm, seed=seed, **self.options)
        if not self.across:
            return maze
        return Maze(np.pad(maze.walls, ((0, 0), (1, 1))), "top-left", "bottom-right")


class Named(NamedTuple):
    """A maze, or a recipe for one, with what its runs call it."""

    name: str
    source: Maze | Recipe


def chosen_options(owner: str, arguments: dict[str, Any], unknown: Iterable[str]) -> dict[str, Any]:
    """Those of an experiment's arguments that are set, and are for its solvers or its mazes."""
    for name in unknown:
        raise MazeError(f"{owner} has no option {name!r}")
    names = Design.OPTIONS.union(*map(_options_of, SOLVERS.values()))
    chosen = {name: it for name, it in arguments.items() if name in names and it is not None}
    return chosen | {"timeout": arguments["timeout"]}


def recipe(size: Any, algorithm: str, options: dict[str, Any]) -> Recipe:
    """A checked recipe. It takes the generator's options out of `options`."""
    own = {name: options.pop(name) for name in list(options) if name in Design.OPTIONS}
    rows, cols = size if isinstance(size, tuple | list) and len(size) == 2 else (size, size)
    design = Design(rows, cols, algorithm, own)
    tiling = design.tiling
    words = (
        tiling.name != "square" and tiling.name,
        design.weave and "woven",
        tiling.levels > 1 and f"{tiling.levels}-level",
        tiling.wrap,
    )
    cols = design.rows if tiling.name == "polar" else design.cols
    return Recipe(design.rows, cols, design.algorithm, own, tuple(str(it) for it in words if it))


def named_mazes(given: Any, options: dict[str, Any]) -> list[Named]:
    """A maze, an array, a file, or a list or dict of them. It takes the ends out of `options`."""
    ends = {role: options.pop(role, None) for role in ("start", "goal")}
    if isinstance(given, Mapping):
        pairs = list(given.items())
    else:
        several = [given] if _is_one_maze(given) else given
        pairs = [(each if _is_file(each) else n, each) for n, each in enumerate(several)]
    if not pairs:
        raise MazeError("there is no maze to run on")
    mazes = []
    for name, each in pairs:
        maze = resolve("formats:load")(each, **ends) if _is_file(each) else as_maze(each, **ends)
        try:
            maze.end_indices()
        except MazeError as error:
            raise MazeError(f"{name}: {error}" if len(pairs) > 1 else str(error)) from None
        mazes.append(Named(printable(str(name)), maze))
    return mazes


def entrants(specs: Any, shared: dict[str, Any]) -> list[Entrant]:
    """The solvers, each with those of the shared options that it takes, then its own."""
    alone = _is_pair(specs) or isinstance(specs, str) or not isinstance(specs, Iterable)
    found: list[Entrant] = []
    honoured = {"timeout", *Terrain._fields}  # The terrain prices paths, whoever plans on it.
    for spec in [specs] if alone else specs:
        named, own = _parse(spec)
        solver, row = look_up(named)
        check_options(solver, own, _options_of(row))
        if not row.address:  # One entrant's crash must not end the experiment.
            row = copy(row)
            row.raises = False
        label = ",".join(f"{name}={_shown(value)}" for name, value in own.items())
        label = printable(f"{solver}:{label}" if own else solver)
        if twins := sum(each.label.partition(" #")[0] == label for each in found):
            label += f" #{twins + 1}"
        taken = {name: shared[name] for name in _options_of(row) if name in shared}
        honoured |= taken.keys() - own.keys()
        found.append(Entrant(label, solver if row.address else row, taken | own))
    if not found:
        raise MazeError("there is no solver to run")
    for name in shared:
        if name not in honoured:
            own_wins = ": each has its own" * any(name in each.options for each in found)
            raise MazeError(
                f"the option {name!r} applies to none of these solvers or mazes{own_wins}"
            )
    known = [Terrain.of(each.options) for each in found]
    terrain = common_terrain(Terrain.of(shared), known)
    return [
        entrant._replace(terrain=terrain, ignores=terrain.ignored_by(its_own))
        for entrant, its_own in zip(found, known, strict=True)
    ]


def _options_of(row: Any) -> list[str]:
    return [name for name in dict.fromkeys(row.options + _EVERY_SOLVERS) if name != "seed"]


def _parse(spec: Any) -> tuple[Any, dict[str, Any]]:
    if _is_pair(spec):
        return spec[0], dict(spec[1])
    if not isinstance(spec, str):
        return spec, {}
    name, rest = _SPEC.findall(spec)[0]
    options = {}
    for part in filter(str.strip, re.split(r",|:(?=[^,:]*=|\s*[A-Za-z_-]+\s*(?:[,:]|$))", rest)):
        option, equals, value = (each.strip() for each in part.partition("="))
        if not option or option[0].isdigit():
            raise MazeError(f"in {brief(spec)}, write each option as in gas:particles=1000")
        if (option := option.lower().replace("-", "_")) in options:
            raise MazeError(f"{brief(spec)} gives {option} twice; repeat the solver to run both")
        options[option] = _value(value) if equals else True
    return name, options


def _value(text: str) -> Any:
    """A number, such as 0.5 or 10k, or a truth value, if it reads as one."""
    if found := re.fullmatch(r"([\d.]+)([km])", text.lower()):
        text = found[1] + {"k": "e3", "m": "e6"}[found[2]]
    try:
        value = ast.literal_eval(text.capitalize())
    except (ValueError, SyntaxError, MemoryError, RecursionError):
        return text
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _shown(value: Any) -> str:
    return printable(str(value)) if np.isscalar(value) or value is None else "..."


def _is_pair(spec: Any) -> bool:
    return isinstance(spec, tuple | list) and len(spec) == 2 and isinstance(spec[1], Mapping)


def _is_file(given: Any) -> bool:
    return isinstance(given, str | os.PathLike)


def _is_one_maze(given: Any) -> bool:
    if isinstance(given, list | tuple):  # Rows of numbers, or mazes?
        row = given[0] if given else None
        return isinstance(row, list | tuple | np.ndarray) and all(map(np.isscalar, row))
    if _is_file(given) or isinstance(given, Maze) or getattr(given, "ndim", None) == 2:
        return True
    return not isinstance(given, Iterable) and not hasattr(given, "__getitem__")
