"""List the shipped machine profiles."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from itertools import groupby

from pgstatsim.catalogue.machine_list import Machine, machines
from pgstatsim.cli.parser import print_json
from pgstatsim.display.terminal import paragraph
from pgstatsim.storage.formats import stamp

_OTHER_MACHINES = (
    "--machine also takes other instance types of AWS, Google Cloud and Azure, such as "
    "db.r6gd.xlarge, n2-highmem-16 or Standard_E16ds_v5. It takes a profile file too, or the saved "
    "output of lscpu."
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _OTHER_MACHINES


def run(options: argparse.Namespace) -> int:
    if options.json:
        print_json({**stamp("machines"), "machines": [asdict(machine) for machine in machines()]})
        return 0
    for _, members in groupby(machines(), key=lambda machine: machine.name.partition(".")[0]):
        print(_describe_family(list(members)))
    print(f"\n{paragraph(_OTHER_MACHINES)}")
    return 0


def _describe_family(members: list[Machine]) -> str:
    first = members[0]
    heading = f"{first.name.partition('.')[0]} ({first.evidence}): {first.description}"
    sizes = ", ".join(f"{member.name}={member.vcpus}" for member in members)
    return f"{heading}\n{paragraph(f'  vCPUs: {sizes}')}"
