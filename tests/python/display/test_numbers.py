import pytest

from pgstatsim.display.numbers import number


@pytest.mark.parametrize(
    ("value", "text"),
    [(9.994, "9.99"), (9.996, "10.0"), (-0.09996, "-0.100"), (99.96, "100"), (54_472.4, "54,472")],
)
def test_three_digits_stay_three_when_rounding_carries(value, text):
    assert number(value) == text
