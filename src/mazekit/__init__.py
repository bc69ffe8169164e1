"""Make, read, solve, race and draw mazes.

>>> import mazekit as mk
>>> maze = mk.Maze([[0, 1, 0], [0, 0, 0]], start=(0, 0), goal=(0, 2))
>>> mk.solve(maze).length
4
"""

from typing import TYPE_CHECKING, Any

from mazekit.core.maze import Maze as Maze
from mazekit.core.result import Result as Result
from mazekit.core.tables import resolve as _resolve
from mazekit.errors import MazeError as MazeError
from mazekit.kernels import warm_up as warm_up

if TYPE_CHECKING:
    from mazekit.datasets import Dataset as Dataset
    from mazekit.datasets import dataset as dataset
    from mazekit.datasets import open_dataset as open_dataset
    from mazekit.experiments.comparison import compare as compare
    from mazekit.experiments.diffusion import Cloud as Cloud
    from mazekit.experiments.diffusion import diffuse as diffuse
    from mazekit.experiments.grading import grade as grade
    from mazekit.experiments.prediction import predict as predict
    from mazekit.experiments.scenario import scenario as scenario
    from mazekit.experiments.sweep import scaling as scaling
    from mazekit.formats import dumps as dumps
    from mazekit.formats import load as load
    from mazekit.formats import loads as loads
    from mazekit.formats.costs import load_costs as load_costs
    from mazekit.formats.interop import from_connection_list as from_connection_list
    from mazekit.formats.interop import from_mazelib as from_mazelib
    from mazekit.formats.interop import from_networkx as from_networkx
    from mazekit.formats.interop import from_scipy as from_scipy
    from mazekit.formats.interop import to_connection_list as to_connection_list
    from mazekit.formats.interop import to_mazelib as to_mazelib
    from mazekit.formats.interop import to_networkx as to_networkx
    from mazekit.formats.interop import to_scipy as to_scipy
    from mazekit.generators import generate as generate
    from mazekit.lab.checking import Verdict as Verdict
    from mazekit.lab.checking import check as check
    from mazekit.lab.nasty import nasty_mazes as nasty_mazes
    from mazekit.lab.own import SolverError as SolverError
    from mazekit.lab.programs import Program as Program
    from mazekit.puzzles.grading import series as series
    from mazekit.render.motion import carving as carving
    from mazekit.render.saving import save as save
    from mazekit.routing.field import Field as Field
    from mazekit.routing.paths import Paths as Paths
    from mazekit.routing.router import Router as Router
    from mazekit.solvers import solve as solve
    from mazekit.solvers.analysis import analyze as analyze
    from mazekit.solvers.components import Components as Components
    from mazekit.solvers.components import components as components
    from mazekit.solvers.costs import Costs as Costs
    from mazekit.solvers.distances import distances as distances

__version__ = "0.2.1"

# Each name's module is imported on first use, so a program pays only for what it calls.
_HOMES = {
    "Cloud": "experiments.diffusion",
    "Components": "solvers.components",
    "Costs": "solvers.costs",
    "Dataset": "datasets",
    "Field": "routing.field",
    "Paths": "routing.paths",
    "Program": "lab.programs",
    "Router": "routing.router",
    "SolverError": "lab.own",
    "Verdict": "lab.checking",
    "analyze": "solvers.analysis",
    "carving": "render.motion",
    "check": "lab.checking",
    "compare": "experiments.comparison",
    "components": "solvers.components",
    "dataset": "datasets",
    "diffuse": "experiments.diffusion",
    "distances": "solvers.distances",
    "dumps": "formats",
    "from_connection_list": "formats.interop",
    "from_mazelib": "formats.interop",
    "from_networkx": "formats.interop",
    "from_scipy": "formats.interop",
    "generate": "generators",
    "grade": "experiments.grading",
    "load": "formats",
    "load_costs": "formats.costs",
    "loads": "formats",
    "nasty_mazes": "lab.nasty",
    "open_dataset": "datasets",
    "predict": "experiments.prediction",
    "save": "render.saving",
    "scaling": "experiments.sweep",
    "scenario": "experiments.scenario",
    "series": "puzzles.grading",
    "solve": "solvers",
    "to_connection_list": "formats.interop",
    "to_mazelib": "formats.interop",
    "to_networkx": "formats.interop",
    "to_scipy": "formats.interop",
}

__all__ = ["Maze", "MazeError", "Result", "warm_up"]
__all__ += list(_HOMES)


def __dir__() -> list[str]:
    return sorted(__all__)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'mazekit' has no attribute {name!r}")
        found = globals()[name] = _resolve(f"{_HOMES[name]}:{name}")
        return found
