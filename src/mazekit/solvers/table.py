"""The table of solvers. It feeds `solve`, the command's help, the tests and the benchmarks."""

import os
from collections.abc import Callable
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from mazekit.core.tables import resolve
from mazekit.errors import MazeError, one_of
from mazekit.gas.rule_names import DriftLike as DriftLike
from mazekit.gas.rule_names import RuleName as RuleName


class Solver(NamedTuple):
    """One row: where the `Search` class is, what it does, and which options it honours."""

    address: str
    summary: str
    options: tuple[str, ...] = ()  #: "seed" here makes it a random solver
    optimal: bool = False

    @property
    def squares_only(self) -> bool:
        """Whether it needs the plain square grid."""
        return ".square_only." in self.address

    def surely_optimal(self, options: dict[str, Any]) -> bool:
        """Whether its path is a shortest one with these options, whatever the maze."""
        return self.optimal and "heuristic" not in options and options.get("weight", 1) <= 1


SolverName = Literal[
    "shortest", "bfs", "bidirectional", "dijkstra", "astar", "jps", "greedy", "dfs", "brute-force",
    "wall-follower", "pledge", "tremaux", "dead-end-fill", "random-mouse", "random-walk", "gas",
]  # fmt: skip

HeuristicName = Literal["manhattan", "octile", "euclidean", "chebyshev", "zero"]

_TERRAIN = ("diagonal", "costs")

SOLVERS = {
    "shortest": Solver(
        "solvers.shortest:shortest", "a shortest path, by the quickest method", _TERRAIN, True
    ),
    "bfs": Solver(
        "solvers.breadth_first:BreadthFirst", "floods outward from the start", optimal=True
    ),
    "bidirectional": Solver(
        "solvers.breadth_first:Bidirectional", "floods from both ends at once", optimal=True
    ),
    "dijkstra": Solver(
        "solvers.a_star:dijkstra", "expands the cheapest square first", _TERRAIN, True
    ),
    "astar": Solver(
        "solvers.a_star:a_star",
        "Dijkstra, steered by the distance to the goal",
        (*_TERRAIN, "heuristic", "weight"),
        True,
    ),
    "jps": Solver(
        "solvers.square_only.jump_points:JumpPoints",
        "A* that jumps over open ground",
        ("diagonal",),
        True,
    ),
    "greedy": Solver(
        "solvers.a_star:Greedy", "expands the square nearest the goal first", ("diagonal",)
    ),
    "dfs": Solver("solvers.depth_first:DepthFirst", "depth first: up, right, down, left"),
    "brute-force": Solver(
        "solvers.depth_first:BruteForce", "depth first: right, up, down, left; counts backtracking"
    ),
    "wall-follower": Solver("solvers.walkers:WallFollower", "keeps a hand on the wall", ("hand",)),
    "pledge": Solver(
        "solvers.square_only.pledge:Pledge",
        "heads one way, and follows walls round obstacles",
        ("hand",),
    ),
    "tremaux": Solver("solvers.walkers:Tremaux", "chalks passages, and walks none three times"),
    "dead-end-fill": Solver(
        "solvers.dead_ends:DeadEndFill", "fills dead ends until the path is left", optimal=True
    ),
    "random-mouse": Solver(
        "solvers.mouse:Mouse", "runs straight, and turns at random at junctions", ("seed",)
    ),
    "random-walk": Solver(
        "gas.walk:random_walk",
        "one particle, a random direction each tick",
        ("seed", "rule", "drift"),
    ),
    "gas": Solver(
        "gas.race:Gas",
        "many random particles race; the first to arrive wins",
        ("seed", "particles", "threads", "device", "rule", "drift"),
    ),
}


#: A name; a function of a maze, "file.py:function", "run:COMMAND" or a `Program`.
AnySolver = SolverName | str | Callable[..., Any] | PurePath


def is_name(solver: Any) -> bool:
    """Whether it is meant as a row of the table, and not as a user's own code."""
    return isinstance(solver, str) and ".py" not in solver and not solver.startswith("run:")


def function_in(address: str, default: str) -> Any:
    """The function that "file.py:function" names."""
    return resolve("lab.functions:load")(address, default)


def look_up(solver: AnySolver) -> tuple[str, Any]:
    """A solver's name, and its row. For a user's own, the row is a `lab.own.OwnSolver`."""
    if is_name(solver):
        if isinstance(solver, str) and solver not in SOLVERS and (hint := _as_own(solver)):
            raise MazeError(f"unknown solver {solver!r}; {hint}")
        name = one_of("solver", solver, SOLVERS)
        return name, SOLVERS[name]
    own = resolve("lab.finding:as_solver")(solver)
    return own.name, own


def _as_own(name: str) -> str:
    """How to write a name that seems to mean a file or a program of the user's."""
    stem, colon, function = name.partition(":")
    if os.path.isfile(f"{stem}.py"):  # noqa: PTH113 (is_file raises for a long name)
        return f"for your file, write {stem}.py{colon}{function}"
    if name.startswith(("./", "../", "/")):
        return f'for a program, write "run:{name}"'
    if os.path.isfile(name):  # noqa: PTH113
        return f'for a program, compile it if need be, and write "run:./{PurePath(name).stem}"'
    return ""
