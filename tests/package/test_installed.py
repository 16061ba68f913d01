"""The last commit, installed in the two ways that need no checkout, runs every command."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from real_postgres import find_bindir, throwaway_server

ROOT = Path(__file__).parents[2]
# In this order, since some read what others have written.
COMMAND_LINES = (
    "capture {address} --texts --sample-s 1",
    "advise capture/scenario.toml --html advice.html --plot advice.png",
    "inspect capture/workload.csv",
    "fleet fleet.csv --html fleet.html --rules rules.yml --plot fleet.png",
    "fleet --write-queries queries",
    "predict --distinct-ratio 0.1 --plot predict.png",
    "sweep --max 1000,5000 --output rows.csv --plot sweep.svg",
    "timeline --distinct-ratio 0.1 --plot timeline.pdf",
    "compare without.txt with.txt --plot compare.png",
    "measure --bindir {bindir} --cores 1 --clients 1 --seconds 3 --output rounds",
    "calibrate --quick --output profile.json",
    "validate --plot validation.png",
    "machines",
)


def output_of(*command, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    run = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def wheel_from_the_sdist(folder):
    output_of("git", "clone", "--quiet", ROOT, "clone", folder=folder)
    # Without a flag, build makes the sdist, and then the wheel from that alone.
    output_of(sys.executable, "-m", "build", "--outdir", "dist", "clone", folder=folder)
    shutil.rmtree(folder / "clone")
    (wheel,) = folder.glob("dist/*.whl")
    return wheel


def address_in_git(_folder):
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel_from_the_sdist, address_in_git])
def test_every_command_runs_outside_the_checkout(source, tmp_path):
    output_of(sys.executable, "-m", "venv", "venv", folder=tmp_path)
    programs = tmp_path / "venv" / "bin"
    output_of(programs / "pip", "install", source(tmp_path), folder=tmp_path)
    work = tmp_path / "work"
    shutil.copytree(ROOT / "docs" / "examples", work)

    def pgstatsim(line):
        return output_of(programs / "pgstatsim", *shlex.split(line), folder=work)

    commands = re.findall(r"(?m)^  ([a-z]+)  ", pgstatsim("--help"))
    assert {line.split()[0] for line in COMMAND_LINES} == set(commands)
    assert "complete" in pgstatsim("--completion bash")
    with throwaway_server({}) as server:
        address = f"host={server.data_dir.parent} port=5432 user=postgres dbname=postgres"
        for line in COMMAND_LINES:
            filled = line.format(address=shlex.quote(address), bindir=find_bindir())
            assert json.loads(pgstatsim(f"{filled} --json"))["format"].startswith("pgstatsim-")
            for name in re.findall(r"--(?:html|plot|output|rules) (\S+)", line):
                assert (work / name).stat().st_size > 0
