"""The law of the gas's exit tick, without simulating."""

import math

import numpy as np

from mazekit.core.maze import Maze
from mazekit.gas.prediction.elimination import Elimination
from mazekit.gas.prediction.network import network_of


def mean_exit_time(maze: Maze) -> float:
    """One walker's expected ticks from the start to a goal; infinite if there is no path."""
    network = network_of(maze)
    if network is None:
        return 0.0
    if not network.exits.any():
        return math.inf
    return float(
        Elimination(network.links, network.exits).solve(np.full(len(network.links), 4.0))[0]
    )
