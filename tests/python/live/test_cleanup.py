"""Whatever ends a command, its servers end too, and no file is left half written."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from pgstatsim.storage.user_folders import local_profile_path
from real_postgres import find_bindir

TIMEOUT_S = 120


def processes_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if Path(process.cwd()).is_relative_to(folder):
                found.append(process)
    return found


@pytest.fixture
def scratch():
    """A short path, as sockets need, that only this test's commands use."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)
        for process in processes_in(folder):
            process.kill()


@pytest.fixture
def start(scratch):
    commands = []

    def run(*arguments):
        command = [sys.executable, "-m", "pgstatsim", *map(str, arguments)]
        commands.append(
            subprocess.Popen(
                [*command, "--cores=1", f"--bindir={find_bindir()}"],
                env={**os.environ, "TMPDIR": str(scratch)},
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                # A shell ignores Ctrl-C in what it runs in the background.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
            )
        )
        return commands[-1]

    yield run
    for command in commands:
        command.kill()
        command.communicate()


def wait_for(find):
    deadline = time.monotonic() + TIMEOUT_S
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def children(command, name):
    with suppress(psutil.Error):
        return [child for child in psutil.Process(command.pid).children() if child.name() == name]
    return []


def last_words(command):
    out, err = command.communicate(timeout=TIMEOUT_S)
    assert out == ""
    assert "Traceback" not in err
    return command.returncode, err.splitlines()[-1]


def assert_all_gone(scratch):
    assert processes_in(scratch) == []
    assert list(scratch.iterdir()) == []


def test_a_server_that_dies_keeps_the_finished_rounds(start, scratch, tmp_path):
    command = start("measure", "--seconds=30", "--output", tmp_path / "rounds")
    wait_for((tmp_path / "rounds" / "candidate.csv").exists)
    wait_for(lambda: not children(command, "pgbench"))
    wait_for(lambda: len(children(command, "pgbench")) == 2)
    children(command, "postgres")[0].kill()
    status, message = last_words(command)
    assert status == 3
    assert "has died: it was ended by SIGKILL" in message
    assert f"finished rounds are in {tmp_path / 'rounds'}" in message
    assert json.loads((tmp_path / "rounds" / "rounds.json").read_text())["arms"][1]["rounds"]
    assert_all_gone(scratch)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_calibration_keeps_the_earlier_profile(start, scratch, number):
    local_profile_path().parent.mkdir(parents=True)
    local_profile_path().write_text("earlier")
    command = start("calibrate")
    wait_for(lambda: len(children(command, "pgbench")) > 1)
    command.send_signal(number)
    assert last_words(command) == (128 + number, "pgstatsim: interrupted")
    assert [path.read_text() for path in local_profile_path().parent.iterdir()] == ["earlier"]
    assert_all_gone(scratch)


def test_the_next_run_clears_up_after_sigkill_and_spares_a_living_one(start, scratch):
    living, killed = (start("measure", "--seconds=600") for _ in range(2))
    wait_for(lambda: len(children(killed, "pgbench")) == 2)
    orphans = children(killed, "postgres")
    killed.kill()
    killed.wait()
    assert {orphan.is_running() for orphan in orphans} == {True}

    assert start("measure", "--seconds=1").wait(TIMEOUT_S) == 0
    assert living.poll() is None
    living.terminate()
    assert last_words(living)[0] == 128 + signal.SIGTERM
    assert_all_gone(scratch)
