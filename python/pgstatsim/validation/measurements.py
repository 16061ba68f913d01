"""Reads the measured cases that ship with the package. validation/README.md gives the format."""

from __future__ import annotations

import csv
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pgstatsim import _core
from pgstatsim.inputs.context import read_files
from pgstatsim.inputs.files import Files
from pgstatsim.scenarios.scenario import Scenario, to_core

DATA_FOLDER = Path(_core.__file__).parent / "validation_data"

#: Throughput without the module, predicted from the profile alone. It fixes the own work.
OWN_WORK_QUANTITY = "unanchored_baseline_tps"

# These are files where there is one of that name beside the case.
_FILES = ("workload", "info", "plan", "machine")
_MODULE_SETTINGS = ("baseline_tps", "max", "preload", "track", "track_planning")


@dataclass(frozen=True, kw_only=True)
class MeasuredRow:
    source: str
    quantity: str
    label: str
    scenarios: tuple[Scenario, ...]
    figure: str
    per: str
    factor: float
    measured: float
    noise: float
    is_relative: bool
    #: The profile whose folds predict it; None for the shipped costs.
    profile: str | None
    fold: str | None
    #: Whether such numbers go into the fit of `profile`.
    is_fitted: bool
    #: "scored", "unscored", or "unsound" for a row that is neither fitted nor scored.
    use: str
    #: Rivals are fitted to the rows of one variant.
    variant: str
    #: For each scenario, or for none: the run that stood in for a server without statistics.
    references: tuple[Scenario, ...] = ()

    @property
    def baseline_tps(self) -> float:
        """As it was measured, on a reference or without statistics."""
        if self.references:
            return float(self.references[0]["baseline_tps"])
        return float(self.scenarios[0]["baseline_tps"])

    def to_core(self) -> _core.Observation:
        return _core.Observation(
            [to_core(scenario) for scenario in self.scenarios],
            self.figure,
            self.per,
            self.factor,
            self.measured,
            self.noise,
            self.is_relative,
            [to_core(reference) for reference in self.references],
        )


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    title: str
    credit: str
    rivals: tuple[str, ...]
    measurements: tuple[MeasuredRow, ...]


def load_sources(folder: Path = DATA_FOLDER) -> list[Source]:
    sources = []
    for path in sorted((folder / "cases").glob("*.toml")):
        description = tomllib.loads(path.read_text(encoding="utf-8"))
        sources.append(
            Source(
                name=path.stem,
                title=description["title"],
                credit=description["credit"],
                rivals=tuple(description.get("rivals", ())),
                measurements=tuple(dict.fromkeys(_measurements(path, description))),
            )
        )
    return sources


def files_of(rows: Iterable[MeasuredRow]) -> Files:
    """The files that they name, read once. An export comes with its info view or a plan."""
    return read_files(one for row in rows for one in row.scenarios if one.keys() & {"info", "plan"})


def _rows(path: Path) -> list[dict[str, str]]:
    with path.with_suffix(".csv").open(encoding="utf-8", newline="") as stream:
        return [{key: cell for key, cell in row.items() if cell} for row in csv.DictReader(stream)]


def _row_settings(row: Mapping[str, str]) -> dict[str, str]:
    names = {parameter.name for parameter in _core.all_parameters()}
    return {key: cell for key, cell in row.items() if key in names}


def _files_among(settings: Mapping[str, Any], folder: Path) -> dict[str, Path]:
    named = {name: folder / settings[name] for name in _FILES if name in settings}
    return {name: path for name, path in named.items() if path.is_file()}


def _runs(
    path: Path, description: Mapping[str, Any], row: Mapping[str, str]
) -> list[tuple[Scenario, Scenario | None]]:
    """The row's scenarios, each with its reference."""
    if "summed_over" in description:
        other = path.with_stem(description["summed_over"])
        of_other = tomllib.loads(other.read_text(encoding="utf-8"))
        return [
            _runs(other, of_other, run)[0]
            for run in _rows(other)
            if all(run[key] == row[key] for key in ("machine", "variant", "clients") if key in row)
        ]
    variant = description.get("variants", {}).get(row.get("variant"), {})
    given = {**description.get("settings", {}), **variant, **_row_settings(row)}
    scenario = Scenario(**given | _files_among(given, path.parent))
    if "reference_tps" not in row:
        return [(scenario, None)]
    reference = scenario.replace(
        **description["references"][row["variant"]],
        baseline_tps=row["reference_tps"],
        model="analytic",
    )
    if "reference_waiting_pct" in row:
        # Clients that waited for another lock did no work, and must not pass for slow statements.
        working = int(row["clients"]) * (1 - float(row["reference_waiting_pct"]) / 100)
        reference = reference.replace(anchor={"clients": round(working)})
    return [(scenario, reference)]


def _unanchored(scenario: Scenario, reference: Scenario | None) -> Scenario:
    """The server whose throughput was the baseline, from the profile alone."""
    if reference is not None:
        return reference.replace(**reference.get("anchor", {})).replace(
            baseline_tps=None, anchor=None
        )
    # Rows that differ only in the module's settings share one baseline.
    return scenario.replace(**dict.fromkeys(_MODULE_SETTINGS)).replace(
        preload=False, model="analytic"
    )


def _label(row: Mapping[str, str], hidden: tuple[str, ...]) -> str:
    names = [row[key] for key in ("machine", "variant", "note") if key in row]
    settings = _row_settings(row).items()
    return " ".join(names + [f"{key}={cell}" for key, cell in settings if key not in hidden])


def _measurements(path: Path, description: Mapping[str, Any]) -> Iterator[MeasuredRow]:
    rows = _rows(path)
    for quantity in description["quantities"]:
        column = quantity.get("column", quantity["name"])
        for row in rows:
            if column in row and quantity.get("variant", row.get("variant")) == row.get("variant"):
                yield _measurement(path, description, quantity, row)


def _measurement(
    path: Path, description: Mapping[str, Any], quantity: Mapping[str, Any], row: Mapping[str, str]
) -> MeasuredRow:
    runs = _runs(path, description, row)
    figure = quantity.get("figure", quantity["name"])
    hidden: tuple[str, ...] = ("machine", "baseline_tps", "observed_tps", "anchor")
    hidden += tuple(_files_among(row, path.parent))
    is_own_work = quantity["name"] == OWN_WORK_QUANTITY
    if is_own_work:
        figure = "baseline_tps" if runs[0][1] is None else "capacity_tps"
        runs, hidden = [(_unanchored(*runs[0]), None)], (*hidden, *_MODULE_SETTINGS)

    measured = float(row[quantity.get("column", quantity["name"])])
    if "per_column" in quantity:
        measured *= quantity["column_factor"] / float(row[quantity["per_column"]])
    is_relative = "relative_noise" in quantity or "relative_noise_column" in quantity
    noise_key = "relative_noise" if is_relative else "noise"
    return MeasuredRow(
        source=path.stem,
        quantity=quantity["name"],
        label=_label(row, hidden),
        scenarios=tuple(scenario for scenario, _ in runs),
        references=tuple(reference for _, reference in runs if reference is not None),
        figure=figure,
        per=quantity.get("per", ""),
        factor=quantity.get("factor", 1),
        measured=measured,
        noise=quantity.get(noise_key) or float(row[quantity[f"{noise_key}_column"]]),
        is_relative=is_relative,
        profile=description.get("fit"),
        fold=row.get("fold") if quantity.get("by_fold", not is_own_work) else None,
        is_fitted="fit" in description and quantity.get("fitted", True),
        use=row.get("use", "scored"),
        variant=row.get("variant", ""),
    )
