"""One language's words, with their stems and rarities. It is loaded when first asked for."""

import re
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import chain, islice

import numpy as np
import Stemmer
import stopwordsiso
from numpy.typing import NDArray

from namedis.text import wordlists
from namedis.text.lexicon import FURNITURE, STOP, UNLISTED
from namedis.text.tokens import word_hashes

_BANDS = 700
"""Words down to one in ten million. The small lists end sooner, at one in a million."""
_STOP_LISTS = {"fil": "tl", "nb": "no", "sh": "hr"}
"""Where `stopwordsiso` knows a language by another code."""
_ALWAYS_STOP = 65
"""A word this common, one in 400, is a stop word even if no list says so."""
_NEVER_STOP = 115
"""The stop lists have some content words. One as rare as this is kept."""
_SNOWBALL = "ca cs da de el es fa fi fr hi hu id it lt ms nb nl pl pt ro ru sh sr sv ta tr"
_SNOWBALL_CODES = {"ms": "id", "nb": "no", "sh": "sr"}
_SIX_LETTERS = r"(.{3,6}?)(?:[aeiouyáéíóúýāēīūаеиіїоуъыьюя]*$|(?<=.{6}).*)"
"""Stands in for a stemmer where endings inflect: at most six letters, less any final vowels."""
_PATTERNS = {
    **dict.fromkeys(("bg", "is", "lv", "mk", "sk", "sl", "uk"), _SIX_LETTERS),
    # Snowball gives an Arabic noun different stems with its article and without.
    "ar": r"(?:و?(?:[بكف]?ال|لل)|و(?=.{4}))?(.{3,}?)(?:ها|ان|ات|ون|ين|ي?[هة]|ي)?",
    "bn": r"(.{2,}?)(?:গুলো|দের|টি|টা|রা)?(?:য়ের|ের|কে|তে|ে|র)?",
    "he": r"(?:[בהוכלמש]{1,4}(?=.{4}))?(.{3,}?)(?:ים|ות|ה|ת)?",
}
"""Each matches a whole word, and its group is the stem."""
_FINAL_LETTERS = str.maketrans("ךםןףץ", "כמנפצ")
"""Hebrew writes five letters differently at the end of a word."""


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """Values by term."""

    terms: NDArray[np.uint32]
    """In rising order."""
    values: NDArray[np.uint32]

    def get(self, terms: NDArray[np.uint32], default: int) -> NDArray[np.uint32]:
        rows = self.terms[:-1].searchsorted(terms)
        return np.where(self.terms[rows] == terms, self.values[rows], np.uint32(default))


@dataclass(frozen=True, slots=True, eq=False)
class Dictionary:
    """What is known of a language. Rarity is -25 log10 of a frequency, as in `lexicon`."""

    language: str
    word_stems: Table
    """The stem of each listed word."""
    word_rarities: Table
    stem_rarities: Table
    """From the summed frequencies of each stem's listed words."""
    stop_words: NDArray[np.uint32]
    stock_stems: NDArray[np.uint32]
    """Of words such as "Montag" and "сообщает", which say nothing of a person."""

    def rarities(self, words: NDArray[np.uint32], stems: NDArray[np.uint32]) -> NDArray[np.uint8]:
        """How rare each word is, given its term and its stem's."""
        found = np.minimum(self.stem_rarities.get(stems, UNLISTED), UNLISTED).astype(np.uint8)
        found[_among(stems, self.stock_stems) & (found > FURNITURE)] = FURNITURE
        found[_among(words, self.stop_words)] = STOP
        return found


@cache
def dictionary(language: str) -> Dictionary:
    """A language's dictionary. It takes about a megabyte."""
    size = "large" if language in ("ja", "zh") else "small"
    bands = list(islice(wordlists.bands(size, language), _BANDS))
    words = list(chain.from_iterable(bands))
    centibels = np.arange(len(bands)).repeat(list(map(len, bands)))
    terms, stem_terms = _hashes(words), _hashes(stems(words, language))
    # Of words that differ only in their accents, the first is the commonest.
    distinct, firsts = np.unique(terms, return_index=True)
    distinct_stems, owners = np.unique(stem_terms, return_inverse=True)
    rarities = -25 * np.log10(np.bincount(owners, 10 ** (-centibels / 100)))
    listed = _hashes(list(stopwordsiso.stopwords(_STOP_LISTS.get(language, language))))
    stop = centibels < 4 * np.where(np.isin(terms, listed), _NEVER_STOP, _ALWAYS_STOP)
    return Dictionary(
        language,
        Table(distinct, stem_terms[firsts]),
        Table(distinct, (centibels[firsts] // 4).astype(np.uint32)),
        Table(distinct_stems, rarities.astype(np.uint32)),
        np.unique(terms[stop]),
        np.unique(_hashes(stems(_stock_words().get(language, "").split(), language))),
    )


def stems(words: list[str], language: str) -> list[str]:
    """The stems of words in lower case. English, and a language that does not inflect, keep them.

    >>> stems(["томского", "томске"], "ru"), stems(["києва", "харкові"], "uk")
    (['томск', 'томск'], ['києв', 'харков'])
    """
    return [stem or word for stem, word in zip(_stemmer(language)(words), words, strict=True)]


def _stemmer(language: str) -> Callable[[list[str]], list[str]]:
    if language in _SNOWBALL.split():
        # A stemmer has state, so threads must not share one. Its cache only slows distinct words.
        stem_words: Callable[[list[str]], list[str]]
        stem_words = Stemmer.Stemmer(_SNOWBALL_CODES.get(language, language), 0).stemWords
        return stem_words
    if language in _PATTERNS:
        match = re.compile(_PATTERNS[language]).fullmatch
        return lambda words: [
            found[1].translate(_FINAL_LETTERS) if found else "" for found in map(match, words)
        ]
    return list


def _hashes(words: list[str]) -> NDArray[np.uint32]:
    text = "\n".join(words)
    if re.search("[^\0-\u2e80]", text):
        words = text.translate(wordlists.simplified()).split("\n")
    return word_hashes(words)


def _among(terms: NDArray[np.uint32], ordered: NDArray[np.uint32]) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = ordered.searchsorted(terms) != ordered.searchsorted(terms, "right")
    return found


@cache
def _stock_words() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("stock_words.toml").read_text("utf-8"))
