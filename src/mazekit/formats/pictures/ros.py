"""Robots' occupancy maps, by the rules of ROS's map_server. Each pixel is a square."""

import math
from typing import Any

import numpy as np
import yaml
from PIL import Image

from mazekit.core.maze import Maze
from mazekit.core.source import Picture, Placement, World
from mazekit.errors import MazeError, brief, one_of
from mazekit.formats.ends import Request, with_ends
from mazekit.formats.pictures.opening import decode, undecodable
from mazekit.formats.sources import content
from mazekit.kernels.arrays import Array

UNKNOWN = 205  # the grey in which map_saver writes unknown space

_MAX_BYTES = 2**16


def read(data: bytes, request: Request) -> Maze:
    """The map that a YAML file describes."""
    if len(data) > _MAX_BYTES:
        raise MazeError(f"a ROS map's YAML file may have at most {_MAX_BYTES:,} bytes")
    try:
        fields = yaml.load(data, yaml.BaseLoader)  # It gives only text, lists and dicts.
    except (yaml.YAMLError, RecursionError) as error:
        raise undecodable("ROS map", error) from None
    if not isinstance(fields, dict) or not isinstance(name := fields.get("image"), str):
        raise MazeError("a ROS map's YAML file needs a line such as image: map.pgm")
    if request.wall:
        raise MazeError("a ROS map says what is wall in its YAML file, so it takes no --wall")
    resolution, free, occupied = (
        _number(key, fields.get(key)) for key in ("resolution", "free_thresh", "occupied_thresh")
    )
    if resolution <= 0 or not isinstance(pose := fields.get("origin"), list) or len(pose) != 3:
        raise MazeError("a ROS map needs a resolution above 0, and an origin: [x, y, yaw]")
    x, y, yaw = (_number("origin", each) for each in pose)
    negate = bool(_number("negate", fields.get("negate", "0")))
    mode = fields.get("mode", "trinary")
    mode = one_of("map mode", mode if isinstance(mode, str) else "", ("trinary", "scale", "raw"))
    if request.folder is None:
        raise MazeError("a ROS map's image lies beside its YAML file, so load it by its path")
    file = content(request.folder / name, only_files=True)
    maze = occupancy(decode(file), request, free, occupied, negate, mode)
    maze.source.world = World(resolution, (x, y, yaw), maze.shape[0])
    return maze


def occupancy(
    image: Image.Image,
    request: Request,
    free: float = 0.196,
    occupied: float = 0.65,
    negate: bool = False,
    mode: str = "trinary",
) -> Maze:
    """A map's image as a maze. The defaults are those that map_saver writes."""
    grey, alpha = _shades(image)
    shade = (3 * grey + alpha) / 4 if mode == "trinary" and alpha is not None else grey
    chance = shade / 100 if mode == "raw" else shade / 255 if negate else (255 - shade) / 255
    unknown = (chance >= free) & (chance <= occupied) if mode == "trinary" else chance > 1
    if mode == "scale" and alpha is not None:
        unknown = alpha < 255
    # Common settings would make map_saver's unknown space free, and a robot would cross it.
    graded = mode == "scale" and np.isin(grey, (UNKNOWN - 1, UNKNOWN + 1)).any()
    if not (mode == "raw" or negate or graded):
        unknown |= (grey == UNKNOWN) & (chance <= occupied)
    maze = Maze(np.where(unknown, request.unknown != "open", chance > occupied))
    rows, cols = np.ogrid[: image.height, : image.width]
    maze.source.picture = Picture(image, Placement(rows + 0.5, cols + 0.5, max(image.size) / 100))
    return with_ends(maze, request, use_gaps=False)


def _shades(image: Image.Image) -> tuple[Array, Array | None]:
    """The mean of each pixel's colours from 0 to 255, and its opacity if there is any."""
    if image.mode.startswith("I"):
        return np.asarray(image) / 257, None
    if image.mode == "L" and not image.has_transparency_data:
        return np.asarray(image, float), None
    pixels = np.asarray(image.convert("RGBA"))
    return pixels[..., :3].mean(axis=2), pixels[..., 3] if image.has_transparency_data else None


def _number(key: str, text: Any) -> float:
    try:
        if math.isfinite(number := float({"true": 1, "false": 0}.get(text.lower(), text))):
            return number
    except (ValueError, AttributeError):
        pass
    found = brief(text) if isinstance(text, str) else "none"
    raise MazeError(f"a ROS map's {key} must be a number, but this file has {found}")
