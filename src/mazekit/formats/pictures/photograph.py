"""Making a photograph like a scan: even light, and walls that run level and upright."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageOps
from scipy import ndimage

from mazekit.core.source import Placement
from mazekit.formats.outline import bounds
from mazekit.formats.pictures import lattice
from mazekit.formats.pictures.colours import INK
from mazekit.formats.pictures.pitch import periods, width
from mazekit.formats.pictures.plausibility import Reading, is_closed
from mazekit.kernels.arrays import Array

_ALIGNED = 0.55  # of the edges run one of two ways, if the maze is of squares


def lighter_or_darker(image: Image.Image) -> str:
    """Whether the strokes are "light" or "dark". The ground is the commoner shade near them."""
    grey = np.asarray(image.convert("L").reduce(max(image.size) // 400 + 1), np.float32)
    detail = (grey - ndimage.uniform_filter(grey, max(grey.shape) // 20 + 1))[_middle(grey)]
    return "light" if (detail**3).mean() > detail.std() ** 3 / 2 else "dark"


def evened(image: Image.Image, shade: str, parts: int, page_only: bool) -> Image.Image:
    """An RGB picture with its paper white and its ink black, whatever the light.

    The paper is what is left once all dark strokes narrower than 1 / `parts` of the picture are
    closed over. Shadows and the table are wider, so they turn white with it.
    """
    if shade == "light":
        return ImageOps.invert(evened(ImageOps.invert(image), "dark", parts, page_only))
    grey = np.asarray(image.convert("L").reduce(max(image.size) // 700 + 1))
    paper = ndimage.grey_closing(ndimage.uniform_filter(grey, 2), max(grey.shape) // parts + 2)
    rgb = np.asarray(image.resize((32, 32), Image.Resampling.BOX)) + np.float32(1)
    tint = np.median(rgb[_middle(rgb[..., 0])], axis=(0, 1))
    tint /= tint @ (0.3, 0.59, 0.11)  # the paper's colour, at a brightness of 1
    lit = Image.fromarray((paper[..., None] * tint).clip(0, 255).astype(np.uint8))
    light = np.asarray(lit.resize(image.size, Image.Resampling.BILINEAR))
    darkness = 1 - np.asarray(image) / np.maximum(light, np.float32(16))
    if page_only:
        darkness *= _page(image)[..., None]
    inked = darkness[::2, ::2].min(axis=2)
    grain, ink = np.quantile(inked[_middle(inked)], (0.3, 0.98))
    # Ink is paler where the page is far away or out of focus.
    near = ndimage.uniform_filter(
        ndimage.maximum_filter(inked, len(inked) // 12 + 1), len(inked) // 12 + 1
    )
    contrast = np.maximum((0.8 * near).clip(ink / 2, ink) - grain, 0.08).astype(np.float32)
    gain = np.asarray(Image.fromarray(255 / contrast).resize(image.size, Image.Resampling.NEAREST))
    darkness = (darkness - np.float32(grain)) * gain[..., None]
    return Image.fromarray((255 - darkness.clip(0, 255)).astype(np.uint8))


def _page(image: Image.Image) -> Array:
    """The paper in the middle of a photograph: of one tint, and no darker than shade makes it."""
    small = np.asarray(image.resize((128, 128), Image.Resampling.BOX))
    colour = ndimage.grey_closing(small, (7, 7, 1)) + 1.0
    ratio = colour / np.median(colour[_middle(colour[..., 0])], axis=(0, 1))
    alike = (ratio.min(axis=2) > 0.8 * ratio.max(axis=2)) & (ratio.min(axis=2) > 0.4)
    page = Image.fromarray(ndimage.binary_fill_holes(alike))
    return np.asarray(page.resize(image.size, Image.Resampling.NEAREST))


def readings(strength: Array, figure: Array) -> Iterator[Reading]:
    """The closed lattices that a figure shows once it is straightened."""
    for mesh in _meshes(strength, figure):
        level = ndimage.map_coordinates(strength, mesh, order=1)
        strokes = ndimage.map_coordinates(figure, mesh, order=0)
        if (found := lattice.read(level, bounds(strokes), strokes)) and is_closed(found.walls):
            ys, xs, passage, _ = found.placement
            at = np.array(np.broadcast_arrays(ys, xs)) - 0.5
            ys, xs = (ndimage.map_coordinates(each, at, order=1, mode="nearest") for each in mesh)
            yield found._replace(placement=Placement(ys + 0.5, xs + 0.5, passage))


def _meshes(strength: Array, figure: Array) -> Iterator[Array]:
    """For the figure as seen from straight above, the (y, x) that each pixel comes from.

    First comes the view with perspective and the paper's curl undone, then perspective alone.
    """
    if (mesh := _without_perspective(figure, strength)) is None:
        return
    ink = ndimage.map_coordinates(figure, mesh, order=0)
    grid = np.indices(ink.shape, np.float32)
    grid += _drift(ink.T).T, _drift(ink)
    yield np.array([ndimage.map_coordinates(at, grid, order=1, mode="nearest") for at in mesh])
    yield mesh


def _without_perspective(figure: Array, strength: Array) -> Array | None:
    box = bounds(figure)
    corridor = width(~figure[box])
    step = int(corridor // 12) + 1
    part = np.pad(np.where(figure[box], strength[box].clip(INK) - INK, 0), 4 * step)
    small = np.asarray(Image.fromarray(part).reduce(step), np.float32)
    normals = np.array([ndimage.gaussian_filter(small, 1.5, order) for order in ((1, 0), (0, 1))])
    steep = np.hypot(*normals)
    at = np.argwhere(steep > steep.max() / 4)
    if len(at) < 200:
        return None
    at = at[:: len(at) // 20_000 + 1]
    scale, middle = np.ptp(at) / 2, at.mean(axis=0)
    found = _vanishing_points((at - middle) / scale, (normals[:, *at.T] / steep[*at.T]).T)
    if found is None:
        return None
    projection = np.c_[found.T, (0, 0, 1)]
    flat = np.linalg.solve(projection, np.c_[(at - middle) / scale, np.ones(len(at))].T)
    if flat[2].min() < 0.3:  # The horizon is in view.
        return None
    flat, pixel = flat[:2] / flat[2], 1 / (scale * step)
    margin = (corridor / 2 + 4) * pixel
    down, across = (np.arange(each.min() - margin, each.max() + margin, pixel) for each in flat)
    y, x, depth = (np.add.outer(a * down + c, b * across, dtype="f4") for a, b, c in projection)
    corner = (middle - 3.5) * step - 0.5 + (box[0].start, box[1].start)
    return np.array([y, x]) / np.maximum(depth, 0.1) / pixel + corner[:, None, None]  # type: ignore[no-any-return]


def _vanishing_points(points: Array, normals: Array) -> Array | None:
    """Where the upright edges meet, and the level ones, in homogeneous coordinates.

    Each edge pixel gives a line. The fit is least squares, again and again with less weight
    on the lines that miss.
    """
    lines = np.c_[normals, -(normals * points).sum(axis=1)]
    turn = np.angle(((normals @ (1, 1j)) ** 4).sum()) / 4
    found = np.array([[np.cos(turn), np.sin(turn), 0], [-np.sin(turn), np.cos(turn), 0]])
    for tolerance in np.geomspace(0.4, 0.04, 12):
        towards = found[:, None, :2] - found[:, None, 2:] * points
        misses = np.abs(found @ lines.T) / np.linalg.norm(towards, axis=2)
        for family, miss in enumerate(misses):
            weights = (misses.argmin(axis=0) == family) / (1 + (miss / tolerance) ** 2) ** 2
            best = np.linalg.eigh(lines.T * weights @ lines)[1][:, 0]
            if np.hypot(*best[:2]) < 0.5:  # They meet within the figure, as spokes do.
                return None
            found[family] = best / np.copysign(np.hypot(*best[:2]), best[family])
    square = abs(np.linalg.det(found[:, :2])) > 0.7
    return found if square and (misses.min(axis=0) < 0.2).mean() > _ALIGNED else None


def _drift(ink: Array) -> Array:
    """How far right of an even pitch the upright walls are, from the local phase of their edges."""
    if not (found := periods(ink[_middle(ink)], 0.3)):
        return np.zeros(ink.shape, np.float32)
    pitch = max(found, key=lambda each: each.coherence * each.pitch**0.3).pitch
    ys, xs = np.nonzero(ink[:, 1:] > ink[:, :-1])
    wave = np.zeros(np.ceil(np.divide(ink.shape, pitch)).astype(int), complex)
    np.add.at(
        wave, tuple((np.array([ys, xs]) / pitch).astype(int)), np.exp(2j * np.pi * xs / pitch)
    )
    phase = np.unwrap(np.angle(ndimage.gaussian_filter(wave, 1.2, mode="constant")))
    spine = phase[:, phase.shape[1] // 2]
    phase += (np.unwrap(spine) - spine)[:, None]
    shift = Image.fromarray(((phase - np.median(phase)) * pitch / (2 * np.pi)).astype(np.float32))
    box = 0, 0, ink.shape[1] / pitch, ink.shape[0] / pitch
    return np.asarray(shift.resize(ink.shape[::-1], Image.Resampling.BILINEAR, box))


def _middle(pixels: Array) -> tuple[slice, ...]:
    return tuple(slice(size // 4, size - size // 4) for size in pixels.shape)
