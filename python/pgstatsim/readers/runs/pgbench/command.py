"""What an echoed pgbench command tells that its output does not."""

from __future__ import annotations

import re
from dataclasses import dataclass

# Short flags without a value can be bundled, as in -nSC.
_FLAG = r"\s-[CdinNqrSvl]*"
_RECONNECTS = re.compile(rf"{_FLAG}C|\s--connect\b")
_INITIALIZES = re.compile(rf"{_FLAG}i|\s--initialize\b")
_SCALE = re.compile(rf"(?:{_FLAG}s\s*|\s--scale[=\s]\s*)(\d{{1,9}})\b")
_RATE = re.compile(rf"{_FLAG}R|\s--rate\b")
_END = re.compile(r"[;|&]|\s(?:transaction type|tps =|starting vacuum|dropping old|pgbench\s)")


@dataclass(frozen=True)
class Command:
    initializes: bool
    reconnects: bool
    is_rate_limited: bool
    scale: int | None


def parse_command(arguments: str) -> Command:
    arguments = _END.split(arguments, maxsplit=1)[0]
    scale = _SCALE.search(arguments)
    return Command(
        initializes=bool(_INITIALIZES.search(arguments)),
        reconnects=bool(_RECONNECTS.search(arguments)),
        is_rate_limited=bool(_RATE.search(arguments)),
        scale=int(scale[1]) if scale else None,
    )
