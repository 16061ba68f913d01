"""Settings in YAML, or in JSON: Patroni's, the Kubernetes operators', and the clouds' own lists.

They are known by their names wherever they stand, so no product's layout has to be known.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pgstatsim.base.server_settings import LIBRARIES, LIBRARY_LISTS, MODELLED_LIBRARIES, MODULE
from pgstatsim.errors import InputError
from pgstatsim.readers.host.setting_forms import (
    HOW_TO_EXPORT,
    UNCLEAR,
    WELL_KNOWN,
    Setting,
    assigned_settings,
    has_assignments,
)

if TYPE_CHECKING:
    from yaml import Node

MAX_YAML_CHARS = 1 << 20

_NAME = re.compile(WELL_KNOWN, re.IGNORECASE)
_SIGN = re.compile(
    rf"""^[ \t-]*+["']?(?:{WELL_KNOWN}|apiVersion|postgresql|primary|bootstrap|services"""
    r"""|databaseFlags)["']?[ \t]*:"""
    rf"""|"{WELL_KNOWN}"\s*:|^ *+\w+: [|>]|(?:name|option)"?: *["']?{WELL_KNOWN}""",
    re.MULTILINE | re.IGNORECASE,
)
# A file is still of use where only these are unclear.
_OPTIONAL = re.compile(rf"log|track_|session_|local_|{'|'.join(MODELLED_LIBRARIES)}", re.IGNORECASE)
_FENCE = re.compile(r"^```.*", re.MULTILINE)
_NAME_KEYS = ("name", "parametername", "option")
_VALUE_KEYS = ("value", "parametervalue")
_VERSION_PATH = re.compile(r"(?:.*/)?(?:postgresversion|(?:postgresql|postgres)/version)")
_IMAGE = re.compile(r"\S*/(?:postgresql|postgis):(\d\d)\b\S*")
_ARGUMENT = re.compile(rf"(?:^|\s|-c|--)({WELL_KNOWN})=(\S+)", re.IGNORECASE)


def looks_like_yaml(text: str) -> bool:
    return bool(_SIGN.search(text))


def yaml_settings(name: str, text: str) -> list[Setting]:
    """Each setting comes once."""
    import yaml

    if len(text) > MAX_YAML_CHARS:
        raise InputError.at(
            name, f"the YAML is over {MAX_YAML_CHARS:,} characters; {HOW_TO_EXPORT}"
        )
    walk = _Walk(name)
    try:
        # Nodes are only parsed, so no tag can construct anything, and values keep their spelling.
        for document in yaml.compose_all(_FENCE.sub("", text), yaml.BaseLoader):
            walk.visit(document, "")
    except (yaml.YAMLError, RecursionError) as error:
        # The library's words may quote a password.
        mark = getattr(error, "problem_mark", None)
        raise InputError.at(
            name,
            "this is not valid YAML; if it is a template, give what it renders",
            line=mark and mark.line + 1,
        ) from None
    settings = walk.first_settings | walk.settings
    # CloudNativePG loads these two as soon as one of their settings is given.
    if "cnpg.io" in text and (listed := settings.get(LIBRARIES)):
        managed = {one.partition(".")[0] for one in settings} & {MODULE, "auto_explain"}
        settings[LIBRARIES] = listed._replace(value=",".join((listed.value, *sorted(managed))))
    return list(settings.values())


class _Walk:
    def __init__(self, file_name: str) -> None:
        self.settings: dict[str, Setting] = {}
        #: Patroni starts a cluster with those under bootstrap, and the others win over them.
        self.first_settings: dict[str, Setting] = {}
        self._file_name = file_name
        self._seen: set[Node] = set()

    def visit(self, node: Node, path: str) -> None:
        # Aliases can repeat a node without end. An operator's status lists its own defaults.
        if node in self._seen or path == "/status":
            return
        self._seen.add(node)
        for setting in self._settings_of(node, path):
            self._add(setting, path)
        for key, child in _children(node):
            self.visit(child, f"{path}/{key}")

    def _settings_of(self, node: Node, path: str) -> Iterator[Setting]:
        if isinstance(node.value, str):
            yield from self._settings_in_text(node, path)
            return
        fields = dict(_children(node))
        names, values = (
            [fields[key] for key in keys if key in fields] for keys in (_NAME_KEYS, _VALUE_KEYS)
        )
        if names and values:
            fields[_text_of(names[0]).lower()] = values[0]
        for key, child in fields.items():
            parent = path.rpartition("/")[2]
            name = f"{parent}.{key}" if parent in (MODULE, *MODELLED_LIBRARIES) else key
            value = _text_of(child)
            if not _NAME.fullmatch(name):
                continue
            # A template's {{ braces }} make a key of a mapping.
            if any(
                isinstance(one, tuple) and isinstance(one[0].value, list) for one in child.value
            ):
                if not _OPTIONAL.match(name):
                    problem = "this is a template; give what it renders, as helm template does"
                    raise InputError.at(self._file_name, problem, line=child.start_mark.line + 1)
                value = UNCLEAR
            if value or name == LIBRARIES:
                yield Setting(child.start_mark.line + 1, name, value)

    def _settings_in_text(self, node: Node, path: str) -> Iterator[Setting]:
        line, text = node.start_mark.line + 1, node.value
        if _VERSION_PATH.fullmatch(path) and text[:1].isdigit():
            yield Setting(line, "server_version", text)
        elif path.endswith("/imagename") and (image := _IMAGE.fullmatch(text)):
            yield Setting(line, "server_version", image[1])
        elif re.search(r"/(?:command|args)/?$", path):
            yield from (Setting(line, *found) for found in _ARGUMENT.findall(text))
        elif has_assignments(text):
            yield from assigned_settings(self._file_name, text, line + ("\n" in text))

    def _add(self, setting: Setting, path: str) -> None:
        if not _NAME.fullmatch(setting.name):
            return
        known = self.first_settings if "/bootstrap/" in path else self.settings
        earlier = known.setdefault(setting.name.lower(), setting)
        if setting.name in LIBRARY_LISTS:
            libraries = dict.fromkeys(f"{earlier.value},{setting.value}".split(","))
            known[setting.name] = earlier._replace(value=",".join(libraries))
        elif earlier.value != setting.value and _OPTIONAL.match(setting.name):
            known[setting.name.lower()] = setting._replace(value=UNCLEAR)
        elif earlier.value != setting.value:
            raise InputError.at(
                self._file_name,
                f"{setting.name} has another value in line {earlier.line}; "
                "keep one server's settings",
                line=setting.line,
            )


def _children(node: Node) -> Iterator[tuple[str, Node]]:
    """The items of a list have no key."""
    for item in () if isinstance(node.value, str) else node.value:
        yield (_text_of(item[0]).lower(), item[1]) if isinstance(item, tuple) else ("", item)


def _text_of(node: Node) -> str:
    """A list of texts is joined, as the preloaded libraries are."""
    texts = (
        [node.value]
        if isinstance(node.value, str)
        else [item.value for item in node.value if not isinstance(item, tuple)]
    )
    return ",".join(text.strip("' ") for text in texts if isinstance(text, str))
