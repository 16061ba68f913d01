"""The answer of `read`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pgstatsim.display.result import Result, plain
from pgstatsim.storage.formats import stamp

if TYPE_CHECKING:
    import pandas as pd

    from pgstatsim.display.document import Document


class StoredResult(dict[str, Any]):
    """A result's JSON. It keeps the result too, which is shown without a second conversion."""

    result: Result

    @classmethod
    def of(cls, result: Result) -> StoredResult:
        stored = cls(result.to_dict())
        stored.result = result
        return stored


@dataclass(frozen=True, kw_only=True)
class Reading(Result):
    """What a file holds. It never includes the text of a query."""

    _FORMAT = "reading"

    name: str
    kind: str
    #: docs/files.md lists the keys that each kind of file has.
    contents: Mapping[str, Any]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """Return what `pgstatsim inspect --json` prints."""
        named = {"name": self.name, "kind": self.kind, **self.contents, "warnings": self.warnings}
        return {**stamp(self._FORMAT), **plain(named)}

    def to_frame(self) -> pd.DataFrame:
        """Return a row for each run. A file without runs gives one row with its contents."""
        import pandas as pd

        facts = self.contents.get("parameters", self.contents)
        return pd.DataFrame(plain(self.contents.get("runs", [facts])))

    def _document(self) -> Document:
        from pgstatsim.inspecting.text import describe

        return describe(self.name, self.kind, self.contents, self.warnings)
