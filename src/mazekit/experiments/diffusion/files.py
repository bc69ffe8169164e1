"""Writing a cloud: its data, its plots or its film, by the file's suffix."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from mazekit.core.files import replacing
from mazekit.core.maze import Maze
from mazekit.core.tables import check_options, resolve
from mazekit.errors import MazeError, one_of
from mazekit.experiments.diffusion.cloud import Cloud
from mazekit.experiments.saving import PLOTS, Kinds, kind_of, panels_named
from mazekit.render import saving
from mazekit.render.look import choose
from mazekit.render.saving import FILMS, look_for

TABLES = ("particles", "msd", "density")
PANELS = ("density", "msd", "arrivals")

_FILM = ("style", "theme", "title", "scale", "duration", "fps")
KINDS: Kinds = {"csv": ("table",), "npz": (), "json": (), **PLOTS, **dict.fromkeys(FILMS, _FILM)}
_ARRAYS = "starts positions arrivals exits density times msd msd_error displacement out"
_ROWS = 1 << 16  # of a CSV file, made at a time


def check(maze: Maze, kind: str, options: dict[str, Any]) -> None:
    """Refuse now what could not be written after long work."""
    check_options(kind, options, KINDS[kind])
    one_of("table", options.get("table", TABLES[0]), TABLES)
    panels_of(maze, options.get("panels"))
    look = choose({name: it for name, it in options.items() if name in _FILM})
    if kind in FILMS:
        look_for(kind, options)
        resolve("render.raster:canvas_for")(maze, look, True)


def panels_of(maze: Maze, given: Any) -> list[str]:
    """The panels that are asked for; with none, all that apply."""
    panels = panels_named(given, PANELS if given else PANELS[: 2 + bool(maze.goals)])
    if "arrivals" in panels and not maze.goals:
        raise MazeError("the panel arrivals needs a maze with a goal")
    return panels


def save(cloud: Cloud, target: Any, format: str | None, given: dict[str, Any]) -> None:
    """`Cloud.save`."""
    kind = kind_of(KINDS, target, format)
    options = {name: it for name, it in given.items() if it is not None}
    check(cloud.maze, kind, options)
    with replacing(target) as draft:
        if kind in FILMS:
            film = resolve("experiments.diffusion.film:Film")(cloud)
            resolve(saving.KINDS[kind].address)(film, draft, look_for(kind, options))
        elif kind == "csv":
            table = one_of("table", options.get("table", TABLES[0]), TABLES)
            _write_csv(_columns(cloud, table), draft)
        elif kind == "json":
            draft.write_text(json.dumps(cloud.to_dict()) + "\n")
        elif kind == "npz":
            arrays = {name: getattr(cloud, name) for name in _ARRAYS.split()}
            facts: Any = {name: it for name, it in cloud.to_dict().items() if np.isscalar(it)}
            facts["goals"] = cloud.maze.goals
            facts["drift"] = "{}:{}".format(*cloud.drift) if cloud.drift else ""
            with draft.open("wb") as file:
                np.savez(file, **facts | arrays)
        else:
            draft.write_bytes(resolve("experiments.diffusion.plots:encode")(cloud, kind, **options))


def _columns(cloud: Cloud, table: str) -> dict[str, Any]:
    axes = ("ring", "place") if cloud.maze.tiling.name == "polar" else ("row", "col")
    names = ("level", *axes)[-len(cloud.maze.shape) :]
    if table == "msd":
        spread = {"tick": cloud.times, "msd": cloud.msd, "msd_error": cloud.msd_error}
        down, across = cloud.displacement.T
        return spread | {"down": down, "across": across, "out": cloud.out}
    if table == "density":
        where = np.nonzero(cloud.density)
        return dict(zip(names, where, strict=True)) | {"particles": cloud.density[where]}
    columns = {"particle": np.arange(cloud.particles)}
    columns |= zip((f"start_{name}" for name in names), cloud.starts.T, strict=True)
    columns |= zip(names, cloud.positions.T, strict=True)
    return columns | {"arrival": cloud.arrivals, "exit": cloud.exits}


def _write_csv(columns: dict[str, Any], draft: Path) -> None:
    line = ",".join(["%s"] * len(columns)) + "\n"
    with draft.open("w", newline="") as file:
        file.write(line % tuple(columns))
        for low in range(0, len(next(iter(columns.values()))), _ROWS):
            parts = (column[low : low + _ROWS].tolist() for column in columns.values())
            file.write("".join(map(line.__mod__, zip(*parts, strict=True))))
