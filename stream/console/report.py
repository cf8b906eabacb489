"""The console as one HTML file: the same page, with the API's answers written into it."""

import re
import secrets
from base64 import b64encode
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import orjson
from more_itertools import flatten, unique_everseen

from namedis.clusters.state import NameState
from namedis.in_memory import InMemoryClusterer
from namedis.names.romanising import romanised
from namedis.persons.reading import doubtful_joins, every_person, read_person
from namedis.private_file import private_file
from stream.inspection import links, people, persons
from stream.inspection.outline import Outline

# Keeps the file small enough to mail. Past it, the smaller names are listed but not shown.
MOST_DOCUMENTS = 10_000
_MOST_LISTED = 5_000
_MOST_CLUSTERS = 500
_EACH_IN_A_HUGE_NAME = 50
_CALLS = 10
_REVIEWED = 200
_JUDGEMENTS = 200
_TERMS = 20

_STATIC = files("stream.console") / "static"
_SHEET = re.compile(r'<link rel="stylesheet" href="static/(.+?)">')
_TITLE = "<title>"
_SCRIPT = '<script type="module" src="static/main.js"></script>'


def write_report(memory: InMemoryClusterer, path: Path) -> None:
    """Write a page that needs no server and loads nothing. Raises `OSError`."""
    # Escaped so, no text from a page can end the element that holds it.
    answers = orjson.dumps(_answers(memory)).decode().replace("<", "\\u003c")
    nonce = secrets.token_urlsafe()
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    guard = f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
    scripts = (
        f'<script type="application/json" id="answers">{answers}</script>\n'
        f'<script type="importmap" nonce="{nonce}">{_import_map()}</script>\n'
        f'<script type="module" nonce="{nonce}">import "main.js";</script>'
    )
    page = _read("index.html").replace(_TITLE, guard + _TITLE)
    page = _SHEET.sub(lambda sheet: f'<style nonce="{nonce}">{_read(sheet[1])}</style>', page)
    with private_file(path) as file:
        file.write(page.replace(_SCRIPT, scripts).encode())


def _answers(memory: InMemoryClusterer) -> dict[str, Any]:
    states = [live.state for live in memory.names.values() if live.state.documents]
    states.sort(key=lambda state: (-len(state.documents), state.name))
    shown, room = [], MOST_DOCUMENTS
    for state in states:
        if room <= 0:
            break
        shown.append(_name(Outline.of(memory.names[state.name], memory.method, memory.model)))
        room -= len(state.documents)
    return {
        "totals": {
            "names": len(states),
            "documents": sum(len(state.documents) for state in states),
            "clusters": sum(len(state.members) for state in states),
        },
        "names": [
            {"name": state.name, "documents": len(state.documents), "clusters": len(state.members)}
            | {"romanised": romanised(state.name)}
            for state in states[:_MOST_LISTED]
        ],
        "shown": shown,
        **_persons(memory, states[: len(shown)]),
    }


def _persons(memory: InMemoryClusterer, states: list[NameState]) -> dict[str, Any]:
    """The persons of these names, and the doubtful joins of the largest."""
    resolver = memory.resolver()

    def read_side(name: str, id: str) -> persons.Side:
        return persons.side(id, Outline.of(memory.names[name], memory.method, memory.model))

    found = every_person(states, lambda: resolver)
    whole = (read_person(resolver, each.id) if each.clusters[1:] else each for each in found)
    doubtful = (doubtful_joins(resolver, state.name)[:_CALLS] for state in states[:_REVIEWED])
    joins = unique_everseen(flatten(doubtful), lambda join: frozenset(join.clusters))
    return {
        "persons": [replace(each, documents=each.documents[-MOST_DOCUMENTS:]) for each in whole],
        "joins": [persons.join_call(join, read_side) for join in joins],
    }


def _name(outline: Outline) -> dict[str, Any]:
    each = MOST_DOCUMENTS if len(outline.state.ids) <= MOST_DOCUMENTS else _EACH_IN_A_HUGE_NAME
    graph = links.graph(outline)
    # The page finds the documents and people of an explanation among those that it already has.
    explained = [links.why(outline, page.id) for page in graph.documents]
    return {
        "name": people.name_view(outline, _MOST_CLUSTERS, documents=each, terms=_TERMS),
        "links": replace(graph, documents=()),
        "why": [replace(why, documents=(), people=()) for why in explained],
        "documents": list({page.id: page for why in explained for page in why.documents}.values()),
        "people": list({person.id: person for why in explained for person in why.people}.values()),
        "review": links.calls(outline, _CALLS),
        "judgements": people.judged(outline, _JUDGEMENTS),
        "watch-judgements": people.judged_watches(outline, _JUDGEMENTS),
    }


def _import_map() -> str:
    """Each module as a data URL, under its bare file name."""
    imports = {}
    for name in sorted(file.name for file in _STATIC.iterdir() if file.name.endswith(".js")):
        source = _read(name).replace(' from "./', ' from "')
        imports[name] = "data:text/javascript;base64," + b64encode(source.encode()).decode()
    return orjson.dumps({"imports": imports}).decode()


def _read(name: str) -> str:
    return (_STATIC / name).read_text(encoding="utf-8")
