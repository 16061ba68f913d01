"""The flags of `pgstatsim machines`, and its run."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from itertools import groupby

from pgstatsim.catalogue.machine_list import Machine, machines
from pgstatsim.cli.parser import Parser, print_json
from pgstatsim.display.document import Document
from pgstatsim.display.terminal import show
from pgstatsim.storage.formats import stamp

_OTHER_MACHINES = (
    "--machine also takes other instance types of AWS, Google Cloud and "
    "Azure, such as db.r6gd.xlarge, n2-highmem-16 or Standard_E16ds_v5. It takes a profile file "
    "too, or the saved output of lscpu."
)
EXAMPLES = {
    "List them, with their vCPUs:": ("pgstatsim machines"),
}
MAIN_FLAGS = ()


def add_arguments(parser: Parser) -> None:
    parser.epilog = _OTHER_MACHINES


def run(options: argparse.Namespace) -> int:
    if options.json:
        print_json({**stamp("machines"), "machines": [asdict(machine) for machine in machines()]})
        return 0
    families = groupby(machines(), key=lambda machine: machine.name.partition(".")[0])
    described = [_describe_family(name, list(members)) for name, members in families]
    show(Document([["These machines have a profile."], *described, [_OTHER_MACHINES]]))
    return 0


def _describe_family(name: str, members: list[Machine]) -> list[str]:
    sizes = ", ".join(f"{member.name}={member.vcpus}" for member in members)
    return [f"{name} ({members[0].evidence}): {members[0].description}", f"  vCPUs: {sizes}"]
