"""The router's interface, and what it offers besides shortest paths."""

import copy
import gc
import heapq
import multiprocessing
import os
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from itertools import pairwise, product
from unittest.mock import Mock

import naive
import numpy as np
import pytest
import tiled
from routes import check_paths, cost_of, graph_of, random_ends
from scipy import ndimage

import mazekit as mk
from mazekit.kernels import Kernel, compiler
from mazekit.routing import batch, contraction, lines, nearest, planner

INF = np.inf


def test_a_bad_query_spoils_only_itself():
    router = mk.Router([[0, 0, 1, 0]])
    found = router.paths([(0, 0), (0, 2), (0, 3), (-1, 0), (0, 9), (0, 1)], (0, 1))
    assert found.lengths.tolist() == [1, INF, INF, INF, INF, 0]
    assert found.solved.tolist() == [True, False, False, False, False, True]
    assert found.positions.tolist() == [[0, 0], [0, 1], [0, 1]]
    assert found.offsets.tolist() == [0, 2, 2, 2, 2, 2, 3]
    assert [found[-1].tolist(), found[1].shape, len(found[1:3])] == [[[0, 1]], (0, 2), 2]
    assert found[found.solved].positions.tolist() == found.positions.tolist()
    assert [path.tolist() for path in found[[5, 1]]] == [[[0, 1]], []]
    assert len(router.paths([], [])) == len(router.paths([], []).positions) == 0
    assert router.path((0, 0), (5, 5)).shape == (0, 2)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda router: router.paths([(0, 0)] * 2, [(0, 0)] * 3), "2 starts and 3 goals"),
        (lambda router: router.paths([(0.5, 0)], [(0, 0)]), "whole numbers"),
        (lambda router: router.paths("ab", [(0, 0)]), "whole numbers"),
        (lambda router: router.path([(0, 0), (0, 1)], (0, 0)), "one position"),
        (lambda router: router.path((0, 0), (0, 1), style="tight"), "unknown style"),
        (lambda router: router.field((0, 0), -1), "limit"),
        (lambda router: router.update((0, 0)), "needs wall"),
        (lambda router: router.update(np.s_[5, :], wall=True), "whole numbers"),
        (lambda router: router.update([(0, 0), (4, 0)], wall=True), "outside"),
        (lambda router: router.update([(0, 0), (0, 1)], cost=[1, 2, 3]), "one for each"),
        (lambda router: router.update([(0, 0), (0, 1)], cost=[5, np.nan]), "cost of nan"),
        (lambda router: router.update([(0, 0), (0, 2)], wall=[1, 0]), r"\(0, 2\) would be open"),
        (lambda router: router.to_world((0, 0)), "ROS map"),
        (lambda router: mk.Router([[0]], size=2, radius=1), "not both"),
        (lambda router: mk.Router([[0]], diagonals=True), "no option"),
        (lambda router: mk.Router(tiled.made("hex"), diagonal=True), "plain square grid"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(call, cause):
    router = mk.Router([[0, 0, 1]], costs=[[1, 2, 0]])
    with pytest.raises(mk.MazeError, match=cause):
        call(router)
    assert router.lengths((0, 0), [(0, 1), (0, 2)]).tolist() == [2, INF]


@pytest.mark.parametrize("block", [np.s_[1:3, 2:], np.s_[-1, ::2], np.s_[:0, :]], ids=str)
def test_an_update_takes_slices(block):
    router, walls = mk.Router(np.zeros((4, 5))), np.zeros((4, 5), bool)
    router.update(block, wall=True)
    walls[block] = True
    assert np.array_equal(router.walls, walls)


def test_updates_take_masks_and_leave_copies_and_fields_alone():
    walls = np.zeros((2, 3), bool)
    router = mk.Router(walls)
    twin, field = copy.copy(router), router.field((0, 0))
    router.update(np.eye(2, 3, 1, dtype=bool), cost=np.arange(6).reshape(2, 3) + 1)
    router.update((1, 1), wall=True)
    assert router.costs.tolist() == [[1, 2, 1], [1, 1, 6]]
    assert router.walls.sum() == 1
    assert not walls.any()
    assert router.lengths((1, 2), (0, 0)) == 4
    assert twin.lengths((1, 2), (0, 0)) == field.distance[1, 2] == 3


@pytest.mark.parametrize("diagonal", [False, True])
def test_no_query_compiles(diagonal, monkeypatch):
    for each in gc.get_objects():
        if type(each) is Kernel:  # Whatever other tests have loaded is forgotten.
            monkeypatch.setattr(each, "_compiled", None)
    rng = np.random.default_rng(1)
    walls = rng.random((50, 50)) < 0.2
    plain = mk.Router(walls, diagonal=diagonal).warm_up()
    with monkeypatch.context() as patch:
        patch.setattr(compiler._Kernel, "compile", lambda *_: pytest.fail("it compiled"))
        play(plain, rng)
    prepared = [mk.Router(walls, costs, diagonal).prepare() for costs in (None, walls + 2.0)]
    prepared = [router.warm_up() for router in prepared]
    monkeypatch.setattr(compiler._Kernel, "compile", lambda *_: pytest.fail("it compiled"))
    for router in prepared:
        play(pickle.loads(pickle.dumps(router)), rng)


def play(router, rng):
    everywhere = np.ones(router.shape, bool)
    for cost in (1, rng.integers(1, 10, router.shape), 10 ** rng.uniform(-6, 6, router.shape)):
        router.update(everywhere, cost=cost)
        router.update((3, 3), wall=not router.walls[3, 3])
        starts, goals = random_ends(rng, router.walls, 50)
        starts.flags.writeable = False
        for style in ("shortest", "fewest-turns", "taut"):
            router.paths(starts, goals.astype(np.uint8), nearest=True, style=style)
        router.lengths(starts[::2], goals[0])
        router.path(starts[0], goals[0])
        router.visible(starts, goals)
        for limit in (None, 5):
            field = router.field(goals, limit)
            assert len(field.path(field.positions[-1])) > 0 < len(field.next)


def test_threads_and_full_blocks_change_nothing(monkeypatch):
    rng = np.random.default_rng(3)
    maze = mk.generate(40, 40, seed=1)
    starts, goals = random_ends(rng, maze.walls, 600)
    alone, shared = mk.Router(maze, threads=1), mk.Router(maze, threads=3)
    wanted = alone.paths(starts, goals)
    assert len(wanted.positions) > 3 * batch.BLOCK
    with ThreadPoolExecutor(3) as pool:
        for found in pool.map(shared.paths, [starts] * 3, [goals] * 3):
            assert np.array_equal(found.positions, wanted.positions)
            assert np.array_equal(found.offsets, wanted.offsets)


def test_a_router_is_sound_after_an_interrupted_batch(monkeypatch):
    rng = np.random.default_rng(11)
    walls, costs = rng.random((80, 80)) < 0.2, rng.random((80, 80)) + 0.5
    router, ends = mk.Router(walls, costs, threads=2).prepare(), random_ends(rng, walls, 150)
    with monkeypatch.context() as patch:
        patch.setattr(batch.Batch, "keep", Mock(side_effect=[1, KeyboardInterrupt, *range(2, 99)]))
        with pytest.raises(KeyboardInterrupt):
            router.paths(*ends)
    walls[40, 5:] = True
    router.update(walls, wall=True)
    check_paths(router, graph_of(walls, costs), walls, *ends)


def test_landmarks_stand_in_where_contraction_gives_up(monkeypatch):
    monkeypatch.setattr(contraction, "contracted", lambda *_: None)
    monkeypatch.setattr(planner, "_WINDING", 1)
    rng = np.random.default_rng(4)
    walls = rng.random((90, 90)) < 0.15
    router = mk.Router(walls, diagonal=True).prepare()
    for _ in range(5):
        assert router.index == "landmarks"
        check_paths(router, graph_of(walls, diagonal=True), walls, *random_ends(rng, walls, 30))
        where = rng.integers(0, 90, (8, 2))
        walls[tuple(where.T)] = opened = rng.random() < 0.3
        router.update(where, wall=opened)


def test_a_map_longer_than_a_clearance_can_be():
    walls = np.zeros((3, 40_000), bool)
    walls[1:, 5] = walls[:2, -5] = True
    router = mk.Router(walls, diagonal=True).prepare()
    assert router.index == "hierarchy"
    ends = np.array([(2, 0), (1, 30_000)]), np.array([(0, 39_999), (2, 1)])
    check_paths(router, graph_of(walls, diagonal=True), walls, *ends)


@pytest.mark.parametrize(
    "unit", [{"size": 2}, {"size": 3}, {"radius": 1}, {"radius": 2.3}], ids=str
)
def test_a_wide_unit_touches_no_wall(unit):
    span = range(unit["size"]) if "size" in unit else range(-3, 4)
    covers = [at for at in product(span, span) if np.hypot(*at) <= unit.get("radius", INF)]
    rng = np.random.default_rng(5)
    walls = rng.random((30, 25)) < 0.02
    router = mk.Router(walls, diagonal=True, **unit).prepare()
    for _ in range(12):
        padded = np.pad(walls, 3, constant_values=True)
        blocked = np.any([padded[3 + r :, 3 + c :][:30, :25] for r, c in covers], axis=0)
        assert np.array_equal(router.blocked, blocked)
        ends = random_ends(rng, blocked, 40)
        check_paths(router, graph_of(blocked, diagonal=True), blocked, *ends)
        where = rng.choice(np.argwhere(walls == (opening := rng.random() < 0.5)), 2)
        walls[tuple(where.T)] = not opening
        router.update(where, wall=not opening)


def test_a_wide_unit_follows_changes_that_lie_far_apart():
    walls = np.zeros((150, 200), bool)
    router = mk.Router(walls, radius=2)
    walls[[5, 7, 140], [5, 6, 190]] = True
    router.update(walls, wall=True)
    assert np.array_equal(router.blocked, mk.Router(walls, radius=2).blocked)
    assert router.lengths((7, 8), (70, 70)) == INF


def test_batches_of_sight_and_nearness_are_cut_into_slices(monkeypatch):
    rng = np.random.default_rng(12)
    router, ends = mk.Router(rng.random((20, 20)) < 0.3), rng.integers(0, 20, (2, 200, 2))
    whole = router.visible(*ends).tolist(), router.nearest(*ends).tolist()
    for module in (lines, nearest):
        monkeypatch.setattr(module, "SLICE", 100)
    assert (router.visible(*ends).tolist(), router.nearest(*ends).tolist()) == whole


def test_the_nearest_square_that_can_be_reached(either_way):
    rng = np.random.default_rng(6)
    walls = rng.random((14, 19)) < 0.42
    router, (labels, _) = mk.Router(walls), ndimage.label(~walls)
    starts, goals = rng.choice(np.argwhere(~walls), 60), rng.integers(0, walls.shape, (60, 2))
    paths = router.paths(starts, goals, nearest=True)
    for start, goal, found, path in zip(
        starts, goals, router.nearest(starts, goals), paths, strict=True
    ):
        region = np.argwhere(labels == labels[tuple(start)])
        assert labels[tuple(found)] == labels[tuple(start)]
        assert ((found - goal) ** 2).sum() == ((region - goal) ** 2).sum(axis=1).min()
        assert np.array_equal(path[-1], found)
    assert router.nearest(np.argwhere(walls)[0], (0, 0)).tolist() == [-1, -1]


def test_the_nearest_cell_that_can_be_reached():
    maze = tiled.made("hex", seed=1)
    router = mk.Router(maze)
    router.update(maze.goal, wall=True)
    found = tuple(router.path(maze.start, maze.goal, nearest=True)[-1])
    assert tiled.lattice(8, 10, "hex").has_edge(found, maze.goal)


def touches(start, goal, square):
    """Whether a line meets a closed square, by exact clipping."""
    low, high = Fraction(0), Fraction(1)
    for a, b, middle in zip(start, goal, square, strict=True):
        if a != b:
            first, last = sorted(Fraction(2 * (middle - a) + side, 2 * (b - a)) for side in (-1, 1))
            low, high = max(low, first), min(high, last)
        elif a != middle:
            return False
    return low <= high


def test_line_of_sight(either_way):
    rng = np.random.default_rng(7)
    walls = rng.random((9, 12)) < 0.1
    starts, goals = rng.integers(0, walls.shape, (2, 200, 2)).tolist()
    wanted = [
        not any(touches(*ends, wall) for wall in np.argwhere(walls).tolist())
        for ends in zip(starts, goals, strict=True)
    ]
    assert mk.Router(walls).visible(starts, goals).tolist() == wanted


def test_a_taut_path_has_no_waypoint_to_spare():
    rng = np.random.default_rng(8)
    walls = rng.random((40, 40)) < 0.12
    router, ends = mk.Router(walls, diagonal=True), random_ends(rng, walls, 60)
    plain, taut = router.paths(*ends), router.paths(*ends, style="taut")
    assert np.array_equal(plain.solved, taut.solved)
    assert (taut.lengths <= plain.lengths + 1e-9).all()
    for number in np.flatnonzero(taut.solved):
        path = taut[number]
        assert np.array_equal(path[[0, -1]], plain[number][[0, -1]])
        assert router.visible(path[:-1], path[1:]).all()
        assert not router.visible(path[:-2], path[2:]).any()
        assert np.isclose(np.hypot(*np.diff(path, axis=0).T).sum(), taut.lengths[number])


def test_a_taut_path_keeps_out_of_a_swamp():
    costs = np.ones((9, 9))
    costs[1:, 3:6] = 50
    found = mk.Router(costs == 0, costs, True).paths((8, 0), (8, 8), style="taut")
    assert found[0][:, 0].min() == 0
    assert np.isclose(np.hypot(*np.diff(found[0], axis=0).T).sum(), found.lengths[0])


def fewest_turns(maze, **options):
    """Dijkstra's algorithm on (square, heading), by length and then by turns."""
    waiting, done = [(0, 0, 0.0, maze.start, ())], set()
    while waiting:
        _, turns, length, here, heading = heapq.heappop(waiting)
        if here == maze.goal:
            return length, turns
        if (here, heading) not in done:
            done.add((here, heading))
            for there, step in naive.moves(maze, here, **options):
                way, total = (there[0] - here[0], there[1] - here[1]), length + step
                turned = turns + (heading not in ((), way))
                heapq.heappush(waiting, (round(total, 9), turned, total, there, way))
    return INF, 0


@pytest.mark.parametrize("diagonal", [False, True])
def test_the_fewest_turns(diagonal):
    rng = np.random.default_rng(9)
    for maze in naive.random_mazes(60, 9, most_goals=1):
        costs = rng.choice([1, 1, 1, rng.choice([1, 2])], maze.shape)
        found = mk.Router(maze, costs, diagonal).paths(maze.start, maze.goal, style="fewest-turns")
        length, turns = fewest_turns(maze, diagonal=diagonal, costs=costs)
        assert np.isclose(found.lengths[0], length)
        assert sum(a != b for a, b in pairwise(np.diff(found[0], axis=0).tolist())) == turns
        if length < INF:
            graph = graph_of(maze.walls, costs, diagonal)
            assert np.isclose(cost_of(graph, found[0], maze.shape), length)


@pytest.mark.parametrize("diagonal", [False, True])
def test_distances_with_costs_and_a_limit(either_way, diagonal):
    rng = np.random.default_rng(10)
    for maze in naive.random_mazes(30, 10):
        options = [None, rng.integers(1, 9, maze.shape), 10 ** rng.uniform(-5, 5, maze.shape)]
        costs, limit = options[rng.integers(3)], [None, 6.5][rng.integers(2)]
        wanted, mask = np.full(maze.shape, INF), np.zeros(maze.shape, bool)
        for position, cost in naive.cheapest(maze, maze.goals, diagonal, costs).items():
            wanted[position], mask[position] = cost if cost <= (limit or INF) else INF, not cost
        if costs is None and not diagonal:
            wanted[wanted == INF] = -1
        for sources in (maze.goals, mask):
            found = mk.distances(maze, sources, costs=costs, diagonal=diagonal, limit=limit)
            np.testing.assert_allclose(found, wanted, rtol=1e-9)


def test_world_coordinates_of_a_ros_map(tmp_path):
    (tmp_path / "map.pgm").write_bytes(b"P5 3 2 255\n" + bytes([254, 0, 254, 254, 254, 254]))
    lines = "image: map.pgm", "resolution: 0.5", f"origin: [1, 2, {np.pi / 2}]", "negate: 0"
    thresholds = "occupied_thresh: 0.65", "free_thresh: 0.196"
    (tmp_path / "map.yaml").write_text("\n".join([*lines, *thresholds]))
    router = pickle.loads(pickle.dumps(mk.Router(mk.load(tmp_path / "map.yaml"))))
    assert router.resolution == 0.5
    np.testing.assert_allclose(router.to_world((1, 2)), [0.75, 3.25])
    assert router.from_world([(0.95, 3.05), (0.1, 2.4)]).tolist() == [[1, 2], [0, 0]]


def test_a_map_past_the_limit_is_refused_before_it_is_copied():
    walls = np.broadcast_to(False, (8192, 8193))
    tracemalloc.start()
    with pytest.raises(mk.MazeError, match="past a router's limit"):
        mk.Router(walls)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100_000


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork")
def test_a_child_can_use_a_router_that_was_busy_at_the_fork():
    router = mk.Router(np.zeros((5, 5)))
    child = multiprocessing.get_context("fork").Process(target=router.path, args=((0, 0), (4, 4)))
    with router._lock:
        child.start()
    child.join(20)
    child.kill()
    assert child.exitcode == 0
