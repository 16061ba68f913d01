"""Settings as SHOW, Patroni, the operators and the clouds give them."""

import json

import pytest

import pgstatsim

BOTH = {"max": 8000, "track": "all"}
SHOWN = """\
shop=# show pg_stat_statements.max;
 pg_stat_statements.max
------------------------
 8000
(1 row)

shop=# SHOW shared_buffers;
 shared_buffers
----------------
 8GB
(1 row)

shop=# SELECT current_setting('pg_stat_statements.track');
 current_setting
-----------------
 all
(1 row)
"""
PATRONI = """\
scope: shop
postgresql:
  authentication: {superuser: {password: hunter2}}
  parameters:
    pg_stat_statements.max: '8000'
bootstrap:
  dcs:
    postgresql:
      parameters:
        pg_stat_statements.max: 1000
        pg_stat_statements.track: all
        pg_stat_statements.track_utility: off
"""
CLOUD_NATIVE = """\
apiVersion: v1
kind: Secret
stringData: {password: hunter2}
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
spec:
  imageName: registry.example/postgresql:16.4-1
  postgresql:
    shared_preload_libraries: [auto_explain]
    parameters:
      pg_stat_statements.max: "8000"
      pg_stat_statements.track: all
"""
CRUNCHY = """\
status: {defaultParameters: {pg_stat_statements.max: 5000}}
apiVersion: postgres-operator.crunchydata.com/v1beta1
spec:
  postgresVersion: 15
  patroni:
    dynamicConfiguration:
      postgresql:
        parameters: {"pg_stat_statements.max": 8000, pg_stat_statements.track: all}
"""
COMPOSE = """\
services:
  db:
    command: ["postgres", "-c", "pg_stat_statements.max=8000", "-c", "pg_stat_statements.track=all"]
"""
HELM = """\
readReplicas:
  extendedConfiguration: |
    pg_stat_statements.max = 8000
    pg_stat_statements.track = 'all'
"""
GOOGLE = """\
databaseFlags:
- name: pg_stat_statements.max
  value: '8000'
- {name: pg_stat_statements.track, value: all}
"""
AWS = [
    {"ParameterName": "pg_stat_statements.max", "ParameterValue": "8000"},
    {"ParameterName": "pg_stat_statements.track", "ParameterValue": "ALL"},
    {"ParameterName": "work_mem"},
]
CONFIG = """\
   List of configuration parameters
        Parameter         | Value
--------------------------+-------
 pg_stat_statements.max   | 8000
 pg_stat_statements.track | all
(2 rows)
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings"


@pytest.mark.parametrize(
    ("text", "parameters"),
    [
        (SHOWN, BOTH),
        ("pg_stat_statements.max\n8000\n", {"max": 8000}),
        ("-[ RECORD 1 ]--\nwork_mem | 8MB\n", {"work_mem_kb": 8192}),
        (
            "+----------+\n| work_mem |\n+----------+\n| 8MB      |\n+----------+\n",
            {"work_mem_kb": 8192},
        ),
        ("$ psql -Atc 'show work_mem'\n8MB\n", {"work_mem_kb": 8192}),
        (CONFIG, BOTH),
        (PATRONI, {**BOTH, "track_utility": False}),
        (CLOUD_NATIVE, {**BOTH, "pg_version": "16"}),
        (CRUNCHY, {**BOTH, "pg_version": "15"}),
        (COMPOSE, BOTH),
        (HELM, BOTH),
        (f"```yaml\n{GOOGLE}```\n", BOTH),
        (json.dumps({"Parameters": AWS}, indent=4), BOTH),
        ("postgresql:\n  pg_stat_statements:\n    max: 8000\n    track: all\n", BOTH),
    ],
    ids=range(14),
)
def test_forms(path, text, parameters):
    path.write_text(text)
    reading = pgstatsim.read(path)
    assert (reading.contents["parameters"], reading.warnings) == (parameters, ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('# db\nresource "google_sql_database_instance" "a" {\n}\n', "line 2: this is Terraform"),
        (PATRONI.replace("{superuser", "[superuser"), "line 3: this is not valid YAML"),
        (PATRONI.replace("'8000'", "'{{ entries }}'"), "line 5: max must be"),
        (PATRONI.replace("'8000'", "{{ entries }}"), "line 5: this is a template"),
        ('flags = {\n  "pg_stat_statements.max" = var.max\n}\n', "line 1: this is Terraform"),
        (f"{GOOGLE}---\n{GOOGLE.replace('8000', '900')}", "line 8: pg_stat_statements.max has"),
        ("apiVersion: v1\nkind: Pod\n", "no setting that pgstatsim uses"),
        ("postgresql: " + "[\n" * 5000, "not valid YAML"),
    ],
    ids=range(8),
)
def test_refusals(cli, path, text, cause):
    path.write_text(text)
    for command in (["inspect"], ["predict", "--settings"]):
        refusal = cli(*command, path).refusal
        assert cause in refusal
        assert "hunter2" not in refusal


def test_aliases_do_not_multiply(path):
    levels = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
    path.write_text(f"a0: &a0\n  work_mem: 1MB\n{levels}")
    assert pgstatsim.read(path).contents["parameters"] == {"work_mem_kb": 1024}


@pytest.mark.parametrize(
    ("cpus", "threads", "offline"), [(32, 0, "4-31"), (4, 2, "4-5"), (4, 0, "4-63")]
)
def test_lscpu_with_processors_off_line(path, cpus, threads, offline):
    path.write_text(
        f"CPU(s): {cpus}\nOn-line CPU(s) list: 0-3\nOff-line CPU(s) list: {offline}\n"
        f"Thread(s) per core: {threads}\nCore(s) per socket: 16\nSocket(s): 1\n"
    )
    assert pgstatsim.predict(machine=path, model="analytic").cores == 4
