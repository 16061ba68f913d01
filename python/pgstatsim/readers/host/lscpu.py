"""The output of lscpu: old and new layouts, JSON, and four languages."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from pgstatsim.errors import InputError

# Labels in English, French, German and Spanish, as _simplify leaves them.
_LABELS = {
    "cpus": ("cpus", "processeurs"),
    "online": (
        *("onlinecpuslist", "listedeprocesseursenligne"),
        *("listederonlinecpus", "listadelascpusenlinea"),
    ),
    "offline": (
        *("offlinecpuslist", "listedeprocesseurshorsligne"),
        *("listederofflinecpus", "listadelascpusfueradelinea"),
    ),
    "threads_per_core": (
        *("threadspercore", "threadsparcoeur", "threadsprokern"),
        *("hilosdeprocesamientopornucleo", "hilospornucleo"),
    ),
    "cores_per_socket": (
        *("corespersocket", "coeursparsocket", "kerneprosockel"),
        *("kerneprosocket", "nucleosporsocket"),
    ),
    "sockets": ("sockets", "cpusockets", "sockel"),
    "numa_nodes": ("numanodes", "noeudsnuma", "numaknoten", "modosnuma", "nodosnuma"),
    "architecture": ("architecture", "architektur", "arquitectura"),
    "vendor": ("vendorid", "identifiantconstructeur", "anbieterkennung", "iddefabricante"),
    "model_name": ("modelname", "nomdemodele", "modellname", "nombredelmodelo"),
    "cpu_family": ("cpufamily", "familledeprocesseur", "prozessorfamilie", "familiadecpu"),
    "model": ("model", "modele", "modell", "modelo"),
    "l2": ("l2", "l2cache", "cachel2"),
    "l3": ("l3", "l3cache", "cachel3"),
}
_FIELD_OF_LABEL = {label: field for field, labels in _LABELS.items() for label in labels}
_NOT_GIVEN = ("", "-")
_MAX_LABEL_CHARS = 200
_JSON_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*"'
_JSON_FIELD = re.compile(rf'"(field|data)"\s*:\s*({_JSON_STRING}|\d+|null)')
_COUNT = re.compile(r"[0-9]{1,6}")
_CPU_RANGE = re.compile(r"([0-9]{1,6})(?:-([0-9]{1,6}))?")
_CACHE = re.compile(
    r"(?P<size>[0-9]{1,12}(?:[.,][0-9]+)?)\s*(?P<prefix>[KMG]?)(?P<unit>i?[Bo])?"
    r"(?:\s*\((?P<instances>[1-9][0-9]{0,5})\s[^)]*\))?"
)
_BYTES_PER_UNIT = {"": 1, "K": 1 << 10, "M": 1 << 20, "G": 1 << 30}


@dataclass(frozen=True)
class Lscpu:
    """A machine as lscpu describes it. A field is None where the output does not tell."""

    #: Logical CPUs, not counting those that are off-line.
    cpus: int
    threads_per_core: int | None
    sockets: int | None
    architecture: str | None
    vendor: str | None
    model_name: str | None
    cpu_family: int | None
    model: int | None
    l2_bytes_per_core: int | None
    l3_bytes_per_instance: int | None
    l3_instances: int | None
    numa_nodes: int | None = None

    def in_words(self) -> str:
        facts = {
            "CPUs": self.cpus,
            "sockets": self.sockets,
            "threads a core": self.threads_per_core,
        }
        counts = (f"{name}: {number}" for name, number in facts.items() if number)
        return ", ".join(filter(None, (self.model_name or self.architecture, *counts)))


@dataclass(frozen=True)
class _Cache:
    size_bytes: int
    #: lscpu gave the size of one instance up to version 2.33, and the sum since.
    is_sum: bool
    #: Given since version 2.37.
    instances: int | None


def looks_like_lscpu(text: str) -> bool:
    fields = {field for field, _, _ in _labelled_values(text)}
    return "cpus" in fields and len(fields) > 1


def parse_lscpu(text: str, name: str) -> Lscpu:
    """Parse the output of `lscpu` or `lscpu -J`; `name` is the file's, for messages."""
    fields = _Fields(text, name)
    cpus = fields.online_cpus()
    threads_per_core = fields.count("threads_per_core")
    sockets = fields.count("sockets")
    cores_per_socket = fields.count("cores_per_socket")
    # On hybrid processors only some of the cores have two threads.
    cores = max(cpus // (threads_per_core or 1), 1)
    if cores_per_socket and sockets:
        cores = max(cores, cores_per_socket * sockets)

    vendor = fields.text("vendor")
    l3_bytes_per_instance, l3_instances = _share_l3(fields.cache("l3"), sockets, vendor)
    return Lscpu(
        cpus=cpus,
        threads_per_core=threads_per_core,
        sockets=sockets,
        architecture=fields.text("architecture"),
        vendor=vendor,
        model_name=fields.text("model_name"),
        cpu_family=fields.code("cpu_family"),
        model=fields.code("model"),
        l2_bytes_per_core=_share_l2(fields.cache("l2"), cores),
        l3_bytes_per_instance=l3_bytes_per_instance,
        l3_instances=l3_instances,
        numa_nodes=fields.code("numa_nodes") or None,
    )


def _share_l2(cache: _Cache | None, cores: int) -> int | None:
    if cache is None:
        return None
    if not cache.is_sum:
        return cache.size_bytes
    return cache.size_bytes // max(cores, cache.instances or 1)


def _share_l3(
    cache: _Cache | None, sockets: int | None, vendor: str | None
) -> tuple[int | None, int | None]:
    if cache is None:
        return None, None
    if not cache.is_sum:
        return cache.size_bytes, None
    # A socket has one L3 cache, except at AMD, where a bare sum does not tell how many.
    instances = cache.instances or (None if vendor == "AuthenticAMD" else sockets)
    return (cache.size_bytes // instances, instances) if instances else (None, None)


class _Fields:
    def __init__(self, text: str, name: str) -> None:
        self._name = name
        self._values: dict[str, tuple[str, int]] = {}
        for field, value, line in _labelled_values(text):
            # With several kinds of core, labels repeat; the first kind stands for all.
            first_value, _ = self._values.setdefault(field, (value, line))
            if field == "cpus" and value != first_value:
                raise InputError.at(name, "a second machine starts here; keep only one", line=line)

    def text(self, field: str) -> str | None:
        return self._values[field][0] if field in self._values else None

    def code(self, field: str) -> int | None:
        """A model's or family's number, which on some architectures is not one."""
        value = self.text(field)
        return int(value) if value and _COUNT.fullmatch(value) else None

    def count(self, field: str) -> int | None:
        count = self.code(field)
        # lscpu divides the CPUs that are on-line by all cores, and rounds that down.
        is_rounded_away = count == 0 and field != "cpus" and "offline" in self._values
        if field in self._values and not count and not is_rounded_away:
            raise self._refusal(field, "a whole number above zero")
        return count or None

    def online_cpus(self) -> int:
        cpus, online, offline = self._all_cpus(), self._listed("online"), self._listed("offline")
        online_cpus, offline_cpus = sum(map(len, online)), sum(map(len, offline))
        # A container may count only its own CPUs, and list the host's others as off-line.
        if online_cpus == cpus and not (offline and any(offline[0].start in one for one in online)):
            return cpus
        if offline_cpus >= cpus:
            raise self._refusal("offline", "a list of some of the CPUs")
        return cpus - offline_cpus

    def _all_cpus(self) -> int:
        cpus = self.count("cpus")
        if cpus is None:
            raise InputError.at(
                self._name, 'there is no "CPU(s):" line; save the whole output of LC_ALL=C lscpu'
            )
        return cpus

    def _listed(self, field: str) -> list[range]:
        ranges = _CPU_RANGE.findall(self.text(field) or "")
        return [range(int(first), int(last or first) + 1) for first, last in ranges]

    def cache(self, field: str) -> _Cache | None:
        value = self.text(field)
        if value is None or not value[0].isdigit():
            return None
        match = _CACHE.fullmatch(value)
        if not match:
            raise self._refusal(field, "a size such as 512K or 32 MiB (2 instances)")
        size = float(match["size"].replace(",", "."))
        return _Cache(
            size_bytes=round(size * _BYTES_PER_UNIT[match["prefix"]]),
            is_sum=bool(match["unit"] or match["instances"] or not match["prefix"]),
            instances=int(match["instances"]) if match["instances"] else None,
        )

    def _refusal(self, field: str, wanted: str) -> InputError:
        value, line = self._values[field]
        return InputError.at(
            self._name,
            f"found {value[:40]!r} where {wanted} belongs; save the output of lscpu unchanged",
            line=line,
        )


def _labelled_values(text: str) -> Iterator[tuple[str, str, int]]:
    """The known fields that have a value, each with the number of its line."""
    for label, value, line in _json_pairs(text) if '"lscpu"' in text else _plain_pairs(text):
        field = _FIELD_OF_LABEL.get(_simplify(label[:_MAX_LABEL_CHARS]))
        if field and value.strip() not in _NOT_GIVEN:
            # JSON can spell half a character, which cannot be printed.
            yield field, " ".join(value.split()).encode(errors="replace").decode(), line


def _plain_pairs(text: str) -> Iterator[tuple[str, str, int]]:
    for line_number, line in enumerate(text.splitlines(), start=1):
        label, _, value = line.partition(":")
        yield label, value, line_number


def _json_pairs(text: str) -> Iterator[tuple[str, str, int]]:
    # Scanning, unlike parsing, copes with a prompt above the JSON and with only its start.
    pair: dict[str, str] = {}
    for line_number, line in enumerate(text.splitlines(), start=1):
        for key, literal in _JSON_FIELD.findall(line):
            pair[key] = json.loads(literal) if literal[0] == '"' else literal.replace("null", "")
            if len(pair) == 2:
                yield pair["field"], pair["data"], line_number
                pair = {}


def _simplify(label: str) -> str:
    """Keep letters and digits alone, without case or accents."""
    decomposed = unicodedata.normalize("NFKD", label.lower().replace("œ", "oe"))
    return "".join(filter(str.isalnum, decomposed))
