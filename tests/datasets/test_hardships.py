"""Forks, threads, a full disk and sets that are too large."""

import os
import signal
import threading

import pytest

import mazekit as mk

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
