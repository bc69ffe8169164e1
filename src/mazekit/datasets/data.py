"""`Dataset`: solved mazes as NumPy arrays, whether they are in memory or on disk."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any, Literal, Never, Protocol, SupportsIndex, overload
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from mazekit.core.files import PathLike
from mazekit.core.maze import Maze
from mazekit.core.tables import check_options, resolve
from mazekit.core.threads import thread_count
from mazekit.datasets.batches import in_batches
from mazekit.datasets.block import SPLITS, Block, Places, Progress, block_size, cut, unpacked
from mazekit.datasets.forms import Forms, Unit, check_bytes
from mazekit.datasets.header import Header
from mazekit.datasets.paths import DatasetPaths
from mazekit.datasets.samples import Samples, register_collate
from mazekit.datasets.storage import FormatName, as_path, format_of, gather, write_file
from mazekit.errors import MazeError, brief, flag, one_of, whole
from mazekit.generators.table import GENERATORS
from mazekit.kernels import expect
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property
from mazekit.kernels.rng import choose_seed
from mazekit.tilings.square import Shape, new_grid, unpadded

if TYPE_CHECKING:
    from mazekit.datasets.scoring.predictions import KindName
    from mazekit.datasets.scoring.score import Score


class Store(Protocol):
    """Where the mazes are: a block in memory, or a folder."""

    def take(self, places: Places) -> Block: ...


class Dataset(Forms):
    """Solved mazes, from `mk.dataset`, `mk.open_dataset` or `Dataset.from_arrays`.

    `data[i]` is a `Maze`. A slice, a list of places or a bool array gives a smaller `Dataset`.
    The arrays have a row for each maze, and each is read when it is first used.
    """

    def __init__(self, header: Header, store: Store, places: Places | None = None) -> None:
        self._header, self._store = header, store
        self._places = range(header.count) if places is None else places

    @classmethod
    def from_arrays(
        cls,
        walls: ArrayLike | Sequence[ArrayLike],
        starts: ArrayLike,
        goals: ArrayLike,
        *,
        splits: str | Sequence[float] | Sequence[str] = (0.8, 0.1, 0.1),
        symmetric_splits: bool = False,
        ties: str = "URDL",
    ) -> Dataset:
        """A dataset of your own mazes, such as a published benchmark. They are solved now.

        walls: mazes × rows × cols, in which non-zero means wall; or a list of mazes of any shapes.
        starts, goals: a (row, col) for each maze or one for all; or masks like `walls`, with one
            square set in each.
        splits: shares, as for `mk.dataset`; or the name of every maze's split, or one for each.
        symmetric_splits, ties: as for `mk.dataset`.

        Raises `MazeError`, naming the maze, for an end on a wall or outside, or for no path.

        >>> Dataset.from_arrays([[[0, 1], [0, 0]]], [(0, 0)], [(1, 1)]).moves()
        ['DR']
        """
        given = walls, starts, goals, splits, symmetric_splits, ties
        return cls(*resolve("datasets.arrays:imported")(*given))

    @property
    def shape(self) -> Shape:
        """Each maze's rows and columns of squares. Smaller mazes are padded to it with wall."""
        return self._header.shape

    @cached_property
    def shapes(self) -> Array:
        """Int32, mazes × (rows, cols): each maze's own squares, at the top left of its arrays."""
        if self._header.padded:
            return self._column("shapes")
        return np.full((len(self), 2), self.shape, np.int32)

    @property
    def settings(self) -> dict[str, Any]:
        """What it was made with: `mk.dataset(count, **settings)` makes it again."""
        return deepcopy(self._header.settings)

    @property
    def seed(self) -> int | None:
        """The dataset's seed, given or drawn; None if it came from arrays or a .jsonl file."""
        return self._header.settings.get("seed")

    @property
    def design(self) -> dict[str, Any]:
        """The generator's settings: `mk.generate(**design, seed=seeds[i])` is maze i."""
        settings = self.settings
        if "algorithm" not in settings:
            raise MazeError(
                "a dataset from arrays or from a .jsonl file has no generator's settings"
            )
        wanted = "rows", "cols", "algorithm", *GENERATORS[settings["algorithm"]].options
        return {name: settings[name] for name in wanted if name in settings}

    @cached_property
    def walls(self) -> Array:
        """Bool, mazes × rows × cols."""
        check_bytes(len(self) * self.shape[0] * self.shape[1])
        return unpacked(self._column("walls"), self.shape)

    @cached_property
    def starts(self) -> Array:
        """Int32, mazes × (row, col)."""
        return self._column("starts")

    @cached_property
    def goals(self) -> Array:
        """Int32, mazes × (row, col)."""
        return self._column("goals")

    @cached_property
    def lengths(self) -> Array:
        """Int32: the moves of each shortest path."""
        return self._column("lengths")

    @cached_property
    def paths(self) -> DatasetPaths:
        """The shortest paths: `paths[i]` is an array of positions."""
        return DatasetPaths(*map(self._column, ("starts", "lengths", "moves")))

    @cached_property
    def seeds(self) -> Array:
        """Int64: each maze's own seed."""
        return self._column("seeds")

    @cached_property
    def indices(self) -> Array:
        """Int64: each maze's number in the dataset as it was first made."""
        return self._column("indices")

    @cached_property
    def splits(self) -> Array:
        """Uint8: 0 for train, 1 for validation and 2 for test."""
        return self._column("splits")

    def split(self, name: Literal["train", "validation", "test"]) -> Dataset:
        """The mazes of one split.

        name: "train", "validation" or "test".
        """
        return self[np.flatnonzero(self.splits == SPLITS.index(one_of("split", name, SPLITS)))]

    def load(self) -> Dataset:
        """The same mazes in memory, where reading them in random order is quickest."""
        header = self._header._replace(count=len(self))
        return Dataset(header, gather(header, self._spans)) if len(self) else self

    def batches(
        self, size: int, *, shuffle: bool = False, seed: int | None = None
    ) -> Iterator[Dataset]:
        """Smaller datasets, in memory, that together have each maze once.

        size: the mazes in each; the last may have fewer.
        shuffle: takes them in random order. A set of over 2³⁰ squares is shuffled in random parts
            of that size, so that a folder is still read quickly.
        seed: fixes that order.

        >>> import mazekit as mk
        >>> [len(batch) for batch in mk.dataset(5, 3, seed=1).batches(2, shuffle=True)]
        [2, 2, 1]
        """
        size = whole("size", size, 1)
        if seed is not None and not flag("shuffle", shuffle):
            raise MazeError("a seed is for shuffling: give shuffle too")
        order = choose_seed(seed) if flag("shuffle", shuffle) else None
        header = self._header._replace(count=len(self))
        blocks = in_batches(self._block_at, header, size, order)
        return (Dataset(header, block, range(len(block))) for block in blocks)

    def score(
        self,
        predictions: Any,
        *,
        by: Unit = "square",
        kind: KindName | None = None,
        threads: int | None = None,
    ) -> Score:
        """Judge an answer to each maze by the rules of `mk.check`. Any shortest path is optimal.

        predictions: an array, a tensor or a list, of any of these:
            positions, from the start to the goal, and then any padding of -1;
            moves, as text such as "RRD" or as numbers like `actions`;
            tokens in either style, as text, lists or `token_ids`, with or without the prompt;
            masks, in which the path is true or above 0.5;
            or whatever else `mk.check` reads.
        by: "cell" if the positions or the moves count cells, not squares.
        kind: says which an array of numbers holds, or that text is tokens, where that is in doubt.
        threads: all cores by default.

        Raises `MazeError` if there is not one answer for each maze, but never for a bad answer.

        >>> import mazekit as mk
        >>> score = mk.dataset(3, 1, 2, seed=1).score(["RR", "RU", "no idea"])
        >>> score.optimal.tolist(), score.first_error.tolist()
        ([True, False, False], [-1, 2, 0])
        """
        given = predictions, len(self), self._header, self._pitch(by), kind
        answers = resolve("datasets.scoring.predictions:Predictions")(*given)
        expect(len(self) * self.shape[0] * self.shape[1])
        scored = resolve("datasets.scoring.score:scored")
        score: Score = scored(self, self._block_at, answers, thread_count(threads))
        return score

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, key: slice | Sequence[int] | Array) -> Dataset: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: SupportsIndex) -> Maze: ...
    def __getitem__(self, key: Any) -> Maze | Dataset:
        if isinstance(key, slice):
            return Dataset(self._header, self._store, self._places[key])
        if np.ndim(key):
            return Dataset(self._header, self._store, self._chosen(key))
        try:
            place = int(self._places[key])
        except IndexError:
            raise IndexError(f"there is no maze {brief(key)} among {len(self):,}") from None
        return next(self._mazes(self._store.take(range(place, place + 1))))

    def __getitems__(self, keys: Sequence[int]) -> Samples:
        """A batch for PyTorch's `DataLoader`, which asks for this in place of `data[i]`."""
        register_collate()
        block = self._block_at(keys)
        paths = DatasetPaths(block.starts, block.lengths, block.moves)
        shapes = block.shapes if self._header.padded else None
        return Samples(unpacked(block.walls, self.shape), paths.positions, block.lengths, shapes)

    def __iter__(self) -> Iterator[Maze]:
        for block in self.blocks():
            yield from self._mazes(block)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Dataset):
            return NotImplemented
        return (len(self), self.shape) == (len(other), other.shape) and all(
            np.array_equal(column, theirs.columns()[name])
            for ours, theirs in zip(self.blocks(), other.blocks(), strict=True)
            for name, column in ours.columns().items()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Dataset, (self._header, self._store, self._places)

    def __repr__(self) -> str:
        seed = "" if self.seed is None else f", seed={self.seed}"
        return f"<Dataset of {len(self):,} {self._header.in_words()}{seed}>"

    def in_words(self) -> str:
        """Internal: what kind of mazes it has."""
        return self._header.in_words()

    def save(
        self,
        target: PathLike,
        format: FormatName | None = None,
        *,
        shard_size: int | None = None,
        progress: Progress | None = None,
        **unknown: Never,
    ) -> None:
        """Write a .npz file, a .jsonl file, or with no suffix a folder of Parquet shards.

        target: the file or the folder.
        format: its kind, if the name does not tell.
        shard_size: the mazes in each of a folder's files.
        progress: is called with the mazes written so far.

        Raises `MazeError`, and changes nothing, if the folder holds anything else.
        """
        check_options("saving a dataset", unknown, ("format", "shard_size", "progress"))
        path, header = as_path(target), self._header._replace(count=len(self))
        kind = format_of(path, format, shard_size)
        if not len(self):
            raise MazeError("there is nothing to save: the dataset is empty")
        if kind != "parquet":
            write_file(path, kind, header, self._spans, progress)
            return
        is_whole = np.array_equal(self.indices, np.arange(len(self)))
        subset = None if is_whole else crc32(self.indices.astype("<i8").tobytes())
        folder = resolve("datasets.folder:Folder")(path, header, shard_size, subset=subset)
        folder.write(self._spans, progress)

    def blocks(self) -> Iterator[Block]:
        """Internal: all the mazes, a block at a time."""
        if isinstance(self._store, Block) and self._is_one_block(self._store):
            return iter([self._store])
        return self._spans(cut(range(len(self)), block_size(self.shape)))

    def _is_one_block(self, store: Block) -> bool:
        """Whether it is all of a small store, as a batch is."""
        is_all = isinstance(self._places, range) and self._places == range(len(store))
        return is_all and 0 < len(store) <= block_size(self.shape)

    def _spans(self, spans: Iterable[range]) -> Generator[Block, None, None]:
        return (self._take(self._places[span.start : span.stop]) for span in spans)

    def _take(self, places: Places) -> Block:
        if len(places):
            return self._store.take(places)
        return Block.empty(0, self.shape, padded=self._header.padded)

    def _block_at(self, key: Any) -> Block:
        """The mazes at some of our own places."""
        if isinstance(key, range) and key.step == 1 and 0 <= key.start <= key.stop <= len(self):
            return self._take(self._places[key.start : key.stop])
        return self._take(self._chosen(key))

    def _column(self, name: str) -> Array:
        # Each part is copied, or it would keep the rest of its block in memory.
        parts: list[Array] = [getattr(block, name).copy() for block in self.blocks()]
        if len(parts) == 1:
            return parts[0]
        return np.concatenate([getattr(self._take(range(0)), name), *parts])

    def _chosen(self, key: Any) -> Array:
        """The store's places for a list of ours, or for a bool array."""
        chosen, places = np.asarray(key), self._places
        if chosen.dtype == bool and chosen.shape == (len(self),):
            chosen = np.flatnonzero(chosen)
        if chosen.ndim != 1 or (chosen.size and chosen.dtype.kind not in "iu"):
            raise IndexError(f"choose mazes by whole numbers or by {len(self):,} booleans")
        if chosen.size and not -len(self) <= chosen.min() <= chosen.max() < len(self):
            raise IndexError(f"not all of {brief(key)} are among {len(self):,} mazes")
        chosen = chosen.astype(np.int64) % max(len(self), 1)
        return places.start + chosen * places.step if isinstance(places, range) else places[chosen]

    def _mazes(self, block: Block) -> Iterator[Maze]:
        register_collate()
        columns = block.own_shapes(self.shape), block.starts, block.goals, block.seeds
        facts = zip(*(column.tolist() for column in columns), strict=True)
        for walls, ((rows, cols), start, goal, seed) in zip(
            unpacked(block.walls, self.shape), facts, strict=True
        ):
            grid = new_grid(rows, cols)
            unpadded(grid, (rows, cols))[:] = walls[:rows, :cols]
            yield Maze.from_grid(grid, (rows, cols), start, goal, seed if seed >= 0 else None)
