"""A name's parts: titles, given name, middle names, particles, surname and suffixes."""

import re
from functools import lru_cache
from typing import NamedTuple

from namedis.names.normal import is_suffix
from namedis.names.words import (
    GENERATIONS,
    PARTICLES,
    PATRONYMIC_ENDINGS,
    SUFFIXES_LIKE_INITIALS,
    SUFFIXES_LIKE_NAMES,
    TITLES,
)

_ASIDE = re.compile(r"\(([^()]*)\)|[\"“„«]([^\"“”„«»]*)[\"”“»]|(?<!\S)'([^' ]+)'(?!\S)")
_HYPHENATED_GENERATION = re.compile("-(?=(?:младший|старший)$)")
_SEPARATOR = re.compile(r"[\s.,;]+")
_SERVANT_OF = ("عبد", "abd")
"""With the next word, this makes one given name."""
_RUN_OF_INITIALS = re.compile("[bcdfghjklmnpqrstvwxz]{2}")


class NameParts(NamedTuple):
    """The words of a name by their role, without full stops. A name of one word is a surname."""

    titles: tuple[str, ...] = ()
    given: str = ""
    middle: tuple[str, ...] = ()
    """Further given names, initials, a patronymic, or the first of two surnames."""
    particles: tuple[str, ...] = ()
    surname: str = ""
    suffixes: tuple[str, ...] = ()
    """Generations, such as "jr", and credentials."""
    asides: tuple[str, ...] = ()
    """Words in quotes or brackets: a nickname, or a maiden name."""


@lru_cache(maxsize=4096)
def name_parts(name: str) -> NameParts:
    """Take a normalised name apart.

    >>> name_parts('dr. maria "mia" j. van novak, jr., ph.d.')
    NameParts(titles=('dr',), given='maria', middle=('j',), particles=('van',), surname='novak', suffixes=('jr', 'phd'), asides=('mia',))
    """  # noqa: E501
    asides = [word for found in _ASIDE.findall(name) for word in _words("".join(found))]
    body, suffixes = _without_suffixes(_ASIDE.sub(" ", name))
    words = _words(body)
    if not words:
        words, asides = asides, []
    titles = []
    # "Major Novak" may be a given name and a surname, but "Dr. Novak" is not.
    while (
        words[1:] and set(words[0].split("-")) <= TITLES and (words[2:] or f"{words[0]}." in name)
    ):
        titles.append(words.pop(0))
    words = _given_name_first(words)
    surname = words.pop() if words else ""
    given = words.pop(0) if words else ""
    if given in _SERVANT_OF and words:
        given = f"{given}-{words.pop(0)}"
    particles = [word for word in words if word in PARTICLES and f"{word}." not in name]
    middle = [word for word in words if word not in particles]
    if given not in ("md", "ng") and _RUN_OF_INITIALS.fullmatch(given):
        given, middle = given[0], [given[1], *middle]
    return NameParts(
        tuple(titles), given, tuple(middle), tuple(particles), surname, suffixes, tuple(asides)
    )


def _words(text: str) -> list[str]:
    words = (word.strip('-"*_') for word in _SEPARATOR.split(text.replace(".-", "-")))
    return [word for word in words if any(map(str.isalnum, word))]


def _without_suffixes(name: str) -> tuple[str, tuple[str, ...]]:
    head, *tail = (part.strip() for part in name.split(","))
    given = [part for part in tail if not is_suffix(part)]
    suffixes = [part for part in tail if part not in given]
    words = _HYPHENATED_GENERATION.sub(" ", head).split()
    while words[1:] and _is_last_word_a_suffix(words):
        suffixes.insert(0, words.pop())
    # What is left after a comma is a given name ("Novak, Jr., Maria"), or an unlisted credential.
    if words[1:]:
        suffixes, given = [*suffixes, *given], []
    bare = " ".join(suffix.replace(". ", "") for suffix in suffixes)
    bare = bare.replace(".", "").replace("/", " ")
    return " ".join([*given, *words]), tuple(bare.split())


def _is_last_word_a_suffix(words: list[str]) -> bool:
    """Without a comma, "Yo-Yo Ma" and "Anna Lena Peng" end in a surname."""
    bare = words[-1].replace(".", "")
    if bare in SUFFIXES_LIKE_NAMES or bare in SUFFIXES_LIKE_INITIALS:
        return len(words) > 2 and (bare in ("md", "jd", "junior") or "." in words[-1])
    return is_suffix(bare) and (len(words) > 2 or bare in GENERATIONS)


def _given_name_first(words: list[str]) -> list[str]:
    """Turn "Novak M. J." round, and a Russian name that ends in its patronymic."""
    initials_last = len(words) > 1 and all(map(is_initial, words[1:])) and not is_initial(words[0])
    patronymic_last = (
        len(words) == 3
        and words[2].endswith(PATRONYMIC_ENDINGS)
        and not words[1].endswith(PATRONYMIC_ENDINGS)
        and not (words[2].isascii() and words[2].endswith("ch"))
    )
    return [*words[1:], words[0]] if initials_last or patronymic_last else words


def is_initial(word: str) -> bool:
    """Whether the word is one letter of an alphabet, and not a whole syllable such as 王."""
    return len(word) == 1 and word < "\u0900" and word.isalpha()


def name_words(name: str) -> tuple[str, ...]:
    """The words of a normalised name, without titles and suffixes."""
    parts = name_parts(name)
    return tuple(filter(None, (parts.given, *parts.middle, *parts.particles, parts.surname)))
