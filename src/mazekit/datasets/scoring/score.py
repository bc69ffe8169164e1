"""`Score`: how a model did on each maze of a set, and in summary."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mazekit.core.threads import share_out
from mazekit.datasets.block import Block, block_size, cut
from mazekit.datasets.data import Dataset
from mazekit.datasets.scoring.judging import judged
from mazekit.datasets.scoring.predictions import Predictions
from mazekit.errors import whole
from mazekit.kernels.arrays import Array
from mazekit.lab.rules import ARRIVES, STOPS_SHORT, TANGLED

# For each of the rules' outcomes, and then UNREADABLE.
_REASONS = ("", "", "stops short", "wrong start", "illegal move", "stray mark", "unreadable")
_SHARES = ("valid", "solved", "optimal")
_MOST_ROWS = 10


class Score:
    """The answer of `Dataset.score`. Each array has a row for each maze. Print it for a table."""

    #: bool: it begins at the start and makes only legal moves, wherever it ends: `Verdict.legal`
    valid: Array
    solved: Array  #: bool: it is valid, and ends at the goal: `Verdict.valid`
    optimal: Array  #: bool: it is solved, and no path is shorter
    #: int32: -1 if it is solved, or else the number, from 1, of the first move that is wrong or
    #: missing; 0 if it does not begin at the start, is unreadable, or is a mask
    first_error: Array
    lengths: Array  #: int32: its moves between squares, or -1 unless it is solved
    shortest: Array  #: int32: the maze's own length

    def __init__(self, found: Array, shortest: Array) -> None:
        self._outcomes, self.lengths, self.first_error = found.T.copy()
        self.valid, self.solved = self._outcomes <= STOPS_SHORT, self._outcomes <= TANGLED
        self.optimal = (self._outcomes == ARRIVES) & (self.lengths == shortest)
        self.shortest = shortest

    @property
    def reasons(self) -> Array:
        """Why each is not solved, in a word or two; "" if it is."""
        return np.asarray(np.array(_REASONS, object)[self._outcomes])

    def __len__(self) -> int:
        return len(self.valid)

    def by_length(self, width: int | None = None) -> list[dict[str, Any]]:
        """The `count`, and the shares `valid`, `solved` and `optimal`, for each band of lengths.

        width: how many lengths a band holds, `min_length` to `max_length` of the shortest path.
            By default a round number that gives up to ten rows. Empty bands are left out.
        """
        width = self._round_width() if width is None else whole("width", width, 1, 2**31 - 1)
        bands = self.shortest // width
        counts = np.bincount(bands)
        totals = {name: np.bincount(bands, getattr(self, name)) for name in _SHARES}
        return [
            {"min_length": band * width, "max_length": (band + 1) * width - 1}
            | {"count": int(counts[band])}
            | {name: float(total[band] / counts[band]) for name, total in totals.items()}
            for band in np.flatnonzero(counts).tolist()
        ]

    def _round_width(self) -> int:
        low, high = (self.shortest.min(), self.shortest.max()) if len(self) else (0, 0)
        widths = (digit * 10**power for power in range(9) for digit in (1, 2, 5))
        return next(int(width) for width in widths if high // width - low // width < _MOST_ROWS)

    def to_dict(self, width: int | None = None) -> dict[str, Any]:
        """Plain values: the `count`, the three shares, each of the `errors`, and `by_length`.

        width: as for `by_length`.
        """
        shares = {name: float(getattr(self, name).sum() / max(len(self), 1)) for name in _SHARES}
        counts = zip(_REASONS, np.bincount(self._outcomes).tolist(), strict=False)
        errors = {reason: count for reason, count in counts if reason and count}
        return {"count": len(self), **shares, "errors": errors, "by_length": self.by_length(width)}

    def table(self, width: int | None = None) -> str:
        """The shares by length, and the errors, as text.

        width: as for `by_length`.
        """
        summary = self.to_dict(width)
        rows = {_band(row): row for row in summary["by_length"]} | {"all": summary}
        side = max(map(len, [*rows, "length"]))
        lines = ["length".ljust(side) + "".join(f"{name:>11}" for name in ("mazes", *_SHARES))]
        for label, row in rows.items():
            shares = "".join(f"{_percent(row[name]):>11}" for name in _SHARES)
            lines.append(f"{label:<{side}}{row['count']:>11,}{shares}")
        if errors := summary["errors"]:
            lines.append(", ".join(f"{reason}: {count:,}" for reason, count in errors.items()))
        return "\n".join(lines)

    def __str__(self) -> str:
        return self.table()

    def __repr__(self) -> str:
        counts = ", ".join(f"{getattr(self, name).sum():,} {name}" for name in _SHARES)
        return f"<Score of {len(self):,} answers: {counts}>"


def scored(
    data: Dataset, take: Callable[[range], Block], predictions: Predictions, threads: int
) -> Score:
    """The score of a set's mazes, of which `take` gives any span."""
    found, shortest = np.empty((len(data), 3), np.int32), np.empty(len(data), np.int32)
    spans = list(cut(range(len(data)), block_size(data.shape)))

    def judge(number: int) -> None:
        span = spans[number]
        block, rows = take(span), slice(span.start, span.stop)
        found[rows] = judged(block, data.shape, predictions.read(span, data.__getitem__))
        shortest[rows] = block.lengths

    share_out(judge, len(spans), threads)
    return Score(found, shortest)


def _band(row: dict[str, Any]) -> str:
    low, high = row["min_length"], row["max_length"]
    return f"{low:,}" if low == high else f"{low:,}-{high:,}"


def _percent(share: float) -> str:
    """It reads 100% only if it is all."""
    return f"{min(share, 0.999) if share < 1 else share:.1%}"
