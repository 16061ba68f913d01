"""The parser of `pgstatsim` without a command, and its help."""

from __future__ import annotations

from pgstatsim import _core
from pgstatsim.cli.commands import COMMANDS
from pgstatsim.cli.help_page import examples_section, explained, page, paragraph, usage_of
from pgstatsim.cli.parser import Parser

EXAMPLES = {
    "Is it hurting my server? Capture it:": 'pgstatsim capture "dbname=app" --output today',
    "Then ask for advice:": "pgstatsim advise today/scenario.toml",
    "What would three times the load do?": (
        "pgstatsim predict --machine db.r6g.4xlarge --rate 12000 --observed-cpu-pct 35 "
        "--load-factor 3"
    ),
    "Is my patch really faster?": "pgstatsim compare master.txt patched.txt",
}


class _TopParser(Parser):
    def format_help(self) -> str:
        flags = [one for one in self.actions() if one.dest in ("version", "completion")]
        return page(
            paragraph(
                "pgstatsim predicts what pg_stat_statements and PostgreSQL's other statistics cost."
            ),
            "usage: pgstatsim COMMAND [flags]",
            examples_section(EXAMPLES),
            f"Commands:\n{explained(COMMANDS.items())}",
            f"Flags:\n{explained(map(usage_of, flags))}",
            paragraph("Each command has its own --help, and prints JSON with --json."),
        )


def top_parser() -> Parser:
    parser = _TopParser(prog="pgstatsim")
    parser.add_argument(
        "--completion",
        choices=("bash", "zsh", "fish"),
        help="Print the script that makes Tab complete commands, flags and machines. In bash or "
        'zsh, run: eval "$(pgstatsim --completion bash)", with the name of your shell.',
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"pgstatsim {_core.VERSION}",
        help="Print the version.",
    )
    return parser
