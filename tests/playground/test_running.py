"""Races, users' solvers, the gas and walks, through the server."""

import base64
import zlib

import networkx as nx
import numpy as np
import pytest
from tiled import graph_of, made

import mazekit as mk
from mazekit.kernels import compiler
from mazekit.playground import actions, racing
from mazekit.playground.walking import Walk
from mazekit.render.palette import FRONTIER


def inks_of(frame, maze):
    words = np.frombuffer(zlib.decompress(base64.b64decode(frame["tape"])), "<i4")
    changes, inks = words[7 : 7 + words[1]], maze.walls.astype(int)
    inks.flat[np.cumsum(changes >> 8)] = changes & 255
    return inks


def test_every_step_has_the_librarys_frontier_and_scores(serve, maze):
    client, result = serve(maze), mk.solve(maze, "astar")
    trial = client.ask("race", solvers=["dfs", "astar"])["trial"]
    for step in (7, 8, 30, 3, 4):
        paused = result.at_step(step)
        frame = client.ask("frames", trial=trial, step=step)["frames"][1]
        assert np.array_equal(inks_of(frame, maze) == FRONTIER, paused.frontier)
        at = tuple(np.argwhere(paused.frontier)[0].tolist())
        found = client.ask("inspect", trial=trial, lane=1, step=step, point=client.point(at))
        assert found["facts"] == {name: f"{getattr(paused, name)[at]:g}" for name in "ghf"}


def test_a_stroke_brings_its_path_unless_that_is_slow(serve, field, monkeypatch):
    client = serve(field)
    monkeypatch.setattr(actions, "_QUICK_SECONDS", 120)
    assert client.stroke("wall", (3, 4), solvers=["bfs"])["trial"]["lanes"][0]["length"] == 9
    monkeypatch.setattr(actions, "_QUICK_SECONDS", 0)
    assert "trial" not in client.stroke("wall", (2, 4), solvers=["bfs"])
    assert client.board.maze.walls.sum() == 2


def test_every_lane_is_priced_on_the_mud(serve, field):
    client = serve(field)
    client.stroke("mud", (2, 4), (4, 4), cost=9)
    lanes = client.ask("race", solvers=["astar", "bfs"], finish=True)["lanes"]
    assert [(it["length"], it["ignores"]) for it in lanes] == [(11, ""), (15, "costs")]


@pytest.mark.parametrize("tiling", ["square", "hex"])
def test_no_edit_waits_for_a_kernel(serve, tiling, monkeypatch):
    client, loaded = serve(mk.generate(30, 30, tiling=tiling, seed=1, braid=0.5)), []
    client.ask("race", solvers=["astar"], finish=True)
    load = compiler.compile_kernel
    monkeypatch.setattr(
        compiler, "compile_kernel", lambda *it: loaded.append(repr(it[0].function)) or load(*it)
    )
    edits = [("wall", (0, 2), (29, 2)), *(("goal", (row, 9)) for row in range(1, 29, 2))]
    for edit in [*edits, ("mud", (5, 5), (5, 21)), ("start", (15, 21))]:
        client.stroke(*edit)
        for diagonal in (False, True):
            assert client.ask("race", solvers=["astar"], finish=True, diagonal=diagonal)["frames"]
    assert loaded == []


def test_a_users_solver_follows_its_file(serve, field, tmp_path, monkeypatch):
    file = tmp_path / "mine.py"
    file.write_text("def go(maze:\n")
    client, versions = serve(field, [name := f"{file}:go"]), set()

    def race(source=None):
        if source:
            file.write_text(f"def go(maze):\n    {source}\n")
        versions.add(client.ask("poll")["versions"][name])
        answer = client.ask("race", solvers=[name, "bfs"])
        return answer["errors"][0]["message"] if answer["errors"] else answer["lanes"][0]["status"]

    assert race().startswith("mine.py, line 1: SyntaxError")
    assert race("return [][1]").startswith("mine.py, line 2: IndexError")
    assert [race('return "RRRRRRR"'), race('return "RU"')] == ["solved", "wrong"]
    monkeypatch.setattr(racing, "MAX_SECONDS", 0.3)
    assert race("while True: pass") == "gave-up" and len(versions) == 5


def test_the_forecast_is_the_librarys(serve, maze):
    law = mk.predict(maze, 100)
    found = serve(maze).ask("predict", particles=100, arrival=300)
    assert (found["median"], found["late"]) == (law.median, law.quantile(0.95))
    assert found["share"] == pytest.approx(law.cdf(300), abs=0.01)
    assert found["shares"] == pytest.approx(law.cdf(np.round(found["ticks"])), abs=0.01)


def test_a_walk_stops_at_walls_and_counts_cells(serve, maze):
    client, cells = serve(maze), mk.solve(maze).path[::2]
    assert client.ask("walk", heading=[0, -1], fog=True)["moves"] == 0
    for down, across in np.diff(cells, axis=0).tolist():
        walk = client.ask("walk", heading=[across, down], fog=True)
        assert bool(walk["fog"]) != walk["arrived"]
    assert walk["arrived"] and walk["moves"] == walk["shortest"] == len(cells) - 1
    assert client.ask("walk", back=True)["moves"] == len(cells) - 2
    assert client.ask("walk", again=True)["moves"] == 0


def test_fog_hides_what_is_more_than_two_moves_away(serve):
    maze = made("hex", size=6, seed=1, braid=1)
    fog = zlib.decompress(base64.b64decode(serve(maze).ask("walk", fog=True)["fog"]))
    seen = np.argwhere(~np.frombuffer(fog, bool).reshape(maze.shape))
    assert set(map(tuple, seen.tolist())) == set(nx.ego_graph(graph_of(maze), maze.start, 2))


@pytest.mark.parametrize("shape", ["hex", "triangle", "polar", "everything"])
def test_the_arrows_and_shift_can_take_every_way(serve, shape):
    maze = made(shape, size=6, seed=2, braid=1)
    walk = Walk(serve(maze).board)
    for here in graph_of(maze).nodes - {maze.goal}:
        reached = set()
        for turn in range(8):
            walk.moves = [[here]]
            walk.head(1j**turn, other=turn > 3)
            reached.add(walk.here)
        for levels in (-1, 1):
            walk.moves = [[here]]
            walk.climb(levels)
            reached.add(walk.here)
        assert reached - {here} == set(maze.neighbours(here))


@pytest.mark.parametrize(("kind", "head"), [("svg", b"<svg"), ("pdf", b"%PDF"), ("png", b"PNG")])
def test_pictures(serve, maze, kind, head):
    client = serve(maze)
    client.stroke("mud", (3, 3))
    assert head in client.ask("download", kind=kind, solvers=["astar"])[:200]
