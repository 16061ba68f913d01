"""Write docs/reference.md, and the types of the figures, from the declarations."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from pgstatsim import _core
from pgstatsim.cli.commands import COMMANDS, parser_of
from pgstatsim.cli.help_page import usage_of
from pgstatsim.cli.scenario_flags import flag_of, placeholder_of
from pgstatsim.cli.topics import parameters_by_topic, refused_by_advice
from pgstatsim.predicting.figures import DECLARED, type_of

ROOT = Path(__file__).resolve().parent.parent


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _values(parameter: _core.Parameter) -> str:
    if parameter.kind in ("integer", "number"):
        return f"{parameter.min:,.16g} to {parameter.max:,.16g} {parameter.unit}".strip()
    words = ", ".join(parameter.choices) or placeholder_of(parameter).replace("|", " or ")
    return f"{words}; or several, joined by +" if parameter.kind == "words" else words


def _command(name: str) -> list[str]:
    parameters = {flag_of(one): one for one in _core.all_parameters()}
    rows, taken = [], []
    for action in parser_of(name).actions():
        flags = ", ".join(action.option_strings)
        if action.help == argparse.SUPPRESS or action.dest == "json":
            continue
        if flags in parameters and usage_of(action)[1].startswith(parameters[flags].help):
            taken.append(f"`{flags}`")
        else:
            usage, meaning = usage_of(action)
            rows.append(_row(f"`{usage}`", meaning))
    summary = f"{COMMANDS[name]} {_parameters_taken(taken)}".strip()
    table = [_row("Argument", "Meaning"), "|---|---|", *rows, ""] if rows else []
    return [f"### {name}", "", summary, "", *table]


def _parameters_taken(flags: list[str]) -> str:
    count = len(_core.all_parameters())
    if len(flags) == count:
        return "It takes all [the parameters](#parameters)."
    if len(flags) == count - len(refused_by_advice()):
        return "It takes [the parameters](#parameters) that `--help all` lists."
    return f"It takes the parameters {', '.join(flags)}." if flags else ""


def _parameters() -> Iterator[str]:
    for topic, parameters in parameters_by_topic().items():
        yield from (f"### {topic.title}", "", _row("Flag", "Values", "Default", "Meaning"))
        yield "|---|---|---|---|"
        for one in parameters:
            default = one.default_value or one.default_rule
            yield _row(f"`{flag_of(one)}`", _values(one), default, one.help)
        yield ""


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
        "[The glossary](glossary.md) explains the terms. `scripts/write_reference.py` writes this",
        "page from the declarations in the code.",
        "",
        "## Commands",
        "",
        "Each command takes `--json`. `--help` shows its examples and main flags, and `--help all`",
        "explains every flag.",
        "",
        "Bad input gets a message of one line. The exit status is 1 for `compare --fail-on`, 2 for",
        "bad input or a file that cannot be written, and 3 if a throw-away server has failed.",
        "",
        "In a terminal, the verdict is bold and tables fit the width. `NO_COLOR=1` turns the",
        "emphasis off. In a pipe or a file, each row of a table is one line.",
        "",
        "To make Tab complete commands, flags and machines, add one line to your shell's start-up",
        "file. `pgstatsim` must be on the PATH by then.",
        "",
        _row("Shell", "Line"),
        "|---|---|",
        _row("bash", '`eval "$(pgstatsim --completion bash)"`'),
        _row("zsh, after `compinit`", '`eval "$(pgstatsim --completion zsh)"`'),
        _row("fish", "`pgstatsim --completion fish | source`"),
        "",
        *(line for name in COMMANDS for line in _command(name)),
        "## Parameters",
        "",
        "In Python and TOML, `--distinct-ratio` is written `distinct_ratio`, and so on. A value",
        "outside its range is refused.",
        "",
        *_parameters(),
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
