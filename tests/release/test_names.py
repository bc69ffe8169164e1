"""A command's options are its library functions' parameters, under the same names."""

import inspect

import pytest
import typer

import mazekit as mk
from mazekit.cli.help import GroupedCommand
from mazekit.cli.main import COMMANDS
from mazekit.core.tables import resolve
from mazekit.datasets.forms import Forms

FORMS = [each for name, each in vars(Forms).items() if inspect.isfunction(each) and name[0] != "_"]
#: Each command's functions; the options that only it has; and the parameters that only they have.
LIBRARY = {
    "generate": ([mk.generate, mk.series, mk.save], "size", "rows cols first last breadcrumbs"),
    "solve": ([mk.load, mk.solve, mk.save], "path watch to", ""),
    "check": ([mk.load, mk.check, mk.save], "shortest to", "breadcrumbs"),
    "play": ([mk.load], "solvers port no_browser costs seed", ""),
    "grade": ([mk.grade], "failures", ""),
    "compare": ([mk.load, mk.compare], "panels theme title style duration", ""),
    "scaling": ([mk.load, mk.scaling], "panels theme title", ""),
    "predict": ([mk.load, mk.predict], "quantile cdf density no_goals", ""),
    "diffuse": (
        [mk.load, mk.diffuse, mk.Cloud.save],
        "no_goals theme title style scale duration fps",
        "",
    ),
    "analyze": ([mk.load, mk.analyze], "difficulty", ""),
    "convert": ([mk.load, mk.save], "to", "breadcrumbs"),
    "scenario": ([mk.scenario], "", ""),
    "dataset": ([mk.dataset, mk.Dataset.save], "size", "count rows cols"),
    "score": ([mk.Dataset.score], "answers split field width", "predictions"),
    "export": (FORMS, "dataset form split", ""),
    "demo": ([], "seed", ""),
}
#: What is read and written, which a command names by files; and what only Python can pass.
PLUMBING = {"file", "files", "maze", "thing", "target", "output", "outputs", "json", "progress"}
PLUMBING |= {"self", "source", "executor", "scheduler"}


def parameters_of(*functions):
    found = (each for it in functions for each in inspect.signature(it).parameters.values())
    return {each.name for each in found if each.kind is not each.VAR_KEYWORD} - PLUMBING


def click_command(name):
    app = typer.Typer(add_completion=False)
    app.command(name, cls=GroupedCommand)(resolve(f"cli.{name}:command"))
    return typer.main.get_command(app)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_its_functions_options_and_no_others(name):
    functions, only_command, only_library = LIBRARY[name]
    options, parameters = parameters_of(resolve(f"cli.{name}:command")), parameters_of(*functions)
    assert options - parameters - set(only_command.split()) == set()
    assert parameters - options - set(only_library.split()) == set()


def test_an_option_is_typed_as_its_parameter_is_and_alike_in_every_command():
    spellings = {}
    for name in COMMANDS:
        for option in click_command(name).params:
            if option.param_type_name == "option":
                typed = next(each for each in option.opts if each.startswith("--"))
                # A repeatable option is named for one of the list that it makes.
                names = {option.name, option.name.removesuffix("s") if option.multiple else ""}
                assert typed[2:].replace("-", "_") in names, f"{name} {typed}"
                spellings.setdefault(option.name, set()).add(typed)
    assert {name: typed for name, typed in spellings.items() if len(typed) > 1} == {}
