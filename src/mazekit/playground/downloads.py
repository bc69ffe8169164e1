"""The files that the page offers."""

import io
from typing import Any

import numpy as np

from mazekit.errors import MazeError
from mazekit.playground.board import Board
from mazekit.playground.racing import Trial
from mazekit.render.saving import look_for, save

OF_THE_BOARD = ("maze", "mud")
OF_A_RACE = ("png", "svg", "pdf", "html")


def board_file(board: Board, kind: str) -> tuple[str, bytes]:
    """The name and the bytes of the maze, or of its mud as `--costs` reads it."""
    file = io.BytesIO()
    if kind == "mud":
        np.save(file, board.mud)
        return "mud.npy", file.getvalue()
    maze, format = board.maze, "blocks" if board.maze.on_squares else "json"
    if maze.on_squares and board.costs and np.isin(board.mud, range(1, 10)).all():
        maze, format = maze.with_costs(board.mud), "digits"
    save(maze, file, format)
    return "maze.txt" if maze.on_squares else "maze.json", file.getvalue()


def race_file(trial: Trial, kind: str, theme: str) -> tuple[str, bytes]:
    """The race page, or the first solver's answer as a picture or a PDF."""
    if trial.race is None:
        raise MazeError(trial.errors[0]["message"] if trial.errors else "choose a solver first")
    look: dict[str, Any] = {"style": trial.board.plan.style}
    if kind == "html":
        page = trial.race.page(look_for("html", look), trial.board.plan.name)
        return "race.html", page.encode()
    file, look["theme"] = io.BytesIO(), "light" if kind == "pdf" else theme  # Paper is white.
    save(trial.race.results[0], file, kind, **look)
    return f"maze.{kind}", file.getvalue()
