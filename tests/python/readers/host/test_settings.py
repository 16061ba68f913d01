import pytest

import pgstatsim
from pgstatsim.readers.host.settings import read_settings
from text_files import text_file

EXPECTED = {"max": "10000", "track_utility": "off", "work_mem_kb": "65536"}


@pytest.mark.parametrize(
    "content",
    [
        (
            "#pg_stat_statements.max = 1\npg_stat_statements.max = 2000\n"
            "Work_Mem '64MB' # name, setting\n"
            "pg_stat_statements.track_utility=f\nlog_line_prefix = '%m # ''x'''\n"
            "pg_stat_statements.max = '10000'\n"
        ),
        (
            'name,setting,unit\npg_stat_statements.max,10000,\nsearch_path,"a, b",\n'
            "pg_stat_statements.track_utility,off,\nwork_mem,65536,kB\n"
        ),
        (
            "               name               | setting \n"
            "----------------------------------+---------\n"
            " archive_command                  | \n"
            " pg_stat_statements.max           | 10000\n"
            " pg_stat_statements.track_utility | off\n"
            " work_mem                         | 64MB\n(4 rows)\n"
        ),
    ],
)
def test_settings(content):
    assert read_settings(text_file(content)).parameters == EXPECTED


def test_flags_win_over_settings_and_a_bad_one_names_its_line(cli, tmp_path):
    path = tmp_path / "postgresql.conf"
    path.write_text("primary_conninfo = 'password=hunter2'\npg_stat_statements.max = 500\n")
    assert pgstatsim.predict(settings=path, model="analytic").entries == 500
    assert pgstatsim.predict(settings=path, max=700, model="analytic").entries == 700
    assert cli("inspect", path, "--json").json["parameters"] == {"max": 500}
    path.write_text("\npg_stat_statements.max = 5\n")
    assert "line 2: max must be" in cli("predict", "--settings", path).refusal
