import pytest
from cluster import cluster, kill_a_worker  # noqa: F401

import mazekit as mk

pytest.importorskip("pyarrow")


def test_a_cluster_gives_the_local_data_though_a_worker_is_killed(cluster, tmp_path):  # noqa: F811
    settings = {"rows": 5, "cols": 5, "seed": 1, "unique": True, "ends": "random"}
    killed = []

    def kill_once(done):
        if not killed:
            kill_a_worker(cluster)
            killed.append(done)

    remote = {"output": tmp_path / "set", "shard_size": 4000, "executor": cluster}
    data = mk.dataset(80_000, **settings, **remote, progress=kill_once)
    assert killed[0] < 80_000 and data == mk.dataset(80_000, **settings)


def test_the_command_takes_a_scheduler(cluster, cli, tmp_path):  # noqa: F811
    address = cluster.scheduler.address
    done = cli("dataset", 3000, "8x8", "--seed", 1, "--scheduler", address, "-o", "set.npz")
    assert done.returncode == 0, done.stderr
    assert mk.open_dataset(tmp_path / "set.npz") == mk.dataset(3000, 8, 8, seed=1)
