"""The shipped machine profiles."""

from __future__ import annotations

from dataclasses import dataclass

from pgstatsim import _core


@dataclass(frozen=True, kw_only=True)
class Machine:
    """A machine that pgstatsim knows. Give its name as the parameter `machine`."""

    name: str
    vcpus: int
    threads_per_core: int
    sockets: int
    #: It says whether its costs were calibrated, fitted to published runs, or extrapolated.
    evidence: str
    description: str


def machines() -> list[Machine]:
    """List the shipped machine profiles.

    >>> {machine.name: machine.vcpus for machine in machines()}["c7i.48xlarge"]
    192
    """
    context = _core.Context()
    found = (_core.find_machine(context, name) for name in _core.shipped_machine_names())
    return [
        Machine(
            name=machine.name,
            vcpus=machine.vcpus,
            threads_per_core=machine.threads_per_core,
            sockets=-(-machine.vcpus // machine.vcpus_per_socket),
            evidence=machine.evidence,
            description=machine.description,
        )
        for machine in found
    ]
