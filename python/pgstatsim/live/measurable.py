"""Which scenarios a real experiment can follow."""

from __future__ import annotations

from pgstatsim.errors import InputError
from pgstatsim.live.host import first_cpus
from pgstatsim.readers.runs.scripts import MODELLED_SCRIPTS
from pgstatsim.scenarios.scenario import Scenario

MEASURABLE = (
    *("machine", "cores", "clients", "protocol", "workload", "scale", "shapes", "zipf"),
    *("own_statements", "distinct_ratio", "distinct_pool", "nested_statements", "text_bytes"),
    *("no_constants", "preload", "max", "track", "track_planning", "track_utility"),
    *("compute_query_id", "columns", "joins", "list_length", "aggregated_rows", "pipeline"),
)
BUILT_IN_SCRIPTS = (*MODELLED_SCRIPTS, "simple-update")

# pgbench waits with select() in some builds, which ends near a thousand connections.
MOST_CLIENTS = 1000


def measurable(scenario: Scenario, default_cores: int) -> Scenario:
    """Return it with its cores and clients filled in, or refuse it."""
    for name in scenario:
        if name not in MEASURABLE:
            raise InputError(f"{name} belongs to predictions and cannot be measured; leave it out")
    cores = int(scenario.get("cores", default_cores))
    first_cpus(cores)
    clients = int(scenario.get("clients", 2 * cores))
    if clients > MOST_CLIENTS:
        raise InputError(f"clients can be measured up to {MOST_CLIENTS:,}, not {clients:,}")
    return scenario.replace(cores=cores, clients=clients)
