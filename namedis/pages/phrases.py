"""Find the phrases with which sites address their visitors, listed in words/phrases.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind

from namedis.text.folding import lowered

_QUOTATION = re.compile(
    r"""["“„«「『][^"“”„«»「」『』]{1,200}["”“»」』]|(?<!\w)['‘].{1,80}?'(?!\w)"""
)
_CAPITAL = "[A-ZÀ-ÖØ-ÞĀ-ŽΑ-ΩЀ-Я]"
_PROPER_NAME = re.compile(rf"\b{_CAPITAL}[^\W\dA-Z]++ (?:{_CAPITAL}\.? )?{_CAPITAL}[^\W\dA-Z]")
_SEARCHED = ("topics", "appeals", "walls", "notices")


class Phrase(NamedTuple):
    """A listed phrase where it stands in a text. `kind` is the name of its list."""

    kind: str
    text: str
    start: int


def plain(text: str) -> str:
    """The text as the lists are written, and of the same length."""
    return lowered(text).replace("’", "'")


def unquoted(text: str) -> str:
    """The text with a blank for each quoted character: an article may quote what a site says."""
    return _QUOTATION.sub(lambda quotation: " " * len(quotation[0]), text)


def has_proper_name(text: str) -> bool:
    """Whether two capitalised words stand together, which a site's stock sentences seldom have.

    Any person, place or firm will do. German's "Die Seite" only looks like one.
    """
    subjects = listed("subjects")
    words = ("-" if word.lower() in subjects else word for word in text.split())
    return bool(_PROPER_NAME.search(" ".join(words)))


def find_phrases(
    text: str, kinds: tuple[str, ...] = _SEARCHED, overlapping: bool = True
) -> list[Phrase]:
    """The phrases of some lists in a `plain` text.

    Without `overlapping` only the longest at each place is found, which is quicker.

    >>> find_phrases("ein hinweis: wir verwenden cookies", ("notices",))
    [Phrase(kind='notices', text='verwenden cookies', start=17)]
    """
    automaton, phrases = _automaton(kinds, overlapping)
    found = automaton.find_matches_as_indexes(text, overlapping=overlapping)
    return [Phrase(*phrases[number], start) for number, start, _ in found]


def covered(phrases: list[Phrase]) -> int:
    """How many characters the phrases take up."""
    return len({place for _, text, start in phrases for place in range(start, start + len(text))})


@cache
def listed(kind: str) -> frozenset[str]:
    """One list, in all languages."""
    written = "|".join(language[kind] for language in _languages().values())
    return frozenset(written.replace("\n", "").split("|"))


@cache
def _languages() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("words/phrases.toml").read_text("utf-8"))


@cache
def _automaton(
    kinds: tuple[str, ...], overlapping: bool
) -> tuple[AhoCorasick, list[tuple[str, str]]]:
    phrases = [(kind, text) for kind in kinds for text in sorted(listed(kind))]
    texts = [text for _, text in phrases]
    if overlapping:
        return AhoCorasick(texts), phrases
    # A DFA would take 8 MB, and so be no quicker.
    form = Implementation.ContiguousNFA
    return AhoCorasick(texts, MatchKind.LeftmostLongest, implementation=form), phrases
