"""The server's guards and limits, and the command."""

import http.client
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsers import PATIENCE, eventually
from served import Client

import mazekit as mk
from mazekit.playground import jobs, making, racing, warming
from mazekit.solvers.table import SOLVERS

ENDLESS = """
from pathlib import Path
def go(maze):
    Path(__file__).with_name("began").touch()
    try:
        while True:
            maze.neighbours(maze.start)
    finally:
        Path(__file__).with_name("ended").touch()
"""


def test_only_its_own_page_is_answered(serve, field):
    client = serve(field)
    port, edit = client.host.split(":")[1], '{"tool": "wall", "points": [[0, 0]]}'
    assert client.host.startswith("127.0.0.1:")
    for headers in (
        {"Host": f"example.com:{port}"},
        {"Host": f"localhost.example.com:{port}"},
        {"Host": f"example.com:{port}", "Origin": f"http://example.com:{port}"},
        {"Origin": "http://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert client.request("GET", "", **headers)[0] == 403
        assert client.request("POST", "stroke", edit, **headers)[0] == 403
    for path in ("/", "/stroke", "/wrong/stroke", "/%C3%A9/stroke"):
        assert client.request("POST", path, edit)[0] == 403
    assert client.board.maze == field
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert client.request("POST", "stroke", edit, **own)[0] == 200


def test_no_request_names_a_file_or_code(serve, field, tmp_path):
    client = serve(field)
    (tmp_path / "other.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    mk.save(field, tmp_path / "map.png")
    for solver in (f"{tmp_path / 'other.py'}:solve", f"run:touch {tmp_path / 'ran'}"):
        for action in ("race", "download"):
            assert client.post(action, solvers=[solver], kind="html")[0] == 400
    for path in ("../server.py", "..%2Fserver.py", "server.py", "race.html"):
        assert client.request("GET", path)[0] == 404
    assert client.post("settings")[0] == client.post("_changed")[0] == 404
    status, body = client.open(f"image: {tmp_path / 'map.png'}\nresolution: 1\n".encode())
    assert status == 400 and b"two files" in body
    client.ask("generate", rows=4, seed=1, mask=str(tmp_path / "map.png"))
    assert client.board.maze == mk.generate(4, seed=1) and not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("action", "fields", "words"),
    [
        ("generate", {"rows": 10**6}, "at most 1,000"),
        ("generate", {"rows": 1000, "levels": 12}, "too many"),
        ("generate", {"rows": 800}, "past the playground's limit"),
        ("generate", {"rows": 5, "algorithm": "cave", "smoothing": 10**9}, "smoothing"),
        ("generate", {"rows": 5, "tiling": "hex", "algorithm": "eller"}, "plain square grid"),
        ("race", {"solvers": ["bfs"] * 13}, "at most 12"),
        ("race", {"solvers": [["bfs"]]}, "must be one of"),
        ("race", {"solvers": ["gas"], "particles": 10**9}, "at most 100,000"),
        ("stroke", {"tool": "wall", "points": [[0, float("nan")]]}, "a coordinate"),
        ("stroke", {"tool": "wall", "points": [[0, 0]] * 999}, "at most 256"),
        ("restyle", {"style": "thin"}, "need a lattice"),
        ("photograph", {}, "not read from a picture"),
    ],
)
def test_a_bad_request_gets_one_line(serve, field, action, fields, words):
    client = serve(field)
    status, body = client.post(action, **fields)
    assert status == 400 and words in body.decode() and b"\n" not in body
    assert client.board.maze == field


def test_bodies_are_limited_and_checked(serve, field):
    client = serve(field)
    assert client.request("POST", "board", " " * 70_000)[0] == 413
    assert client.open(bytes(making.MAX_FILE + 1))[0] == 413
    assert {client.request("POST", "board", it)[0] for it in ("", "[]", "[" * 9999, b"\xff")} == {
        400
    }
    assert client.open(b"")[0] == client.open(b"Dear diary,")[0] == 400


@pytest.fixture
def endless(serve, field, tmp_path, monkeypatch):
    """A server whose user's solver would run for an hour, and the fields that start it."""
    monkeypatch.setattr(racing, "MAX_SECONDS", 3600)
    (tmp_path / "endless.py").write_text(ENDLESS)
    solvers = [f"{tmp_path / 'endless.py'}:go"]
    yield serve(field, solvers), {"solvers": solvers, "revision": 0}
    eventually(lambda: (tmp_path / "ended").exists() == (tmp_path / "began").exists())


def test_an_edit_stops_work_on_the_old_maze(endless, tmp_path):
    client, fields = endless
    with ThreadPoolExecutor() as pool:
        race = pool.submit(client.ask, "race", **fields)
        eventually((tmp_path / "began").exists)
        client.stroke("wall", (0, 0))
        assert race.result(PATIENCE) == {"stale": True}
    assert client.ask("race", **fields) == {"stale": True}


def test_hanging_up_stops_work(endless, tmp_path):
    client, fields = endless
    connection = http.client.HTTPConnection(client.host)
    connection.request("POST", f"{client.root}race", json.dumps(fields))
    assert eventually((tmp_path / "began").exists) and not (tmp_path / "ended").exists()
    connection.close()


def test_a_request_has_a_time_limit(endless, monkeypatch):
    client, fields = endless
    client.ask("race", solvers=["bfs"])
    monkeypatch.setattr(jobs, "MAX_SECONDS", 1)
    assert client.post("race", **fields) == (400, b"that took more than the limit of 1 s")


def test_the_background_process_gets_through_every_solver(monkeypatch):
    """Nobody would see it fail. Here it runs uncompiled, and briefly."""
    monkeypatch.setattr(mk.kernels.engine, "mode", "never")
    monkeypatch.setattr(mk.kernels.engine, "compiled", False)
    monkeypatch.delattr(os, "nice", raising=False)
    for name, value in {"_STEPS": 2, "_rehearsed": set(), "_SHAPES": warming._SHAPES[:2]}.items():
        monkeypatch.setattr(warming, name, value)
    warming._compile_all()
    assert warming._rehearsed == {(*kind, it) for kind in ((True, 4), (False, 6)) for it in SOLVERS}


@pytest.mark.parametrize(("side", "is_compiled"), [(4, False), (60, True)])
def test_only_a_large_maze_is_worth_compiling_for(serve, monkeypatch, side, is_compiled):
    monkeypatch.setattr(mk.kernels.engine, "mode", "auto")  # and compiled, as after the gas
    serve(mk.Maze([[0] * side] * side, (0, 0), (1, 1))).ask("race", solvers=["bfs"])
    assert mk.kernels.engine.compiled == is_compiled


@pytest.mark.skipif(os.name != "posix", reason="it sends SIGINT")
def test_the_command_prints_its_address_and_stops_at_ctrl_c(serve, maze, tmp_path):
    mk.save(maze, tmp_path / "maze.txt")
    line = [sys.executable, "-m", "mazekit", "play", "maze.txt", "--no-browser"]
    with subprocess.Popen(
        line,
        cwd=tmp_path,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        try:
            client = Client(child.stdout.readline().strip())
            assert mk.loads(client.ask("download", kind="maze")) == maze
        finally:
            child.send_signal(signal.SIGINT)
        assert "Traceback" not in child.communicate(timeout=PATIENCE)[1]
    assert child.returncode == 0


def test_the_command_refuses_in_one_line(serve, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, words in (
            (["--port", taken.getsockname()[1]], "cannot listen"),
            (["--solver", "missing.py:solve"], "no such file"),
            (["--wall", "x"], "for a maze file"),
        ):
            done = cli("play", "--no-browser", *arguments)
            assert done.returncode == 2 and words in done.stderr.splitlines()[-1]
