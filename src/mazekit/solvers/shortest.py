"""The default solver: whichever optimal method is quickest for the maze and the options."""

from mazekit.core.maze import Maze
from mazekit.core.search import Search
from mazekit.solvers.breadth_first import BreadthFirst


def shortest(maze: Maze) -> Search:
    """A search that will find a shortest path."""
    return BreadthFirst(maze)
