"""Measures a datagram on loopback, the time to produce a plan's text, and a function's call.

Usage: python benchmarks/feature_costs.py [BINDIR]
"""

import json
import socket
import sys
import tempfile
import time
from operator import sub
from statistics import median

from servers import running_server

import pgstatsim
from pgstatsim import _core

# More would overflow the socket, which drops them.
BURST = 40
PLAN_BYTES = 200  # Of pgbench's select, with the query text that auto_explain adds.


def datagram_ns(size_bytes):
    """To send one and to receive it, with nobody asleep on the socket."""
    with socket.socket(type=socket.SOCK_DGRAM) as loop:
        loop.bind(("127.0.0.1", 0))
        loop.connect(loop.getsockname())
        message, sends, receives = bytes(size_bytes), [], []
        for _ in range(500):
            started = time.perf_counter_ns()
            for _ in range(BURST):
                loop.send(message)
            sent = time.perf_counter_ns()
            for _ in range(BURST):
                loop.recv(size_bytes)
            sends.append((sent - started) / BURST)
            receives.append((time.perf_counter_ns() - sent) / BURST)
    return median(sends), median(receives)


def plan_text_ns(bindir):
    """At that level auto_explain makes each plan's text, and the log drops it."""
    with tempfile.TemporaryDirectory() as folder:
        (delta,) = pgstatsim.measure(
            shared="shared_preload_libraries=auto_explain,auto_explain.log_level=debug5",
            base="auto_explain.log_min_duration=1h",
            candidate="auto_explain.log_min_duration=0",
            workload="select-only",
            cores=1,
            clients=1,
            seconds=20,
            bindir=bindir,
            output=folder,
        ).comparisons
    return 1e9 / delta.candidate_mean - 1e9 / delta.base_mean


def function_call_ns(bindir):
    """What a trivial PL/pgSQL function's call takes, and what tracking adds besides the clock."""
    calls, rounds = 50_000, 151

    def row_ns(server, tracking, term):
        (answer,) = json.loads(
            server.sql(
                f"SET track_functions = {tracking}; EXPLAIN (ANALYZE, TIMING OFF, FORMAT JSON) "
                f"SELECT sum({term}) FROM (SELECT generate_series(1, {calls}) x) numbers"
            )
        )
        return 1e6 * answer["Execution Time"] / calls

    arms = (("none", "x"), ("none", "same(x)"), ("pl", "same(x)"))
    with running_server(bindir, {"jit": "off"}) as server:
        server.sql(
            "CREATE FUNCTION same(x int) RETURNS int AS 'BEGIN RETURN x; END' LANGUAGE plpgsql"
        )
        times_ns = [[row_ns(server, *arm) for arm in arms] for _ in range(rounds)]
    plain, called, tracked = zip(*times_ns, strict=True)
    call_ns = median(map(sub, called, plain))
    return call_ns, median(map(sub, tracked, called)) - 2 * _core.probe_clock_read_ns()


def main(bindir=None):
    for size_bytes in (64, 1000):
        send_ns, receive_ns = datagram_ns(size_bytes)
        print(f"{size_bytes} bytes: send {send_ns:.0f} ns, receive {receive_ns:.0f} ns")
    print(f"A plan's text: {plan_text_ns(bindir) / PLAN_BYTES:.0f} ns a byte")
    call_ns, tracking_ns = function_call_ns(bindir)
    print(f"A function's call: {call_ns:.0f} ns, and {tracking_ns:.0f} ns to track it")


if __name__ == "__main__":
    main(*sys.argv[1:])
