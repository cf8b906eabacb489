"""What a page's mentions add to a name, and whether two such additions can be one person's.

A form is stored as "middle initials;given name;generation;middle names", without the separators at
its end. So "j" is the middle initial alone, ";mengshi" the given name behind an initial, and ";;jr"
a suffix. A given name that ends in "-" is the start of an inflected one.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations, product

from namedis.names.distance import word_closeness
from namedis.names.given import other_forms
from namedis.names.pattern import Reading, pattern_of
from namedis.names.sounds import far_keys, same_initial
from namedis.names.spelling import spelling
from namedis.names.words import PARTICLES

_MOST_VARIANTS = 8
_GENERATIONS = {"sr": "sr", "snr": "sr", "senior": "sr", "старший": "sr"}
_GENERATIONS |= dict.fromkeys(("jr", "jnr", "junior", "ii", "2nd", "младший"), "jr")
_GENERATIONS |= {"iii": "iii", "3rd": "iii", "iv": "iv", "4th": "iv"}


def make_form(
    middles: Iterable[Sequence[str]], given_names: Iterable[str], suffixes: Iterable[str]
) -> str:
    """The form of a page, from each mention's middle words. A part they disagree on is left out.

    >>> make_form([["j"], ["joe", "k"]], [], ["jr", "phd"]), make_form(["j", "k"], ["mia"], [])
    ('jk;;jr;joe', ';mia')
    """
    middles = [[_bare(w) for w in each if len(w) == 1 or w not in PARTICLES] for each in middles]
    initials = _fullest(("".join(spelling(w)[:1] for w in each) for each in middles), _initials_fit)
    names = _fullest((" ".join(w for w in each if len(w) > 2) for each in middles), _middles_fit)
    generation = _fullest((_GENERATIONS.get(suffix, "") for suffix in suffixes), str.__eq__)
    parts = (initials, _fullest(given_names, _given_names_fit), generation, initials and names)
    return ";".join(parts).rstrip(";")


def middle_initials(form: str) -> str:
    """The first part of a form."""
    return form.partition(";")[0]


def form_of(name: str) -> str:
    """The form that a name has by itself.

    >>> form_of("David Keith Sallow Jr.")
    'k;;jr;keith'
    """
    return "".join(map(_own_form, pattern_of(name).readings[:1]))


@lru_cache(maxsize=2**14)
def conflict(first: str, second: str) -> str:
    """Why two forms are of different people, or "" if they may be of one.

    >>> conflict("j", "k"), conflict("j", "kj;maria")
    ('they give the name different middle initials', '')
    """
    initials, given, generation, names = _parts(first, second)
    if all(initials) and not _initials_fit(*initials) and not _are_respelt(*names):
        return "they give the name different middle initials"
    if all(names) and len(initials[0]) == len(initials[1]) == 1 and not _middles_fit(*names):
        return "they give the name different middle names"
    if all(given) and not _given_names_fit(*given):
        return "they spell out different given names"
    if all(generation) and generation[0] != generation[1]:
        return "they give the name different suffixes, such as Jr. and Sr."
    return ""


@lru_cache(maxsize=2**14)
def differs(name: str, form: str) -> str:
    """Why a page with this form is not about a bearer of the name, or "" if it may be.

    >>> differs("Андрей Петрович Лыткарев", form_of("Andrey Pavlovich Lytkarev"))
    'they give the name different middle names'
    """
    reasons = [conflict(_own_form(reading), form) for reading in pattern_of(name).readings]
    return reasons[0] if reasons and all(reasons) else ""


def confirms(name: str, form: str) -> str:
    """What a page's form shares with a name: "middle name", "middle initial", "suffix" or "".

    >>> confirms("Stuart Alan Pendry", "a"), confirms("Stuart Pendry", "a")
    ('middle initial', '')
    """
    if conflict(form_of(name), form):
        return ""
    initials, _, generation, names = _parts(form_of(name), form)
    shared = {"middle name": names, "middle initial": initials, "suffix": generation}
    return next((part for part, values in shared.items() if all(values)), "")


def _own_form(reading: Reading) -> str:
    return make_form([reading.middle], (), reading.suffixes)


def _parts(first: str, second: str) -> list[tuple[str, str]]:
    return list(zip(f"{first};;;".split(";")[:4], f"{second};;;".split(";")[:4], strict=True))


def _bare(word: str) -> str:
    """Without the Arabic article."""
    return word.removeprefix("al-").removeprefix("el-").removeprefix("ال") or word


def _fullest(values: Iterable[str], fit: Callable[[str, str], bool]) -> str:
    distinct = sorted(set(values) - {""})
    if not 1 < len(distinct) <= _MOST_VARIANTS:
        return distinct[0] if len(distinct) == 1 else ""
    return max(distinct, key=len) if all(fit(*pair) for pair in combinations(distinct, 2)) else ""


def _initials_fit(one: str, other: str) -> bool:
    pairs = ((one, other), (other, one))
    return any(all(any(same_initial(a, b) for b in whole) for a in part) for part, whole in pairs)


def _middles_fit(one: str, other: str) -> bool:
    """Only the first two consonants count, which case endings and romanisations leave alone."""
    for first, second in product(one.split(), other.split()):
        starts = ({key[:2] for key in far_keys(word)} for word in (first, second))
        if set.intersection(*starts) or spelling(first) in other_forms(second):
            return True
    return False


def _are_respelt(one: str, other: str) -> bool:
    """Whether middle names start with different letters for one sound: Yurievich, Iurevich."""
    pairs = product(one.split(), other.split())
    return any(word_closeness(a[:6], b[:6], True) or word_closeness(a, b, True) for a, b in pairs)


def _given_names_fit(one: str, other: str) -> bool:
    """One name in two spellings or cases, a name and its short form, or two short forms of one."""
    if one.endswith("-") or other.endswith("-"):
        shared = min(len(one.rstrip("-")), len(other.rstrip("-")))
        return one[:shared] == other[:shared] or _middles_fit(one[:shared], other[:shared])
    short, long = sorted((one, other), key=len)
    if word_closeness(one, other) > 0.9 or (long.startswith(short) and len(long) > len(short) + 1):
        return True
    longer = {name for name in other_forms(one) & other_forms(other) if len(name) > len(long)}
    return other in other_forms(one) or bool(longer)
