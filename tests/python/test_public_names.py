import pytest

from public_names import promised, todays


def test_no_promised_name_has_gone():
    assert sorted(promised() - todays()) == []


def test_no_name_is_public_by_accident():
    assert sorted(todays() - promised()) == [], (
        "if they are meant, run tests/python/public_names.py"
    )


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("machines", {"machines"}),
        ("capture --print-sql", {"sql"}),
        ("sweep --max 100,200 --model analytic", {"points", "output", "rows", "warnings"}),
    ],
)
def test_the_keys_of_answers_that_are_no_class(cli, command, keys):
    assert cli(*command.split(), "--json").json.keys() == {"format", "format_version", *keys}
