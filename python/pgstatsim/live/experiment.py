"""Servers that take turns, round after round. docs/measure.md gives the reasons."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from statistics import fmean

from pgstatsim.base.server_settings import SETTING_OF_PARAMETER
from pgstatsim.live.arms import Arm
from pgstatsim.live.driver import Driver, Tally
from pgstatsim.live.host import first_cpus
from pgstatsim.live.installation import require_synthetic_workloads
from pgstatsim.live.load import Load
from pgstatsim.live.server import Server
from pgstatsim.live.workspace import Workspace

_SHORTEST_SLICE_S = 0.02
_LONGEST_SLICE_S = 1
_LATENCIES_IN_A_SLICE = 60
_PAUSES_IN_A_SLICE = 5
_PILOT_S = 0.4
_WARM_UP_S = 0.06
_LONGEST_SETTLING_S = 8
# The table has forgotten how it was filled once it has been replaced a few times.
_TABLES_TO_SETTLE = 6
_NOTABLE_SHARE_OF_WRITES = 0.01
_SHARED_BUFFERS_MB_PER_SCALE = 20
_PREWARM_SQL = (
    "SELECT count(*) FROM pgbench_accounts a JOIN pgbench_branches USING (bid) WHERE aid > 0"
)


@dataclass(frozen=True)
class Pilot:
    slice_s: float
    #: Why slices would mislead, if they would.
    objection: str | None


class Experiment:
    def __init__(
        self, workspace: Workspace, arms: Sequence[Arm], load: Load, cores: int, clients: int
    ) -> None:
        self._workspace = workspace
        self._load = load
        self._clients = clients
        self._cpus = first_cpus(cores)
        self._arguments = load.arguments(workspace.folder, clients, min(cores, clients))
        self._random = random.Random()
        self._arms = arms
        self._servers: list[Server] = []

    def set_up(self) -> None:
        """Give each arm a copy of one database, so that they start alike."""
        for script in (*self._load.scripts, self._load.filler):
            if script and script.text:
                self._workspace.write(script.file_name, f"{script.text}\n")
        templates = {arm.installation: arm for arm in self._arms}
        loaded = {installation: self._template(arm) for installation, arm in templates.items()}
        for arm in self._arms:
            server = Server(self._workspace, arm.name, arm.installation)
            server.copy_from(loaded[arm.installation])
            self._servers.append(server)
        self._workspace.remove([template.folder for template in loaded.values()])

    def tear_down(self) -> None:
        self._workspace.remove([server.folder for server in self._servers])

    def run_pilot(self) -> Pilot:
        """Bring each table to its steady state, and see how long work stays in flight."""
        slice_s, objection = _SHORTEST_SLICE_S, None
        for index, (arm, server) in enumerate(zip(self._arms, self._servers, strict=True)):
            with self._running([index]):
                server.check_settings(arm)
                settling_transactions = self._fill_table(arm, server)
                writes_before = self._writes_so_far(server)
                driver = self._warm_driver(server)
                driver.run_for(settling_transactions, _LONGEST_SETTLING_S)
                driver.take_turn(_PILOT_S)
                tally, latencies_s = driver.finish(), driver.latencies_s()
                writes = self._writes_so_far(server) - writes_before
            if writes > _NOTABLE_SHARE_OF_WRITES * tally.transactions:
                objection = "the workload writes, and background work would leak between arms"
            # The very longest may be the machine's own hiccups.
            pause_s = latencies_s[-3:][0] if latencies_s else _PILOT_S
            in_flight_s = fmean(latencies_s or [_PILOT_S])
            slice_s = max(
                slice_s, _LATENCIES_IN_A_SLICE * in_flight_s, _PAUSES_IN_A_SLICE * pause_s
            )
        if slice_s > _LONGEST_SLICE_S:
            objection = "transactions take too long to fit into slices"
        if any(
            re.search(r"\\sleep|pg_sleep", s.text or "", re.IGNORECASE) for s in self._load.scripts
        ):
            objection = "the script sleeps, and would go on sleeping in the other arms' turns"
        return Pilot(slice_s, objection)

    def sliced_round(self, slice_s: float, turns: int) -> list[Tally]:
        order = self._shuffled()
        with self._running(order):
            drivers = {index: self._warm_driver(self._servers[index]) for index in order}
            for _ in range(turns):
                for index in self._shuffled():
                    drivers[index].take_turn(slice_s)
            return [drivers[index].finish(self._load.pipeline) for index in sorted(drivers)]

    def whole_round(self, run_s: float) -> list[Tally]:
        tallies = {}
        for index in self._shuffled():
            with self._running([index]):
                driver = self._warm_driver(self._servers[index])
                driver.take_turn(run_s)
                tallies[index] = driver.finish(self._load.pipeline)
        return [tallies[index] for index in sorted(tallies)]

    def _shuffled(self) -> list[int]:
        return self._random.sample(range(len(self._arms)), len(self._arms))

    @contextmanager
    def _running(self, order: Sequence[int]) -> Iterator[None]:
        """After an error the workspace ends the servers."""
        for index in order:
            self._servers[index].launch(self.settings_of(self._arms[index]), self._cpus)
        for index in order:
            self._servers[index].wait_until_ready()
        yield
        for index in order:
            self._servers[index].stop()

    def settings_of(self, arm: Arm) -> dict[str, str]:
        """Its own, over those that keep a server quiet."""
        buffers_mb = 32 + _SHARED_BUFFERS_MB_PER_SCALE * (self._load.scale or 0)
        settings = {
            "fsync": "off",
            "autovacuum": "off",
            "shared_buffers": f"{buffers_mb if self._load.scenario else max(buffers_mb, 128)}MB",
            "max_connections": str(max(self._clients + 20, 100)),
        }
        # A long-lived connection ends up with generic plans; ours last a second.
        if self._load.warm_up_transactions and arm.installation.version >= (12,):
            settings["plan_cache_mode"] = "force_generic_plan"
        return {**settings, **arm.settings}

    def _template(self, arm: Arm) -> Server:
        if self._load.keys:
            require_synthetic_workloads(arm.installation)
        server = Server(self._workspace, "the new database", arm.installation)
        server.create()
        server.launch({"fsync": "off", "shared_preload_libraries": ",".join(arm.libraries)})
        server.wait_until_ready()
        if self._load.scale:
            server.run_client("pgbench", "-iq", f"-s{self._load.scale}")
        server.sql(self._load.setup_sql)
        server.stop()
        return server

    def _fill_table(self, arm: Arm, server: Server) -> int:
        """Returns the transactions after which the workload has made the table its own."""
        if not (arm.has_module and self._load.keys):
            return 0
        entries = min(self._load.keys, int(server.sql(f"SHOW {SETTING_OF_PARAMETER['max']}")))
        if self._load.filler is None:
            return _TABLES_TO_SETTLE * entries
        filler = self._load.filler.arguments(self._workspace.folder)
        server.run_client("pgbench", "-n", f"-t{entries}", f"-Dn={entries}", *filler)
        return _TABLES_TO_SETTLE * entries if self._load.keys > entries else 0

    def _warm_driver(self, server: Server) -> Driver:
        if self._load.scale:
            server.sql(f"SET enable_seqscan = off; {_PREWARM_SQL}")
        driver = Driver(server, self._arguments, self._cpus)
        driver.warm_up(_WARM_UP_S, self._clients)
        driver.run_for(self._load.warm_up_transactions, _LONGEST_SETTLING_S)
        return driver

    @staticmethod
    def _writes_so_far(server: Server) -> int:
        """Transaction ids tell this and the WAL does not, since a select may prune a page."""
        return int(server.sql("SELECT txid_snapshot_xmax(txid_current_snapshot())"))
