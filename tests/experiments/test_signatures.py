import inspect
import re

import pytest

import mazekit as mk

FUNCTIONS = [mk.compare, mk.scaling, mk.scenario, mk.dataset, mk.open_dataset, mk.Dataset.save]


def keywords(function):
    parameters = inspect.signature(function).parameters.values()
    return {each.name for each in parameters if each.kind is not each.VAR_KEYWORD} - {"self"}


@pytest.mark.parametrize("function", FUNCTIONS)
def test_help_describes_each_parameter(function):
    heads = re.findall(r"(?m)^([a-z_, ]+): ", inspect.getdoc(function).replace(",\n", ", "))
    assert keywords(function) <= {name for head in heads for name in head.split(", ")}
    assert "mazekit." not in str(inspect.signature(function))


def test_the_options_of_solve_and_generate_are_all_there():
    shaping = {"tiling", "weave", "levels", "stairs", "wrap"}
    carving = keywords(mk.generate) - {
        "difficulty",
        "shape",
        "text",
        "font",
        "unicursal",
    }  # puzzles
    assert carving - shaping <= keywords(mk.dataset)
    wanted = keywords(mk.solve) - {"solver"} | carving - {"rows", "cols"}
    assert wanted <= keywords(mk.compare) and keywords(mk.compare) <= keywords(mk.scaling)


@pytest.mark.parametrize("value", [None, False, 1])
def test_an_unknown_name_is_refused_whatever_its_value(value, tmp_path):
    data = mk.dataset(2, 2, seed=1)
    calls = [
        (mk.compare, data[0]),
        (mk.scaling, "size"),
        (mk.scenario, "a.scen"),
        (mk.dataset, 2, 2),
        (data.save, tmp_path / "a.npz"),
        (mk.compare(data[0], "bfs", trials=1).save, tmp_path / "a.csv"),
    ]
    for function, *arguments in calls:
        with pytest.raises(mk.MazeError, match="no option 'banana'"):
            function(*arguments, banana=value)
