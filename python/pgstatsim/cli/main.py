"""The entry point: picks the command, and turns errors into one line and an exit status."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

from pgstatsim import _core
from pgstatsim.base.credentials import without_credentials
from pgstatsim.base.signals import handling_signals, raise_for_signal
from pgstatsim.cli.commands import COMMANDS, parser_of
from pgstatsim.cli.overview import top_parser
from pgstatsim.errors import InputError, ServerError

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_BAD_INPUT = 2
_SERVER_FAILED = 3
_SIGNALLED = 128


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        # The process is ours. The modules that a command imports hold no garbage to look for.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if "_ARGCOMPLETE" in os.environ:
        from pgstatsim.cli.completion import complete

        complete()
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
    parser = top_parser()
    if shell := parser.parse_options(arguments).completion:
        from pgstatsim.cli.completion import script_for

        print(script_for(shell))
    else:
        parser.print_help()
    return 0


def _run_command(name: str, arguments: Sequence[str]) -> int:
    if name not in COMMANDS:
        nearest = _core.nearest_name(ascii(name)[1:-1], list(COMMANDS))
        raise InputError(f"unknown command {name!r}; did you mean {nearest}?")
    options = parser_of(name).parse_options(arguments)
    return int(options.run(options))
