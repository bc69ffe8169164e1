"""The forms in which models take mazes. `Dataset` inherits these methods."""

from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from math import prod
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from mazekit.core.tables import resolve
from mazekit.datasets import pictures
from mazekit.datasets.block import MOVES, Block, cut
from mazekit.datasets.header import Header
from mazekit.datasets.pictures import Palette
from mazekit.datasets.runs import Runs, padded
from mazekit.datasets.solving import USUAL_TIES, Floods
from mazekit.datasets.tokens import IN_ORDER, PADDING, Graph, search_lines
from mazekit.errors import MazeError, flag, one_of, whole
from mazekit.kernels import expect
from mazekit.kernels.arrays import Array
from mazekit.kernels.lazy import cached_property

if TYPE_CHECKING:
    from mazekit.datasets.traces import Traces

Unit = Literal["square", "cell"]

MAX_BYTES = 1 << 34  # of one array
_LARGEST_SCALE = 1024
_WAYS = np.zeros(256, np.int8)
_WAYS[list(MOVES)] = range(len(MOVES))


class Forms:
    """Each method makes a new array or list, with a row for each maze."""

    _header: Header

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def blocks(self) -> Iterator[Block]: ...

    def grids(self, codes: Mapping[str, int] | None = None, *, path: bool = False) -> Array:
        """Mazes × rows × cols of small integers.

        codes: other numbers for any of "open" 0, "wall" 1, "start" 2, "goal" 3 and "path" 4.
        path: whether the solution is drawn.

        >>> import mazekit as mk
        >>> mk.dataset(1, 1, 2, seed=1).grids({"wall": 9}, path=True)[0, 1].tolist()
        [9, 2, 4, 3, 9]
        """
        return self._painted(pictures.codes_of(codes), path, 1, 0)[..., 0]

    def images(
        self,
        palette: Palette = "plain",
        *,
        path: bool = False,
        scale: int = 1,
        border: int = 0,
        channels_first: bool = False,
    ) -> Array:
        """RGB bytes, mazes × height × width × 3.

        palette: "plain" has white floors, black walls, a green start, a red goal and a blue path.
            "light" and "dark" are the pictures' themes. A dict changes any of "open", "wall",
            "start", "goal" and "path" to (red, green, blue), "#rrggbb" or a colour's name.
        path: whether the solution is drawn.
        scale: the pixels along a square.
        border: more pixels of wall on every side.
        channels_first: gives mazes × 3 × height × width, as PyTorch likes.

        >>> import mazekit as mk
        >>> mk.dataset(5, 7, seed=1).images({"wall": "navy"}, scale=2, border=1).shape
        (5, 32, 32, 3)
        """
        images = self._painted(pictures.colours_of(palette), path, scale, border)
        return images.transpose(0, 3, 1, 2) if flag("channels_first", channels_first) else images

    def masks(self, *, scale: int = 1, border: int = 0) -> Array:
        """Bool, mazes × height × width: the squares of each path, with its ends.

        scale, border: as for `images`.

        >>> import mazekit as mk
        >>> mk.dataset(1, 1, 2, seed=1).masks()[0, 1].tolist()
        [False, True, True, True, False]
        """
        on_path = {"open": 0, "wall": 0, "start": 1, "goal": 1, "path": 1}
        return self._painted(pictures.codes_of(on_path), True, scale, border)[..., 0].view(bool)

    def _painted(self, table: Array, path: bool, scale: int, border: int) -> Array:
        shape, path = self._header.shape, flag("path", path)
        scale = whole("scale", scale, 1, _LARGEST_SCALE)
        border = whole("border", border, 0, _LARGEST_SCALE)
        size = tuple(side * scale + 2 * border for side in shape)

        def paint(block: Block) -> Iterator[Array]:
            for parts in cut(pictures.parts_of(block, shape, path), -(-len(block) // scale**2)):
                yield pictures.painted(parts, table, scale, border)

        parts = chain.from_iterable(map(paint, self.blocks()))
        return self._stacked(parts, (*size, table.shape[1]), table.dtype)

    def distances(self, source: Literal["goal", "start"] = "goal") -> Array:
        """Int32, mazes × rows × cols: each square's moves from an end, or -1 if there is no way.

        source: the end.

        >>> import mazekit as mk
        >>> mk.dataset(1, 1, 2, seed=1).distances()[0, 1].tolist()
        [-1, 2, 1, 0, -1]
        """
        ends = one_of("source", source, ("goal", "start")) + "s"
        return self._flooded(ends, Floods.distances, np.int32)

    def best_actions(self) -> Array:
        """Int8, mazes × rows × cols: the best move from each square. `[:, 1::2, 1::2]` is by cell.

        0 is up, 1 right, 2 down and 3 left, with ties broken by the set's `ties`. It is -1 at the
        goal, and where there is no way.

        >>> import mazekit as mk
        >>> mk.dataset(1, 1, 2, seed=1).best_actions()[0, 1].tolist()
        [-1, 1, 1, -1, -1]
        """
        ties = self._header.settings.get("ties", USUAL_TIES)
        return self._flooded("goals", lambda floods: floods.best_moves(ties), np.int8)

    def _flooded(self, ends: str, read: Callable[[Floods], Array], dtype: Any) -> Array:
        shape = self._header.shape
        floods = (Floods(block.walls, shape, getattr(block, ends)) for block in self.blocks())
        return self._stacked(map(read, floods), shape, dtype)

    def _stacked(self, parts: Iterator[Array], shape: tuple[int, ...], dtype: Any) -> Array:
        elements = len(self) * prod(shape)
        check_bytes(elements * np.dtype(dtype).itemsize)
        expect(elements)
        whole_array, first = np.empty((len(self), *shape), dtype), 0
        for part in parts:
            whole_array[first : first + len(part)] = part
            first += len(part)
        return whole_array

    def actions(self, by: Unit = "square") -> Array:
        """Int8, mazes × the longest: each path's moves as 0 up, 1 right, 2 down, 3 left; then -1.

        by: "cell" has one action from each cell to the next, in place of two.

        >>> import mazekit as mk
        >>> mk.dataset(1, 1, 3, seed=1).actions("cell").tolist()
        [[1, 1]]
        """
        letters, sizes = self._letters(by)
        return padded(_WAYS[letters], sizes)

    def moves(self, by: Unit = "square") -> list[str]:
        """Each path as a string of U, R, D and L.

        by: as for `actions`.

        >>> import mazekit as mk
        >>> mk.dataset(1, 1, 3, seed=1).moves()
        ['RRRR']
        """
        runs = Runs(*self._letters(by))
        text, offsets = runs.values.tobytes().decode(), runs.offsets.tolist()
        return list(map(text.__getitem__, map(slice, offsets, offsets[1:])))

    def _letters(self, by: str) -> tuple[Array, Array]:
        by_cell = self._pitch(by) == 2

        def of_block(block: Block) -> Runs:
            if not by_cell:
                return Runs(block.moves, block.lengths)
            # A path from an opening in the border makes one move before its first cell.
            skipped = ~(block.starts[:, 0] & block.starts[:, 1]) & 1
            sizes = (block.lengths - skipped) // 2
            runs = Runs(np.empty(0), sizes)
            shifts = np.repeat(block.offsets[:-1] + skipped - 2 * runs.offsets[:-1], sizes)
            return Runs(block.moves[shifts + 2 * np.arange(len(shifts))], sizes)

        return self._joined(of_block, np.empty(0, np.uint8))

    def _pitch(self, by: str) -> int:
        """The squares to a step."""
        if one_of("unit", by, ("square", "cell")) == "square":
            return 1
        if not self._header.has_cells:
            raise MazeError('these mazes have no cells: go by="square"')
        return 2

    def _joined(self, make: Callable[[Block], Runs], empty: Array) -> tuple[Array, Array]:
        """The values and the sizes of the runs of every block."""
        expect(len(self) * prod(self._header.shape))
        parts = [Runs(empty, np.empty(0, int)), *map(make, self.blocks())]
        sizes = np.concatenate([np.diff(part.offsets) for part in parts])
        return np.concatenate([part.values for part in parts]), sizes

    def traces(self) -> "Traces":
        """A*'s work in each maze: `traces[i]` has an int32 (kind, row, col, g, h) for each event.

        The kind is 0 when a square is queued, and 1 when it is expanded. It is the search of
        `solve(maze, "astar", heuristic="manhattan")`.

        >>> import mazekit as mk
        >>> mk.dataset(1, 1, 2, seed=1).traces()[0][:3].tolist()
        [[0, 1, 1, 0, 2], [1, 1, 1, 0, 2], [0, 1, 2, 1, 1]]
        """
        events = self._joined(self._traced, np.empty((0, 5), np.int32))
        return resolve("datasets.traces:Traces")(*events)  # type: ignore[no-any-return]

    def _traced(self, block: Block) -> Runs:
        return Runs(*resolve("datasets.traces:traced")(block, self._header.shape))

    def tokens(
        self,
        style: Literal["maze-dataset", "searchformer"] = "maze-dataset",
        *,
        path: bool = True,
        shuffle: bool = False,
        seed: int | None = None,
    ) -> list[str]:
        """Each maze as tokens with spaces between.

        style: "maze-dataset" is an adjacency list of cells. "searchformer" lists the walls, and
            has A*'s trace before the path.
        path: without it, each is the prompt alone.
        shuffle: for "maze-dataset", puts the edges, and the two ends of each, in random order.
        seed: chooses that order, with each maze's number; 0 by default.

        >>> import mazekit as mk
        >>> mk.dataset(1, 1, 2, seed=1).tokens()[0][:50]
        '<ADJLIST_START> (0,0) <--> (0,1) ; <ADJLIST_END> <'
        """
        seed, path = _shuffling(shuffle, seed), flag("path", path)
        is_graph = one_of("style", style, ("maze-dataset", "searchformer")) == "maze-dataset"
        if shuffle and not is_graph:
            raise MazeError("shuffle is for the edges of the maze-dataset style")

        def lines(block: Block) -> list[str]:
            if is_graph:
                text = self._graph.spelling.lines(self._graph.tokens(block, seed, path))
            else:
                text = search_lines(block, self._header, self._traced(block) if path else None)
            return text.decode().split("\n")[:-1]

        expect(len(self) * prod(self._header.shape))
        return list(chain.from_iterable(map(lines, self.blocks())))

    def token_ids(
        self, *, path: bool = True, shuffle: bool = False, seed: int | None = None
    ) -> Array:
        """Int32, mazes × the longest: the places in `vocabulary` of maze-dataset's tokens.

        path, shuffle, seed: as for `tokens`. Shorter rows end in <PADDING>.

        >>> import mazekit as mk
        >>> data = mk.dataset(1, 1, 2, seed=1)
        >>> [data.vocabulary[each] for each in data.token_ids()[0, :4]]
        ['<ADJLIST_START>', '(0,0)', '<-->', '(0,1)']
        """
        order, path = _shuffling(shuffle, seed), flag("path", path)
        nothing = np.empty(0, np.int32)
        runs = self._joined(lambda block: self._graph.tokens(block, order, path), nothing)
        return padded(*runs, PADDING)

    @property
    def vocabulary(self) -> list[str]:
        """maze-dataset's eleven special tokens, and then each node in reading order."""
        return list(self._graph.vocabulary)

    @cached_property
    def _graph(self) -> Graph:
        return Graph(self._header)


def check_bytes(size: int) -> None:
    """Refuse an array that is past the limit."""
    if size > MAX_BYTES:
        raise MazeError(
            f"that array would take {size / 2**30:,.1f} GiB: make it from data.batches()"
        )


def _shuffling(shuffle: bool, seed: int | None) -> int:
    if flag("shuffle", shuffle):
        return whole("seed", seed or 0)
    if seed is not None:
        raise MazeError("a seed is for shuffling: give shuffle too")
    return IN_ORDER
