"""A name's parts: titles, given name, middle names, particles, surname and suffixes."""

import re
from functools import lru_cache
from typing import NamedTuple

from namedis.names.given import is_given_name
from namedis.names.normal import is_suffix
from namedis.names.spelling import spelling
from namedis.names.words import (
    CHILD_OF,
    GENERATIONS,
    PARTICLES,
    PATRONYMIC_ENDINGS,
    SUFFIXES_LIKE_INITIALS,
    SUFFIXES_LIKE_NAMES,
    TITLES,
    eastern_surnames,
    listed,
)

_ASIDE = re.compile(r"\(([^()]*)\)|[\"“„«]([^\"“”„«»]*)[\"”“»]|(?<!\S)'([^' ]+)'(?!\S)")
_HYPHENATED_GENERATION = re.compile("-(?=(?:младший|старший)$)")
_SEPARATOR = re.compile(r"[\s.,;]+")
_SERVANT_OF = re.compile("عبد|abd(?:-?(?:[aeu]|ou)[lrs])?|abou|abu|ابو|أبو")
"""With the next word, this makes one given name."""
_ARTICLES = ("al", "el", "ul", "ud", "ad", "ed", "ur", "ar")
_COMPOUNDS, _NAMES_TOO = listed("titles", "compounds"), {"rahman", "islam", "haq", "deen"}
_STYLES = listed("titles", "styles")
_AFTER_FATHER = listed("titles", "after a father's name")
_SURNAME_ENDING = re.compile("(?:[oe]va?|enko|sk(?:ii|iy|y|aya|aia)|[оеё]ва?|енко|ск(?:ий|ая))$")
_ONSET = "[bcdfghjklmnpqrstwxyz]|[csz]h"
_SYLLABLE = f"(?:{_ONSET}|[kptn]h|hs|t[szr]|ng)?[yw]?[aeiouy]{{1,3}}(?:n[gh]?|[mktplwh])?"
_PINYIN = f"(?:{_ONSET})(?:[iu]?(?:a[io]?|ang?|e|[ou])|ei|eng?|i|ing?|i?ong|ou|u[in])"
_ONE_SYLLABLE = re.compile(_SYLLABLE)
_TWO_SYLLABLES = re.compile(f"{_SYLLABLE}-?{_SYLLABLE}")
_CLEARLY_TWO = re.compile(f"{_SYLLABLE}-{_SYLLABLE}|{_PINYIN}{_PINYIN}")
_USUALLY_SURNAMES = {"kim", "lee", "park", "choi", "wang", "zhang", "chen", "liu", "lim", "tan"}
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
    words = [word for word in _words(body) if word not in CHILD_OF]
    if not words:
        words, asides = asides, []
    titles = []
    # "Major Novak" may be a given name and a surname, but "Dr. Novak" is not.
    while _starts_with_title(words) and (words[2:] or f"{words[0]}." in name):
        titles.append(words.pop(0))
    words = words[1:] if len(words) == 2 and words[0] == "the" else words
    words = _given_name_first(_with_compounds(words))
    surname = words.pop() if words else ""
    given = words.pop(0) if words else ""
    particles = [word for word in words if word in PARTICLES and f"{word}." not in name]
    middle = [word for word in words if word not in particles]
    if given not in ("md", "ng") and _RUN_OF_INITIALS.fullmatch(given):
        given, middle = given[0], [given[1], *middle]
    return NameParts(
        tuple(titles), given, tuple(middle), tuple(particles), surname, suffixes, tuple(asides)
    )


def _starts_with_title(words: list[str]) -> bool:
    """Tan Sri is a title, and Tan alone a surname."""
    if len(words) < 2:
        return False
    title = next((word for word in words[:-1] if word not in _STYLES), "")
    return set(title.split("-")) <= TITLES or words[:2] == ["tan", "sri"]


def _with_compounds(words: list[str]) -> list[str]:
    """Make one word of "Abd al Aziz", of "Saif al-Din", and of "Timur oglu"."""
    joined: list[str] = []
    for place, word in enumerate(words):
        before = joined[-1] if joined else ""
        bare = word.rpartition("-")[2] if word.partition("-")[0] in _ARTICLES else ""
        ends = bare in _COMPOUNDS or word in _COMPOUNDS - _NAMES_TOO or word in _AFTER_FATHER
        ends |= word in _ARTICLES and "".join(words[place + 1 : place + 2]) in _COMPOUNDS
        starts = _SERVANT_OF.fullmatch(before) or before.rpartition("-")[2] in _ARTICLES
        starts = starts and before not in _ARTICLES and (place == 1 or before not in PARTICLES)
        # Two words stay a given name and a surname.
        if before and (starts or ends) and len(joined) + len(words) - place > 2:
            joined[-1] += f"-{word}"
        else:
            joined.append(word)
    return joined


def _words(text: str) -> list[str]:
    words = (word.strip("-\"*_'") for word in _SEPARATOR.split(text.replace(".-", "-")))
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
    """Turn round a name that starts with its surname, and join a given name's two syllables."""
    if len(words) < 2:
        return words
    first, *rest = words
    if all(map(is_initial, rest)) and not is_initial(first):
        return [*rest, first]
    if len(words) == 3 and is_patronymic(words[2]) and not is_patronymic(words[1]):
        # In John Paul Markovich, the last word is the surname.
        western = words[2].isascii() and words[2].endswith("ch") and _is_given(first)
        return words if western or is_initial(first) else [*rest, first]
    if len(words) == 2 and _SURNAME_ENDING.search(first) and _is_given(rest[0]):
        return words if _is_given(first) or len(first) < 6 else [*rest, first]
    return _east_asian(words) or words


def _east_asian(words: list[str]) -> list[str]:
    """The words in Western order, if the name is clearly Chinese, Korean or Vietnamese."""
    first, last = words[0], words[-1]
    if len(words) == 2:
        clear = _CLEARLY_TWO.fullmatch(last) and ("-" in last or not any(map(_is_given, words)))
        return [last, first] if clear and _comes_first(first) else []
    if len(words) == 4 and _comes_first(words[1]) and not _comes_first(first):
        return [first, "-".join(words[2:]), words[1]] if _are_syllables(words[2:]) else []
    if len(words) != 3 or not _are_syllables(words) or all(map(_is_given, words[:2])):
        return []
    if first in listed("surnames", "vietnamese") and not _comes_first(last):
        return words[::-1]
    if words[1] in ("van", "thi"):
        return []
    if _comes_first(first) and (first in _USUALLY_SURNAMES or last not in _USUALLY_SURNAMES):
        return ["-".join(words[1:]), first]
    return ["-".join(words[:2]), last] if _comes_first(last) else []


def _are_syllables(words: list[str]) -> bool:
    return all(word in ("van", "nguyen") or _ONE_SYLLABLE.fullmatch(word) for word in words)


def _is_given(word: str) -> bool:
    return is_given_name(spelling(word))


def _comes_first(word: str) -> bool:
    return word in eastern_surnames() or word in listed("surnames", "vietnamese")


def has_two_syllables(word: str) -> bool:
    """Whether a word looks like a Chinese or Korean given name in Latin letters."""
    return bool(_TWO_SYLLABLES.fullmatch(word)) and not _is_given(word)


def is_patronymic(word: str) -> bool:
    return word.endswith(PATRONYMIC_ENDINGS) or word.rpartition("-")[2] in _AFTER_FATHER


def is_initial(word: str) -> bool:
    """Whether the word is one letter of an alphabet, and not a whole syllable such as 王."""
    return len(word) == 1 and word < "\u0900" and word.isalpha()


def name_words(name: str) -> tuple[str, ...]:
    """The words of a normalised name, without titles and suffixes."""
    parts = name_parts(name)
    return tuple(filter(None, (parts.given, *parts.middle, *parts.particles, parts.surname)))
