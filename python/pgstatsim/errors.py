"""The errors that are no fault of the program."""

from __future__ import annotations


class InputError(ValueError):
    """An input cannot be used. The message is one line: where, why, and what to do."""

    @classmethod
    def at(
        cls, name: str, problem: str, *, line: int | None = None, column: str | None = None
    ) -> InputError:
        """Build the error for a place in the file `name`; `problem` gives cause and remedy."""
        place = name if name.isprintable() else repr(name)
        if line is not None:
            place += f", line {line}"
        if column is not None:
            place += f", column {column}"
        return cls(f"{place}: {problem}")


class ServerError(RuntimeError):
    """A server or pgbench that we started has failed. The message is one line."""
