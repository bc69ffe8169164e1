"""SVG and PDF are read as the pictures that they draw, and load nothing else."""

import base64
import io
import sys

import numpy as np
import pytest
from maze_samples import encoded, lattice_maze, picture_of

import mazekit as mk
from mazekit.formats import in_its_own_terms
from mazekit.formats.pictures import vector

MAZE = lattice_maze(np.random.default_rng(3), 5, 7, gaps=True)


def svg(size='width="150" height="110"', extra="", head=""):
    lines = [
        f'<path d="M{5 + col // 2 * 20} {5 + row // 2 * 20}{"v" if row % 2 else "h"}20"/>'
        for row, col in np.argwhere(MAZE.walls)
        if (row + col) % 2
    ]
    return (
        f'{head}<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink"'
        f' {size}><g stroke="black" stroke-width="2">{"".join(lines)}</g>{extra}</svg>'
    )


@pytest.mark.parametrize(
    "size", ['width="150" height="110"', 'viewBox="0,0,150,110" width="100%" height="100%"']
)
def test_svg_gives_pixels_in_its_own_units(size):
    maze = mk.loads(svg(size, head='\ufeff<?xml version="1.0"?>\n<!-- a maze -->\n'))
    assert maze == MAZE
    result = mk.solve(maze)
    assert np.abs(in_its_own_terms(result)["pixels"] - (5 + 10 * result.path)).max() <= 1


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_what_we_draw_reads_back(kind):
    mk.save(MAZE, file := io.BytesIO(), kind)
    assert mk.loads(file.getvalue()) == MAZE


def test_only_an_embedded_image_is_drawn(tmp_path):
    other = lattice_maze(np.random.default_rng(4), 5, 7, gaps=True)
    (file := tmp_path / "other.png").write_bytes(data := encoded(picture_of(other, 20, 2, 4)))
    cover = '<image width="150" height="110" {}="{}"/>'.format
    for name in ("href", "x:href"):
        assert mk.loads(svg(extra=cover(name, file))) == MAZE
    embedded = "data:image/png;base64," + base64.b64encode(data).decode()
    assert mk.loads(svg(extra=cover("href", embedded))) == other


def test_an_entity_from_a_file_is_refused(tmp_path):
    (file := tmp_path / "part.xml").write_text("<g/>")
    with pytest.raises(mk.MazeError, match="cannot decode the SVG"):
        mk.loads(svg(extra="&a;", head=f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{file}">]>'))


@pytest.mark.parametrize("data", [svg()[:200], "%PDF-1.4\nnothing"], ids=["svg", "pdf"])
def test_damage_and_a_missing_extra_get_one_line(data, monkeypatch):
    with pytest.raises(mk.MazeError, match="cannot decode"):
        mk.loads(data)
    monkeypatch.setitem(sys.modules, "resvg_py", None)
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(mk.MazeError, match="vector extra"):
        mk.loads(data)


def test_a_small_file_that_claims_to_be_huge_is_drawn_small():
    image, zoom = vector.svg(b'<svg xmlns="http://www.w3.org/2000/svg" width="1e5" height="1e5"/>')
    assert (image.size, zoom) == ((2000, 2000), 0.02)
