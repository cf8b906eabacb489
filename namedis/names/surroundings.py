"""The titles before a mention, and the suffixes and credentials after it."""

import re

from namedis.names.page_words import SPACE, PageWords
from namedis.names.words import GENERATIONS, HONORIFICS, SUFFIXES

_MOST_AFFIXES = 4
_DOTTED = r"(?:[A-Z][a-z]{0,2}\. ?){1,3}[A-Z]\b\.?"
_UNDOTTED = r"[A-Z][A-Za-z]{0,5}[A-Zrq]|[js]r|Esquire|[2-4](?:nd|rd|th)|[A-Z]{2}[a-z]{1,4}"
_SUFFIX = re.compile(rf"\.?(,?) {{0,2}}\b({_DOTTED}|(?:{_UNDOTTED})\b)")
_RUSSIAN_GENERATION = re.compile(r"-(?:(мл(?:адш\w+|\.))|ст(?:арш\w+|\.))")
_JOB_TITLE = re.compile(r"\.? (?!(?:He|She|The|In|It|Was|Is|And)\b)[A-Z][a-z]")


def first_title(words: PageWords, first: int) -> int:
    """The place at which a mention starts, if "Prof. Dr." and the like count as part of it."""
    start = first
    while start > max(first - _MOST_AFFIXES, 0) and words.spelt(start - 1) in HONORIFICS:
        if words.gap(start - 1) < SPACE:
            break
        start -= 1
    return start


def suffixes_after(words: PageWords, last: int) -> tuple[list[str], int]:
    """The suffixes and credentials after the word at a place, and the place after them."""
    suffixes: list[str] = []
    text, offset = words.text, words.ends[last]
    if text[offset] == "-" and (found := _RUSSIAN_GENERATION.match(text, offset)):
        suffixes, offset = ["jr" if found[1] else "sr"], found.end()
    elif not _SUFFIX.match(text, offset):
        return suffixes, last + 1
    while len(suffixes) < _MOST_AFFIXES and (found := _SUFFIX.match(text, offset)):
        suffix = found[2].replace(".", "").replace(" ", "").lower()
        if suffix not in SUFFIXES or not _is_suffix(found, suffix):
            break
        suffixes.append(suffix)
        offset = found.end()
    end = last + 1
    while end < words.count and words.starts[end] < offset:
        end += 1
    return suffixes, end


def _is_suffix(found: re.Match[str], suffix: str) -> bool:
    """Not so in "Novak, Sr. Engineer", "Novak, senior partner" or "Novak Do you..."."""
    comma, written = found.groups()
    if suffix not in GENERATIONS:
        return sum(map(str.isupper, written)) > 1 or suffix.startswith("esq")
    job_follows = _JOB_TITLE.match(found.string, found.end())
    if suffix in ("junior", "senior") or suffix[0].isdigit():
        return not comma and not job_follows and not written.islower()
    return not (comma and job_follows and suffix in ("jr", "sr"))
