"""Solved mazes in bulk, beside labmaze paired with dijkstra3d; and reading and exporting them."""

import shutil
from time import perf_counter

import dijkstra3d
import numpy as np
import pyarrow.parquet as pq

import mazekit as mk
from benchmarks.bench_generators import labmaze_walls
from benchmarks.harness import Case, SelfTimed, command

THREADS = 2


def with_pairing(count, side):
    """The time for `count` mazes, from that for a few."""
    few, began, paths = max(50_000 // side**2, 1), perf_counter(), []
    for walls in labmaze_walls(side, few):
        field = np.where(walls, np.float32(np.inf), np.float32(1))
        paths.append(dijkstra3d.dijkstra(field, (1, 1), (2 * side - 1,) * 2, connectivity=4))
    assert all(len(path) >= 4 * side - 3 for path in paths)
    return SelfTimed((perf_counter() - began) * count / few)


def is_solved(data, count):
    sample = data[:: count // 20]
    lengths = [mk.solve(maze, "bfs").length for maze in sample]
    return len(data) == count and lengths == sample.lengths.tolist()


def making(job, count, side, target, make):
    pairing = {"labmaze + dijkstra3d": lambda: with_pairing(count, side)}
    job = f"{count:,} mazes of {side}×{side}, {job}"

    def check(data, _):
        return is_solved(data, count)

    return Case(job, lambda: make(count, side), pairing, check, target, (count, "mazes"))


def cases(scratch):
    folder = scratch / "mazes"

    def in_memory(count, side, **options):
        data = mk.dataset(count, side, side, seed=1, threads=THREADS, **options)
        assert data.walls.shape[0] == len(data.lengths) == count
        return data

    def with_paths(count, side):
        data = in_memory(count, side)
        assert len(data.paths) == count
        return data

    def to_parquet(count, side):
        shutil.rmtree(folder, ignore_errors=True)
        return mk.dataset(count, side, side, seed=1, threads=THREADS, output=folder)

    def by_command(count, side):
        shutil.rmtree(folder, ignore_errors=True)
        command("dataset", count, side, "--seed", 1, "--threads", THREADS, "-o", folder)()
        return mk.open_dataset(folder)

    def unique(count, side):
        return in_memory(count, side, ends="random", unique=True)

    yield making("in memory", 1000, 10, None, in_memory)
    yield making("in memory", 200_000, 10, 50, in_memory)
    yield making("in memory with every path as an array", 200_000, 10, 50, with_paths)
    yield making("random ends and no duplicates", 200_000, 10, None, unique)
    yield making("to Parquet", 200_000, 10, 25, to_parquet)
    yield making("in memory", 2000, 100, None, in_memory)
    yield making("to Parquet", 2000, 100, None, to_parquet)
    yield making("command, to Parquet", 1_000_000, 10, 25, by_command)

    yield Case(
        "100,000 mazes of noise, 16×16",
        lambda: mk.dataset(100_000, 16, 16, "noise", seed=1, threads=THREADS),
        work=(100_000, "mazes"),
    )
    for count in (10_000, 1_000_000):
        to_parquet(count, 10)
        yield from reading(folder, count)

    memory, work = in_memory(50_000, 10), (50_000, "mazes")
    for job, ours in {
        "saved as .npz": lambda: memory.save(scratch / "mazes.npz"),
        "saved as JSON Lines": lambda: memory.save(scratch / "mazes.jsonl"),
        "read from JSON Lines": lambda: mk.open_dataset(scratch / "mazes.jsonl"),
        "as a shuffled DataLoader asks, from memory": lambda: as_loaded(memory),
    }.items():
        floor = {"copying the walls": memory.walls.copy}
        yield Case(f"50,000 mazes {job}", ours, floor, work=work, floor=True)


def reading(folder, count):
    """Each job opens the folder afresh, and unpacks the walls."""

    def in_batches(shuffle):
        return sum(len(it.walls) for it in mk.open_dataset(folder).batches(256, shuffle=shuffle))

    job, work = f"{count:,} mazes from Parquet", (count, "mazes")
    table = {"pyarrow's read_table, one thread": lambda: pq.read_table(folder, use_threads=False)}
    in_order = {"batches in order": lambda: in_batches(False)}
    yield Case(f"{job}, batches of 256", lambda: in_batches(False), table, work=work, floor=True)
    for name, ours in {
        "shuffled batches of 256": lambda: in_batches(True),
        "as a shuffled DataLoader asks": lambda: as_loaded(mk.open_dataset(folder)),
    }.items():
        yield Case(f"{job}, {name}", ours, in_order, work=work, floor=True)


def as_loaded(data):
    for keys in np.random.default_rng(1).permutation(len(data)).reshape(-1, 250).tolist():
        data.__getitems__(keys)
