"""Made-up output in the shape of pgbench's."""

START_S = 1_800_000_000


def summary(tps="2000.123456", *, clients=8, processed="20001", extra=""):
    """Version 15 and later."""
    return f"""\
pgbench (17.2)
transaction type: <builtin: select only>
scaling factor: 10
query mode: prepared
number of clients: {clients}
number of threads: 2
maximum number of tries: 1
duration: 10 s
number of transactions actually processed: {processed}
{extra}latency average = 3.999 ms
initial connection time = 9.120 ms
tps = {tps} (without initial connection time)
"""


def old_summary(including="500.100000", excluding="500.700000"):
    """Version 9.4."""
    return f"""\
transaction type: TPC-B (sort of)
scaling factor: 5
query mode: simple
number of clients: 4
number of threads: 1
duration: 60 s
number of transactions actually processed: 30006
latency average: 7.998 ms
tps = {including} (including connections establishing)
tps = {excluding} (excluding connections establishing)
"""


def progress(*rates, tail=""):
    return "".join(
        f"progress: {5 * step}.0 s, {rate:.1f} tps, lat 2.500 ms stddev 0.300{tail}\n"
        for step, rate in enumerate(rates, 1)
    )


def transaction_log(counts, *, client=0, every=1, latency="500", tail=""):
    """`counts` gives the transactions of each second."""
    moments = [(second, i * 10**6 // n) for second, n in enumerate(counts) for i in range(n)]
    return "".join(
        f"{client} {number * every} {latency} 0 {START_S + second} {microsecond}{tail}\n"
        for number, (second, microsecond) in enumerate(moments, 1)
    )


def aggregate_log(counts, *, interval_s=1, offset_s=0, tail=""):
    return "".join(
        f"{START_S + offset_s + step * interval_s} {count} {count * 250} 9000000 100 400{tail}\n"
        for step, count in enumerate(counts)
    )
