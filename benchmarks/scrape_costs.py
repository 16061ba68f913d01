"""Measures the costs of reading the view and of a reset, on a throw-away server.

Usage: python benchmarks/scrape_costs.py [BINDIR]
"""

import json
import sys
from statistics import median

from servers import MODULE, running_server, with_module

SHORT_ROWS = 30_000
LONG_ROWS = 4000
LONG_TEXT_BYTES = 10_000
READS = 9


def fill(server, rows, text_bytes):
    """Under a role of its own, so that its entries can be removed without their texts."""
    server.sql(
        "SELECT pg_stat_statements_reset(); SET ROLE filler;\n"
        f"SELECT format('DO $$ /*%s %s*/ BEGIN END $$', n, repeat('x', {text_bytes})) "
        f"FROM generate_series(1, {rows}) n \\gexec"
    )


def read_ns(server, *, showtext, work_mem):
    """Until the first row and in all, each read on a new connection."""
    query = (
        f"SET work_mem = '{work_mem}'; EXPLAIN (ANALYZE, FORMAT JSON) "
        f"SELECT count(*) FROM pg_stat_statements({showtext})"
    )
    reads = [json.loads(server.sql(query))[0] for _ in range(READS)]
    first_ms = median(read["Plan"]["Plans"][0]["Actual Startup Time"] for read in reads)
    all_ms = median(read["Planning Time"] + read["Execution Time"] for read in reads)
    return 1e6 * first_ms, 1e6 * all_ms


def reset_ns(server):
    fill(server, LONG_ROWS, LONG_TEXT_BYTES)
    plan = server.sql("EXPLAIN (ANALYZE, FORMAT JSON) SELECT pg_stat_statements_reset()")
    return 1e6 * json.loads(plan)[0]["Execution Time"]


def costs_of(server):
    start_ns = read_ns(server, showtext=False, work_mem="1GB")[1]
    fill(server, SHORT_ROWS, 0)
    row_ns = read_ns(server, showtext=False, work_mem="1GB")[0] / SHORT_ROWS
    fill(server, LONG_ROWS, LONG_TEXT_BYTES)
    in_memory_ns = read_ns(server, showtext=True, work_mem="1GB")[0]
    spilled_ns, spilled_and_read_ns = read_ns(server, showtext=True, work_mem="4MB")
    server.sql("SELECT pg_stat_statements_reset('filler'::regrole)")
    load_ns = read_ns(server, showtext=True, work_mem="1GB")[0]
    text_bytes = LONG_ROWS * LONG_TEXT_BYTES
    truncate_ns = median(reset_ns(server) for _ in range(3))
    return {
        "scrape_start_ns": start_ns,
        "scrape_row_ns": row_ns,
        "scrape_load_ns_per_byte": load_ns / text_bytes,
        "scrape_text_ns_per_byte": (in_memory_ns - load_ns - LONG_ROWS * row_ns) / text_bytes,
        "spill_write_ns_per_byte": (spilled_ns - in_memory_ns) / text_bytes,
        "spill_read_ns_per_byte": (spilled_and_read_ns - spilled_ns) / text_bytes,
        "truncate_ns_per_byte": truncate_ns / text_bytes,
    }


def main(bindir=None):
    with running_server(bindir, with_module(max=2 * SHORT_ROWS)) as server:
        server.sql(f"CREATE EXTENSION {MODULE}; CREATE ROLE filler")
        for name, value in costs_of(server).items():
            print(f"{name:<26}{value:.3g}")


if __name__ == "__main__":
    main(*sys.argv[1:])
