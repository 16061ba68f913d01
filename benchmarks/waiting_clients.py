"""The capacity that is predicted for a server that mostly waits, against what it then manages.

Usage: python benchmarks/waiting_clients.py [BINDIR]

It needs two cores, sysbench and SQLAlchemy, and takes about three minutes. The server has one core
and the client the other. A few busy connections among many idle ones are captured; then many work
flat out.
"""

import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import psycopg
import sqlalchemy as sa
from servers import running_server, sysbench_command, with_module
from sqlalchemy import orm

import pgstatsim

SERVER_CPU, CLIENT_CPU = sorted(os.sched_getaffinity(0))[:2]
IDLE_CONNECTIONS = 150
FEW, MANY = 4, 96
SETTLING_S, WATCHED_S = 3, 20
ORDERS = 200_000

# A trigger that sleeps stands for a slow disk. The row stays locked meanwhile.
SLOW_WRITES = """
CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
  AS 'BEGIN PERFORM pg_sleep({seconds}); RETURN NEW; END';
CREATE TRIGGER slow BEFORE UPDATE ON {table} FOR EACH ROW EXECUTE FUNCTION slow();
"""


class Base(orm.DeclarativeBase):
    pass


class Customer(Base):
    __tablename__ = "customers"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    visits: orm.Mapped[int]


class Order(Base):
    __tablename__ = "orders"
    id: orm.Mapped[int] = orm.mapped_column(primary_key=True)
    customer_id: orm.Mapped[int] = orm.mapped_column(sa.ForeignKey("customers.id"))
    total: orm.Mapped[int]


def engine_for(server, connections):
    address = {"host": str(server.folder), "user": "postgres", "dbname": "postgres"}
    return sa.create_engine("postgresql+psycopg://", connect_args=address, pool_size=connections)


def serve_requests(engine):
    while True:
        with orm.Session(engine) as session, session.begin():
            first = random.randrange(ORDERS - 20_000)
            report = sa.select(Customer.id % 10, sa.func.sum(Order.total)).join(Order)
            session.execute(
                report.where(Order.id.between(first, first + 20_000)).group_by(sa.text("1"))
            ).all()
            customer = session.get(Customer, random.randrange(2000), with_for_update=True)
            with session.begin_nested():
                customer.visits += 1


def run_sqlalchemy(server, connections):
    engine = engine_for(server, connections)
    for _ in range(connections):
        threading.Thread(target=serve_requests, args=(engine,)).start()
    threading.Event().wait()


@contextmanager
def sqlalchemy_load(server, connections):
    if not server.sql("SELECT to_regclass('orders')"):
        Base.metadata.create_all(engine_for(server, 1))
        server.sql(
            "INSERT INTO customers SELECT n, 0 FROM generate_series(0, 1999) n;"
            f"INSERT INTO orders SELECT n, n % 2000, n FROM generate_series(1, {ORDERS}) n;"
            "VACUUM ANALYZE;" + SLOW_WRITES.format(table="customers", seconds=0.15)
        )
    client = multiprocessing.Process(target=run_sqlalchemy, args=(server, connections))
    client.start()
    try:
        yield
    finally:
        client.kill()


@contextmanager
def sysbench_load(server, connections):
    command = sysbench_command(server)
    if not server.sql("SELECT to_regclass('sbtest1')"):
        subprocess.run([*command, "prepare"], check=True, stdout=subprocess.DEVNULL)
        server.sql("VACUUM ANALYZE;" + SLOW_WRITES.format(table="sbtest1", seconds=0.01))
    command += ["--rand-type=uniform", f"--threads={connections}", "--time=0", "run"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as client:
        try:
            yield
        finally:
            client.kill()


def watch(server, folder):
    """The statements a second and the server's CPU share, with a capture of that time."""
    time.sleep(SETTLING_S)
    psutil.cpu_percent(percpu=True)
    server.sql("SELECT pg_stat_statements_reset()")
    time.sleep(WATCHED_S)
    cpu_pct = psutil.cpu_percent(percpu=True)[SERVER_CPU]
    capture = pgstatsim.capture(
        f"host={server.folder} user=postgres", output=folder, texts=True, sample_s=0
    )
    calls = int(server.sql("SELECT sum(calls) FROM pg_stat_statements"))
    return calls / WATCHED_S, cpu_pct, capture.scenario_file


def compare(load, bindir):
    settings = {**with_module(), "max_connections": "300"}
    with (
        running_server(bindir, settings, [SERVER_CPU]) as server,
        tempfile.TemporaryDirectory() as folder,
        ExitStack() as idle,
    ):
        server.sql("CREATE EXTENSION pg_stat_statements")
        for _ in range(IDLE_CONNECTIONS):
            idle.enter_context(psycopg.connect(host=server.folder, user="postgres"))
        with load(server, FEW):
            rate, cpu_pct, scenario = watch(server, Path(folder, "few"))
        with load(server, MANY):
            most, full_pct, _ = watch(server, Path(folder, "many"))
        print(f"{load.__name__}: {rate:,.0f} statements a second at {cpu_pct:.0f}% CPU;", end=" ")
        print(f"flat out {most:,.0f} at {full_pct:.0f}%")
        given = {"machine": "lab-zen4", "cores": 1, "client_host": "remote", "progress": False}
        given["clients"] = IDLE_CONNECTIONS + FEW
        given["protocol"] = "prepared"
        for title, seen in (
            ("from the capture alone", {}),
            ("with its CPU", {"observed_cpu_pct": cpu_pct}),
        ):
            p = pgstatsim.advise(scenario, **given, **seen).prediction
            print(
                f"  {title}: capacity {p.capacity_tps:,.0f}, {p.capacity_tps / most:.2f} times "
                f"that; {p.cpu_pct:.0f}% CPU and {p.waiting_backends:.1f} backends waiting"
            )


if __name__ == "__main__":
    os.sched_setaffinity(0, [CLIENT_CPU])
    for client_load in (sqlalchemy_load, sysbench_load):
        compare(client_load, sys.argv[1] if sys.argv[1:] else None)
