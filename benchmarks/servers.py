"""The throw-away server of the benchmarks that query one themselves."""

from contextlib import contextmanager

from pgstatsim.live.installation import find_installation
from pgstatsim.live.server import Server
from pgstatsim.live.workspace import private_workspace

MODULE = "pg_stat_statements"


@contextmanager
def running_server(bindir, settings, cpus=None):
    """A new server that takes connections. Its processes and files end with the block."""
    with private_workspace() as workspace:
        server = Server(workspace, "the benchmark", find_installation(bindir))
        server.create()
        restart(server, settings, cpus)
        yield server


def restart(server, settings, cpus=None):
    """The data stay, and the earlier settings do not."""
    server.stop()
    server.launch({"fsync": "off", **settings}, cpus)
    server.wait_until_ready()


def sysbench_command(server):
    """Its read-write load, which still lacks a step such as prepare or run."""
    command = ["sysbench", "oltp_read_write", "--db-driver=pgsql", f"--pgsql-host={server.folder}"]
    return [*command, "--pgsql-user=postgres", "--pgsql-db=postgres", "--table-size=100000"]


def with_module(**settings):
    """A server's settings that load the module, and give it these of its own."""
    own = {f"{MODULE}.{name}": str(value) for name, value in settings.items()}
    return {"shared_preload_libraries": MODULE, **own}
