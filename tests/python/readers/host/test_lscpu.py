import json
from dataclasses import replace

import pytest

from pgstatsim.errors import InputError
from pgstatsim.readers.host.lscpu import Lscpu, looks_like_lscpu, parse_lscpu

MIB = 1 << 20
MACHINE = Lscpu(48, 2, 2, "x86_64", "GenuineIntel", "Xeon: test", 6, 85, MIB, 33 * MIB // 2, 2)
INDENTED = """\
Architecture:            x86_64
CPU(s):                  48
  On-line CPU(s) list:   0-47
Vendor ID:               GenuineIntel
  BIOS Model name:       Other
  Model name:            Xeon: test
    CPU family:          6
    Model:               85
    Thread(s) per core:  2
    Core(s) per socket:  12
    Socket(s):           2
    CPU(s) scaling MHz:  40%
Caches (sum of all):
  L2:                    24 MiB (24 instances)
  L3:                    33 MiB (2 instances)
NUMA:
  NUMA node0 CPU(s):     0-23
"""
VALUES = ("x86_64", 48, 2, 12, 2, "GenuineIntel", "Xeon: test", 6, 85)
ENGLISH = (
    "Architecture|CPU(s)|Thread(s) per core|Core(s) per socket|Socket(s)|Vendor ID|Model name|"
    "CPU family|Model|L2 cache|L3 cache"
)
FRENCH = (
    "Architecture\u00a0|Processeur(s)\u00a0|Thread(s) par cœur |Cœur(s) par socket |Socket(s) |"
    "Identifiant constructeur |Nom de modèle |Famille de processeur |Modèle |Cache L2 |Cache L3 "
)
GERMAN = (
    "Architektur|CPU(s)|Thread(s) pro Kern|Kern(e) pro Sockel|Sockel|Anbieterkennung|Modellname|"
    "Prozessorfamilie|Modell|L2-Cache|L3-Cache"
)
SPANISH = (
    "Arquitectura|CPU(s)|Hilo(s) de procesamiento por núcleo|Núcleo(s) por «socket»|«Socket(s)»|"
    "ID de fabricante|Nombre del modelo|Familia de CPU|Modelo|Caché L2|Caché L3"
)


def flat(labels, l2, l3):
    pairs = zip(labels.split("|"), (*VALUES, l2, l3), strict=True)
    return "".join(f"{label}:  {value}\n" for label, value in pairs)


def as_json(text, indent):
    pairs = (line.strip().split(":", 1) for line in text.splitlines())
    first, *rest = ({"field": f"{label}:", "data": data.strip() or None} for label, data in pairs)
    return json.dumps({"lscpu": [{**first, "children": rest}]}, indent=indent)


@pytest.mark.parametrize(
    "text",
    [
        INDENTED,
        "user@host:~$ lscpu\n" + INDENTED,
        as_json(INDENTED, indent=3),
        as_json(INDENTED, indent=None),
        flat(ENGLISH, "24 MiB", "33 MiB"),
        flat(FRENCH, "24 Mio (24 instances)", "33,0 Mio (2 instances)"),
        flat(GERMAN, "24 MiB (24 Instanzen)", "33 MiB (2 Instanzen)"),
        flat(SPANISH, "24 MiB (24 instancias)", "33 MiB (2 instancias)"),
        flat(ENGLISH, 24 * MIB, 33 * MIB),
    ],
)
def test_layouts_and_languages_give_the_same_machine(text):
    assert looks_like_lscpu(text)
    assert parse_lscpu(text, "cpu") == MACHINE


def test_old_versions_give_the_size_of_one_instance():
    machine = parse_lscpu(flat(ENGLISH, "1024K", "16896K"), "cpu")
    assert machine == replace(MACHINE, l3_instances=None)


def test_a_bare_sum_does_not_tell_the_l3_of_an_amd_processor():
    text = flat(ENGLISH, "12 MiB", "128 MiB").replace("GenuineIntel", "AuthenticAMD")
    assert parse_lscpu(text, "cpu").l3_bytes_per_instance is None


def test_arm_with_clusters():
    text = (
        "Architecture: aarch64\nCPU(s): 8\nVendor ID: ARM\nModel name: Neoverse-N1\nModel: 1\n"
        "Thread(s) per core: 1\nCore(s) per cluster: 4\nSocket(s): -\nCluster(s): 2\n"
        "L2 cache: 4 MiB (2 instances)\n"
    )
    expected = Lscpu(8, 1, None, "aarch64", "ARM", "Neoverse-N1", None, 1, MIB // 2, None, None)
    assert parse_lscpu(text, "cpu") == expected


def test_offline_cpus_do_not_count():
    assert parse_lscpu(INDENTED + "Off-line CPU(s) list: 3,40-47\n", "cpu").cpus == 39


@pytest.mark.parametrize("text", ["", "query,calls\n", "model name : Xeon\ncpu family : 6\n"])
def test_other_text_is_not_lscpu(text):
    assert not looks_like_lscpu(text)
    with pytest.raises(InputError, match=r'cpu: there is no "CPU\(s\):" line'):
        parse_lscpu(text, "cpu")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (INDENTED.replace("48", "0"), "line 2: found '0'"),
        (INDENTED.replace("48", "many"), "line 2: found 'many'"),
        (INDENTED.partition("ances)\nNUMA")[0], "line 15: .* a size"),
        (INDENTED + INDENTED.replace("48", "8"), "line 19: a second machine"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=f"^cpu, {message}"):
        parse_lscpu(text, "cpu")
