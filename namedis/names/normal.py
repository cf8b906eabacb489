"""The normal form of a name. It keys everything that is stored, so it must never change."""

import re
import unicodedata
from functools import lru_cache

from namedis.errors import Rejected

MAX_NAME_CHARACTERS = 200

_QUOTES = "\"'`“”„‟‘’‚‛«»‹›「」『』"
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd", "md", "esq"})
_SURROGATE = re.compile("[\ud800-\udfff]")


def normalise_name(name: str) -> str:
    """The form under which a name is stored and published.

    NFKC, case folded, spaces collapsed, outer quotes dropped, "Surname, Given" turned round, and
    accents dropped from Latin letters only.

    >>> normalise_name('"Novák,  María"')
    'maria novak'
    >>> normalise_name("Maria Novak, Jr.")
    'maria novak, jr.'
    >>> normalise_name("Андрей Йорданов")
    'андрей йорданов'
    """
    folded = name.lower() if name.isascii() else _folded(name)
    bare = _unquoted(" ".join(folded.split()))
    return _unquoted(_turned(bare))


def checked_name(name: str) -> str:
    """The normal form of a name that is fit for use."""
    if len(name) > MAX_NAME_CHARACTERS:
        raise Rejected("name_too_long", f"The name is over {MAX_NAME_CHARACTERS} characters.")
    normal = normalise_name(name)
    if not normal:
        raise Rejected("missing_name", "The name is missing or empty.")
    if len(normal) > MAX_NAME_CHARACTERS:
        raise Rejected("name_too_long", f"The name is over {MAX_NAME_CHARACTERS} characters.")
    return normal


@lru_cache(maxsize=1024)
def name_words(name: str) -> tuple[str, ...]:
    """The words of a normalised name, without a suffix such as "Jr.".

    >>> name_words("maria j. novak, jr.")
    ('maria', 'j.', 'novak')
    """
    words = name.replace(",", " ").split()
    while len(words) > 1 and _is_suffix(words[-1]):
        words.pop()
    return tuple(words)


def _folded(name: str) -> str:
    folded = unicodedata.normalize("NFKC", _SURROGATE.sub("\ufffd", name)).casefold()
    kept = []
    latin = False
    for character in unicodedata.normalize("NFKD", folded):
        if not unicodedata.combining(character):
            latin = unicodedata.name(character, "").startswith("LATIN")
        elif latin:
            continue
        kept.append(character)
    return unicodedata.normalize("NFC", "".join(kept))


def _unquoted(name: str) -> str:
    """Drop quotes that enclose the name, but not those of a nickname at one end."""
    while len(name) > 1 and name[0] in _QUOTES and name[-1] in _QUOTES:
        name = name[1:-1].strip()
    return name


def _turned(name: str) -> str:
    surname, *rest = (part.strip() for part in name.split(","))
    if not rest or not surname or not rest[0] or _is_suffix(rest[0]):
        return name
    given, *suffixes = rest
    if not all(map(_is_suffix, suffixes)):
        return name
    return ", ".join([f"{given} {surname}", *suffixes])


def _is_suffix(word: str) -> bool:
    return word.replace(".", "").replace(" ", "") in _SUFFIXES
