"""To and from other libraries' mazes and graphs. None of them is imported until it is needed."""

import operator
from typing import Any

import numpy as np

from mazekit.core.ends import End, Ends
from mazekit.core.maze import Maze, as_maze
from mazekit.errors import MazeError, brief, whole
from mazekit.formats.edges import from_edges, to_edges
from mazekit.formats.ends import Request, with_ends
from mazekit.kernels.arrays import Array
from mazekit.tilings.square import Position, Shape, check_size

_INSTEAD = "to_networkx and to_scipy take any tiling"


def from_mazelib(source: Any, start: End | None = None, goal: Ends | None = None) -> Maze:
    """The maze of a mazelib `Maze`. An entrance that mazelib puts in the outer wall is opened.

    source: a mazelib `Maze`, or its grid.
    start, goal: replace its own ends.
    """
    grid = getattr(source, "grid", source)
    if grid is None:
        raise MazeError("the mazelib maze has no grid yet: call its generate() first")
    walls = np.array(Maze(grid))
    ends = [getattr(source, name, None) for name in ("start", "end")]
    for row, col in (end for end in ends if end is not None):
        walls[row : row + 1, col : col + 1] = False
    return Maze(walls, *ends).with_ends(start, goal)


def to_mazelib(maze: Maze) -> Any:
    """A mazelib `Maze` with the same grid, start and first goal, ready for its solvers."""
    import mazelib

    maze = as_maze(maze)
    maze.require_squares("mazelib", _INSTEAD)
    other = mazelib.Maze()
    other.grid = maze.walls.astype(np.int8)
    other.start, other.end = maze.start, maze.goal
    return other


def from_connection_list(source: Any, start: End | None = None, goal: Ends | None = None) -> Maze:
    """The maze of one of maze-dataset's.

    source: such a maze, or its `connection_list`: 2 × rows × cols of passages down and right. Its
        `start_pos` and `end_pos` are cells, and become squares.
    start, goal: squares that replace those ends.

    >>> print(from_connection_list([[[0, 0]], [[1, 0]]]))
    #####
    #   #
    #####
    """
    passages = _as_array(getattr(source, "connection_list", source))
    if passages.ndim != 3 or len(passages) != 2 or not passages.size:
        raise MazeError(f"a connection list has the shape (2, rows, cols), not {passages.shape}")
    down, right = passages != 0
    if down[-1].any() or right[:, -1].any():
        raise MazeError("the connection list has a passage out of its last row or column")
    across = np.pad(~down, ((1, 0), (0, 0)), constant_values=True)
    maze = from_edges(across, np.pad(~right, ((0, 0), (1, 0)), constant_values=True))
    first, last = (_square_of(getattr(source, name, None)) for name in ("start_pos", "end_pos"))
    return with_ends(maze, Request(start, goal), first, [last] if last else [], use_gaps=False)


def to_connection_list(maze: Maze) -> Array:
    """maze-dataset's bool array of passages. Gaps in the border have no place in it."""
    (maze := as_maze(maze)).require_squares("a connection list", _INSTEAD)
    across, down = to_edges(maze, "a connection list")
    passages = np.stack([~across[1:], ~down[:, 1:]])
    passages[0, -1] = passages[1, :, -1] = False
    return passages


def to_scipy(maze: Maze) -> Any:
    """The symmetric adjacency matrix as a CSR array. Positions are numbered in reading order.

    If the maze carries costs, each entry is the cost of entering its column's position.

    >>> to_scipy(Maze([[0, 0, 1]])).toarray().tolist()
    [[0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 0.0]]
    """
    maze = as_maze(maze)
    matrix = _adjacency(maze)
    if maze.costs is not None:
        matrix.data = maze.costs.ravel()[matrix.indices]
    return matrix


def _adjacency(maze: Maze) -> Any:
    from scipy.sparse import csr_array

    if not maze.on_squares:
        ends = (np.ravel_multi_index(tuple(each.T), maze.shape) for each in _moves(maze))
        tails, heads = ends
        return csr_array((np.ones(len(tails)), (tails, heads)), shape=(maze.walls.size,) * 2)
    floor, cols = ~maze.walls, maze.shape[1]
    moves = np.zeros((*maze.shape, 4), bool)  # up, left, right, down: by rising number
    moves[1:, :, 0] = moves[:-1, :, 3] = floor[1:] & floor[:-1]
    moves[:, 1:, 1] = moves[:, :-1, 2] = floor[:, 1:] & floor[:, :-1]
    kind: Any = np.int32 if moves.size < 2**31 else np.int64
    found: Array = np.flatnonzero(moves).astype(kind)
    neighbours = (found >> 2) + np.array([-cols, -1, 1, cols], kind).take(found & 3)
    firsts = np.zeros(floor.size + 1, kind)
    np.cumsum(np.bitwise_count(moves.view(np.uint32)), dtype=kind, out=firsts[1:])
    return csr_array((np.ones(len(found)), neighbours, firsts), shape=(floor.size, floor.size))


def from_scipy(
    matrix: Any,
    shape: Shape,
    start: End | None = None,
    goal: Ends | None = None,
    *,
    cells: bool = False,
) -> Maze:
    """The maze of an adjacency matrix.

    matrix: sparse or dense. Its nodes are squares, and one with no entry is a wall.
    shape: the rows and columns over which the nodes are numbered, row by row.
    start, goal: the ends, as squares.
    cells: the nodes are the cells of a lattice, as in a spanning tree of a grid, and a missing
        edge is a wall.
    """
    from scipy.sparse import coo_array

    if np.shape(shape) != (2,):
        raise MazeError(f"shape must be (rows, cols), not {brief(shape)}")
    rows, cols = whole("rows", shape[0]), whole("cols", shape[1])
    check_size(rows, cols)
    if getattr(matrix, "shape", None) != (rows * cols, rows * cols):
        raise MazeError(f"the matrix for {rows} x {cols} nodes must be {rows * cols:,} each way")
    ends = coo_array(matrix).nonzero()
    tails, heads = (np.stack(np.divmod(each, cols), axis=1) for each in ends)
    floor = np.full((rows, cols), cells)
    floor.flat[np.concatenate(ends)] = True
    return _from_graph(floor, tails, heads, cells).with_ends(start, goal)


def to_networkx(maze: Maze) -> Any:
    """A graph of the open positions, with the shape and ends in `graph.graph`.

    If the maze carries costs, it is directed, and an edge's `weight` is that of entering its head.
    """
    import networkx

    maze = as_maze(maze)
    kind = networkx.Graph if maze.costs is None else networkx.DiGraph
    graph = kind(shape=maze.shape, start=maze.start, goals=maze.goals)
    graph.add_nodes_from(_as_tuples(np.argwhere(~maze.walls)))
    if not maze.on_squares:
        graph.graph["tiling"] = maze.tiling.size_in_words()
    tails, heads = _moves(maze, both_ways=maze.costs is not None)
    ends = _as_tuples(tails), _as_tuples(heads)
    if maze.costs is None:
        graph.add_edges_from(zip(*ends, strict=True))
    else:
        graph.add_weighted_edges_from(zip(*ends, maze.costs[tuple(heads.T)].tolist(), strict=True))
    return graph


def from_networkx(
    graph: Any, start: End | None = None, goal: Ends | None = None, *, cells: bool = False
) -> Maze:
    """The maze of a networkx graph.

    graph: its nodes are the open squares, as `(row, col)`.
    start, goal: replace any ends that `to_networkx` left in it.
    cells: the nodes are the cells of a lattice, as in a spanning tree of `grid_2d_graph`, and a
        missing edge is a wall.
    """
    if tiling := getattr(graph, "graph", {}).get("tiling"):
        raise MazeError(f"from_networkx makes squares, not {tiling}; keep such a maze as .json")
    try:
        nodes = [(operator.index(row), operator.index(col)) for row, col in graph.nodes]
        places = np.array(nodes, np.int64).reshape(-1, 2)
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise MazeError("give a networkx graph whose nodes are (row, col) pairs") from None
    if places.min(initial=0) < 0:
        raise MazeError("the graph has a node with a negative row or column")
    saved = {} if cells else graph.graph
    rows, cols = np.maximum(places.max(axis=0, initial=-1) + 1, saved.get("shape", 0)).tolist()
    check_size(rows, cols)
    floor = np.zeros((rows, cols), bool)
    floor[tuple(places.T)] = True
    edges = np.array(list(graph.edges()), np.int64).reshape(-1, 2, 2)
    maze = _from_graph(floor, edges[:, 0], edges[:, 1], cells)
    goals = [each for each in saved.get("goals", ()) if each in graph]
    first = saved.get("start") if saved.get("start") in graph else None
    return with_ends(maze, Request(start, goal), first, goals, use_gaps=False)


def _from_graph(floor: Array, tails: Array, heads: Array, cells: bool) -> Maze:
    steps = np.abs(tails - heads).sum(axis=1)
    if (far := steps > 1).any():
        tail, head = (tuple(each[far.argmax()].tolist()) for each in (tails, heads))
        raise MazeError(f"the edge from {tail} to {head} does not join neighbours")
    rows, cols = floor.shape
    check_size(*((2 * rows + 1, 2 * cols + 1) if cells else floor.shape))
    lattice = np.ones((2 * rows + 1, 2 * cols + 1), bool)
    lattice[1::2, 1::2] = ~floor
    lattice[tuple((tails + heads + 1).T)] = False
    if cells:
        return Maze(lattice)
    if np.count_nonzero(~lattice) - np.count_nonzero(floor) < _neighbours(floor):
        raise MazeError(
            "two neighbouring nodes have no edge, which squares cannot show; if the nodes are"
            " the cells of a lattice, pass cells=True"
        )
    return Maze(~floor)


def _neighbours(floor: Array) -> int:
    return int((floor[1:] & floor[:-1]).sum() + (floor[:, 1:] & floor[:, :-1]).sum())


def _moves(maze: Maze, both_ways: bool = True) -> tuple[Array, Array]:
    """The positions that each move leaves and reaches."""
    indices = np.flatnonzero(maze.grid == 0)
    links = maze.links(indices)
    tails, ways = np.nonzero(links > (0 if both_ways else indices[:, None]))
    return maze.tiling.to_positions(indices[tails]), maze.tiling.to_positions(links[tails, ways])


def _as_tuples(positions: Array) -> list[Position]:
    return list(zip(*positions.T.tolist(), strict=True))


def _square_of(cell: Any) -> Position | None:
    return None if cell is None else (2 * int(cell[0]) + 1, 2 * int(cell[1]) + 1)


def _as_array(given: Any) -> Array:
    try:
        return np.asarray(given, np.int8) if not isinstance(given, np.ndarray) else given
    except (TypeError, ValueError, OverflowError):
        raise MazeError(f"a connection list is an array of booleans, not {brief(given)}") from None
