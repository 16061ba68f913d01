"""Tells which kind of result a file holds, and opens it."""

from __future__ import annotations

import json
import math
import re
from typing import Any

from pgstatsim.base.arguments import File, path_of
from pgstatsim.errors import InputError
from pgstatsim.readers.text.file import TextFile, open_text_or_standard_input
from pgstatsim.sweeping.csv_heading import find_heading

_MAX_FILE_BYTES = 256 << 20
_FORMAT_KEY = re.compile(r'"format"\s*:\s*"pgstatsim-')


def load(path: File, /) -> Any:
    """Open a result that `save`, `--json` or a sweep's `output` has written.

    It comes back with the type that it had, such as a Prediction, a Comparison or a sweep's
    DataFrame. The rounds.json of `measure` gives a Comparison. Files from earlier releases open
    too. Bad input raises InputError.

    >>> from pgstatsim import predict
    >>> answer = predict(distinct_ratio=0.1, model="analytic")
    >>> answer.save("answer.json")
    >>> load("answer.json") == answer
    True
    """
    with open_text_or_standard_input(path_of("path", path)) as text:
        return read_result(text)


def looks_like_result(head: str) -> bool:
    return bool(_FORMAT_KEY.search(head) if _is_json(head) else find_heading(head))


def read_result(text: TextFile) -> Any:
    # These import the result of every command, which inspect needs for no other kind of file.
    from pgstatsim.inspecting.stored.documents import from_document
    from pgstatsim.sweeping.saved_rows import sweep_from_csv

    if not (_is_json(text.head) or find_heading(text.head)):
        raise InputError.at(
            text.name, "it is neither a result's JSON nor a sweep's CSV; inspect tells what it is"
        )
    content = text.read(_MAX_FILE_BYTES)
    if not _is_json(text.head):
        return sweep_from_csv(content, text.name)
    try:
        return from_document(json.loads(content, parse_float=_finite, parse_constant=_finite))
    except InputError as error:
        raise InputError.at(text.name, str(error)) from None
    except (ValueError, RecursionError) as error:
        raise InputError.at(text.name, f"this is not valid JSON: {error}") from None


def _is_json(head: str) -> bool:
    return head.lstrip().startswith("{")


def _finite(word: str) -> float:
    if not math.isfinite(number := float(word)):
        raise ValueError(f"{word:.20} is no finite number")
    return number
