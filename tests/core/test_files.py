"""Writing files, pipes and open descriptors."""

import io
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import mazekit as mk
from mazekit.core.files import replacing, writing


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(KeyboardInterrupt, KeyboardInterrupt), (OSError(28, "full"), mk.MazeError)],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, failure, seen):
    target = tmp_path / "maze.txt"
    target.write_text("old")
    with pytest.raises(seen), replacing(target) as draft:
        draft.write_text("half")
        raise failure
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_write_keeps_links_and_permissions(tmp_path):
    target, link = tmp_path / "maze.txt", tmp_path / "link.txt"
    target.touch(0o600)
    link.symlink_to(target)
    with replacing(link) as draft:
        draft.write_text("new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("mode", ["a", "w"])
@pytest.mark.parametrize("linked", [False, True])
def test_an_open_descriptor_is_written_where_it_stands(tmp_path, mode, linked):
    log, link = tmp_path / "log", tmp_path / "link.txt"
    with log.open(mode) as file:
        print("before", file=file, flush=True)
        link.symlink_to(name := f"/dev/fd/{file.fileno()}")
        with replacing(link if linked else name) as draft:
            draft.write_text("maze\n")
        print("after", file=file)
    assert log.read_text() == "before\nmaze\nafter\n"


@pytest.mark.parametrize("kind", ["txt", "npy", "png", "svg", "pdf", "gif", "mp4", "html"])
def test_a_pipe_gets_what_a_file_would(tmp_path, kind):
    if kind == "mp4":
        pytest.importorskip("imageio_ffmpeg")
    result = mk.solve(mk.generate(3, 3, seed=1))
    thing = result.maze if kind == "npy" else result
    options = {"duration": 0.2} if kind in ("gif", "mp4") else {}
    file, pipe = tmp_path / f"file.{kind}", tmp_path / f"pipe.{kind}"
    mk.save(thing, file, **options)
    os.mkfifo(pipe)
    with ThreadPoolExecutor(1) as pool:
        read = pool.submit(pipe.read_bytes)
        with pipe.open("wb"):  # Else the reader would wait for ever after a failure.
            mk.save(thing, pipe, **options)
        assert read.result() == file.read_bytes()


def test_a_writer_that_never_seeks_reaches_a_pipe_as_it_goes():
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    with writing(f"/dev/fd/{writer}") as file:
        file.write(b"first")
        file.flush()
        assert os.read(reader, 9) == b"first"
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_terminated_program_leaves_the_old_file_and_no_draft(tmp_path, number):
    (tmp_path / "maze.txt").write_text("old")
    program = f"""
import signal
from mazekit.core.files import replacing
signal.signal({number}, signal.SIG_DFL)
with replacing("maze.txt") as draft:
    draft.write_text("half")
    signal.raise_signal({number})
"""
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == -number
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN, print])
def test_a_write_leaves_signal_handlers_as_they_were(tmp_path, handler):
    old = signal.signal(signal.SIGHUP, handler)
    with replacing(tmp_path / "maze.txt"):
        during = signal.getsignal(signal.SIGHUP)
    assert signal.signal(signal.SIGHUP, old) == handler
    assert during == handler or handler == signal.SIG_DFL


def test_a_file_object_gets_only_a_finished_draft():
    file = io.BytesIO()
    with pytest.raises(KeyError), replacing(file) as draft:
        draft.write_bytes(b"half")
        raise KeyError
    with replacing(file) as draft:
        draft.write_bytes(b"whole")
    assert file.getvalue() == b"whole" and not draft.exists()
