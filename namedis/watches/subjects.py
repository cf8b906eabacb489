"""What a text is about, and which countries it names, by the word lists of `subjects.toml`."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import chain
from typing import NamedTuple

import numpy as np
from babel import Locale, localedata
from numpy.typing import NDArray

from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.places import country_code
from namedis.text import wordlists
from namedis.text.tokens import tokenise

POLITICS, SPORT, ARTS, BUSINESS = "politics", "sport", "arts", "business"
LAW, CRIME = "law", "crime"
"""In news the words of the law tell of a crime. Anybody may be tried, not just a lawyer."""
PUBLIC = (POLITICS, SPORT, ARTS, BUSINESS)
"""The subjects whose articles mostly name those who work in them, unlike crime or health."""
SUBJECTS = (
    *PUBLIC,
    *("science", "education", "medicine", LAW, "religion", "forces", "engineering"),
    *("food", "land", CRIME),
)
_SUBJECT_OF_FIELD = {
    **dict.fromkeys(("music", "stage", "writing", "art"), ARTS),
    **dict.fromkeys(("dentistry", "animals"), "medicine"),
    "academia": "science",
}
_BABEL_CODES = {"sh": "hr"}
_ENDING = re.compile(r"(?<=.{4})(?:i[ae]|ij[ae]|и[яј]а?|і[яї]|(?<=s)ko|[aeoyаея])$")
"""What a country's name loses in its other cases and its adjective."""
_SHORTEST_ROOT = 5


class Glossary(NamedTuple):
    """The listed words of one language, in rising order of their terms."""

    terms: NDArray[np.uint32]
    words: list[str]
    meanings: list[str]
    """One of `SUBJECTS`, or a country's code."""

    def places(self, terms: NDArray[np.uint32]) -> list[int]:
        """Where those of some terms that are listed stand."""
        places = self.terms.searchsorted(terms)
        found: list[int] = places[self.terms.take(places, mode="clip") == terms].tolist()
        return found

    def subjects_in(self, text: str) -> set[str]:
        """The subjects that the words of a short text belong to.

        >>> glossary("en").subjects_in("Church of Scotland")
        {'religion'}
        """
        return {self.meanings[place] for place in self.places(tokenise(text).terms)} & {*SUBJECTS}


@cache
def fields() -> tuple[str, ...]:
    """The fields of work that jobs belong to."""
    return tuple(sorted({job.field for job in lexicon().jobs.values()} - {ANY_FIELD}))


def subject_of(field: str) -> str:
    """The subject of the articles about a field of work, or "" if it has none."""
    return field if field in SUBJECTS else _SUBJECT_OF_FIELD.get(field, "")


@cache
def glossary(language: str) -> Glossary:
    """Stored pages keep only their words' hashes, so each root is spelt out in all its forms."""
    has_words = language in (*wordlists.languages("small"), "sr")
    language = language if has_words else "en"
    vocabulary = sorted(chain.from_iterable(wordlists.bands("small", language)))
    meanings: dict[str, str] = {}
    for root, meaning in _roots(language):
        for word in (root.rstrip("."), *_beginning_with(root, vocabulary)):
            meanings.setdefault(word, meaning)
    tokens = tokenise(" ".join(meanings))
    spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), tokens.terms.tolist(), strict=True)
    spelt = ((term, tokens.text[start:end]) for start, end, term in spans)
    listed = dict(sorted(each for each in spelt if each[1] in meanings))
    words = list(listed.values())
    return Glossary(np.array(list(listed), np.uint32), words, [meanings[word] for word in words])


def _beginning_with(root: str, vocabulary: list[str]) -> list[str]:
    return vocabulary[bisect_left(vocabulary, root) : bisect_left(vocabulary, f"{root}\uffff")]


def _roots(language: str) -> Iterator[tuple[str, str]]:
    """A language's own entries come first, so that they win a word."""
    tables = _tables()
    own = dict(tables.get(language, {}))
    joined = ["", *own.pop("joined", "").split()]
    entries = [
        (root, meaning)
        for table in (own, tables["all"])
        for meaning, roots in table.items()
        for root in roots.split()
    ]
    for root, meaning in (*entries, *_countries(language)):
        yield from ((letters + root.casefold(), meaning) for letters in joined)


def _countries(language: str) -> Iterator[tuple[str, str]]:
    """The root of each country's name, if that is one word. English has whole words."""
    language = _BABEL_CODES.get(language, language)
    for code, name in Locale(language if localedata.exists(language) else "en").territories.items():
        if name.isalpha() and country_code(code) == code:
            root = _ENDING.sub("", name := name.lower())
            if language != "en" and len(name) >= _SHORTEST_ROOT:
                yield name[: max(len(root), _SHORTEST_ROOT)], code
            else:
                yield f"{name}.", code
    if language == "en":
        yield from ((f"{word}.", code) for word, code in lexicon().nationalities.items())


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("subjects.toml").read_text(encoding="utf-8"))
