"""Occupancy maps, against map_server's rules worked by hand."""

import pickle

import numpy as np
import pytest
from PIL import Image

import mazekit as mk
from mazekit.formats import in_its_own_terms

GREYS = np.array([[254, 205, 254], [254, 0, 254], [254, 254, 254]], np.uint8)
FIELDS = {
    "image": "map.pgm",
    "resolution": 0.5,
    "origin": [-1.0, 2.0, 0.0],
    "negate": 0,
    "occupied_thresh": 0.65,
    "free_thresh": 0.196,
}


def saved(folder, pixels=GREYS, **changes):
    Image.fromarray(pixels).save(folder / ("map.pgm" if pixels.ndim == 2 else "map.png"))
    lines = [
        f"{key}: {value}\r\n" for key, value in (FIELDS | changes).items() if value is not None
    ]
    (file := folder / "map.yaml").write_text("# saved by a robot\n" + "".join(lines))
    return file


@pytest.mark.parametrize("name", ["map.yaml", "map.pgm"])
def test_unknown_space_is_crossed_only_on_request(tmp_path, name):
    saved(tmp_path)
    ends = {"start": (0, 0), "goal": (0, 2)}
    assert mk.solve(mk.load(tmp_path / name, **ends)).length == 6
    assert mk.solve(mk.load(tmp_path / name, unknown="open", **ends)).length == 2


@pytest.mark.parametrize(
    ("changes", "walls"),
    [
        ({}, [1, 1, 1, 1, 0, 0]),
        ({"negate": "true"}, [0, 1, 1, 1, 1, 1]),
        ({"free_thresh": 0.25}, [1, 1, 1, 1, 0, 0]),
        ({"mode": "scale"}, [1, 1, 0, 0, 0, 0]),
        ({"mode": "raw"}, [0, 0, 1, 1, 1, 1]),
    ],
)
def test_thresholds_and_modes(tmp_path, changes, walls):
    file = saved(tmp_path, np.array([[0, 60, 100, 205, 206, 255]], np.uint8), **changes)
    assert mk.load(file).walls[0].tolist() == walls


def test_transparent_is_unknown_in_scale_mode(tmp_path):
    pixels = np.array([[[255, 255, 255, 255], [255, 255, 255, 0]]], np.uint8)
    assert mk.load(saved(tmp_path, pixels, image="map.png", mode="scale")).walls.tolist() == [
        [0, 1]
    ]


@pytest.mark.parametrize(("yaw", "point"), [(0, [-0.75, 3.25]), (np.pi / 2, [-2.25, 2.25])])
def test_world_coordinates(tmp_path, yaw, point):
    maze = mk.load(saved(tmp_path, origin=[-1, 2, yaw]), start=(0, 0), goal=(2, 0))
    maze = pickle.loads(pickle.dumps(maze))
    assert maze.source.world[:2] == (0.5, (-1, 2, yaw))
    assert in_its_own_terms(mk.solve(maze))["metres"][0] == point


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"image": "gone.pgm"}, "gone.pgm"),
        ({"image": "."}, "not a file"),
        ({"image": "map.yaml"}, "not a PNG"),
        ({"free_thresh": None}, "free_thresh must be a number"),
        ({"resolution": "-1"}, "above 0"),
        ({"origin": "[1, 2"}, "cannot decode"),
        ({"mode": "odd"}, "trinary"),
    ],
)
def test_refusals(tmp_path, changes, cause):
    with pytest.raises(mk.MazeError, match=cause):
        mk.load(saved(tmp_path, **changes))


def test_the_yaml_needs_a_path_and_the_option_needs_a_map(tmp_path):
    with pytest.raises(mk.MazeError, match="by its path"):
        mk.loads(saved(tmp_path).read_bytes())
    with pytest.raises(mk.MazeError, match="only for a robot's map"):
        mk.loads("S.E", unknown="open")


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_the_unknown_grey_stays_closed_in_a_map_that_was_saved_again(tmp_path, mode):
    file = saved(tmp_path, image="map.png", free_thresh=0.25)
    Image.fromarray(GREYS).convert(mode).save(tmp_path / "map.png")
    for each in (file, tmp_path / "map.png"):
        assert np.array_equal(mk.load(each).walls, GREYS < 254)


def test_the_unknown_grey_stays_closed_in_scale_mode_unless_the_greys_are_graded(tmp_path):
    assert np.array_equal(mk.load(saved(tmp_path, mode="scale")).walls, GREYS < 254)
