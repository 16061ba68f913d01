"""The errors that are not the fault of the program."""

from __future__ import annotations


class InputError(ValueError):
    """An input cannot be used. The message says in one line where, why, and what to do."""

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
    """A throw-away server or its pgbench has failed. The message says why in one line."""
