"""A fleet's thresholds as Prometheus's alerting rules."""

from __future__ import annotations

import hashlib
import json

import yaml

from pgstatsim.base.credentials import HIDDEN
from pgstatsim.fleets.fields import FleetFields
from pgstatsim.storage.formats import VERSIONS

_LASTS_FOR = "10m"


def as_rules(fleet: FleetFields) -> str:
    """A name stands only in a quoted string of the query, since an annotation is a template."""
    rules = [
        {
            "alert": "PgStatStatementsOverBudget",
            "expr": f"{_query(fleet, server.server)} > {server.alert_deallocs_per_s:.4g}",
            "for": _LASTS_FOR,
            # Prometheus wants rules of one name to differ in their labels.
            "labels": {"severity": "warning", "rule": _digest(server.server)},
            "annotations": {
                "summary": "pg_stat_statements evicts so often on "
                f"{{{{ $labels.{fleet.server_label} }}}} "
                f"that it takes over {fleet.budget_pct:g}% of the capacity."
            },
        }
        for server in sorted(fleet.servers, key=lambda one: one.server)
        # A name whose password is hidden would match no series.
        if server.alert_deallocs_per_s is not None and HIDDEN not in server.server
    ]
    document = {"groups": [{"name": "pgstatsim", "rules": rules}]}
    return f"# Written by pgstatsim fleet; format_version: {VERSIONS['fleet']}\n" + yaml.safe_dump(
        document, sort_keys=False, width=1 << 20
    )


def _query(fleet: FleetFields, name: str) -> str:
    # PromQL reads JSON's escapes, but no surrogate pairs.
    quoted = json.dumps(name, ensure_ascii=False)
    return f"({fleet.alert_query.strip().replace('$server', f'{fleet.server_label}={quoted}')})"


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]
