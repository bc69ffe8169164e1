"""The table of solvers. It feeds `solve`, the command's help, the tests and the benchmarks."""

from typing import NamedTuple


class Solver(NamedTuple):
    """One row: where the `Search` class is, what it does, and which options it honours."""

    address: str
    summary: str
    options: tuple[str, ...] = ()  #: "seed" here makes it a random solver
    optimal: bool = False


SOLVERS = {
    "shortest": Solver(
        "solvers.shortest:shortest", "a shortest path, by the quickest method", optimal=True
    ),
    "bfs": Solver(
        "solvers.breadth_first:BreadthFirst", "floods outward from the start", optimal=True
    ),
    "bidirectional": Solver(
        "solvers.breadth_first:Bidirectional", "floods from both ends at once", optimal=True
    ),
    "dfs": Solver("solvers.depth_first:DepthFirst", "depth first: up, right, down, left"),
    "brute-force": Solver(
        "solvers.depth_first:BruteForce", "depth first: right, up, down, left; counts backtracking"
    ),
    "random-mouse": Solver(
        "solvers.mouse:Mouse", "runs straight, and turns at random at junctions", ("seed",)
    ),
    "random-walk": Solver("gas.walk:Walk", "one particle, a random direction each tick", ("seed",)),
    "gas": Solver(
        "gas.race:Gas",
        "many random particles race; the first to arrive wins",
        ("seed", "particles", "threads", "device"),
    ),
}
