"""Reduce the inflected forms of a word to one: by Snowball where it has the language."""

import re
from collections.abc import Callable

import Stemmer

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
