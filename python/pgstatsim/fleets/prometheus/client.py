"""Asks Prometheus's HTTP API, with nothing but GET. No message holds a credential."""

from __future__ import annotations

import base64
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus

import httpx
import msgspec

from pgstatsim.base.credentials import without_credentials
from pgstatsim.errors import InputError

TOKEN_VARIABLE = "PGSTATSIM_PROMETHEUS_TOKEN"

_MAX_ANSWER_BYTES = 256 << 20
_MOST_QUOTED_CHARS = 200
_SIGNS_OF_TOO_MUCH = ("too many samples", "maximum resolution", "limit", "exceed")


class TooMuchError(InputError):
    """A shorter stretch of time may still be answered."""


@dataclass
class Series:
    metric: dict[str, str]
    #: Seconds since 1970, and a number as text.
    values: list[tuple[float, str]] = field(default_factory=list)


@dataclass
class _Data:
    result: list[Series]


@dataclass
class _Answer:
    status: str
    data: _Data | None = None
    error: str = ""
    warnings: list[str] = field(default_factory=list)


@contextmanager
def connect(address: str, timeout_s: float) -> Iterator[Client]:
    try:
        url = httpx.URL(address)
    except (httpx.InvalidURL, UnicodeError):
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or b"@" in url.raw_path or url.fragment:
        raise InputError(
            "prometheus must be an address such as http://host:9090; in a password, write special "
            "characters as in a URL, such as %2F for a slash"
        )
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{TOKEN_VARIABLE} holds characters that are not allowed in a token")
    with httpx.Client(
        auth=(url.username, url.password) if url.userinfo else None,
        headers={"Authorization": f"Bearer {token}"} if token else {},
        timeout=timeout_s,
    ) as http:
        yield Client(http, url, token, timeout_s)


class Client:
    def __init__(self, http: httpx.Client, url: httpx.URL, token: str, timeout_s: float) -> None:
        self.name = f"Prometheus at {url.scheme}://{url.netloc.decode()}"
        self.warnings: list[str] = []
        self._http = http
        self._timeout_s = timeout_s
        path = url.path.rstrip("/").removesuffix("/api/v1").removesuffix("/graph")
        self._url = url.copy_with(userinfo=b"", path=f"{path}/api/v1/query_range", query=None)
        self._own_parameters = dict(url.params)
        basic = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
        secrets = (
            token,
            url.password or url.username,
            url.userinfo and basic,
            *url.params.values(),
        )
        self._secrets = [secret for secret in secrets if isinstance(secret, str) and secret]

    def series(self, query: str, start_s: int, end_s: int, step_s: int) -> list[Series]:
        asked: dict[str, str | int] = {
            "query": query,
            "start": start_s,
            "end": end_s,
            "step": step_s,
        }
        status, body = self._get({**self._own_parameters, **asked})
        if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            raise self._refusal(
                f"access is denied (HTTP {status}); put user:password@ into the address, or a "
                f"token into {TOKEN_VARIABLE}"
            )
        try:
            answer = msgspec.json.decode(body, type=_Answer)
        except (msgspec.MsgspecError, RecursionError):
            raise self._refusal(
                f"its answer (HTTP {status}) is not that of Prometheus's API; check the address"
                + ", and give the one that it redirects to" * (300 <= status < 400)
            ) from None
        if answer.status != "success" or answer.data is None:
            is_too_much = any(sign in answer.error for sign in _SIGNS_OF_TOO_MUCH)
            kind = TooMuchError if is_too_much else InputError
            raise kind.at(
                self.name, f"a query failed (HTTP {status}): {self._quoted(answer.error)}"
            )
        self.warnings += (
            f"{self.name} warns: {self._quoted(text)}" for text in answer.warnings[:3]
        )
        return answer.data.result

    def _get(self, parameters: dict[str, str | int]) -> tuple[int, bytes]:
        # The library's limit is for each read, so an answer that trickles in would never end.
        deadline = time.monotonic() + self._timeout_s
        body = bytearray()
        try:
            with self._http.stream("GET", self._url, params=parameters) as response:
                for piece in response.iter_bytes():
                    body += piece
                    if len(body) > _MAX_ANSWER_BYTES:
                        raise TooMuchError.at(
                            self.name, "an answer is too large; ask for fewer servers"
                        )
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
                return response.status_code, bytes(body)
        except httpx.TimeoutException:
            raise self._refusal(
                f"it has not answered in {self._timeout_s:g} s; "
                "give a longer timeout_s, or fewer days"
            ) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise self._refusal(
                f"the connection failed ({self._quoted(str(error))}); check that it runs there"
            ) from None

    def _refusal(self, problem: str) -> InputError:
        return InputError.at(self.name, problem)

    def _quoted(self, text: str) -> str:
        """A server may repeat what it was sent."""
        for secret in self._secrets:
            text = text.replace(secret, "...")
        words = "".join(filter(str.isprintable, " ".join(without_credentials(text).split())))
        return words[:_MOST_QUOTED_CHARS]
