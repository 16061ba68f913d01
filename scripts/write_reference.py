"""Write docs/reference.md from the core's declarations of parameters and costs."""

from pathlib import Path

from pgstatsim import _core
from pgstatsim.cli.scenario_flags import flag_of, placeholder_of

PAGE = Path(__file__).resolve().parent.parent / "docs" / "reference.md"


def _row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _values(parameter: _core.Parameter) -> str:
    if parameter.kind in ("integer", "number"):
        return f"{parameter.min:,.16g} to {parameter.max:,.16g} {parameter.unit}".strip()
    return ", ".join(parameter.choices) or placeholder_of(parameter).replace("|", " or ")


def render() -> str:
    lines = [
        "# Parameters and costs",
        "",
        "`scripts/write_reference.py` writes this page from the declarations in `models/`.",
        "",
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
