"""The entry point: picks the command, and turns errors into one line and an exit status."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from pgstatsim import _core
from pgstatsim.base.credentials import without_credentials
from pgstatsim.base.signals import handling_signals, raise_for_signal
from pgstatsim.cli.parser import Parser
from pgstatsim.errors import InputError, ServerError

# Each is a module of this package, which is imported only if it is the one to run.
COMMANDS = {
    "predict": "What statistics cost on a server with a workload, and why.",
    "sweep": "How that changes with some parameters.",
    "timeline": "A picture of what the simulated backends do.",
    "capture": "Save a live server's statistics for advise.",
    "advise": "Whether pg_stat_statements hurts a server, and what to change.",
    "fleet": "Which of many servers it hurts, and when to alert.",
    "compare": "Whether a difference between runs is real.",
    "measure": "What real servers say, with little noise.",
    "calibrate": "The costs of this machine.",
    "validate": "How far the predictions can be trusted.",
    "inspect": "What is read from a file.",
    "machines": "The shipped machine profiles.",
}
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_BAD_INPUT = 2
_SERVER_FAILED = 3
_SIGNALLED = 128


def main(arguments: Sequence[str] | None = None) -> int:
    # Looking for garbage among the modules that a command imports would take a tenth of its start.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name need not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if sys.stdout is None:
            raise InputError("standard output is closed, so the answer would be lost")
        with handling_signals(raise_for_signal):
            status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except (InputError, ServerError) as error:
        _complain(str(error), error)
        return _BAD_INPUT if isinstance(error, InputError) else _SERVER_FAILED
    except KeyboardInterrupt as error:
        _complain("interrupted", error)
        return _SIGNALLED + getattr(error, "signal_number", signal.SIGINT)
    except BrokenPipeError:
        _drop_output()
        return _SIGNALLED + signal.SIGPIPE
    except OSError as error:
        _drop_output()
        _complain(f"{error.filename or 'a file or standard output'}: {error.strerror}", error)
        return _BAD_INPUT
    return status


def _drop_output() -> None:
    """Otherwise Python complains when it flushes the stream at exit."""
    with suppress(OSError):
        sys.stdout.flush()
        return
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _complain(message: str, error: BaseException) -> None:
    line = without_credentials("; ".join([message, *getattr(error, "__notes__", ())]))
    print(f"pgstatsim: {' '.join(line.splitlines())}", file=sys.stderr)


def _run(arguments: Sequence[str]) -> int:
    if arguments and not arguments[0].startswith("-"):
        return _run_command(arguments[0], arguments[1:])
    parser = Parser(
        prog="pgstatsim",
        description="Predicts what PostgreSQL's statistics cost.",
        epilog="Try: pgstatsim predict --machine c7i.24xlarge --distinct-ratio 0.1",
    )
    parser.add_argument("--version", action="version", version=f"pgstatsim {_core.VERSION}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparsers.add_parser(name, help=summary)
    parser.parse_options(arguments)
    parser.print_help()
    return 0


def _run_command(name: str, arguments: Sequence[str]) -> int:
    if name not in COMMANDS:
        nearest = _core.nearest_name(ascii(name)[1:-1], list(COMMANDS))
        raise InputError(f"unknown command {name!r}; did you mean {nearest}?")
    options = parser_of(name).parse_options(arguments)
    return int(options.run(options))


def parser_of(name: str) -> Parser:
    command = import_module(f"pgstatsim.cli.{name}")
    parser = Parser(prog=f"pgstatsim {name}", description=command.__doc__)
    command.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="Print the answer as JSON.")
    parser.set_defaults(run=command.run)
    return parser
