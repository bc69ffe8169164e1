"""Tables name their code as "module:attribute", so listing a table imports none of it."""

from collections.abc import Collection, Iterable
from functools import cache
from importlib import import_module
from typing import Any

from mazekit.errors import MazeError, nearest_name
from mazekit.kernels import loading


@cache
def resolve(address: str) -> Any:
    """The object at an address inside the package, such as "solvers.mouse:Mouse"."""
    module, _, name = address.partition(":")
    with loading():
        return getattr(import_module(f"mazekit.{module}"), name)


def check_options(owner: str, given: Iterable[str], accepted: Collection[str]) -> None:
    """Refuse an option that an algorithm or format would otherwise ignore."""
    for name in given:
        if name not in accepted:
            takes = f"it takes {', '.join(accepted)}" if accepted else "it takes none"
            near = nearest_name(name, accepted, cutoff=0.8)  # Another thing's option is no slip.
            hint = f"did you mean {near!r}?" if near else takes
            raise MazeError(f"{owner} has no option {name!r}; {hint}")


def require(module: str, extra: str, purpose: str) -> Any:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        with loading():
            return import_module(module)
    except ImportError:
        raise MazeError(
            f'{purpose} needs the {extra} extra: run pip install ".[{extra}]" in mazekit\'s folder'
        ) from None
