"""Write docs/reference.md, and the types of the figures, from the declarations."""

from pathlib import Path

from pgstatsim import _core
from pgstatsim.cli.main import COMMANDS, parser_of
from pgstatsim.cli.scenario_flags import flag_of, placeholder_of
from pgstatsim.predicting.figures import DECLARED, type_of

ROOT = Path(__file__).resolve().parent.parent


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _values(parameter: _core.Parameter) -> str:
    if parameter.kind in ("integer", "number"):
        return f"{parameter.min:,.16g} to {parameter.max:,.16g} {parameter.unit}".strip()
    return ", ".join(parameter.choices) or placeholder_of(parameter).replace("|", " or ")


def _command(name: str) -> list[str]:
    parameters = {flag_of(one): one for one in _core.all_parameters()}
    rows, taken = [], []
    for action in parser_of(name).actions():
        flags, meaning = ", ".join(action.option_strings), str(action.help)
        if flags in parameters and meaning.startswith(parameters[flags].help):
            taken.append(f"`{flags}`")
        elif action.dest not in ("help", "json"):
            value = action.metavar or "|".join(action.choices or ())
            rows.append(_row(f"`{f'{flags} {value}'.strip()}`", meaning))
    listed = "[the parameters](#parameters)" if len(taken) == len(parameters) else ", ".join(taken)
    summary = COMMANDS[name] + (f" It takes {listed}." if taken else "")
    table = [_row("Argument", "Meaning"), "|---|---|", *rows, ""] if rows else []
    return [f"### {name}", "", summary, "", *table]


def _figures(title: str, figures: list[_core.Figure]) -> list[str]:
    rows = [
        _row(f"`{one.name}`", one.unit, "null" if one.may_be_null else "", one.meaning)
        for one in figures
        if not one.is_internal
    ]
    heading = [f"### {title}", "", _row("Key", "Unit", "May be", "Meaning"), "|---|---|---|---|"]
    return [*heading, *rows, ""] if rows else []


def _answer() -> list[str]:
    features = _core.all_features()
    of_features = {figure.name for feature in features for figure in feature.figures}
    return [
        "## Figures",
        "",
        "These are keys of `predict --json`, fields of `Prediction` and columns of a sweep. Where",
        "a figure does not apply, it is null if it may be, and otherwise 0.",
        "",
        *_figures("The server", [one for one in DECLARED.values() if one.name not in of_features]),
        *(line for feature in features for line in _figures(feature.title, feature.figures)),
        "## Causes",
        "",
        "These are the keys of `time_us` and `loss_points`.",
        "",
        _row("Cause", "Time goes to"),
        "|---|---|",
        *(_row(f"`{cause.name}`", cause.words) for cause in _core.all_causes()),
        "",
        "## Resources",
        "",
        "Each of a prediction's `waits` names one of these.",
        "",
        _row("Resource", "Backends wait for"),
        "|---|---|",
        *(_row(f"`{resource.name}`", resource.words) for resource in _core.all_resources()),
        "",
    ]


def _page() -> list[str]:
    return [
        "# Commands, parameters, figures and costs",
        "",
        "`scripts/write_reference.py` writes this page from their declarations.",
        "",
        "## Commands",
        "",
        "Each takes `--help` and `--json`. The exit status is 1 for `compare --fail-on`, 2 for",
        "bad input or a file that cannot be written, and 3 if a throw-away server has failed.",
        "",
        *(line for name in COMMANDS for line in _command(name)),
        "## Parameters",
        "",
        "In Python and TOML, drop the leading dashes and write `_` for the others. The ranges are",
        "the limits: a value outside them is refused.",
        "",
        _row("Flag", "Values", "Default", "Meaning"),
        "|---|---|---|---|",
        *(
            _row(f"`{flag_of(one)}`", _values(one), one.default_value or one.default_rule, one.help)
            for one in _core.all_parameters()
        ),
        "",
        *_answer(),
        "## Costs of a machine profile",
        "",
        "A profile's `cpu_time_scale` applies to those marked as CPU time. A cost with a prior",
        "belongs to a feature, and has that value where no profile gives it another.",
        "",
        _row("Cost", "Unit", "CPU time", "Meaning", "Prior"),
        "|---|---|---|---|---|",
        *map(_cost, _core.all_costs()),
    ]


def _cost(cost: _core.Cost) -> str:
    prior = f"{cost.prior[0]:,g} ({cost.prior[1]})" if cost.prior else ""
    return _row(f"`{cost.name}`", cost.unit, "yes" if cost.is_cpu_time else "", cost.meaning, prior)


def _stub() -> list[str]:
    return [
        "# scripts/write_reference.py writes this, for type checkers to see what figures.py makes.",
        "from dataclasses import dataclass",
        "",
        "@dataclass(frozen=True, kw_only=True)",
        "class Figures:",
        *(
            f"    {name}: {type_of(figure)}{'' if figure.is_required else ' = ...'}"
            for name, figure in DECLARED.items()
        ),
    ]


def texts_by_path() -> dict[Path, str]:
    files = {"docs/reference.md": _page(), "python/pgstatsim/predicting/figure_types.pyi": _stub()}
    return {ROOT / name: "\n".join(lines) + "\n" for name, lines in files.items()}


if __name__ == "__main__":
    for path, text in texts_by_path().items():
        path.write_text(text, encoding="utf-8")
