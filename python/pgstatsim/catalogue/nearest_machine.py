"""Makes a profile for a machine that lscpu describes, from the nearest shipped one."""

from __future__ import annotations

import json

from pgstatsim import _core
from pgstatsim.display.numbers import count
from pgstatsim.errors import InputError
from pgstatsim.readers.host.lscpu import Lscpu
from pgstatsim.storage.formats import stamp

_MAX_CORES = int(_core.find_parameter("cores").max)

# Intel's model numbers in family 6. Later servers are nearest to Sapphire Rapids.
_ICE_LAKE_MODELS = (106, 108)
_SAPPHIRE_RAPIDS_MODEL = 143
_LATER_CLIENT_MODELS = (158, 165, 166, 167)
_CORE_2_MODELS = (15, 22, 23, 29)
# AMD's family 25 holds both Zen 3 and Zen 4.
_ZEN_4_MODELS = (*range(0x10, 0x20), *range(0x60, 0x80), *range(0xA0, 0xB0))
_ARM_CORES = {"N1": "c6g", "V1": "c7g", "N2": "c7g", "V2": "c8g", "V3": "c8g"}


def nearest_machine(host: Lscpu, file_name: str) -> tuple[str, str]:
    """Return the profile as JSON, and a remark that says how it came about."""
    if host.cpus > _MAX_CORES:
        raise InputError.at(
            file_name, f"it has {host.cpus:,} CPUs, and the limit is {_MAX_CORES:,}"
        )
    family = _nearest_family(host)
    nearest = json.loads(_core.shipped_machine_files()[family])
    known = nearest["hardware"]
    threads = min(host.threads_per_core or 1, host.cpus, 8)
    # A hypervisor's default, which says nothing of the sockets and caches beneath.
    is_socket_for_each_core = 1 < host.cpus // threads <= (host.sockets or 1)
    sockets = (host.numa_nodes if is_socket_for_each_core else host.sockets) or 1
    per_socket = max(host.cpus // sockets, threads)
    cores_per_complex = known["vcpus_per_complex"] // known["threads_per_core"]
    if host.l3_instances and not is_socket_for_each_core:
        per_complex = host.cpus // host.l3_instances
    else:
        per_complex = cores_per_complex * threads if _is_amd(host) else per_socket
    profile = {
        **stamp("machine"),
        "name": f"{file_name} (as {family})",
        "evidence": "extrapolated",
        "based_on": family,
        "hardware": {
            "vcpus": host.cpus,
            "threads_per_core": threads,
            "vcpus_per_complex": min(max(per_complex, threads), per_socket),
            "vcpus_per_socket": per_socket,
            "l2_bytes": host.l2_bytes_per_core or known["l2_bytes"],
            "l3_bytes": host.l3_bytes_per_instance or known["l3_bytes"],
        },
    }
    remark = (
        f"{file_name} describes {host.model_name or 'an unnamed processor'} with {host.cpus} CPUs; "
        f"its cores and caches are used with the costs of the nearest profile, {family} "
        f"({nearest['description']}); calibrate can measure its own costs"
    )
    if is_socket_for_each_core:
        remark += (
            f"; it shows a socket for each core, as guests do, so it is taken to have "
            f"{count(sockets, 'socket')}, one for each NUMA node"
        )
    return json.dumps(profile), remark


def _is_amd(host: Lscpu) -> bool:
    return host.vendor in ("AuthenticAMD", "HygonGenuine") or "AMD" in (host.model_name or "")


def _nearest_family(host: Lscpu) -> str:
    if (host.architecture or "").startswith(("aarch64", "arm")):
        core = (host.model_name or "").rpartition("-")[2]
        return _ARM_CORES.get(core, "c6g")
    family, model = host.cpu_family or 0, host.model or 0
    if _is_amd(host):
        return "c7a" if family > 25 or (family == 25 and model in _ZEN_4_MODELS) else "c6a"
    if family != 6 or (model >= _SAPPHIRE_RAPIDS_MODEL and model not in _LATER_CLIENT_MODELS):
        return "c7i"
    if model in _CORE_2_MODELS:
        return "core2duo-e6550"
    return "c6i" if model in _ICE_LAKE_MODELS else "c5"
