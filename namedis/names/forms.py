"""What a page's mentions add to a name, and whether two pages' additions can be one person's.

A form is stored as "middle initials;given name;generation", without the separators at its end. So
"j" is the middle initial alone, ";mengshi" the given name behind an initial, and ";;jr" a suffix.
A given name that ends in "-" is the start of an inflected one.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import combinations

from namedis.names.given import other_forms

_SOUNDS_ALIKE = (("ph", "f"), ("ks", "x"), ("[yj]", "i"), ("c", "k"), ("w", "v"), (r"(.)\1", r"\1"))
_MOST_VARIANTS = 8
_GENERATIONS = {"sr": "sr", "snr": "sr", "senior": "sr"}
_GENERATIONS |= dict.fromkeys(("jr", "jnr", "junior", "ii", "2nd"), "jr")
_GENERATIONS |= {"iii": "iii", "3rd": "iii", "iv": "iv", "4th": "iv"}


def make_form(middles: Iterable[str], given_names: Iterable[str], suffixes: Iterable[str]) -> str:
    """The form of a page. A part in which its own mentions disagree is left out.

    >>> make_form(["j", "jk"], [], ["jr", "phd"]), make_form(["j", "k"], ["mia"], ["jr", "sr"])
    ('jk;;jr', ';mia')
    """
    generations = (_GENERATIONS.get(suffix, "") for suffix in suffixes)
    parts = (
        _fullest(middles, _initials_fit),
        _fullest(given_names, _given_names_fit),
        _fullest(generations, str.__eq__),
    )
    return ";".join(parts).rstrip(";")


@lru_cache(maxsize=2**14)
def conflict(first: str, second: str) -> str:
    """Why two forms are of different people, or "" if they may be of one.

    >>> conflict("j", "k"), conflict("j", "kj;maria")
    ('they give the name different middle initials', '')
    """
    for one, other, (fit, phrase) in zip(first.split(";"), second.split(";"), _TESTS, strict=False):
        if one and other and not fit(one, other):
            return phrase
    return ""


def _fullest(values: Iterable[str], fit: Callable[[str, str], bool]) -> str:
    distinct = sorted(set(values) - {""})
    if not 1 < len(distinct) <= _MOST_VARIANTS:
        return distinct[0] if len(distinct) == 1 else ""
    return max(distinct, key=len) if all(fit(*pair) for pair in combinations(distinct, 2)) else ""


def _initials_fit(one: str, other: str) -> bool:
    return set(one) <= set(other) or set(other) <= set(one)


def _given_names_fit(one: str, other: str) -> bool:
    """One name in two spellings or cases, a name and its short form, or two short forms of one."""
    if one.endswith("-") or other.endswith("-"):
        shared = min(len(one.rstrip("-")), len(other.rstrip("-")))
        return one[:shared] == other[:shared]
    short, long = sorted((_by_sound(one), _by_sound(other)), key=len)
    if short == long or (long.startswith(short) and len(long) > len(short) + 1):
        return True
    longer = {name for name in other_forms(one) & other_forms(other) if len(name) > len(long)}
    return other in other_forms(one) or bool(longer)


def _by_sound(name: str) -> str:
    for letters, sound in _SOUNDS_ALIKE:
        name = re.sub(letters, sound, name)
    return name


_TESTS: tuple[tuple[Callable[[str, str], bool], str], ...] = (
    (_initials_fit, "they give the name different middle initials"),
    (_given_names_fit, "they spell out different given names"),
    (str.__eq__, "they give the name different suffixes, such as Jr. and Sr."),
)
