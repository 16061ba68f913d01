"""Passwords in what a user has typed stay out of messages."""

import pytest

from pgstatsim.base.credentials import without_credentials


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("postgres://me:hunter2@db/app", "postgres://(hidden)@db/app"),
        ("postgres://me:ab/hunter2@db/app", "postgres://(hidden)@db/app"),
        ("postgres://db/app?password=hunter2&a=b", "postgres://db/app?password=(hidden)&a=b"),
        ("host=db password = hunter2 user=me", "host=db password = (hidden) user=me"),
        ("password='it\\'s hunter2' user=me", "password=(hidden) user=me"),
        ("PGPASSWORD=hunter2 sslpassword=hunter2", "PGPASSWORD=(hidden) sslpassword=(hidden)"),
        ("http://host:9090/graph", "http://host:9090/graph"),
    ],
)
def test_each_spelling_of_a_password_is_hidden(text, shown):
    assert without_credentials(text) == shown


def test_a_misplaced_connection_string_is_not_repeated(cli):
    assert "hunter2" not in cli("machines", "host=db password = hunter2").refusal
