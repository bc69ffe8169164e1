"""`diffuse`: release particles, and follow every one."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal, Never

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.ends import Ends, locate
from mazekit.core.executors import run_tasks
from mazekit.core.maze import Maze, as_maze
from mazekit.core.search import ENDLESS
from mazekit.core.tables import check_options
from mazekit.core.threads import thread_count
from mazekit.errors import MazeError, brief, one_of, real, whole
from mazekit.experiments.diffusion.cloud import Cloud, check_window
from mazekit.gas.dynamics import Dynamics
from mazekit.gas.race import DEFAULT_PARTICLES, DEVICES
from mazekit.gas.rule_names import DriftLike, RuleName
from mazekit.gas.spreading import Part, Release, spread
from mazekit.kernels import clock
from mazekit.kernels.arrays import Array
from mazekit.kernels.rng import choose_seed
from mazekit.solvers.components import components
from mazekit.solvers.distances import flood

__all__ = ["Cloud", "diffuse"]

MAX_PARTICLES = 10**8
MAX_TIMES = 10_000
_TASK_STEPS = 10**10  # particle-steps that are worth sending a maze to a worker
_LEAST_TASKS = 16


def diffuse(
    maze: Maze | ArrayLike,
    particles: int = DEFAULT_PARTICLES,
    ticks: int | None = None,
    *,
    start: Ends | Literal["anywhere", "largest"] | ArrayLike | None = None,
    goal: Ends | None = None,
    rule: RuleName = "blind",
    drift: DriftLike | None = None,
    seed: int | None = None,
    times: Iterable[int] | None = None,
    fit: tuple[int, int] | None = None,
    threads: int | None = None,
    device: Literal["cpu", "cuda"] = "cpu",
    executor: Any = None,
    timeout: float | None = None,
    progress: Callable[[int, int], object] | None = None,
    **unknown: Never,
) -> Cloud:
    """Release random particles, and follow each until it reaches a goal or the ticks are over.

    Particle i makes the same walk as particle i of the gas's race with that seed.

    maze: a `Maze`, or an array in which non-zero means wall.
    particles: how many, up to 10⁸.
    ticks: how long they walk. By default, until all are out.
    start: replaces the maze's. Particles take a list of positions in turn. Each draws its own from
        a bool array of the maze's shape, from "anywhere", or from the "largest" open region.
    goal: replaces the maze's goals. `[]` removes them.
    rule: what a particle draws: any side ("blind"), an open way ("myopic"), or an open way but
        back only out of a dead end ("no-reverse").
    drift: a direction and the chance of trying it at each tick: ("right", 0.1) or "right:0.1".
    seed: without one, a seed is drawn and kept as `cloud.seed`.
    times: the ticks at which displacements are measured; by default 1, 2, 4, ... and the last.
    fit: the first and last tick to which the exponent is fitted. See `Cloud.fit`.
    threads, device, executor: where it runs: on so many cores (all by default), on a GPU, or on a
        Dask client or `concurrent.futures` executor. They never change the result.
    timeout: stop after so many seconds. The cloud is then that of an earlier `ticks`.
    progress: is called with the ticks so far and the particles that are out; on an executor,
        with 0 and the particles that are done.

    Raises `MazeError` if there is no start, or no `ticks` though some particle can never get out.

    >>> cloud = diffuse([[0, 0, 0, 0]], 100, start=(0, 0), goal=(0, 3), rule="no-reverse")
    >>> cloud.ticks, cloud.times.tolist(), cloud.msd.tolist(), cloud.density.tolist()
    (3, [1, 2, 3], [1.0, 4.0, 9.0], [[0, 0, 0, 100]])
    """
    check_options("diffuse", unknown, ("particles", "ticks", "start", "goal", "rule", "drift"))
    began = clock()
    particles = whole("particles", particles, 1, MAX_PARTICLES)
    where = one_of("device", device, DEVICES)
    deadline = began + (math.inf if timeout is None else real("timeout", timeout))
    thread_count(threads)
    if executor is not None and (where != "cpu" or threads is not None or timeout is not None):
        raise MazeError("an executor cannot go with threads, a GPU or a timeout")
    maze = as_maze(maze, None, goal)
    starts, at_random = _starts(maze, start)
    if start is not None and len(starts) == 1:
        maze = maze.with_ends(maze.tiling.to_position(int(starts[0])))
    dynamics = Dynamics(maze, rule, drift)
    end = ENDLESS if ticks is None else whole("ticks", ticks, 0, ENDLESS)
    window = None if fit is None else check_window(fit, end)
    sampled = [1 << power for power in range(62)] if times is None else _checked(times, end)
    if ticks is None and timeout is None:
        _check_all_get_out(dynamics, starts)
    how = dynamics.rule, dynamics.drift, choose_seed(seed)
    release = Release(maze, *how, particles, starts, at_random)
    follow = partial(spread, release, sampled, end)
    if executor is None:
        parts = [follow(range(particles), threads, where, deadline, progress)]
    else:
        parts = _farm_out(follow, release, end, executor, progress)
    cloud = Cloud(release, parts, sampled, None if ticks is None else end, times is None, window)
    cloud.device, cloud.seconds = where, clock() - began
    return cloud


def _starts(maze: Maze, start: Any) -> tuple[Array, bool]:
    """The indices at which particles begin, and whether each draws one at random."""
    if start is None and maze.start is None:
        raise MazeError("the maze has no start: give one with --start ROW,COL (start=)")
    if isinstance(start, str) and (name := start.strip().lower()) in ("anywhere", "largest"):
        start = ~maze.walls if name == "anywhere" else components(maze).largest
    if is_mask := getattr(start, "dtype", None) == np.bool_:
        if start.shape != maze.shape:
            raise MazeError(f"a mask must have the maze's shape, {maze.shape}, not {start.shape}")
        indices = np.flatnonzero(maze.tiling.padded(start & ~maze.walls, 0))
    else:
        found = locate(maze.walls, "start", maze.start if start is None else start, maze.tiling)
        indices = np.array([*map(maze.tiling.to_index, found)])
    if not len(indices):
        raise MazeError("the start has no open position in it")
    return indices.astype(np.uint32), bool(is_mask)


def _checked(times: Any, end: int) -> list[int]:
    if isinstance(times, str) or not isinstance(times, Iterable):
        raise MazeError(f"times must be a list of ticks, not {brief(times)}")
    found = set()
    for tick in times:
        found.add(whole("each of the times", tick, 0, end))
        if len(found) > MAX_TIMES:
            raise MazeError(f"there can be at most {MAX_TIMES:,} times")
    return sorted(found)


def _check_all_get_out(dynamics: Dynamics, starts: Array) -> None:
    maze, remedy = dynamics.maze, "give --ticks N (ticks=)"
    if not maze.goals:
        raise MazeError(f"with no goal the particles would walk for ever: {remedy}")
    if (shut_in := starts[flood(maze, dynamics.goals.tolist())[0][starts] < 0]).size:
        position = maze.tiling.to_position(int(shut_in[0]))
        raise MazeError(f"no goal can be reached from {position}: {remedy}")
    dynamics.require_chance(remedy)


def _farm_out(
    follow: Callable[[range], Part],
    release: Release,
    end: int,
    executor: Any,
    progress: Callable[[int, int], object] | None,
) -> list[Part]:
    """Run the particles as tasks of whole batches."""
    particles, batch = release.particles, release.batch
    steps = particles * min(end, release.maze.grid.size**1.5)
    size = batch * math.ceil(particles / batch / max(steps / _TASK_STEPS, _LEAST_TASKS))
    tasks = [range(first, min(first + size, particles)) for first in range(0, particles, size)]
    parts = []
    for task, part in zip(tasks, run_tasks(follow, tasks, executor), strict=True):
        parts.append(part)
        if progress:
            progress(0, task.stop)
    return parts
