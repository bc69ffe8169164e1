import itertools
import operator
import os
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from cluster import cluster, kill_a_worker  # noqa: F401

import mazekit as mk
from mazekit import MazeError
from mazekit.core.executors import checkpoint, connected, run_tasks
from mazekit.core.threads import share_out


@pytest.mark.parametrize("threads", [1, 3])
def test_answers_come_in_order(threads):
    def late_if_even(number):
        time.sleep(0.002 * (number % 2 == 0))
        return number

    assert list(run_tasks(late_if_even, range(20), threads=threads)) == list(range(20))


def test_only_a_few_tasks_are_drawn_ahead():
    tasks = itertools.count()
    with ThreadPoolExecutor(2) as pool:
        answers = run_tasks(operator.neg, tasks, pool)
        assert [next(answers) for _ in range(5)] == [0, -1, -2, -3, -4]
    assert next(tasks) <= 10


def test_an_error_ends_the_tasks_that_are_running():
    began = threading.Event()

    def task(number):
        if number == 0:
            began.wait()
            raise MazeError("bad")
        began.set()
        while True:
            checkpoint()
            time.sleep(0.001)

    with pytest.raises(MazeError, match="bad"):
        list(run_tasks(task, range(9), threads=2))


@pytest.mark.parametrize("executor", ["dask", 4, ThreadPoolExecutor])
def test_what_is_not_an_executor_is_refused(executor):
    with pytest.raises(MazeError, match="executor must be"):
        list(run_tasks(abs, [1], executor))


def test_a_cluster_answers_in_order_though_a_worker_dies(cluster):  # noqa: F811
    def slowly(number):
        time.sleep(0.05)
        return number

    answers = []
    with connected(cluster.scheduler.address) as client:
        for answer in run_tasks(slowly, range(20), client):
            answers.append(answer)
            if answer == 3:
                kill_a_worker(cluster)
    assert answers == list(range(20))


def test_a_broken_pool_is_one_line():
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
        pytest.raises(MazeError, match="lost"),
    ):
        list(run_tasks(os._exit, [1], pool))


def test_a_malformed_address_is_one_line():
    pytest.importorskip("distributed")
    with pytest.raises(MazeError, match="cannot reach"), connected("nonsense://127.0.0.1"):
        pass


def test_tls_without_certificates_is_one_line(cluster):  # noqa: F811
    address = cluster.scheduler.address.replace("tcp:", "tls:")
    with pytest.raises(MazeError, match="needs certificates"), connected(address):
        pass


def test_a_fresh_worker_makes_a_small_dataset(cluster):  # noqa: F811
    cluster.run(exec, "from mazekit.kernels import engine; assert not engine.compiled")
    there, here = (mk.dataset(100, 10, 10, seed=1, executor=each) for each in (cluster, None))
    assert list(there) == list(here)


@pytest.mark.parametrize(
    ("package", "cause"),
    [
        ("raise ModuleNotFoundError(name='mazekit')", "no mazekit"),
        ("", "older mazekit"),
        (f"__path__ = {mk.__path__}; __version__ = '9.9'", r"mazekit 9\.9 .* this machine"),
    ],
    ids=["none", "older", "newer"],
)
def test_a_worker_with_other_code_is_one_line(cluster, tmp_path, package, cause):  # noqa: F811
    (tmp_path / "mazekit/core").mkdir(parents=True)
    (tmp_path / "mazekit/__init__.py").write_text(package)

    def install():
        sys.path.insert(0, str(tmp_path))
        for name in [name for name in sys.modules if name.startswith("mazekit")]:
            del sys.modules[name]

    cluster.run(install)  # For good: these are the last tests that use this cluster.
    with pytest.raises(MazeError, match=cause):
        list(run_tasks(abs, [1], cluster))


def test_share_out_leaves_no_thread_at_work_when_it_is_interrupted():
    began, ended = threading.Event(), []

    def task(_):
        if threading.current_thread() is threading.main_thread():
            began.wait(10)
            raise KeyboardInterrupt
        began.set()
        time.sleep(0.05)
        ended.append(True)

    with pytest.raises(KeyboardInterrupt):
        share_out(task, 2, 2)
    assert ended
