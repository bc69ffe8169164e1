"""Forks, threads, a full disk and sets that are too large."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mazekit as mk
from mazekit.datasets import block, forms

pytest.importorskip("pyarrow")
shard = pytest.importorskip("mazekit.datasets.shard")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_reads_a_folder_that_a_thread_was_reading_at_the_fork(tmp_path, monkeypatch):
    data = mk.dataset(20, 3, seed=1, output=tmp_path / "set")
    read, reading, forked = shard.Shard.read, threading.Event(), threading.Event()

    def stalled(*arguments):
        if not reading.is_set():
            reading.set()
            forked.wait()
        return read(*arguments)

    expected = mk.dataset(20, 3, seed=1)[[5, 2]].walls
    monkeypatch.setattr(shard.Shard, "read", stalled)
    thread = threading.Thread(target=lambda: data[[5, 2]].walls)
    thread.start()
    reading.wait()
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(60)
            os._exit(int((data[[5, 2]].walls != expected).any()))
        finally:
            os._exit(2)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


def test_threads_share_a_folder_whose_groups_push_each_other_out(tmp_path, monkeypatch):
    monkeypatch.setattr(block, "_BLOCK_SQUARES", 256 * 32)
    monkeypatch.setattr("mazekit.datasets.folder._CACHED_GROUPS", 3)
    stored, data = mk.dataset(99, 3, seed=1, output=tmp_path / "set"), mk.dataset(99, 3, seed=1)
    keys = [*np.random.default_rng(1).integers(99, size=(20, 5)), *np.s_[3:60, 50:, :] * 4]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda key: stored[key] == data[key], keys))


@pytest.mark.parametrize(
    "arguments",
    ["dataset set -o old.npz", "dataset set -o old.jsonl", "export set grids -o old.npy"],
)
def test_a_full_disk_leaves_the_old_file_and_names_the_cause(arguments, tmp_path):
    resource = pytest.importorskip("resource")
    mk.dataset(100, 3, seed=1, output=tmp_path / "set")
    old = tmp_path / arguments.split()[-1]
    old.write_text("old")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "mazekit", *arguments.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        env=os.environ | {"MAZEKIT_COMPILE": "never"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert done.stderr == f"mazekit: cannot write '{old.name}': File too large\n"
    assert old.read_text() == "old" and set(tmp_path.iterdir()) == {old, tmp_path / "set"}


def test_an_array_past_the_limit_is_refused_but_its_batches_are_not(monkeypatch):
    data = mk.dataset(10, 3, seed=1)
    monkeypatch.setattr(forms, "MAX_BYTES", 49 * 9)
    for make in (lambda: data.walls, data.grids):
        with pytest.raises(mk.MazeError, match="batches"):
            make()
    assert [len(batch.walls) for batch in data.batches(9)] == [9, 1]
