"""Plain capture and advise on real loads, and what the first remedy then does.

Usage: python benchmarks/real_advice.py [BINDIR [FOLDER]]

It needs Django and sysbench, and takes about seven minutes. FOLDER keeps the captures and reports.
"""

import multiprocessing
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
from servers import running_server, sysbench_command, with_module

import pgstatsim

IDLE_CONNECTIONS, SLEEPERS = 150, 4
WARMING_S, WATCHED_S = 30, 10
REQUESTS_PER_S = 120
SCRAPE_INTERVAL_S = 2


def connect(server, user="postgres"):
    return psycopg.connect(host=server.folder, user=user, dbname="postgres", autocommit=True)


def serve_requests(server):
    import django
    from django.conf import settings
    from django.db import models, transaction

    database = {"ENGINE": "django.db.backends.postgresql", "NAME": "postgres", "USER": "postgres"}
    settings.configure(DATABASES={"default": {**database, "HOST": str(server.folder)}})
    django.setup()

    class Account(models.Model):
        visits = models.IntegerField()

        class Meta:
            app_label = "shop"

    while True:
        started_s = time.monotonic()
        with transaction.atomic():
            account = Account.objects.get(pk=random.randrange(1000))
            with transaction.atomic():
                account.visits += 1
                account.save()
            Account.objects.filter(pk__range=(account.pk, account.pk + 20)).count()
        time.sleep(max(1 / REQUESTS_PER_S - (time.monotonic() - started_s), 0))


def sleep_in_sessions(server):
    def sleep():
        with connect(server) as session:
            while True:
                session.execute("SELECT pg_sleep(0.5)")

    for _ in range(SLEEPERS):
        threading.Thread(target=sleep).start()
    threading.Event().wait()


def scrape(server, source="pg_stat_statements"):
    """Like most agents, it connects anew and asks for the top queries."""
    while True:
        started_s = time.monotonic()
        with connect(server, "agent") as agent:
            agent.execute(f"SELECT queryid, calls FROM {source} ORDER BY calls DESC LIMIT 100")
        time.sleep(max(SCRAPE_INTERVAL_S - (time.monotonic() - started_s), 0))


@contextmanager
def beside(work, *arguments):
    process = multiprocessing.Process(target=work, args=arguments)
    process.start()
    try:
        yield
    finally:
        process.kill()


def send_blocks(server, count, text_bytes):
    with connect(server) as session:
        for index in range(count):
            session.execute(f"DO $$ /* {index} {'x' * text_bytes} */ BEGIN END $$")


def send_reports(server, count, text_bytes):
    with connect(server) as session:
        for index in [*range(count)] * 3:
            columns = ", ".join(["id", "visits"][int(bit)] for bit in f"{index:012b}")
            session.execute(f"SELECT {columns} /* {'x' * text_bytes} */ FROM shop_account LIMIT 1")


@contextmanager
def sysbench(server, *flags):
    command = sysbench_command(server)
    subprocess.run([*command, "prepare"], check=True, stdout=subprocess.DEVNULL)
    command += ["--threads=4", "--time=0", *flags, "run"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as client:
        try:
            yield
        finally:
            client.kill()


def counters(server):
    """Deallocs a second, and temporary bytes a day."""
    query = "SELECT min(dealloc), sum(temp_bytes) FROM pg_stat_statements_info, pg_stat_database"
    before = map(int, server.sql(query).split("|"))
    time.sleep(WATCHED_S)
    after = map(int, server.sql(query).split("|"))
    deallocs, temp_bytes = ((new - old) / WATCHED_S for old, new in zip(before, after, strict=True))
    return f"{deallocs:.2f} deallocs a second, {86_400 * temp_bytes / 1e9:,.0f} GB of spill a day"


def advise(title, server, folder):
    time.sleep(WARMING_S)
    address = f"host={server.folder} user=watcher dbname=postgres"
    saved = pgstatsim.capture(address, output=folder / title)
    # Measured afterwards, so that it is no figure of the capture's own.
    cpu_pct = psutil.cpu_percent(WATCHED_S / 2)
    measured = counters(server)
    advice = pgstatsim.advise(saved.scenario_file, progress=False)
    advice.save_html(folder / f"{title}.html")
    print(
        f"{title}: {advice.diagnosis}, with CPU {advice.prediction.cpu_pct:.0f}% for {cpu_pct:.0f}%"
    )
    print(f"  {str(advice).splitlines()[0]}\n  measured: {measured}")
    return advice


def follow(advice, server):
    remedy = advice.remedies[0]
    reliefs = ", ".join(f"{one.name} {one.value:.3g} to {one.after:.3g}" for one in remedy.reliefs)
    print(f"  {remedy.action}: {remedy.deallocs_per_s:.2f} deallocs a second; {reliefs}")
    if remedy.requires == "reload":
        server.sql("\n".join(remedy.steps))
    time.sleep(SCRAPE_INTERVAL_S)
    print(f"  measured then: {counters(server)}")


@contextmanager
def shop(bindir, *, with_django=True):
    with ExitStack() as stack:
        settings = {**with_module(), "max_connections": "300"}
        server = stack.enter_context(running_server(bindir, settings))
        server.sql(
            "CREATE EXTENSION pg_stat_statements;"
            "CREATE ROLE watcher LOGIN IN ROLE pg_read_all_stats;"
            "CREATE ROLE agent LOGIN IN ROLE pg_read_all_stats;"
            "CREATE TABLE shop_account (id int PRIMARY KEY, visits int);"
            "INSERT INTO shop_account SELECT n, 0 FROM generate_series(0, 1100) n;"
        )
        if with_django:
            stack.enter_context(beside(serve_requests, server))
        stack.enter_context(beside(sleep_in_sessions, server))
        for _ in range(IDLE_CONNECTIONS):
            stack.enter_context(connect(server))
        yield server


def main(bindir, folder):
    for title, blocks in (("django", 0), ("django_and_burst", 100_000)):
        with shop(bindir) as server, beside(scrape, server):
            send_blocks(server, blocks, 100)
            follow(advise(title, server, folder), server)

    with shop(bindir, with_django=False) as server, sysbench(server, "--rate=50"):
        send_blocks(server, 100_000, 100)
        advise("burst", server, folder)

    with shop(bindir, with_django=False) as server, sysbench(server, "--rate=50"):
        send_reports(server, 3000, 30_000)
        with beside(scrape, server):
            advice = advise("scraper", server, folder)
        with beside(scrape, server, "pg_stat_statements(showtext := false)"):
            follow(advice, server)

    for title, flags in (("sysbench", ["--rate=200"]), ("sysbench_flat_out", [])):
        with (
            shop(bindir, with_django=False) as server,
            sysbench(server, *flags),
            beside(scrape, server),
        ):
            advise(title, server, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        given_bindir, given_folder, *_ = [*sys.argv[1:], None, None]
        main(given_bindir or None, Path(given_folder or scratch))
