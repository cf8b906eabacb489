"""docs/commands.md lists every command, flag and variable, and none that does not exist."""

import argparse
import os
import re
from importlib import import_module
from pathlib import Path

import pytest

from stream.cli.main import COMMANDS, module_of
from stream.settings import ServerSettings

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/commands.md").read_text()
OWN, SHARED = PAGE.split("\n## Shared settings\n")
ROWS = dict(re.findall(r"^\| `([a-z]+)[^`]*` \|.*?\|(.*)\|$", OWN, re.MULTILINE))
GROUPS = {part.split()[0].lower(): part for part in SHARED.split("\n### ")[1:]}


def parser_of(command):
    parser = argparse.ArgumentParser(f"namedis {command}", add_help=False)
    import_module(module_of(command)).configure(parser)
    return parser


def flags(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def test_it_lists_every_command():
    assert ROWS.keys() == COMMANDS.keys()


@pytest.mark.parametrize("command", COMMANDS)
def test_it_lists_exactly_the_flags_of(command):
    groups = re.findall(r"\]\(#(\w+)\)", ROWS[command])
    if PAGE.index(f"| `{command}") > PAGE.index("## Running the service"):
        groups.append("servers")
    listed = flags(ROWS[command] + "".join(GROUPS[group] for group in groups))
    assert listed == flags(parser_of(command).format_usage())


def test_it_lists_exactly_the_variables_that_are_read(monkeypatch):
    read = set(ServerSettings().environment())
    with monkeypatch.context() as patch:
        patch.setattr(os.environ, "get", lambda name, default=None: read.add(name) or default)
        for command in COMMANDS:
            parser_of(command)
    sources = "".join(path.read_text() for path in ROOT.glob("stream/**/*.py"))
    read.update(re.findall(r'"(NAMEDIS_\w+)"', sources))
    ours = {name for name in read if name.startswith("NAMEDIS_")}
    assert set(re.findall(r"NAMEDIS_\w+", PAGE)) == ours
