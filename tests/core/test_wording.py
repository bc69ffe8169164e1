import pytest

from mazekit.core.tables import check_options
from mazekit.core.wording import duration
from mazekit.errors import MazeError


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0.9997, "1 s"), (0.9994, "999 ms"), (0.0009997, "1 ms"), (2e-5, "20 µs"), (90, "1.5 min")],
)
def test_a_time_has_three_digits_and_no_exponent(seconds, words):
    assert duration(seconds) == words


def test_a_misspelt_option_gets_the_nearest_name():
    with pytest.raises(MazeError, match="no option 'path_color'; did you mean 'path_colour'"):
        check_options("png", ["path_color"], ["wall_colour", "path_colour"])
