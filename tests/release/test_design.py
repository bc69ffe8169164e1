"""Promises about the package as a whole."""

import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import mazekit as mk
from mazekit.cli.main import COMMANDS
from mazekit.core.tables import resolve

SOURCE = Path(mk.__file__).parent
LAYERS = [
    "kernels",
    "tilings",
    "core",
    "solvers",
    "routing",
    "gas",
    "generators",
    "formats",
    "render",
    "puzzles",
    "lab",
    "datasets",
    "envs",
    "experiments",
    "playground",
    "cli",
]
NAMING_UPWARDS = {
    SOURCE / name
    for name in (
        "core/display.py",
        "solvers/table.py",
        "solvers/analysis.py",
        "generators/__init__.py",
        "render/captions.py",
    )
}
HEAVY = {"numba", "scipy", "matplotlib", "PIL", "rich", "pyarrow", "dask", "networkx"}


def layers_used(file):
    """The layers that a file imports, or names in a table address."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module == "mazekit":
            yield from (name.name for name in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("mazekit."):
            yield node.module.split(".")[1]
        elif isinstance(node, ast.Import):
            for name in node.names:
                if name.name.startswith("mazekit"):  # The public face reaches every layer.
                    yield [*name.name.split("."), "cli"][1]
        elif (
            isinstance(node, ast.Constant) and ":" in str(node.value) and " " not in str(node.value)
        ):
            yield node.value.replace(":", ".").split(".")[0] if isinstance(node.value, str) else ""


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    above = set(LAYERS[LAYERS.index(layer) + 1 :])
    files = set((SOURCE / layer).rglob("*.py")) - NAMING_UPWARDS
    assert files
    assert {file.name: up for file in files if (up := above & set(layers_used(file)))} == {}


def loaded_by(code, *arguments):
    probe = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); "
    printed = subprocess.check_output([sys.executable, "-c", probe + code, *arguments], text=True)
    return HEAVY & set(printed.splitlines()[-1].split())


def test_importing_is_light():
    assert loaded_by("import mazekit") == set()


@pytest.mark.parametrize("solver", ["shortest", "dfs", "brute-force", "random-mouse"])
def test_a_classroom_maze_is_solved_without_heavy_imports(tmp_path, solver):
    mk.save(mk.generate(6, 6, seed=1), tmp_path / "maze.txt")
    arguments = "solve", tmp_path / "maze.txt", "--solver", solver, "--seed", "1"
    assert loaded_by("import mazekit.__main__", *arguments) == set()


def test_every_public_name_exists_and_is_documented():
    assert all(getattr(mk, name).__doc__ for name in mk.__all__)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_fits_the_screen_with_an_example_and_the_usual_options_first(cli, name):
    text = cli(name, "--help", COLUMNS="80").stdout
    assert max(map(len, text.splitlines())) <= 80
    assert f"mazekit {name}" in text.partition("Example:")[2].partition("\n\n")[0]
    usual = text.partition("\nOptions:")[2].partition("\n\n")[0]
    assert 1 < usual.count("\n  -") <= 8
    listed = re.findall(
        r"(?m)^  (?:-\w, )?--(?!help)|^  [A-Z|]+\.*  ", text.partition("Example:")[2]
    )
    assert len(listed) == len(inspect.signature(resolve(f"cli.{name}:command")).parameters)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("sol", "solve"), ("solve --par", "--particles"), ("solve x --solver ran", "random-mouse")],
)
def test_shell_completion(cli, typed, offered):
    words = {"COMP_WORDS": f"mazekit {typed}", "COMP_CWORD": str(len(typed.split()))}
    assert offered in cli(_MAZEKIT_COMPLETE="complete_bash", **words).stdout.split()
