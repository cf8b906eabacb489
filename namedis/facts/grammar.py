"""Compile `patterns.toml` into regular expressions over tags."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from namedis.facts.lexicon import lexicon
from namedis.facts.tags import tagger

_SYMBOL = re.compile(r"\{[a-z]+|\{[\d,]+\}|[A-Za-z_]+|\S")


class Rule(NamedTuple):
    """A pattern. Each of its groups is a stretch that holds values of one kind."""

    pattern: re.Pattern[str]
    kinds: tuple[str, ...]
    weight: int


@dataclass(frozen=True, slots=True)
class Grammar:
    after: list[Rule]
    """Rules that start at the mention."""
    before: list[Rule]
    """Rules that end at the mention."""
    values: dict[str, re.Pattern[str]]


@cache
def grammar() -> Grammar:
    source = _source()
    groups = [*source["rules"], *lexicon().rules]

    def rules(side: str) -> list[Rule]:
        return [
            Rule(compile_pattern(text), tuple(re.findall(r"\{([a-z]+)", text)), group["weight"])
            for group in groups
            for text in group.get(side, ())
        ]

    values = {kind: compile_pattern(text) for kind, text in source["values"].items()}
    return Grammar(rules("after"), rules("before"), values)


def compile_pattern(text: str) -> re.Pattern[str]:
    """A pattern in the notation of `patterns.toml`, whose sets and phrases it may use."""
    return re.compile(_expanded(text, _source()))


@cache
def _source() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("patterns.toml").read_text("utf-8"))


def _expanded(text: str, source: dict[str, Any], in_set: bool = False) -> str:
    parts = []
    for symbol in _SYMBOL.findall(text):
        if symbol in source["phrases"]:
            parts.append(f"(?:{_expanded(source['phrases'][symbol], source)})")
        elif symbol in source["sets"]:
            parts.append(_expanded(source["sets"][symbol], source, in_set=True))
        elif symbol[0].isalpha():
            parts.append(_tags(symbol) if in_set else f"[{_tags(symbol)}]")
        elif symbol[0] == "{" and symbol[1].isalpha():
            parts.append("(")
        else:
            in_set = symbol == "[" or (in_set and symbol != "]")
            parts.append(")" if symbol == "}" else symbol)
    return "".join(parts)


def _tags(symbol: str) -> str:
    both = tagger().tags[symbol.lower().rstrip("_")]
    return both[1] if symbol[0].isupper() else both[0] if symbol.endswith("_") else both
