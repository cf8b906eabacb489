"""Whether two names may be one person's: keys that propose it, and a closeness that weighs it.

Each function takes a name as it is written or stored, in any script and order.
"""

from functools import lru_cache
from itertools import product

from namedis.names.distance import word_closeness
from namedis.names.forms import conflict, form_of
from namedis.names.inflection import NO_FIT, SAME, SCRIPTS, WordFit, agreement, fit
from namedis.names.parts import is_initial
from namedis.names.pattern import Reading, pattern_of
from namedis.names.romanising import LATIN, near_key, near_keys, script_of
from namedis.names.sounds import coarse, far_keys, same_initial, word_key
from namedis.names.spelling import spelling

LEAST_CLOSENESS = 0.78
"""For a given name and a surname together. Fitted on the name pairs and the Slavic news."""
BY_INITIAL = 0.7
"""The closeness of a name with only an initial to the name in full."""

_LOOSEST_NICKNAME = {LATIN: 0.96, "hebrew": 0.93, "arabic": 0.97}
"""The closeness that a Latin nickname needs in the scripts where short words soon come close."""


def spelling_key(name: str) -> str:
    """A coarse key, which most scripts, romanisations, cases and orders of a name share.

    Many different names share it too, so it only proposes candidates for `closeness`.

    >>> {spelling_key(name) for name in ("Sergey Lavrov", "Ławrow, Siergiej", "Сергеем Лавровым")}
    {'KRK.LR'}
    """
    pattern = pattern_of(name)
    if not pattern.readings:
        return pattern.unspaced
    reading = pattern.readings[0]
    words = (reading.joined_given, reading.surnames[0].words[-1])
    return ".".join(sorted(word_key(word)[:3] for word in words))


def spelling_keys(name: str) -> frozenset[str]:
    """Keys for every way to read the name. Two spellings of one name nearly always share one.

    >>> bool(spelling_keys("Bill Harkless") & spelling_keys("Уильям Харклесс"))
    True
    """
    pattern = pattern_of(name)
    keys = {spelling_key(name), pattern.unspaced} - {""}
    for reading in pattern.readings:
        givens = {coarse(key)[:3] for word in reading.givens or [""] for key in far_keys(word)}
        surnames = {key[:3] for way in reading.surnames for key in far_keys(way.words[-1])}
        keys.update(".".join(sorted(pair)) for pair in product(givens, surnames))
    return frozenset(keys)


@lru_cache(maxsize=2**14)
def closeness(one: str, other: str) -> float:
    """How closely two names agree in given name and surname: 1 if spelt alike, 0 if different.

    >>> [closeness("Ivo Sallow", name) for name in ("Sallow, Ivo K.", "I. Sallow", "Jan Sallow")]
    [1.0, 0.7, 0.0]
    >>> closeness("Robert Sallow", "Bob Sallow") > 0.8 < closeness("Nigel Hart", "Найджел Харт")
    True
    """
    first, second = pattern_of(one), pattern_of(other)
    if first.unspaced and second.unspaced:
        return float(first.unspaced == second.unspaced)
    pairs = product(first.readings, second.readings)
    found = (max(_closeness(a, b), _closeness(b, a)) * a.closeness * b.closeness for a, b in pairs)
    return round(max(found, default=0.0), 2)


def compatible(one: str, other: str) -> bool:
    """Whether the names are close, and no middle name, patronymic or "Jr." tells them apart.

    >>> [compatible("David Keith Sallow", f"Dave {middle} Sallow") for middle in ("K.", "James")]
    [True, False]
    """
    return closeness(one, other) > 0 and not conflict(form_of(one), form_of(other))


def together(given: WordFit, surname: WordFit) -> float:
    """The closeness of a name from that of its two words. Their cases must agree."""
    mean = (given.closeness + surname.closeness) / 2
    return mean if given.cases & surname.cases and mean >= LEAST_CLOSENESS else 0.0


def surname_fit(reading: Reading, expected: str, written: str, allowed: int) -> WordFit:
    """How well a word spells a word of the surname."""
    # A Chinese or Korean surname in its own script is there only to be found as it is.
    if len(expected) == 1 and not expected.isascii():
        return WordFit(1.0, SAME) if spelling(expected) == spelling(written) else NO_FIT
    if "\u05d0" <= written < "\u0700" and script_of(expected) != script_of(written):
        # Only the first word of a name has a preposition attached.
        forms = (written, written.removeprefix("ال"))
        closeness = max(word_closeness(expected, form) for form in forms if form)
        return WordFit(closeness, SAME) if closeness else NO_FIT
    exact = not reading.respelt and script_of(expected) == script_of(written) == LATIN
    if exact or is_initial(written):
        cases = agreement(spelling(expected), spelling(written))
        return WordFit(1.0, cases) if cases == SAME or cases & allowed else NO_FIT
    return fit(expected, written, allowed, reading.romanised)


def given_fit(reading: Reading, written: str, allowed: int) -> WordFit:
    """How well a word spells the given name, or one of the words that stand for it."""
    best, given, script = NO_FIT, reading.joined_given, script_of(written)
    plain = allowed == SCRIPTS and written.isascii() and given.isascii()
    key = near_key(written)[reading.romanised] if plain else None
    if given.isascii() and "ال" in written[:3] and "l" not in given[:3]:
        # Most Arabic nouns have the article, and few given names.
        return best
    loosest = _LOOSEST_NICKNAME.get(script, 0.84) if given.isascii() else 0.84
    for word, share in reading.givens.items():
        if share > best.closeness and (key is None or key in near_keys(word, reading.romanised)):
            found = fit(word, written, allowed, reading.romanised)
            if share > 0.9 or found.closeness > loosest:
                best = max(best, WordFit(found.closeness * share, found.cases))
    return best


def _closeness(one: Reading, other: Reading) -> float:
    """With the words of `other` in the place of a page's."""
    if bool(one.given) != bool(other.given):
        return 0.0
    given, best = other.joined_given.title(), 0.0
    # A given name that ends so may be a woman's, and not a man's genitive.
    cases = 0 if {given[-1:], one.joined_given[-1:]} & {"а", "я"} else SCRIPTS
    for own, way in product(one.surnames, other.surnames):
        if (own.partial and way.partial) or (
            len(way.words[0]) == 1 and script_of(way.words[0]) in ("han", "hangul")
        ):
            continue
        expected, surname = "".join(own.words), "".join(way.words).title()
        found = surname_fit(one, expected, surname, cases)
        if not one.given:
            close = found.closeness if found.closeness > 0.9 else 0.0
        elif one.initial_only or other.initial_only:
            fits = same_initial(one.joined_given, given) and found.closeness > 0.9
            close = found.closeness * (1 if one.initial_only == other.initial_only else BY_INITIAL)
            close = max(close * fits, together(given_fit(one, given, 0), found) * (len(given) > 1))
        else:
            turned = surname_fit(one, expected, given, cases)
            orders = ((1, given, found), (0.95, surname, turned))
            shares = (s * together(given_fit(one, w, cases), f) for s, w, f in orders if f.cases)
            close = max(shares, default=0.0)
        best = max(best, close * (0.9 if own.partial or way.partial else 1))
    return best
