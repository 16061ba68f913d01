"""Write docs/reference.md from the declarations of commands, parameters and costs."""

from pathlib import Path

from pgstatsim import _core
from pgstatsim.cli.main import COMMANDS, parser_of
from pgstatsim.cli.scenario_flags import flag_of, placeholder_of

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"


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


def render() -> str:
    lines = [
        "# Commands, parameters and costs",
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
        "## Costs of a machine profile",
        "",
        "A profile's `cpu_time_scale` applies to those marked as CPU time.",
        "",
        _row("Cost", "Unit", "CPU time", "Meaning"),
        "|---|---|---|---|",
        *(
            _row(f"`{cost.name}`", cost.unit, "yes" if cost.is_cpu_time else "", cost.meaning)
            for cost in _core.all_costs()
        ),
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8")
