import re
import shlex

import pytest

from pgstatsim import _core
from pgstatsim.cli import overview
from pgstatsim.cli.commands import COMMANDS, parser_of
from pgstatsim.cli.main import main
from pgstatsim.cli.scenario_flags import flag_of
from pgstatsim.cli.topics import refused_by_advice


@pytest.fixture
def help_of(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(arguments)
        return capsys.readouterr().out

    return run


def flags_in(text):
    return re.findall(r"(?<![\w-])--[\w-]+", text)


@pytest.mark.parametrize("command", COMMANDS)
def test_examples_come_first_and_then_a_handful_of_flags(help_of, command):
    text = help_of(command, "--help")
    assert text.splitlines().index("Examples:") <= 5
    first_flags = text.partition("More flags")[0].partition("Examples:")[2]
    assert 1 <= len(re.findall(r"(?m)^  --", first_flags)) <= 10
    assert len(text.splitlines()) < 120


@pytest.mark.parametrize("command", COMMANDS)
def test_the_examples_can_be_pasted(help_of, command):
    shown = re.findall(r"(?m)^ {6}(pgstatsim .*)", help_of(command, "-h").replace("\\\n", ""))
    assert [shlex.split(line) for line in shown] == [
        shlex.split(line) for line in parser_of(command).examples.values()
    ]
    for line in shown:
        assert shlex.split(line)[1] == command
        parser_of(command).parse_options(shlex.split(line)[2:])


def test_the_overview_has_every_command_and_examples_that_parse(help_of, cli):
    text = help_of("--help")
    assert cli().out == text
    assert re.findall(r"(?m)^  ([a-z]+)  ", text) == list(COMMANDS)
    for line in overview.EXAMPLES.values():
        _, command, *arguments = shlex.split(line)
        parser_of(command).parse_options(arguments)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_named_and_explained(help_of, command):
    flags = set(parser_of(command).flags()) - {"-h", "--help"}
    if command in ("advise", "fleet"):
        flags -= {f"--{name.replace('_', '-')}" for name in refused_by_advice()}
    assert flags <= set(flags_in(help_of(command, "--help")))
    explained = re.findall(r"(?m)^  (--[\w-]+)(?:, (--[\w-]+))?", help_of(command, "--help", "all"))
    assert {flag for pair in explained for flag in pair if flag} == flags


def test_advise_lists_no_flag_that_it_refuses(help_of, cli):
    assert "--custom-lock" not in help_of("advise", "--help", "all")
    for name in refused_by_advice():
        parameter = _core.find_parameter(name)
        values = {"against": "max=100", "track_counts": "on"}
        value = values.get(name) or (*parameter.choices, parameter.max)[0]
        assert name in cli("advise", flag_of(parameter), value).refusal


def test_measure_offers_only_workloads_that_it_can_run(help_of):
    text = help_of("measure", "--help")
    assert "It takes select-only, tpcb-like, simple-update." in " ".join(text.split())
    assert "bulk-copy" not in text


def test_one_topic(help_of):
    text = help_of("predict", "--help", "scrapes")
    assert "--scrape-interval-s" in text
    assert "--machine" not in text


def test_what_follows_help_and_is_no_topic_changes_nothing(help_of):
    assert help_of("predict", "--help", "scenario.toml") == help_of("predict", "--help")
