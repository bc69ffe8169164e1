"""The solvers, `distances`, `analyze` and `scenario`, from a NumPy array to a path array.

The Moving AI rows use the `.scen` files in the folder that MAZEKIT_SCENARIOS names, with their
maps beside them. Without it they use maps that are generated here.

With diagonal moves, the fastest peer mostly does an easier job: pyastar2d and tcod's AStar cut
corners, and pyastar2d counts a diagonal as 1.
"""

import math
import os
from itertools import product
from pathlib import Path

import dijkstra3d
import numpy as np
import pyastar2d
import tcod.path

import mazekit as mk
from benchmarks.harness import Case, command
from mazekit.core.search import path_length
from mazekit.formats.exact.scenario import read_scenario
from mazekit.solvers.table import SOLVERS

PLAIN = [name for name, row in SOLVERS.items() if "seed" not in row.options]


def perfect(rows, cols, seed=11, **options):
    maze = mk.generate(rows // 2, cols // 2, seed=seed, **options)
    return np.array(maze.walls), maze.start, maze.goal


def scattered(rows, cols, density, seed=11):
    """Random walls, from the first seed that leaves a way between the corners."""
    while True:
        walls = np.random.default_rng(seed).random((rows, cols)) < density
        walls[:2, :2] = walls[-2:, -2:] = False
        if mk.solve(walls, start=(0, 0), goal=(rows - 1, cols - 1)).solved:
            return walls, (0, 0), (rows - 1, cols - 1)
        seed += 1


def spiral(size):
    walls = np.zeros((size, size), bool)
    for ring in range(1, size // 2, 2):
        walls[ring:-ring, ring:-ring] = True
        walls[ring + 1 : -ring - 1, ring + 1 : -ring - 1] = False
        walls[ring, ring - 1], walls[ring + 1, ring] = True, False
    return walls, (0, 0), (size // 2, size // 2)


def shut_in(size):
    walls, start, _ = scattered(size, size, 0)
    walls[-2, -2:] = walls[-2:, -2] = True
    return walls, start, (size - 1, size - 1)


def with_pyastar2d(weights, start, goal, diagonal=False):
    return pyastar2d.astar_path(weights, start, goal, allow_diagonal=diagonal)


def with_tcod(costs, start, goal, diagonal=False):
    found = tcod.path.AStar(costs, diagonal=math.sqrt(2) * diagonal).get_path(*start, *goal)
    return np.array([start, *found]) if found else None


def tcod_graph(costs, diagonal):
    """The only peer that can be told not to cut corners, and so does the same job."""
    if not diagonal:
        return tcod.path.SimpleGraph(cost=costs, cardinal=70, diagonal=0)
    graph = tcod.path.CustomGraph(costs.shape)
    graph.add_edges(edge_map=[[0, 70, 0], [70, 0, 70], [0, 70, 0]], cost=costs)
    for down, right in product((-1, 1), repeat=2):
        beside = (np.roll(costs, -down, 0) > 0) & (np.roll(costs, -right, 1) > 0)
        graph.add_edge((down, right), 99, cost=costs, condition=beside.view(np.int8))
    graph.set_heuristic(cardinal=70, diagonal=99)
    return graph


def with_tcod_graph(graph, start, goal, diagonal=False):
    finder = tcod.path.Pathfinder(graph)
    finder.add_root(start)
    found = finder.path_to(goal)
    return found if len(found) > 1 else None


def path_peers(walls, queries, costs=1, diagonal=False):
    """Each converts the array once and then answers the queries."""

    def peer(finder, convert):
        def run():
            converted = convert()
            return [finder(converted, *ends, diagonal) for ends in queries]

        return run

    def weights():
        return np.where(walls, np.float32(np.inf), np.asarray(costs, np.float32))

    def small_costs():
        return ~walls * np.asarray(costs, np.int8)

    peers = {"pyastar2d": peer(with_pyastar2d, weights)}
    peers["tcod Pathfinder"] = peer(with_tcod_graph, lambda: tcod_graph(small_costs(), diagonal))
    if walls.size < 1 << 17:  # Its time grows much faster than the grid.
        peers["tcod AStar"] = peer(with_tcod, small_costs)
    return peers


def paths_case(job, walls, queries, target=None, solver="shortest", costs=None, diagonal=False):
    def ours():
        maze = mk.Maze(walls)
        prepared = None if costs is None else mk.Costs(maze, costs)
        options = {"costs": prepared, "diagonal": diagonal}
        return [mk.solve(maze, solver, start=a, goal=b, **options).path for a, b in queries]

    def price(path):
        if path is None or not len(path):
            return None
        return len(path) if costs is None else costs[tuple(path[1:].T)].sum()

    def is_no_longer(path, other):
        maze, length = mk.Maze(walls, path[0], path[-1]), path_length(path, True, costs)
        legal = mk.check(maze, other, diagonal=True).valid
        return not legal or length <= path_length(other, True, costs) * (1 + 1e-9)

    def check(paths, theirs):
        if diagonal:  # A peer's path may cut corners. If it is legal, it is no shorter.
            return all(map(is_no_longer, paths, theirs))
        if not SOLVERS[solver].optimal:
            return all(map(len, paths))
        pairs = zip(map(price, paths), map(price, theirs), strict=True)
        return all(ours == other for ours, other in pairs)

    peers = path_peers(walls, queries, 1 if costs is None else costs, diagonal)
    return Case(job, ours, peers, check, target)


def one_path(job, grid, target=None, **options):
    walls, *ends = grid
    return paths_case(job, walls, [ends], target, **options)


def small_case():
    """Here each side has its map ready."""
    walls = scattered(32, 32, 0.2)[0]
    maze, queries = mk.Maze(walls), random_queries(walls, 100)
    weights = np.where(walls, np.inf, 1).astype(np.float32)

    def ours():
        return [len(mk.solve(maze, start=a, goal=b).path) for a, b in queries]

    peers = {"pyastar2d": lambda: [len(with_pyastar2d(weights, *ends)) for ends in queries]}
    return Case("shortest, 32×32 already built, 100 queries", ours, peers, np.array_equal, 1)


def diagonals():
    yield one_path("shortest, diagonal, 701×701 empty", scattered(701, 701, 0), diagonal=True)
    for size, density in product((256, 701), (0.1, 0.2, 0.3, 0.38)):
        walls, *corners = scattered(size, size, density)
        job = f"shortest, diagonal, {size}×{size}, {density:.0%} walls"
        yield paths_case(f"{job}, corner to corner", walls, [corners], 2, diagonal=True)
        yield paths_case(f"{job}, 10 queries", walls, random_queries(walls, 10), 2, diagonal=True)


def distances_case(name, grid, target=None):
    walls, start, _ = grid

    def peer():
        weights = np.where(walls, np.float32(np.inf), np.float32(1))
        return dijkstra3d.distance_field(weights, start, connectivity=4)

    def check(ours, theirs):
        return np.array_equal(ours, np.where(np.isfinite(theirs), theirs, -1))

    job = f"distances, {name}"
    return Case(job, lambda: mk.distances(walls, start), {"dijkstra3d": peer}, check, target)


def random_queries(walls, count, seed=11):
    """Pairs of squares that a path joins."""
    rng = np.random.default_rng(seed)
    sources = rng.choice(np.argwhere(~walls), 5)
    region = max((np.argwhere(mk.distances(walls, each) >= 0) for each in sources), key=len)
    return [(tuple(a), tuple(b)) for a, b in rng.choice(region, (count, 2)).tolist()]


def write_scenario(folder, name, walls):
    """A map and a scenario, with the lengths that Dijkstra's algorithm finds."""
    maze = mk.Maze(walls)
    mk.save(maze, folder / f"{name}.map")
    rows, cols = walls.shape
    lines = ["version 1"]
    for start, goal in random_queries(walls, 30):
        length = mk.solve(maze, "dijkstra", start=start, goal=goal, diagonal=True).length
        fields = 0, f"{name}.map", cols, rows, *start[::-1], *goal[::-1], f"{length:.8f}"
        lines.append("\t".join(map(str, fields)))
    (folder / f"{name}.scen").write_text("\n".join(lines))


def scenarios(scratch):
    folder = Path(os.environ.get("MAZEKIT_SCENARIOS", scratch))
    if folder == scratch:
        for algorithm in ("backtracker", "rooms", "cave"):
            write_scenario(scratch, algorithm, perfect(512, 512, algorithm=algorithm)[0])
        write_scenario(scratch, "wide", perfect(64, 64)[0].repeat(8, 0).repeat(8, 1))
    for file in sorted(folder.glob("*.scen")):
        if not mk.scenario(file).ok:
            raise SystemExit(f"{file.name}: a length is not the published one")
        queries = read_scenario(file.read_bytes())
        walls = np.array(mk.load(folder / Path(queries[0].map).name).walls)
        ends = [(query.start, query.goal) for query in queries[:: max(len(queries) // 25, 1)]]
        yield paths_case(
            f"scenario {file.stem}, {len(ends)} queries", walls, ends, 5, diagonal=True
        )
    yield Case(f"command: scenario {file.stem}", command("scenario", file))


def weighted():
    rng = np.random.default_rng(11)
    for size in (101, 1001):
        grid = scattered(size, size, 0.1)
        costs = rng.integers(1, 10, (size, size)).astype(np.float32)
        for way, diagonal in (("", False), (", diagonal", True)):
            job = f"shortest, {size}×{size}, costs 1 to 9{way}"
            yield one_path(job, grid, 2, costs=costs, diagonal=diagonal)
    walls = np.zeros((512, 512), bool)
    patches = rng.choice([1, 1, 3, 8], (32, 32)).repeat(16, 0).repeat(16, 1).astype(np.float32)
    job = "shortest, 512×512 patches of terrain, 10 queries"
    yield paths_case(job, walls, random_queries(walls, 10), 2, costs=patches)


def short_queries(size):
    maze = mk.Maze(scattered(size, size, 0)[0])
    return lambda: mk.solve(maze, start=(50, 50), goal=(55, 58))


def touching(job, ours, walls):
    return Case(job, ours, {"copying the array": walls.copy}, floor=True)


def cases(scratch):
    headline = {
        "2001×2001 perfect": perfect(2001, 2001),
        "2001×2001, 30% walls": scattered(2001, 2001, 0.3),
        "2001×2001 empty": scattered(2001, 2001, 0),
    }
    for name, grid in headline.items():
        yield one_path(f"shortest, {name}", grid, 10)
    yield small_case()
    for name, grid in headline.items():
        yield distances_case(name, grid, 10)
    yield from scenarios(scratch)
    yield from weighted()

    odd = {
        "201×201 perfect": perfect(201, 201),
        "1001×1001 braided": perfect(1001, 1001, braid=0.5),
        "1001×1001 rooms": perfect(1001, 1001, algorithm="rooms"),
        "1001×1001 spiral": spiral(1001),
        "1001×1001, 38% walls": scattered(1001, 1001, 0.38),
        "5×200001 perfect": perfect(5, 200_001),
        "200001×5 perfect": perfect(200_001, 5),
    }
    for name, grid in odd.items():
        yield one_path(f"shortest, {name}", grid)
        yield distances_case(name, grid)
    yield from diagonals()
    yield one_path("shortest, 1001×1001, goal shut in", shut_in(1001))
    job = "a short query on 6001×6001"
    yield Case(job, short_queries(6001), {"on 101×101": short_queries(101)}, floor=True)

    usual = perfect(1001, 1001)
    for solver in PLAIN[1:]:
        case = one_path(f"{solver}, 1001×1001 perfect", usual, solver=solver)
        case.peers = {"pyastar2d": case.peers["pyastar2d"]}
        yield case
    for size in (21, 2001):
        maze = mk.Maze(*perfect(size, size))
        walls, file = np.array(maze.walls), scratch / f"{size}.txt"
        mk.save(maze, file)
        yield touching(f"shortest, {size}×{size} built", lambda m=maze: mk.solve(m), walls)
        yield touching(f"analyze, {size}×{size}", lambda m=maze: mk.analyze(m), walls)
        yield Case(f"command: analyze {size}×{size}", command("analyze", file))
        yield Case(f"command: solve {size}×{size}", command("solve", file, "--json"))
