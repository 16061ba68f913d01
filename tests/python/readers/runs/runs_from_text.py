"""Reads runs from a text, by way of a file."""

import pytest

from pgstatsim.readers.runs.sources import read_runs


@pytest.fixture
def read(tmp_path):
    def read_text(text, **options):
        (tmp_path / "results").write_text(text)
        return read_runs(tmp_path / "results", **options)

    return read_text
