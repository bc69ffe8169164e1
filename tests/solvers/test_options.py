import numpy as np
import pytest
from naive import drawn

import mazekit as mk
from mazekit.solvers.table import SOLVERS

OPEN = mk.Maze(np.zeros((2, 3)), (0, 0), (1, 2))


def test_a_diagonal_never_cuts_a_corner():
    assert mk.solve(drawn("S. .G"), diagonal=True).length == 2**0.5
    assert mk.solve(drawn("S# .G"), diagonal=True).length == 2
    assert mk.solve(drawn("S# #G"), diagonal=True).status == "no-path"


@pytest.mark.parametrize(
    "option", [{"diagonal": True}, {"costs": np.ones((2, 3))}, {"hand": "left"}]
)
def test_an_option_is_honoured_or_refused(option):
    (name,) = option
    for solver, row in SOLVERS.items():
        if name in row.options:
            assert mk.solve(OPEN, solver, **option).solved
        else:
            with pytest.raises(mk.MazeError, match=f"{solver} has no option '{name}'"):
                mk.solve(OPEN, solver, **option)


@pytest.mark.parametrize("value", ["no", 2, [True], np.ones(3)])
def test_diagonal_is_a_flag(value):
    with pytest.raises(mk.MazeError, match="True or False"):
        mk.solve(OPEN, diagonal=value)
    assert mk.solve(OPEN, "bfs", diagonal=np.False_).length == 3


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("cost", [0, -0.0, -1, np.nan, -np.nan, np.inf, -np.inf])
def test_a_bad_cost_is_named_unless_it_is_on_a_wall(either_way, cost, dtype):
    costs = np.array([[1, 1, 1], [1, cost, 2]], dtype)
    with pytest.raises(mk.MazeError, match=r"\(1, 1\) costs"):
        mk.solve(OPEN, costs=costs)
    assert mk.solve(drawn("S.. .#G"), costs=costs).length == 4


@pytest.mark.parametrize(
    "costs", [np.ones((3, 2)), 1, "hills", [[1, 1, 1], [1]], np.full((2, 3), 1e200), [[1j] * 3] * 2]
)
def test_unusable_costs(costs):
    with pytest.raises(mk.MazeError, match="costs"):
        mk.solve(OPEN, costs=costs)


@pytest.mark.parametrize("dtype", ["u1", "i8", "f2", ">f4", np.longdouble])
def test_costs_of_any_type_and_layout(dtype):
    costs = np.array([[1, 9], [2, 9], [3, 4]], dtype).T
    assert mk.solve(OPEN, costs=costs).length == 9


def test_costs_of_very_different_sizes():
    costs = [[1e-100, 1e100, 1], [1e-100, 1e90, 1e-100]]
    for solver in ("shortest", "astar", "dijkstra"):
        assert mk.solve(OPEN, solver, costs=costs).length == 1e90


def test_a_result_keeps_the_costs_that_it_was_given():
    costs = np.array([[1, 1, 1], [9, 9, 1]])
    expected = mk.solve(OPEN, "dijkstra", costs=costs).parents
    result = mk.solve(OPEN, "dijkstra", costs=costs)
    costs[:] = costs[::-1].copy()
    assert np.array_equal(result.parents, expected)


def test_prepared_costs_are_checked_again_for_other_walls():
    prepared = mk.Costs(drawn("S.. .#G"), [[1, 1, 1], [1, 0, 1]])
    with pytest.raises(mk.MazeError, match=r"\(1, 1\) costs 0"):
        mk.solve(OPEN, costs=prepared)


@pytest.mark.parametrize("value", [False, None, 0, True])
def test_an_unknown_option_is_refused_whatever_its_value(value):
    with pytest.raises(mk.MazeError, match="no option 'banana'"):
        mk.solve([[0, 0]], "gas", start=(0, 0), goal=(0, 1), banana=value)


@pytest.mark.parametrize("solver", ["bfs", "dijkstra", "astar", "greedy"])
def test_the_goal_is_not_counted_as_expanded(solver, either_way):
    corridor = mk.Maze(np.zeros((1, 9)), (0, 0), (0, 8))
    for options in [{}, {"diagonal": True}][: 1 + (solver != "bfs")]:
        assert mk.solve(corridor, solver, **options).steps == 8
        assert mk.solve(corridor, solver, max_steps=8, **options).solved
        assert mk.solve(corridor, solver, max_steps=7, **options).steps == 7


@pytest.mark.parametrize(
    ("name", "hint"), [("mine", "mine.py"), ("mine:go", "mine.py:go"), ("mine.c", "run:./mine")]
)
def test_a_file_named_as_a_solver_gets_a_hint(name, hint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in ("mine.py", "mine.c"):
        (tmp_path / file).touch()
    with pytest.raises(mk.MazeError, match=f"write .?{hint}"):
        mk.solve(OPEN, name)
