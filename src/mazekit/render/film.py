"""GIF and MP4 films. Each frame is written as soon as it is drawn."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Protocol

import numpy as np
from PIL import GifImagePlugin

from mazekit.core.maze import Maze
from mazekit.core.result import Result
from mazekit.errors import MazeError
from mazekit.kernels.arrays import Array
from mazekit.render.captions import filled_in
from mazekit.render.look import Look
from mazekit.render.motion import Carving, scenes
from mazekit.render.palette import CLEAR, FLOOR
from mazekit.render.raster import canvas_for
from mazekit.render.raster.canvas import Canvas, as_image
from mazekit.render.scene import NUMBERS, Scene


class Moving(Protocol):
    """Anything else that can be filmed, such as a cloud of particles."""

    @property
    def maze(self) -> Maze:
        """Where it moves."""

    def scenes(self, count: int) -> Iterator[Scene]:
        """So many views of it."""


Subject = Maze | Result | Carving | Moving

_GIF_FPS, _MP4_FPS = 20, 30
_H264 = (
    "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv420p "
    "-c:v libx264 -crf 21 -preset veryfast -movflags +faststart -f mp4"
)
_FILMED = {"path", "visited", "frontier", *NUMBERS}  # layers; the first two always show
_KEEP = 1  # the GIF disposal method that leaves a frame under the next


def write_gif(subject: Subject, target: Path, look: Look) -> None:
    """A looping GIF. Pillow's own writer would hold every frame, so this one uses its parts."""
    canvas, count, frames = _frames(subject, look, look.fps or _GIF_FPS)
    # Delays are whole hundredths of a second. Rounding their running total keeps the duration.
    delays = np.diff(np.linspace(0, look.duration * 100, count + 1).round()).astype(int) * 10
    before = np.full((canvas.height, canvas.width), CLEAR, np.uint8)
    with target.open("wb") as file:
        file.writelines(
            GifImagePlugin.getheader(as_image(before, canvas.theme), info={"loop": 0})[0]
        )
        for frame, delay in zip(frames, delays.tolist(), strict=True):
            corner, patch = _changes(before, frame)
            options = {"duration": delay, "transparency": CLEAR, "disposal": _KEEP}
            file.writelines(
                GifImagePlugin.getdata(as_image(patch, canvas.theme), corner, **options)
            )
            before = frame
        file.write(b";")


def write_mp4(subject: Subject, target: Path, look: Look) -> None:
    """H.264 in the pixel format that browsers and slide programs play."""
    from imageio_ffmpeg import get_ffmpeg_exe  # Its own writer never looks at the exit status.

    fps = look.fps or _MP4_FPS
    canvas, _, frames = _frames(subject, look, fps)
    even = (0, canvas.height % 2), (0, canvas.width % 2)  # H.264 stores colour for 2 x 2 pixels.
    size = f"{canvas.width + even[1][1]}x{canvas.height + even[0][1]}"
    source = f"-loglevel error -f rawvideo -pix_fmt rgb0 -s {size} -r {fps} -i -"
    line = [get_ffmpeg_exe(), *source.split(), *_H264.split(), "-y", f"file:{target}"]
    with Popen(line, stdin=PIPE, stderr=PIPE) as encoder:
        assert encoder.stdin
        try:
            with suppress(BrokenPipeError):  # It has failed, and says why below.
                for frame in frames:
                    image = as_image(np.pad(frame, even, constant_values=FLOOR), canvas.theme)
                    encoder.stdin.write(image.convert("RGB").tobytes("raw", "RGBX"))
            complaint = encoder.communicate()[1].decode(errors="replace")
        finally:
            encoder.kill()
    if encoder.returncode or complaint:
        cause = complaint.partition("\n")[0] or f"exit status {encoder.returncode}"
        raise OSError(f"ffmpeg failed: {cause}")


def _frames(subject: Subject, look: Look, fps: int) -> tuple[Canvas, int, Iterator[Array]]:
    if isinstance(subject, Maze):
        raise MazeError("a film needs something that moves: solve the maze, or film its carving")
    layers, count = look.layers or (), max(round(look.duration * fps), 1)
    if isinstance(subject, Carving):
        refused, series = set(layers), subject.carve(count)
    elif not isinstance(subject, Result):
        refused, series = set(layers), subject.scenes(count)
    else:
        refused, series = set(layers) - _FILMED, scenes(subject, count, layers)
        look = look.suited_to(subject)
    if refused:
        raise MazeError(f"this film cannot show the layer {min(refused)}: write a still")
    look = look._replace(caption=look.caption and filled_in(look.caption, subject.maze))
    canvas = canvas_for(subject.maze, look, film=True)
    return canvas, count, map(canvas.draw, series)


def _changes(before: Array, after: Array) -> tuple[tuple[int, int], Array]:
    """The (left, top) and the pixels of the box that changed, CLEAR where it did not."""
    same = before == after
    rows, cols = (np.flatnonzero(~same.all(axis=axis)).tolist() or [0] for axis in (1, 0))
    box = slice(rows[0], rows[-1] + 1), slice(cols[0], cols[-1] + 1)
    return (cols[0], rows[0]), after[box] | same[box].view(np.uint8) * np.uint8(CLEAR)
