"""What the answers of all commands have in common."""

from __future__ import annotations

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from pgstatsim.base.arguments import File
from pgstatsim.storage.formats import stamp

if TYPE_CHECKING:
    import pandas as pd

    from pgstatsim.display.document import Document


class Shown(ABC):
    """`print` gives its text, and a notebook its HTML."""

    __slots__ = ()

    @abstractmethod
    def _document(self) -> Document: ...

    def _repr_html_(self) -> str:
        from pgstatsim.display.notebook import as_html

        return as_html(self._document())

    def _repr_mimebundle_(self, **_wanted: object) -> dict[str, str]:
        # IPython would otherwise store every field beside the HTML.
        return {"text/plain": str(self), "text/html": self._repr_html_()}


@dataclass(frozen=True, kw_only=True)
class Result(Shown):
    _FORMAT: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        return {**stamp(self._FORMAT), **_plain_fields(self)}

    def save(self, path: File) -> None:
        """Write that JSON to a file, which `load` opens in this and every later release.

        A file that the answer was made from is refused.
        """
        self._write(path, f"{as_json(self.to_dict())}\n")

    def _write(self, path: File, text: str) -> None:
        from pgstatsim.storage.inputs_used import inputs_of
        from pgstatsim.storage.output_file import refuse_to_replace, write_text

        # One that was loaded still knows the files that its scenario names.
        asked = getattr(getattr(self, "prediction", self), "scenario", {})
        refuse_to_replace(path, (*inputs_of(self), *_files_among(asked)))
        write_text(path, text)

    def __str__(self) -> str:
        from pgstatsim.display.terminal import as_text

        return as_text(self._document())


def document_of(shown: Shown) -> Document:
    """It is no method, since the methods of results are public."""
    return shown._document()  # noqa: SLF001


def as_json(content: object) -> str:
    return json.dumps(content, indent=2, allow_nan=False)


def plain(value: Any) -> Any:
    """A copy made of only what JSON has."""
    if isinstance(value, Result):
        return value.to_dict()
    if is_dataclass(value):
        return _plain_fields(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, tuple | list) else value


def frame_of(rows: Any, row_type: type) -> pd.DataFrame:
    """A row for each of `rows`, with the columns of their dataclass even if there is none."""
    import pandas as pd

    return pd.DataFrame(plain(rows), columns=[field.name for field in fields(row_type)])


def _files_among(parameters: Mapping[str, object]) -> Iterator[str]:
    for value in parameters.values():
        if isinstance(value, Mapping):
            yield from _files_among(value)
        elif isinstance(value, str) and os.path.isfile(value):  # noqa: PTH113
            yield value


def _plain_fields(value: Any) -> dict[str, Any]:
    return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
