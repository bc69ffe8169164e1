"""When the gas should arrive, worked out without running it."""

from typing import Any

import numpy as np

from mazekit.errors import MazeError
from mazekit.experiments.prediction import predict
from mazekit.playground.board import Board
from mazekit.playground.jobs import Check
from mazekit.render.geometry.base import size_in_squares

MAX_SQUARES = 2**18  #: A prediction cannot be stopped half-way, so it must be short.
_POINTS = 60  # of the curve


def forecast(board: Board, particles: int, arrival: int | None, check: Check) -> dict[str, Any]:
    """The first arrival's median and 90% range, its distribution, and where `arrival` lies."""
    if size_in_squares(board.maze) > MAX_SQUARES:
        raise MazeError("the maze is too large for a quick prediction: use mazekit predict")
    prediction = predict(board.maze, particles)
    if not prediction.solvable:
        raise MazeError("there is no path, so the gas never arrives")
    quantiles = []
    for share in (0.05, 0.5, 0.95):
        check()
        quantiles.append(float(prediction.quantile(share)))
    ticks = np.linspace(0, max(1.35 * quantiles[-1], 1.05 * (arrival or 0)), _POINTS)
    shares = np.mean(prediction.cdf_bounds(np.append(ticks, arrival or 0).round()), axis=0)
    return dict(zip(("early", "median", "late"), quantiles, strict=True)) | {
        "ticks": ticks.tolist(),
        "shares": shares[:-1].tolist(),
        "share": None if arrival is None else float(shares[-1]),
    }
