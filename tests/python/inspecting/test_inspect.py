"""The inspect command and pgstatsim.read()."""

import pytest

from pgbench_samples import aggregate_log, summary
from pgstatsim import _core
from pgstatsim.inspecting.run import read

FILES = {
    "pgbench_summary": (summary(), {}),
    "pgbench_aggregate_log": (aggregate_log([1, 2, 3]), {}),
    "pg_stat_statements": (
        "query,calls\nSELECT secret WHERE tps = 5,7\nSELECT secret,3\n",
        {"entries": 2, "calls": 10},
    ),
    "pg_stat_statements_info": (
        "dealloc,stats_reset,now\n120,2025-01-01 10:00:00+00,2025-01-01 10:01:00+00\n",
        {"deallocs": 120, "window_s": 60, "deallocs_per_s": 2},
    ),
    "lscpu": (
        "Architecture: x86_64\nCPU(s): 8\nThread(s) per core: 2\nSocket(s): 1\n",
        {"cpus": 8, "sockets": 1, "threads_per_core": 2},
    ),
    "machine_profile": (_core.shipped_machine_files()["c7i"], {"machine": "c7i", "vcpus": 192}),
    "scenario": ("# Churn\nmax = 1000\n", {"parameters": {"max": 1000}}),
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "saved").write_text(text)
        return tmp_path / "saved"

    return save


@pytest.mark.parametrize("kind", FILES)
def test_the_kind_is_found_from_the_content(cli, saved, kind):
    text, expected = FILES[kind]
    path = saved(text)
    answer = cli("inspect", path, "--json").json
    assert answer == read(path).to_dict()
    assert (answer["format_version"], answer["kind"]) == (1, kind)
    assert {key: answer[key] for key in expected} == expected
    assert cli("inspect", path).out == f"{read(path)}\n"
    assert "secret" not in f"{answer} {read(path)}"


def test_runs_are_listed_with_their_warnings(cli, saved):
    path = saved(summary() + summary("7.5", processed="70/80"))
    runs = cli("inspect", path.parent, "--json").json["runs"]
    assert [(run["tps"], run["usable"]) for run in runs] == [(2000.123456, True), (7.5, False)]
    text = " ".join(cli("inspect", path).out.split())
    assert "2 runs (1 not usable)" in text
    assert "2,000.123456" in text
    assert "stopped after 70 of 80" in text


def test_results_under_a_description_of_the_machine_are_results(saved):
    assert read(saved(FILES["lscpu"][0] + summary())).kind == "pgbench_summary"


def test_column(cli, saved):
    answer = cli("inspect", saved("a,b\n1,2\n"), "--column", "b", "--json").json
    assert answer["runs"][0]["value"] == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Dear all,\n", "holds no runs, and is not an export"),
        ('ERROR:  column "total_time" does not exist\n', "psql's error message"),
        ("maks = 5\n", "max"),
    ],
)
def test_refusals(cli, saved, text, cause):
    refusal = cli("inspect", saved(text)).refusal
    assert "saved" in refusal
    assert cause in refusal
