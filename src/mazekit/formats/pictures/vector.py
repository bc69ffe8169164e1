"""SVG and PDF as pixels, drawn by resvg and PDFium, with nothing loaded from outside the file."""

import math
import re
import threading
from xml.etree import ElementTree

from PIL import Image

from mazekit.core.tables import require
from mazekit.errors import MazeError
from mazekit.formats.pictures.opening import decode, undecodable

_SIDE = 1600, 6000  # the least and the most pixels along the longer side
_UNITS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_EMBEDDED = re.compile(r"#|data:image/(png|jpe?g|gif|webp)[;,]")
_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe.


def svg(data: bytes) -> tuple[Image.Image, float]:
    """The drawing without its text, and its pixels for each of the file's."""
    resvg = require("resvg_py", "vector", "reading SVG")
    try:
        root = ElementTree.fromstring(data.lstrip())
        for element in root.iter():
            links = [name for name in element.attrib if name.endswith("href")]
            for name in [each for each in links if not _EMBEDDED.match(element.attrib[each])]:
                del element.attrib[name]
            element.attrib.pop("filter", None)  # Shadows and blurs are slow, and no walls.
        box = re.split(r"[\s,]+", root.get("viewBox", "").strip())[2:] or ["", ""]
        size = [_length(root.get(side, "")) for side in ("width", "height")]
        size = size if all(size) else [_length(each) for each in box]
        zoom = _zoom(max(size), len(data)) if all(size) else 1
        width, height = (max(round(each * zoom), 1) if all(size) else _SIDE[0] for each in size)
        text = ElementTree.tostring(root, "unicode")
        drawn = resvg.svg_to_bytes(text, width=width, height=height, dpi=96, skip_system_fonts=True)
    except (KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # A panic in Rust is no `Exception`.
        raise undecodable("SVG", error) from None
    return decode(bytes(drawn)), zoom


def pdf(data: bytes) -> tuple[Image.Image, float]:
    """The first page, and its pixels for each point."""
    pdfium = require("pypdfium2", "vector", "reading PDF")
    try:
        with _ONE_AT_A_TIME, pdfium.PdfDocument(data) as document:
            page = document[0]
            zoom = _zoom(max(page.get_size()), len(data))
            return page.render(scale=zoom).to_pil().convert("RGB"), zoom
    except (pdfium.PdfiumError, ValueError, MazeError) as error:
        raise undecodable("PDF", error) from None


def _length(text: str) -> float:
    found = re.fullmatch(r"\s*([\d.]+(?:e[+-]?\d+)?)\s*([a-z]*)\s*", text)
    return float(found[1]) * _UNITS.get(found[2], 0) if found else 0


def _zoom(side: float, size: int) -> float:
    """A whole number where that will do, so that lines keep to the pixels.

    A file of few bytes has few walls, so it needs few pixels, however large it claims to be.
    """
    most = min(max(16 * math.sqrt(size), 1.25 * _SIDE[0]), _SIDE[1])
    return min(math.ceil(_SIDE[0] / side), most / side)
