"""What the answers of `compare`, `scaling` and `diffuse` share in being written to files."""

import math
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from mazekit.errors import MazeError, brief, one_of
from mazekit.render.saving import check_destination

Kinds = dict[str, tuple[str, ...]]  #: kinds of file, each with the options that it honours

PLOTS: Kinds = dict.fromkeys(("png", "svg", "pdf"), ("panels", "theme", "title"))


def kind_of(kinds: Kinds, target: Any, format: str | None = None) -> str:
    """The kind of file that a name or a format asks for."""
    check_destination(target, format)
    if format is not None:
        return one_of("format", str(format).lstrip("."), kinds)
    name = Path(target).name
    if (kind := name.rpartition(".")[2].lower()) not in kinds:
        suffixes = ", ".join(f".{kind}" for kind in kinds)
        raise MazeError(f"cannot tell what to write from {brief(name)}: end it with {suffixes}")
    return kind


def panels_named(given: Any, known: Collection[str]) -> list[str]:
    """The panels in a list of names, or in names with commas. With none, all that are known."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = [] if given is None else [given]
    names = ",".join(map(str, given)).replace(",", " ").split()
    return list(dict.fromkeys(one_of("panel", name, known) for name in names or known))


def plain(value: Any) -> Any:
    """Dicts and lists for tuples, and None for what JSON has no number for."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
