import numpy as np
import pytest

import mazekit as mk


@pytest.fixture
def maze():
    """A small lattice maze with loops, wider than it is tall."""
    return mk.generate(6, 9, seed=4, braid=0.3)


@pytest.fixture
def noise():
    """A solvable grid that is no lattice, with open borders and two goals."""
    walls = np.random.default_rng(3).random((18, 26)) < 0.25
    return mk.Maze(walls, "top-left", ["bottom-right", "bottom-left"])


@pytest.fixture(params=["maze", "noise"])
def any_maze(request):
    return request.getfixturevalue(request.param)
