"""A fleet's history from Prometheus, an hour to a point."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator

import numpy as np

from pgstatsim import _core
from pgstatsim.errors import InputError
from pgstatsim.fleets import members
from pgstatsim.fleets.history import HOUR_S, Floats, History
from pgstatsim.fleets.members import Member, too_many
from pgstatsim.fleets.prometheus.client import Client, Series, TooMuchError
from pgstatsim.fleets.prometheus.queries import Queries

_HOURS_OF_A_REQUEST = 168
# A label that changes starts a new series, which overlaps the old one for a while.
_MOST_HOURS_OF_OVERLAP = 2


def read_history(client: Client, queries: Queries, days: float) -> tuple[list[Member], list[str]]:
    """Also returns warnings."""
    hours = math.ceil(24 * days)
    now_s = math.ceil(time.time())
    ends_s = range(now_s - (hours - 1) * HOUR_S, now_s + 1, HOUR_S)
    table = _Table(client.name, queries.server_label, ends_s)
    warnings = []
    for parameter, alternatives in queries.by_parameter.items():
        for query in alternatives:
            try:
                table.add(parameter, _all_series(client, query, ends_s))
            except InputError as error:
                error.add_note(f"it was asked for {parameter}")
                raise
        if not table.has(parameter):
            warnings.append(f"{client.name} has no figures for {parameter}; check its query")
    if not table.servers:
        raise InputError.at(
            client.name,
            "no query has found a server; check that postgres_exporter runs the shipped queries, "
            "and has been scraped twice",
        )
    found = [server.as_member(name, ends_s) for name, server in table.servers.items()]
    return found, [*dict.fromkeys(client.warnings), *warnings]


def _all_series(client: Client, query: str, ends_s: range) -> Iterator[Series]:
    """The latest hours come first, so that a fleet that is too large shows at once."""
    hours = _HOURS_OF_A_REQUEST
    while ends_s:
        asked = ends_s[-hours:]
        try:
            yield from client.series(query, asked[0], asked[-1], HOUR_S)
        except TooMuchError:
            if len(asked) == 1:
                raise
            hours = len(asked) // 2
        else:
            ends_s = ends_s[: -len(asked)]


class _Server:
    def __init__(self) -> None:
        self.columns: dict[str, Floats] = {}
        self.machine: str | None = None
        self.error: str | None = None

    def as_member(self, name: str, ends_s: range) -> Member:
        columns = {key: one for key, one in self.columns.items() if not np.isnan(one).all()}
        is_whole = np.full(len(ends_s), bool(columns))
        for column in columns.values():
            is_whole &= ~np.isnan(column)
        if self.error or not is_whole.any():
            return Member(
                name, error=self.error or "no hour has all of its figures; it may be too new"
            )
        lost_rows = _lost_hours(is_whole, columns)
        columns = {key: one[is_whole] for key, one in columns.items()}
        words = {}
        if "pg_version" in columns:
            newest = float(_core.find_parameter("pg_version").choices[-1])
            versions, places = np.unique(
                np.minimum(columns["pg_version"], newest), return_inverse=True
            )
            words["pg_version"] = [f"{version:g}" for version in versions]
            columns["pg_version"] = places.astype(float)
        starts_s = np.array(ends_s, dtype=float)[is_whole] - HOUR_S
        member = Member(
            name, {"machine": self.machine}, History(starts_s, columns, words, is_utc=True)
        )
        member.lost_rows = lost_rows
        if missing := len(is_whole) - int(np.argmax(is_whole)) - len(starts_s):
            member.warnings.append(
                f"Prometheus lacks {missing:,} of its hours, which are not judged"
            )
        return member


def _lost_hours(is_whole: np.ndarray, columns: dict[str, Floats]) -> str | None:
    """An hour in which nothing was scraped is a gap. One with a part of its figures is suspect."""
    if not is_whole[-1]:
        return "Prometheus lacks figures for its last hour"
    has_some = np.any([~np.isnan(column) for column in columns.values()], axis=0)
    is_calm = columns.get("observed_deallocs_per_s", np.ones(len(is_whole))) == 0
    is_suspect = (has_some & ~is_whole & ~is_calm)[np.argmax(is_whole) :]
    return "Prometheus has only some figures for an hour" if is_suspect.any() else None


class _Table:
    def __init__(self, source_name: str, label: str, ends_s: range) -> None:
        self.servers: dict[str, _Server] = {}
        self._source_name = source_name
        self._label = label
        self._ends_s = ends_s

    def has(self, parameter: str) -> bool:
        return any(parameter in server.columns for server in self.servers.values())

    def add(self, parameter: str, all_series: Iterator[Series]) -> None:
        """The answer to one query. Of several queries, the highest value counts."""
        columns: dict[str, Floats] = {}
        for series in all_series:
            name, server = self._server_of(series)
            column = columns.setdefault(name, np.full(len(self._ends_s), np.nan))
            hours, values = self._points(series)
            if np.count_nonzero(~np.isnan(column[hours])) > _MOST_HOURS_OF_OVERLAP:
                server.error = f"several series give its {parameter}; check server_label"
            column[hours] = np.fmax(column[hours], values)
        for name, column in columns.items():
            known = self.servers[name].columns
            known[parameter] = np.fmax(column, known.get(parameter, column))

    def _server_of(self, series: Series) -> tuple[str, _Server]:
        if self._label not in series.metric:
            raise InputError.at(
                self._source_name, f"a series lacks the label {self._label}; check server_label"
            )
        name = series.metric[self._label]
        server = self.servers.setdefault(name, _Server())
        server.machine = server.machine or series.metric.get("machine")
        if len(self.servers) > members.MAX_SERVERS:
            raise too_many(self._source_name, "servers", members.MAX_SERVERS)
        if len(self.servers) * len(self._ends_s) > members.MAX_ROWS:
            raise too_many(self._source_name, "hours of all servers", members.MAX_ROWS)
        return name, server

    def _points(self, series: Series) -> tuple[np.ndarray, Floats]:
        """A cache in front of Prometheus may move the points to whole hours."""
        try:
            times_s, values = np.array(series.values, dtype=float).reshape(-1, 2).T
        except ValueError:
            raise InputError.at(self._source_name, "a series holds more than numbers") from None
        hours = np.ceil((times_s - self._ends_s[0] - 1) / HOUR_S)
        is_good = np.isfinite(values) & (values >= 0) & (hours >= 0) & (hours < len(self._ends_s))
        return hours[is_good].astype(int), values[is_good]
