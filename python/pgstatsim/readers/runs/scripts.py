"""One name for each of pgbench's built-in scripts, however a version or a table spells it."""

from __future__ import annotations

from pgstatsim.readers.tables.columns import column_name

#: Those that `predict` has as workloads.
MODELLED_SCRIPTS = ("select-only", "tpcb-like")

_BUILT_IN = {
    **dict.fromkeys(("tpc_b_sort_of", "tpcb_like", "tpc_b", "tpcb"), "tpcb-like"),
    **dict.fromkeys(("simple_update", "update_only_pgbench_accounts"), "simple-update"),
    "select_only": "select-only",
}


def script_name(spelling: str) -> str | None:
    spelling = " ".join(spelling.strip('",; \t').split())
    return _BUILT_IN.get(column_name(spelling).removeprefix("builtin_"), spelling) or None
