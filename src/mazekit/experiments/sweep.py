"""`scaling`: one experiment at each of several sizes, particle counts, threads or densities."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple, Never

from numpy.typing import ArrayLike

from mazekit.core.ends import End, Ends
from mazekit.core.maze import Maze
from mazekit.core.threads import thread_count
from mazekit.errors import MazeError, brief, flag, one_of, real, whole
from mazekit.experiments.curves import (
    DensitySweep,
    ParticleSweep,
    SizeSweep,
    Sweep,
    ThreadSweep,
    WeakSweep,
)
from mazekit.experiments.entrants import (
    Entrant,
    Mazes,
    Named,
    Size,
    Solvers,
    chosen_options,
    entrants,
    named_mazes,
    recipe,
)
from mazekit.experiments.experiment import Progress
from mazekit.experiments.trials import DEFAULT_TIMEOUT, MAX_TRIALS, Trial
from mazekit.gas.race import check_particles
from mazekit.gas.rule_names import DriftLike, RuleName
from mazekit.generators.design import Design
from mazekit.generators.shaping import require_plain_squares
from mazekit.generators.table import GENERATORS, AlgorithmName
from mazekit.kernels.rng import child_seed, choose_seed
from mazekit.solvers.table import HeuristicName
from mazekit.tilings.table import TilingName, Wrap

SWEEPS: dict[str, type[Sweep]] = {
    kind.over: kind for kind in (SizeSweep, ParticleSweep, ThreadSweep, DensitySweep)
}
_DEFAULT_TRIALS = {"size": 30, "particles": 30, "threads": 10, "density": 200}
_MAX_VALUES = 1000


class _Request(NamedTuple):
    values: Any
    solvers: Any
    maze: Any
    size: Any
    algorithm: str | None
    options: dict[str, Any]
    seed: int
    weak: bool


class _Point(NamedTuple):
    """One point of one curve."""

    value: float
    entrant: Entrant
    maze: Named


def scaling(
    over: Literal["size", "particles", "threads", "density"] | str,
    values: Iterable[float] | None = None,
    solvers: Solvers | None = None,
    *,
    maze: Mazes | None = None,
    size: Size | None = None,
    algorithm: AlgorithmName | str | None = None,
    weak: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    costs: ArrayLike | None = None,
    diagonal: bool = False,
    heuristic: HeuristicName | Callable[..., float] | ArrayLike | None = None,
    weight: float | None = None,
    particles: int | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    rule: RuleName | None = None,
    drift: DriftLike | None = None,
    hand: Literal["right", "left"] | None = None,
    threads: int | None = None,
    max_steps: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    tiling: TilingName | None = None,
    weave: float | None = None,
    levels: int | None = None,
    stairs: float | None = None,
    wrap: Wrap | None = None,
    ends: Literal["corners", "border", "random", "farthest"] | None = None,
    start: End | None = None,
    goal: Ends | None = None,
    min_distance: int | None = None,
    from_start: bool | None = None,
    braid: float | None = None,
    mask: Any = None,
    bias: float | None = None,
    density: float | None = None,
    solvable: bool | None = None,
    smoothing: int | None = None,
    room_size: int | None = None,
    room_share: float | None = None,
    executor: Any = None,
    progress: Progress | None = None,
    **unknown: Never,
) -> Any:
    """Run an experiment at each of several values, and measure the trend.

    over: what varies, which also decides what the answer has.
        "size": `solvers` on fresh mazes of n × n, or n rings. Gives `exponents`.
        "particles": the gas on one maze. Gives `speedup` and `efficiency`.
        "threads": likewise, or for a program of your own. Also gives the `serial_share`.
        "density": fresh "noise" on plain squares. Gives the `solvable` share and the `threshold`.
    values: up to 1,000 of them; each sweep has its own by default.
    solvers: for "size", as for `compare`; "brute-force" by default. For "threads", one solver.
    maze: for "particles" and "threads": a `Maze`, an array of walls or a file's name.
    size: in place of `maze`, or for "density": n × n or (rows, cols), or n rings.
    algorithm: what generates the mazes; "backtracker" by default.
    weak: for "threads": grow the work with them, as particles or else as the maze's area.
    trials: the runs at each value: by default 30, or 10 for "threads" and 200 for "density".
    seed: gives every trial's seed. Without one, a seed is drawn and kept in the answer.
    costs, diagonal: the terrain on which every path is priced, as for `compare`.
    heuristic, weight, particles, device, rule, drift, hand, threads: as for `solve`. They go to
        each solver that takes them.
    max_steps, timeout: a run that reaches so many steps, or seconds, is censored.
    start, goal: the ends of every maze, in place of its own.
    tiling, weave, levels, stairs, wrap, ends, min_distance, from_start, braid, mask, bias,
    density, solvable, smoothing, room_size, room_share: for fresh mazes, as for `generate`.
    executor: a concurrent.futures executor or a Dask client, in place of this process.
    progress: is called with the runs done and their total.

    Returns a `Sweep`: a `SizeSweep`, `ParticleSweep`, `ThreadSweep` or `DensitySweep`.

    Raises `MazeError` for an option that nothing would use, or that the sweep itself varies.

    >>> sweep = scaling("size", [8, 16, 32, 64], "dead-end-fill", trials=3, seed=1)
    >>> round(sweep.exponents["dead-end-fill"]["steps"].value)
    2
    """
    options = chosen_options("scaling", locals(), unknown)
    over = one_of("sweep", over, SWEEPS)
    if over in options or (over == "size" and size is not None):
        raise MazeError(f"this sweep varies {over}: give those as its values")
    generated = over in ("size", "density") or size is not None or algorithm is not None
    if maze is not None and generated:
        raise MazeError("give either a maze, for particles or threads, or a size and algorithm")
    if algorithm is not None:
        algorithm = one_of("algorithm", algorithm, GENERATORS)
    if (weak := flag("weak", weak)) and over != "threads":
        raise MazeError("weak scaling is for a sweep over threads")
    seed = choose_seed(seed)
    request = _Request(values, solvers, maze, size, algorithm, options, seed, weak)
    plan = {"size": _sizes, "particles": _particles, "threads": _threads, "density": _densities}
    points = list(plan[over](request))
    trials = _DEFAULT_TRIALS[over] if trials is None else trials
    trials = whole("trials", trials, 1, max(MAX_TRIALS // len(points), 1))
    kind = WeakSweep if weak else SWEEPS[over]
    return kind(list(_trials(points, trials, seed, over)), seed).run(executor, progress)


def _trials(points: Sequence[_Point], trials: int, seed: int, over: str) -> Iterator[Trial]:
    """Values take turns. Each has seeds of its own, but threads must all do the same work."""
    for number in range(trials):
        for value, entrant, maze in points:
            own = child_seed(seed, number)
            if over != "threads":
                own = child_seed(own, round(value * 1e9) if over == "density" else int(value))
            yield Trial(entrant, number, own, *maze, value)


def _sizes(request: _Request) -> Iterator[_Point]:
    algorithm = request.algorithm or "backtracker"
    shared = {name: it for name, it in request.options.items() if name not in Design.OPTIONS}
    entered = entrants("brute-force" if request.solvers is None else request.solvers, shared)
    slow = any("seed" in entrant.row.options for entrant in entered)
    default = [4, 8, 16, 32, 64] if slow else [16, 32, 64, 128, 256, 512]
    for side in _values(request, default, lambda value: whole("size", value, 1)):
        made = recipe(side, algorithm, dict(request.options))
        yield from (_Point(side, entrant, made.named()) for entrant in entered)


def _particles(request: _Request) -> Iterator[_Point]:
    gas, options = _only_entrant(request, "particles")
    if gas.solver != "gas":
        raise MazeError("a sweep over particles runs the gas alone")
    maze = _one_maze(request, options, 20)
    for count in _values(request, [1, 10, 100, 1000, 10_000], check_particles):
        yield _Point(count, gas._replace(options=gas.options | {"particles": count}), maze)


def _threads(request: _Request) -> Iterator[_Point]:
    cores = thread_count(None)
    default = [2**power for power in range(cores.bit_length())] + [max(cores, 2)]
    counts = _values(request, default, thread_count)
    entrant, options = _only_entrant(request, "threads")
    if "threads" not in entrant.row.options:
        able = "the gas alone, a program, or a function with a parameter `threads`"
        raise MazeError(f"a sweep over threads runs {able}; not {entrant.label}")
    if str(entrant.options.get("device")).strip().lower() == "cuda":
        raise MazeError("a sweep over threads runs on the cpu: a GPU takes no threads")
    has_particles = "particles" in entrant.row.options
    if request.weak and not has_particles and request.maze is not None:
        raise MazeError("weak scaling must grow the maze, or else {particles}: give a size")
    size = 40 if has_particles else 200
    maze = _one_maze(request, options, size)
    for count in counts:
        changes, growth = {"threads": count}, count / counts[0] if request.weak else 1
        if has_particles:
            particles = check_particles(entrant.options.get("particles", 10_000))
            changes["particles"] = check_particles(round(particles * growth))
        elif growth > 1:
            maze = _one_maze(request, options, size, growth)
        yield _Point(count, entrant._replace(options=entrant.options | changes), maze)


def _only_entrant(request: _Request, over: str) -> tuple[Entrant, dict[str, Any]]:
    """The solver of a sweep that has just one, and the options that are left for its maze."""
    for_mazes = Design.OPTIONS if request.maze is None else ("start", "goal")
    options = dict(request.options)
    own = {name: options.pop(name) for name in request.options if name in for_mazes}
    entrant, *others = entrants("gas" if request.solvers is None else request.solvers, options)
    if others or over in entrant.options:
        raise MazeError(f"a sweep over {over} runs one solver alone, and sets its {over}")
    return entrant, own


def _one_maze(request: _Request, options: dict[str, Any], size: int, growth: float = 1) -> Named:
    """The maze that was given, or one that is generated with `growth` times the area."""
    if request.maze is not None:
        maze, *others = named_mazes(request.maze, dict(options))
        if others:
            raise MazeError("this sweep runs one solver alone, on one maze")
        return maze
    algorithm = request.algorithm or "backtracker"
    made = recipe(size if request.size is None else request.size, algorithm, dict(options))
    sides = tuple(round(side * growth**0.5) for side in (made.rows, made.cols))
    made = recipe(sides, algorithm, dict(options))
    return Named(made.name, made.make(request.seed))


def _densities(request: _Request) -> Iterator[_Point]:
    algorithm = request.algorithm or "noise"
    if request.solvers is not None or algorithm != "noise":
        raise MazeError(
            "a sweep over density looks for any path in noise: it takes no solver or algorithm"
        )
    advice = "sweeps over size, particles and threads work on any tiling"
    require_plain_squares(request.options, "a sweep over density", advice)
    default = [each / 100 for each in (20, 25, 30, 34, 37, 39, 40, 41, 42, 43, 45, 50)]
    for density in _values(request, default, lambda value: real("density", value, 0, 1)):
        options = request.options | {"density": density}
        made = recipe(128 if request.size is None else request.size, algorithm, options)
        (entrant,) = entrants("shortest", options)
        for source in (made, made._replace(across=True)):
            yield _Point(density, entrant, source.named())


def _values(request: _Request, default: Sequence[float], check: Callable[[Any], float]) -> Any:
    """The sweep's values, checked, rising and without repeats."""
    given = default if request.values is None else request.values
    listed = isinstance(given, Iterable) and not isinstance(given, str | Maze)
    values = list(islice(given, _MAX_VALUES + 1)) if listed else []
    if not 0 < len(values) <= _MAX_VALUES:
        raise MazeError(
            f"values must be a list of 1 to {_MAX_VALUES:,} numbers, not {brief(given)}"
        )
    return sorted({check(value) for value in values})
