import subprocess
import sys
from types import SimpleNamespace

import networkx
import numpy as np
import pytest
from maze_samples import lattice_maze, noise_maze
from scipy.sparse import csgraph

import mazekit as mk
from mazekit import MazeError

MAZE = lattice_maze(np.random.default_rng(1), 6, 9, loops=0.2)


def test_graphs_agree_with_the_solver_and_come_back():
    rng = np.random.default_rng(2)
    for _ in range(40):
        maze = noise_maze(rng, *rng.integers(2, 9, 2))
        reach = mk.distances(maze)
        graph, matrix = mk.to_networkx(maze), mk.to_scipy(maze)
        by_networkx = networkx.shortest_path_length(graph, maze.start)
        assert by_networkx == {at: moves for at, moves in np.ndenumerate(reach) if moves >= 0}
        by_scipy = csgraph.dijkstra(matrix, indices=np.ravel_multi_index(maze.start, maze.shape))
        assert np.array_equal(np.nan_to_num(by_scipy, posinf=-1), reach.ravel())
        assert mk.from_networkx(graph) == maze
        alone = np.zeros(maze.shape, bool)
        for position in networkx.isolates(graph):
            alone[position] = True
        assert np.array_equal(mk.from_scipy(matrix, maze.shape).walls, maze.walls | alone)


def test_a_spanning_tree_of_cells():
    tree = networkx.random_spanning_tree(networkx.grid_2d_graph(3, 4), seed=1)
    maze = mk.from_networkx(tree, (1, 1), (5, 7), cells=True)
    assert mk.solve(maze).length == 2 * networkx.shortest_path_length(tree, (0, 0), (2, 3))
    matrix = networkx.to_scipy_sparse_array(tree, sorted(tree))
    assert mk.from_scipy(matrix, (3, 4), (1, 1), (5, 7), cells=True) == maze
    with pytest.raises(MazeError, match="cells=True"):
        mk.from_networkx(tree)


def test_connection_lists():
    passages = mk.to_connection_list(MAZE)
    assert (passages.shape, passages.dtype) == ((2, 6, 9), bool)
    for row, col in np.ndindex(6, 9):
        assert passages[0, row, col] != MAZE.walls[2 * row + 2, 2 * col + 1]
        assert passages[1, row, col] != MAZE.walls[2 * row + 1, 2 * col + 2]
    start, end = np.array([MAZE.start, MAZE.goal]) // 2
    theirs = SimpleNamespace(connection_list=passages, start_pos=start, end_pos=end)
    assert mk.from_connection_list(theirs) == MAZE


def test_mazelib_solves_ours_and_we_solve_its():
    mazelib = pytest.importorskip("mazelib")
    from mazelib.generate.Prims import Prims
    from mazelib.solve.BacktrackingSolver import BacktrackingSolver

    made = mazelib.Maze(1)
    made.generator = Prims(5, 6)
    made.generate()
    made.generate_entrances()
    perfect = lattice_maze(np.random.default_rng(3), 5, 6)
    for theirs in (made, mk.to_mazelib(perfect)):
        theirs.solver = BacktrackingSolver()
        theirs.solve()
        assert mk.solve(mk.from_mazelib(theirs)).length == len(theirs.solutions[0]) + 1
    assert mk.from_mazelib(mk.to_mazelib(MAZE)) == MAZE


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mk.from_connection_list(np.ones((2, 2, 2))), "last row"),
        (lambda: mk.from_connection_list("maze"), "array of booleans"),
        (lambda: mk.from_connection_list(np.zeros((3, 3))), "shape"),
        (lambda: mk.to_connection_list(mk.Maze(np.zeros((4, 4)))), "no lattice"),
        (lambda: mk.from_networkx(networkx.path_graph(3)), r"\(row, col\)"),
        (lambda: mk.from_networkx(networkx.Graph([((0, 0), (1, 1))])), "neighbours"),
        (lambda: mk.from_networkx(networkx.empty_graph([(10**9, 10**9)])), "limit"),
        (lambda: mk.from_scipy(mk.to_scipy(MAZE), (3, 3)), "9 each way"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(MazeError, match=cause):
        call()


def test_no_other_library_is_imported_until_it_is_asked_for():
    code = (
        "import sys, mazekit as mk; mk.to_networkx; mk.dumps(mk.loads('S.E'));"
        "sys.exit(bool({'networkx', 'scipy', 'mazelib', 'PIL', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
