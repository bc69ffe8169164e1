import pytest

from mazekit.core.wording import duration


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(0.9997, "1 s"), (0.9994, "999 ms"), (0.0009997, "1 ms"), (2e-5, "20 µs"), (90, "1.5 min")],
)
def test_a_time_has_three_digits_and_no_exponent(seconds, words):
    assert duration(seconds) == words
