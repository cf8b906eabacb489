"""Compile `patterns.toml` into regular expressions over tags."""

import re
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from namedis.evidence.facts.lexicon import lexicon
from namedis.evidence.facts.tags import class_tags
from namedis.text.possessive import compile_possessive

_SYMBOL = re.compile(r"\{[a-z]+:\d|\{[\d,]+\}|[A-Za-z_]+|\S")


class TagRule(NamedTuple):
    """A pattern, with the kind and the weight of the values in each of its groups."""

    pattern: re.Pattern[str]
    groups: list[tuple[str, int]]


Rules = list[tuple[re.Pattern[str], list[TagRule]]]
"""Lists of rules, each with a pattern for the words without which none of them applies."""


@dataclass(frozen=True, slots=True)
class Grammar:
    subject: Rules
    after: Rules
    before: Rules
    described: Rules
    values: dict[str, re.Pattern[str]]


@cache
def grammar(language: str = "") -> Grammar:
    """The common rules, and those of a language."""
    if language:
        common, own = grammar(), lexicon().source(language)
        declined = _source()["declined"] if "obliques" in own else {}
        after = common.after + _rules(own, "after") + _rules(declined, "after")
        before = common.before + _rules(own, "before") + _rules(declined, "before")
        return replace(common, after=after, before=before)
    sides = {side: _rules(_source(), side) for side in ("subject", "after", "before", "described")}
    values = {kind: compile_pattern(text) for kind, text in _source()["values"].items()}
    return Grammar(values=values, **sides)


def compile_pattern(text: str) -> re.Pattern[str]:
    """A pattern in the notation of `patterns.toml`, whose sets and phrases it may use."""
    return _rule(text).pattern


@cache
def _source() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("patterns.toml").read_text("utf-8"))


def _rules(source: dict[str, Any], side: str) -> Rules:
    return [
        (compile_pattern(f"[{needed}]"), list(map(_rule, texts)))
        for needed, texts in source.get(side, {}).items()
    ]


def _rule(text: str) -> TagRule:
    groups: list[tuple[str, int]] = []
    return TagRule(compile_possessive(_expanded(text, groups)), groups)


def _expanded(text: str, groups: list[tuple[str, int]], in_set: bool = False) -> str:
    phrases, sets, parts = _source()["phrases"], _source()["sets"], []
    for symbol in _SYMBOL.findall(text):
        if symbol in phrases:
            parts.append(f"(?:{_expanded(phrases[symbol], groups)})")
        elif symbol in sets:
            parts.append(_expanded(sets[symbol], groups, in_set=True))
        elif symbol[0].isalpha():
            parts.append(_tags(symbol) if in_set else f"[{_tags(symbol)}]")
        elif symbol[0] == "{" and symbol[1].isalpha():
            groups.append((symbol[1:-2], int(symbol[-1])))
            parts.append("(")
        else:
            in_set = symbol == "[" or (in_set and symbol != "]")
            parts.append(")" if symbol == "}" else symbol)
    return "".join(parts)


def _tags(symbol: str) -> str:
    both = class_tags()[symbol.lower().rstrip("_")]
    return both[1] if symbol[0].isupper() else both[0] if symbol.endswith("_") else both
