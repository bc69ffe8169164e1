"""The prediction's linear solver, against dense linear algebra."""

import numpy as np
import pytest
from tiled import made

import mazekit as mk
from mazekit.gas.prediction import Prediction, dissection, multifrontal
from mazekit.gas.prediction.elimination import Laplacian


def links_of(maze):
    return Prediction(maze)._network.links


def room(rows, cols):
    return links_of(mk.Maze(np.zeros((rows, cols)), (rows // 2, cols // 3), (0, 0)))


def tangle(nodes, seed):
    """Three random rings through all the nodes: it has no narrow cut, and some links twice."""
    links = np.empty((nodes, 6), np.int32)
    for way, ring in enumerate(np.random.default_rng(seed).random((3, nodes)).argsort()):
        links[ring, way], links[ring, way + 3] = np.roll(ring, 1), np.roll(ring, -1)
    return links


NETWORKS = {
    "room": lambda: room(17, 23),
    "strip": lambda: room(3, 90),
    "noise": lambda: links_of(mk.generate(25, 25, "noise", density=0.2, solvable=True, seed=1)),
    "hex levels": lambda: links_of(made("hex-levels", size=6, seed=1, braid=1)),
    "tangle": lambda: tangle(150, 1),
    "knot": lambda: tangle(3, 2),
}


@pytest.mark.parametrize("name", NETWORKS)
def test_it_agrees_with_a_dense_solver(name, either_way, monkeypatch):
    monkeypatch.setattr(dissection, "SLICE", 50)  # Every kernel must stop and go on.
    monkeypatch.setattr(multifrontal, "_WORK_A_SLICE", 50)
    links, random = NETWORKS[name](), np.random.default_rng(1)
    between = np.zeros((len(links), len(links) + 1))
    np.add.at(between, (np.arange(len(links))[:, None], links), 1)
    between, laplacian = between[:, :-1], Laplacian(links)
    for leak in np.eye(len(links))[-1], random.random(len(links)):
        y = random.normal(size=len(links))
        expected = np.linalg.solve(np.diag(between.sum(axis=1) + leak) - between, y)
        assert laplacian.factorised(leak)(y) == pytest.approx(expected, abs=1e-9)


def test_a_leak_far_below_rounding_is_kept():
    links = room(60, 60)
    leak = 1e-30 * np.random.default_rng(1).random(len(links))
    assert Laplacian(links).factorised(leak)(leak.copy()) == pytest.approx(1, rel=1e-13)


def test_a_room_fills_in_little():
    links = room(200, 200)
    fronts = dissection.dissected(links, np.arange(len(links)))
    network = multifrontal.Weighted(links, np.ones(links.shape), np.ones(len(links)))
    assert len(multifrontal.factors_of(network, fronts).rows) < 30 * len(links)
