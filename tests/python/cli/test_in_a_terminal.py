"""The installed command, in a pseudo-terminal."""

import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "docs" / "examples"
STORED = Path(__file__).parents[2] / "stored"
BOLD, RESET = "\x1b[1m", "\x1b[0m"
ANALYTIC = ("predict", "--distinct-ratio", "0.1", "--model", "analytic")


def in_a_terminal(*arguments, columns=80, **environment):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, columns))
    steering = ("COLUMNS", "NO_COLOR", "FORCE_COLOR", "ANSI_COLORS_DISABLED")
    inherited = {name: value for name, value in os.environ.items() if name not in steering}
    with subprocess.Popen(
        [sys.executable, "-m", "pgstatsim", *arguments],
        stdout=theirs,
        stderr=subprocess.DEVNULL,
        env={**inherited, "TERM": "xterm", **environment},
        cwd=STORED,
    ) as process:
        os.close(theirs)
        output = b""
        # Linux ends a terminal's output with an error.
        with suppress(OSError):
            while chunk := os.read(ours, 65536):
                output += chunk
        os.close(ours)
    assert process.returncode == 0
    return output.decode().splitlines()


def test_only_the_verdict_is_bold():
    verdict, *rest = in_a_terminal(*ANALYTIC)
    assert re.fullmatch(rf"{re.escape(BOLD)}Loss of TPS: .*\.{re.escape(RESET)}", verdict)
    assert not any(BOLD in line for line in rest)


def test_no_color_and_pipes_get_plain_text(cli):
    assert "\x1b" not in "".join(in_a_terminal(*ANALYTIC, NO_COLOR="1"))
    assert "\x1b" not in cli(*ANALYTIC).out


@pytest.mark.parametrize(
    "arguments",
    [
        ANALYTIC,
        ("sweep", "--max", "1000,5000", "--rate", "9000", "--model", "analytic"),
        ("compare", EXAMPLES / "without.txt", EXAMPLES / "with.txt", "--ignore", "script"),
        ("machines",),
        ("--help",),
        ("advise", "--help", "all"),
        *(("inspect", f"0.1/{name}.json") for name in ("validation", "calibration", "timeline")),
        ("inspect", "0.2/fleet.json"),
    ],
    ids=lambda arguments: Path(arguments[-1]).stem if arguments[0] == "inspect" else arguments[0],
)
def test_answers_fit_a_narrow_terminal(arguments):
    lines = in_a_terminal(*arguments, columns=64, NO_COLOR="1")
    assert len(lines) > 5
    # One word, such as the path of a file, cannot be broken.
    assert [line for line in lines if len(line) > 64 and len(line.split()) > 1] == []
