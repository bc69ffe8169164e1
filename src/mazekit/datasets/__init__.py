"""Datasets of solved mazes: `dataset` makes one, and `open_dataset` opens a stored one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, Never

from mazekit.core.ends import End
from mazekit.core.files import PathLike
from mazekit.core.tables import resolve
from mazekit.datasets.block import Block, Places, Progress
from mazekit.datasets.data import Dataset as Dataset
from mazekit.datasets.factory import blocks
from mazekit.datasets.header import Header
from mazekit.datasets.recipe import Recipe
from mazekit.datasets.sizes import Side
from mazekit.datasets.storage import FormatName, as_path, format_of, gather, write_file
from mazekit.errors import MazeError, flag, whole
from mazekit.generators import options_in
from mazekit.generators.shaping import require_plain_squares
from mazekit.generators.table import AlgorithmName
from mazekit.kernels.lazy import cached_property
from mazekit.kernels.rng import choose_seed

MAX_COUNT = 2**40
MAX_UNIQUE = 10**9


def dataset(
    count: int,
    rows: Side,
    cols: Side | None = None,
    algorithm: AlgorithmName | str = "backtracker",
    *,
    seed: int | None = None,
    min_length: int | None = None,
    max_length: int | None = None,
    unique: bool = False,
    splits: Sequence[float] = (0.8, 0.1, 0.1),
    symmetric_splits: bool = False,
    ties: str = "URDL",
    ends: Literal["corners", "border", "random", "farthest"] | None = None,
    start: End | None = None,
    goal: End | None = None,
    min_distance: int | None = None,
    from_start: bool | None = None,
    braid: float | None = None,
    mask: Any = None,
    bias: float | None = None,
    density: float | tuple[float, float] | None = None,
    solvable: bool | None = None,
    smoothing: int | None = None,
    room_size: int | None = None,
    room_share: float | None = None,
    output: PathLike | None = None,
    format: FormatName | None = None,
    shard_size: int | None = None,
    threads: int | None = None,
    executor: Any = None,
    progress: Progress | None = None,
    **unknown: Never,
) -> Dataset:
    """Make and solve many mazes, on the plain square grid.

    count: how many. Maze i depends only on the settings, the seed and i.
    rows, cols: each maze's size in cells; in squares for "noise" and "cave". Without `cols` it is
        as wide as it is tall. Either may be `(lowest, highest)` or a `range`, from which each
        maze draws its own; the arrays are then padded with wall to the largest.
    algorithm: any of `generate`'s.
    seed: without one, a seed is drawn and kept as `data.seed`.
    min_length, max_length: a maze whose shortest path is outside these is drawn again.
    unique: so is one with the walls and ends of an earlier maze.
    splits: the shares of train, validation and test. A hash of a maze's walls chooses its split.
    symmetric_splits: keeps a maze's rotations and mirror images in its split.
    ties: the order in which the stored path prefers up, right, down and left, where several
        moves are on a shortest path.
    ends, start, goal, min_distance: where the ends go, as for `generate`.
    from_start, braid, mask, bias, density, solvable, smoothing, room_size, room_share: the
        algorithm's options, as for `generate`.
    output: a .npz file, a .jsonl file, or a folder of Parquet shards. A folder is written in
        bounded memory, the same call resumes it, and a larger count extends it.
    format: the kind of output, if its name does not tell.
    shard_size: the mazes in each of a folder's files.
    threads: all cores by default. They never change the mazes.
    executor: a concurrent.futures executor or a Dask client, in place of threads.
    progress: is called with the mazes made so far.

    Raises `MazeError` for settings that cannot be met, or a folder that holds anything else.

    >>> data = dataset(100, 10, 10, seed=1, ends="random", min_length=20)
    >>> data.walls.shape, bool(data.lengths.min() >= 20)
    ((100, 21, 21), True)
    """
    options = options_in(locals())
    require_plain_squares(options, "a dataset", "generate makes mazes on any tiling, one by one")
    unique = flag("unique", unique)
    count = whole("count", count, 1, MAX_UNIQUE if unique else MAX_COUNT)
    if executor is not None and threads is not None:
        raise MazeError("a dataset is made on an executor or on threads, not on both")
    path = None if output is None else as_path(output)
    if path is None and not (format is None and shard_size is None):
        raise MazeError("format and shard_size need an output")
    kind = path and format_of(path, format, shard_size)
    if kind == "parquet" and (begun := resolve("datasets.folder:Folder").found_at(path)):
        seed = begun.header.settings["seed"] if seed is None else seed
        shard_size = begun.shard_size if shard_size is None else shard_size
    recipe = Recipe(
        (rows, cols),
        algorithm,
        options,
        choose_seed(seed),
        min_length=min_length,
        max_length=max_length,
        unique=unique,
        splits=splits,
        symmetric_splits=symmetric_splits,
        ties=ties,
    )
    header = recipe.header(count)
    source = partial(blocks, recipe, count, executor=executor, threads=threads)
    if not path or not kind:
        return Dataset(header, gather(header, source, progress))
    if kind != "parquet":
        kept = write_file(path, kind, header, source, progress)
        return Dataset(header, kept or _Remade(header, recipe))
    folder = resolve("datasets.folder:Folder")(path, header, shard_size)
    folder.write(partial(source, stored=lambda span: folder.written(span)), progress)
    return Dataset(header, folder)


def open_dataset(source: PathLike) -> Dataset:
    """Open a stored dataset, with the mazes and splits that it was stored with.

    source: a folder of Parquet shards, which is read as it is used, or a .npz or .jsonl file. A
        .jsonl file keeps no settings. A .npz file of your own `walls`, `starts` and `goals` is
        taken as by `Dataset.from_arrays`.

    Raises `MazeError` if it is unfinished, and on reading any part of it that is damaged.

    >>> train = open_dataset("mazes").split("train")  # doctest: +SKIP
    """
    path = as_path(source)
    if path.is_dir():
        folder = resolve("datasets.folder:Folder").open(path)
        return Dataset(folder.header, folder)
    if not path.exists():
        raise MazeError(f"there is no dataset {str(path)!r}")
    if (suffix := path.suffix.lower()) == ".parquet":
        raise MazeError("open a dataset's folder, not one of its .parquet files")
    return Dataset(*resolve(f"datasets.{'jsonl' if suffix == '.jsonl' else 'npz'}:read")(path))


class _Remade:
    """Mazes that went to a .jsonl file and were not kept. They are made again if asked for."""

    def __init__(self, header: Header, recipe: Recipe) -> None:
        self._header, self._recipe = header, recipe

    @cached_property
    def _block(self) -> Block:
        return gather(self._header, partial(blocks, self._recipe, self._header.count))

    def take(self, places: Places) -> Block:
        return self._block.take(places)
