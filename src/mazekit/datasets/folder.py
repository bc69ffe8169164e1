"""A dataset as a folder of Parquet shards: written so that it can resume, and read lazily.

The folder has no index file to fall out of step. Each shard holds the whole header, and its
name says which of how many it is. So a larger count needs new shards throughout. They are
written in a hidden folder, with the old mazes copied, and moved into place when all are whole.
"""

import re
import shutil
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from functools import lru_cache
from itertools import chain, islice, takewhile, tee
from pathlib import Path
from typing import Any

import numpy as np

from mazekit.datasets import shard
from mazekit.datasets.block import Block, Places, Progress, Source, block_size, counted, cut
from mazekit.datasets.cache import GroupCache
from mazekit.datasets.header import Header, read_header
from mazekit.datasets.shard import DamagedShard, Shard
from mazekit.errors import MazeError, brief, whole
from mazekit.kernels.lazy import cached_property

MAX_SHARDS = 99_999
_NAME = re.compile(r"mazes-\d{5}-of-\d{5}\.parquet")
_GROUPS_PER_BLOCK = 4
_CACHED_GROUPS = 2048  # about 1 GB at most
_EXTENDING, _EXTENDED = ".extending", ".extended"


class Folder:
    """A folder's layout, and the mazes in it. `subset` tells apart parts of one dataset."""

    def __init__(
        self,
        path: Path,
        header: Header,
        shard_size: int | None = None,
        group_size: int | None = None,
        subset: int | None = None,
    ) -> None:
        usual = 10 ** (len(str(16 * block_size(header.shape))) - 1)
        self.path, self.header, self.subset = path.absolute(), header, subset
        self.shard_size = usual if shard_size is None else whole("shard_size", shard_size, 1)
        self.group_size = group_size or max(block_size(header.shape) // _GROUPS_PER_BLOCK, 1)
        self.shards = -(-header.count // self.shard_size)
        if self.shards > MAX_SHARDS:
            raise MazeError(f"a folder holds at most {MAX_SHARDS:,} shards: raise shard_size")
        self._shard = lru_cache(256)(self._open_shard)
        self._latest_group = lru_cache(1)(self._group)  # Where one run ends, the next often begins.
        self._groups_per_shard = -(-min(self.shard_size, header.count) // self.group_size)
        self._larger: Folder | None = None
        #: while it is written: the mazes of a span that comes before what is being made
        self.written: Callable[[range], Block] = self.take

    @classmethod
    def found_at(cls, path: Path) -> "Folder | None":
        """The dataset that the first readable shard in a folder belongs to, finished or not."""
        _move_in_extension(path)
        for file in sorted(path.iterdir()) if path.is_dir() else ():
            with suppress(DamagedShard):
                if _NAME.fullmatch(file.name) and (text := Shard(file).header):
                    header, rest = read_header(text, str(path))
                    return cls(path, header, rest["shard_size"], rest["group_size"], rest["subset"])
        return None

    @classmethod
    def open(cls, path: Path) -> "Folder":
        """A finished dataset. Only one footer is read now."""
        folder = cls.found_at(path)
        if folder is None:
            raise MazeError(f"{str(path)!r} has no undamaged shard of a mazekit dataset")
        names = {file.name for file in path.iterdir()}
        present = sum(folder._file(number).name in names for number in range(folder.shards))
        if present < folder.shards:
            raise MazeError(
                f"{str(path)!r} is unfinished, with {present:,} of {folder.shards:,} shards: "
                "make the dataset again into the same folder to resume"
            )
        return folder

    def __reduce__(self) -> tuple[Any, ...]:
        return Folder, (self.path, self.header, self.shard_size, self.group_size, self.subset)

    def take(self, places: Places) -> Block:
        """The mazes at these places, of which there is at least one, in this order."""
        # A long run is read once, and would only push out what is worth keeping.
        if isinstance(places, range) and places.step == 1 and len(places) > self.group_size:
            return Block.joined(list(self._run(places)))
        if isinstance(places, range):
            places = np.arange(places.start, places.stop, places.step)
        numbers, within = np.divmod(places, self.shard_size)
        groups, rows = np.divmod(within, self.group_size)
        return self._cache.take(numbers * self._groups_per_shard + groups, rows, self._numbered)

    @cached_property
    def _cache(self) -> GroupCache:
        size = min(self.group_size, self.shard_size, self.header.count)
        slots = _CACHED_GROUPS * self.group_size // size
        return GroupCache(self.header, self.shards * self._groups_per_shard, size, slots)

    def _numbered(self, group: int) -> Block:
        number, within = divmod(group, self._groups_per_shard)
        return self._group(number * self.shard_size + within * self.group_size)

    def _run(self, places: range) -> Iterator[Block]:
        place = places.start
        while place < places.stop:
            first = place - place % self.shard_size % self.group_size
            group = self._latest_group(first)
            rows = range(place - first, min(places.stop - first, len(group)))
            yield group.take(rows)
            place += len(rows)

    def _group(self, first: int) -> Block:
        """The row group that begins at a place, even if the folder has since been extended."""
        if not self._larger:
            try:
                return self._read_group(first)
            except MazeError:
                found = Folder.found_at(self.path)
                if not (found and found._extends(self)):
                    raise
                self._larger = found
        group = self._larger._group(first)
        return group.take(range(min(len(group), self.header.count - first)))

    def _read_group(self, first: int) -> Block:
        number, within = divmod(first, self.shard_size)
        count = min(self.group_size, self._span(number).stop - first)
        return self._shard(number).read(within // self.group_size, count, self.header)

    def _open_shard(self, number: int) -> Shard:
        opened = Shard(self._file(number))
        if opened.header is None or (
            read_header(opened.header, str(self.path)) != read_header(self._text(number), "")
        ):
            raise MazeError(f"{str(opened.path)!r} does not belong with the folder's other shards")
        return opened

    def _file(self, number: int) -> Path:
        return self.path / f"mazes-{number:05}-of-{self.shards:05}.parquet"

    def _span(self, number: int) -> range:
        return range(self.header.count)[number * self.shard_size : (number + 1) * self.shard_size]

    def _layout(self) -> dict[str, Any]:
        return {"shard_size": self.shard_size, "group_size": self.group_size, "subset": self.subset}

    def _text(self, number: int) -> str:
        return self.header.dumps(**self._layout(), shard=number)

    def write(self, source: Source, progress: Progress | None) -> None:
        """Write each shard that is missing or damaged. `source` gives a block for each span."""
        if smaller := self._prepare():
            self._extend(smaller, source, progress)
            return
        missing = [number for number in range(self.shards) if not self._is_whole(number)]
        self._shard.cache_clear()
        done = self.header.count - sum(len(self._span(number)) for number in missing)
        size = self.group_size * _GROUPS_PER_BLOCK
        spans = chain.from_iterable(cut(self._span(number), size) for number in missing)
        with closing(counted(source(spans), progress, done)) as blocks:
            for number in missing:
                own = islice(blocks, -(-len(self._span(number)) // size))
                text = self._text(number)
                shard.write(self._file(number), text, self.header, own, self.group_size)

    def _extend(self, smaller: "Folder", source: Source, progress: Progress | None) -> None:
        whole_shards = takewhile(smaller._is_whole, range(smaller.shards))
        known = sum(len(smaller._span(number)) for number in whole_shards)
        draft = Folder(self.path / _EXTENDING, self.header, self.shard_size, self.group_size)

        def old_then(span: range, new: Callable[[range], Block]) -> Block:
            old = max(known - span.start, 0)
            sides = (smaller.take, span[:old]), (new, span[old:])
            return Block.joined([take(part) for take, part in sides if part])

        def extended(spans: Iterator[range]) -> Generator[Block, None, None]:
            spans, ahead = tee(spans)
            new = (range(max(each.start, known), each.stop) for each in ahead if each.stop > known)
            with closing(source(new)) as made:
                yield from (old_then(span, lambda _: next(made)) for span in spans)

        self.written = lambda span: old_then(span, draft.take)
        if (begun := Folder.found_at(draft.path)) and begun._text(0) != draft._text(0):
            shutil.rmtree(draft.path)
        draft.write(extended, progress)
        draft.path.rename(self.path / _EXTENDED)
        _move_in_extension(self.path)

    def _prepare(self) -> "Folder | None":
        """See that the folder holds nothing but this dataset, or a start of it that is returned."""
        where, found = repr(str(self.path)), Folder.found_at(self.path)
        smaller = found if found and self._extends(found) else None
        if found and not smaller:
            ours, theirs = self._facts(), found._facts()
            for name in sorted(ours | theirs, key=lambda name: name == "count"):
                if ours.get(name) != theirs.get(name):
                    change = f"{name} is {brief(theirs.get(name))}, not {brief(ours.get(name))}"
                    raise MazeError(f"{where} holds another dataset, whose {change}")
            if found.header.version != self.header.version:
                raise MazeError(
                    f"{where} holds this dataset with its splits chosen by the rule of format"
                    f" version {found.header.version}, not {self.header.version}: name a new folder"
                )
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            names = {file.name for file in self.path.iterdir() if not file.name.startswith(".")}
            held = smaller or self
            if others := names - {held._file(number).name for number in range(held.shards)}:
                raise MazeError(f"{where} holds other files, such as {brief(min(others))}")
            for draft in self.path.glob(".draft-*.parquet"):  # What a killed run left.
                draft.unlink()
        except OSError as error:
            raise MazeError(f"cannot write the folder {where}: {error.strerror}") from None
        return smaller

    def _extends(self, other: "Folder") -> bool:
        """Whether this is the same dataset with a larger count."""
        count = other.header.count
        alike = (self.header._replace(count=count), self._layout()) == (
            other.header,
            other._layout(),
        )
        return alike and self.subset is None and self.header.count > count

    def _facts(self) -> dict[str, Any]:
        return self.header.settings | {"count": self.header.count} | self._layout()

    def _is_whole(self, number: int) -> bool:
        try:
            for first in self._span(number)[:: self.group_size]:
                self._read_group(first)
        except DamagedShard:
            return False
        return True


def _move_in_extension(path: Path) -> None:
    """Put finished larger shards in the place of the old. If this is cut off, it can be rerun."""
    ready = path / _EXTENDED
    if not ready.is_dir():
        return
    try:
        for file in sorted(ready.glob("mazes-*.parquet")):
            file.replace(path / file.name)
        names = [file.name for file in path.iterdir() if _NAME.fullmatch(file.name)]
        shards = max((name.partition("-of-")[2] for name in names), default="")
        for name in names:
            if not name.endswith(shards):
                (path / name).unlink()
        shutil.rmtree(ready)
    except OSError as error:
        raise MazeError(f"cannot finish extending {str(path)!r}: {error.strerror}") from None
