"""A real Dask cluster of worker processes on loopback. Import `cluster` to use the fixture."""

import os
import signal

import pytest


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A client of two single-threaded workers. Its address is `cluster.scheduler.address`."""
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            silence_logs=50,
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


def kill_a_worker(client):
    """Kill one of the fixture's worker processes, a busy one if any is. Its nanny restarts it."""
    busy = client.processing()
    address = max(busy, key=lambda worker: len(busy[worker]))
    nanny = next(each for each in client.cluster.workers.values() if each.worker_address == address)
    os.kill(nanny.pid, signal.SIGKILL)
