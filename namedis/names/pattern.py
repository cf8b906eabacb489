"""What to look for in a page: the readings of a name, each a given name and a surname."""

import re
from collections.abc import Iterator
from functools import lru_cache

from anyascii import anyascii
from msgspec import Struct
from msgspec.structs import replace

from namedis.names.given import is_arabic, is_given_name, is_western, other_names
from namedis.names.normal import normalise_name
from namedis.names.parts import (
    NameParts,
    has_two_syllables,
    is_initial,
    is_patronymic,
    name_parts,
)
from namedis.names.romanising import near_initials, script_of
from namedis.names.spelling import spelling
from namedis.names.unspaced import unspaced_key
from namedis.names.words import PARTICLES, SURNAME_PREFIXES, eastern_surnames, listed

_NOT_IN_A_WORD = re.compile(r"[!-/:-@\[-`{-~\s\u2000-\u206f·・]+")
_DOTS = re.compile("[·・•‧=＝]")
_SHORTEST_REST = 3
_LONGEST_UNSPLIT = 12
_ARTICLES = ("al", "el", "ال")
_ROMANISED_SURNAME = re.compile(
    "kh|zh|dj|^ts|^y[aeu].{4}|(?:[oe](?:v|va|ff)|sk[iyj]+|ska[iy]a|enko|[cs]huk|[vw]i(?:t?ch|c)|[iy]an|"
    "shvili|dze|ets|[^aeiou]{2}in|[a-z]{4}[bdknprt]ina?|[ai][dk]is|poulos|oglu|zadeh?)$"
)
_JAPANESE = re.compile("(?:(?:[bdfghjkmnrstwyz]|[cs]h|ts|[kr]y)?(?:[aeiu]|o[hou]?)n?){2,5}")
_LONG_O = re.compile("o[ou]|oh(?![aeiou])")
_OF_THE_FAITH = re.compile("[aeu][dl]d(?:ine?|een)$")
_SERVANT_OF = re.compile("^abd(?:ou|[aeu])?(?:l|([rsz])(?=\\1))?")
_TURNED, _PART_OF_THE_NAME, _BY_SOUND_ALONE = 0.95, 0.85, 0.85


def _any_of(heading: str) -> str:
    phrases = sorted(listed("titles", heading), key=len, reverse=True)
    return "|".join(phrase.replace("_", " ") for phrase in phrases)


_ALIAS = re.compile(rf"(?<=\w\w)[.,]? \(?(?:[af]\. ?k\. ?a|{_any_of('aliases')})\b[.:]? | [/@] |; ")
_SECOND_NAME = re.compile(r"(\S+ .*\w) \((\S+ [^()]+)\)")
_MAIDEN = re.compile(rf"(?<=\w),? \(?(?:{_any_of('maiden names')})\b\.? ([^()]+)\)?")


class Way(Struct, frozen=True, gc=False):
    """One way to write the surname."""

    words: tuple[str, ...]
    partial: bool = False
    """It is the first of two surnames, and so counts only straight after the given name."""


class Reading(Struct, frozen=True, eq=False, gc=False):
    """A name's words by their role. They are in normal form."""

    given: tuple[str, ...]
    """The words of the given name: two for Jean-Luc, and none if the name has only one word."""
    givens: dict[str, float]
    """The given name as one word, and then each word that may stand for it, with its closeness."""
    surnames: tuple[Way, ...]
    middle: tuple[str, ...]
    inner: tuple[str, ...]
    """The spellings of the middle names and particles."""
    suffixes: tuple[str, ...]
    initial_only: bool
    """The name has an initial where its given name would be."""
    romanised: bool
    """The name comes from the Arabic script, so the vowels of its Latin spellings vary."""
    respelt: bool
    """The surname may have other Latin spellings. Barry and Barrie are two English surnames."""
    plain: str
    """The given name and the surname, if each is one word."""
    initials: str
    """The letters that a Latin spelling of the given name may start with, or "" if any may."""
    closeness: float = 1.0
    """Less than 1 if the reading leaves out a part of the name."""

    @property
    def joined_given(self) -> str:
        return next(iter(self.givens), "")

    @property
    def script(self) -> str:
        return script_of(self.joined_given or self.surnames[0].words[-1])

    @property
    def known(self) -> bool:
        """Whether the given name is a common one."""
        return is_given_name(spelling(self.joined_given))


class Pattern(Struct, frozen=True, gc=False):
    """All that stands for a name."""

    readings: tuple[Reading, ...]
    """The usual one, and then those of aliases, a maiden name, another order and so on."""
    unspaced: str
    """The whole name, if its script is written without spaces."""


def make_pattern(name: str) -> Pattern:
    """The pattern of a name, which depends only on its normal form."""
    normal = normalise_name(name)
    readings: list[Reading] = []
    unspaced = ""
    for parts in _names_in(normal):
        if key := unspaced_key("".join((parts.given, *parts.middle, parts.surname))):
            unspaced = unspaced or key
            readings += _unspaced_readings(parts.surname, key)
        else:
            readings += _readings(parts)
    return Pattern(tuple(reading for reading in readings if reading.surnames), unspaced)


pattern_of = lru_cache(maxsize=4096)(make_pattern)


def _names_in(normal: str) -> Iterator[NameParts]:
    """The name itself, and each alias or maiden name that is written inside it."""
    if normal.count(" ") < 2 and "(" not in normal:
        yield name_parts(normal)
        return
    maiden = _MAIDEN.search(normal)
    if maiden and " " in (rest := _MAIDEN.sub("", normal)):
        normal = rest
    second = _SECOND_NAME.fullmatch(normal)
    first, *aliases = (
        second.groups() if second and not _ALIAS.search(normal) else _ALIAS.split(normal)
    )
    parts = name_parts(first)
    yield parts
    for alias in aliases:
        if (other := name_parts(alias.strip("()"))).given:
            yield other
    # A lone word in brackets is a former surname, unless it is a given name.
    bracketed = [word for word in parts.asides if f"({word})" in first and len(word) > 4]
    former = [word for word in bracketed if not is_given_name(spelling(word))]
    for surname in [name_parts(maiden[1]).surname] if maiden else former[:1]:
        if parts.given:
            yield parts._replace(particles=(), surname=surname, asides=())


def _readings(parts: NameParts) -> Iterator[Reading]:
    yield _reading(parts)
    given, middle, surname = parts.given, parts.middle, parts.surname
    eastern = has_two_syllables(surname) or (len(surname) < 6 and not is_given_name(given))
    if not middle and given in eastern_surnames() and eastern:
        yield _reading(parts._replace(given=surname, surname=given))
    elif given and not middle and is_given_name(spelling(surname)) and _is_no_given_name(given):
        yield replace(_reading(parts._replace(given=surname, surname=given)), closeness=_TURNED)
    if len(middle) == 1 and "-" in middle[0] and has_two_syllables(middle[0]):
        # Kelvin Tan Wei Loong is also Tan Wei Loong.
        yield _reading(parts._replace(given=middle[0], middle=()))
    elif _may_go_by_second_name(parts):
        usual = parts._replace(given=middle[0], middle=middle[1:])
        if middle[1:] and not is_given_name(spelling(middle[-1])):
            usual = usual._replace(middle=middle[1:-1], surname=f"{middle[-1]}-{surname}")
        yield replace(_reading(usual), closeness=_PART_OF_THE_NAME)


def _is_no_given_name(word: str) -> bool:
    """Lists that put the surname first with no comma mostly hold long surnames."""
    return len(word) > 6 and not is_given_name(spelling(word))


def _may_go_by_second_name(parts: NameParts) -> bool:
    """José Ramiro Cifuentes may be Ramiro Cifuentes, but José García López is no García López."""
    if not parts.middle or parts.given not in listed("given_names", "often left out"):
        return False
    second, *others = parts.middle
    return len(second) > 2 and (bool(others) or is_given_name(spelling(second)))


def _unspaced_readings(written: str, key: str) -> Iterator[Reading]:
    """How a name in Chinese characters, Hangul or kana may be taken apart to be read aloud."""
    script = script_of(key)
    if len(words := _DOTS.split(written)) > 1:
        if script == "han":
            words = [anyascii(word).lower() for word in words]
        yield _reading(NameParts(given=words[0], middle=tuple(words[1:-1]), surname=words[-1]))
        return
    cut = 2 if key[:2] in eastern_surnames() else 1
    if key[:cut] in eastern_surnames() and 0 < len(key) - cut <= 2:
        given = key[cut:] if script == "hangul" else "-".join(map(anyascii, key[cut:])).lower()
        ways = tuple(Way((each,)) for each in eastern_surnames()[key[:cut]][0][1:])
        reading = _reading(NameParts(given=given, surname=key[:cut]))
        yield replace(reading, surnames=ways, closeness=_BY_SOUND_ALONE if script == "han" else 1)
    if script in ("hangul", "kana") and 2 < len(key) <= _LONGEST_UNSPLIT:
        # The stored form has no space to show where the given name ends.
        for cut in range(1, len(key)):
            yield _reading(NameParts(given=key[:cut], surname=key[cut:]))


def _reading(parts: NameParts) -> Reading:
    given = _split(parts.given)
    initial_only = bool(given) and all(map(is_initial, given))
    given = given[:1] if initial_only else given
    joined = "".join(given)
    # J. Edgar Hoover goes by his middle name.
    called = [*parts.asides, *[word for word in parts.middle if initial_only and len(word) > 1][:1]]
    givens = {joined: 1.0} | other_names(joined) if joined else {}
    givens |= {word: 0.95 for word in called if len(word) > 1 and joined and word != joined}
    for word in _other_spellings(joined, parts):
        givens.setdefault(word, 0.98)
    inner = [word for each in (*parts.middle, *parts.particles) for word in _split(each)]
    words = [*given, *inner, *_split(parts.surname)]
    romanised = any(map(is_arabic, (joined, *words[:-1]))) or not {"al", "el", "bin"}.isdisjoint(
        words[1:-1]
    )
    is_foreign = len(joined) > 1 and not is_western(joined)
    return Reading(
        tuple(given),
        givens,
        _surnames(parts),
        parts.middle,
        tuple(map(spelling, [*inner, *_split(" ".join(parts.asides))])),
        parts.suffixes,
        initial_only,
        romanised,
        romanised or is_foreign or bool(_ROMANISED_SURNAME.search(parts.surname)),
        f"{joined} {parts.surname}" if len(given) == 1 and not initial_only else "",
        "".join(near_initials(word[0]) for word in givens) if joined.isascii() else "",
    )


def _other_spellings(given: str, parts: NameParts) -> Iterator[str]:
    """Where romanisations of a given name differ by more than their letters."""
    if len(given) > 1 and parts.middle and is_given_name(parts.middle[0]):
        yield given + parts.middle[0]
    if parts.particles[:1] == ("ul",):
        yield f"{given}ul"
    if (rest := _SERVANT_OF.sub("", given)) != given and len(rest) > 2:
        yield from (f"abdul{rest}", f"abdu{rest}")
    if (rest := _OF_THE_FAITH.sub("", given)) != given and len(rest) > 2:
        yield from (f"{rest}uddin", f"{rest}eddine", f"{rest}aldin")
    if has_two_syllables(given) and ("x" in given or "q" in given):
        yield given.replace("x", "sh").replace("q", "ch")


def _surnames(parts: NameParts) -> tuple[Way, ...]:
    words = _split(parts.surname)
    if not words:
        return ()
    ways = [words, ["".join(words)]]
    if parts.particles:
        ways.append(["".join((*parts.particles, *words))])
    for prefix in SURNAME_PREFIXES:
        rest = words[0].removeprefix(prefix)
        if rest != words[0] and len(rest) >= _SHORTEST_REST + (len(prefix) == 1):
            ways.append([prefix, rest, *words[1:]])
    if _JAPANESE.fullmatch(parts.surname) and _JAPANESE.fullmatch(parts.given):
        plain = _LONG_O.sub("o", parts.surname)
        ways += [[re.sub("^o|o$", long, plain, count=1)] for long in ("o", "oh", "ou")]
    # The Arabic article comes and goes.
    ways += [
        way[1:] for way in ways if way[0] in _ARTICLES and way[1:] and way[0] in (*words, "ال")
    ]
    syllables = has_two_syllables(parts.given) or (
        1 < len(parts.given) < 5 and parts.given.isalpha()
    )
    if syllables and not is_given_name(parts.given):
        for own, *latin in eastern_surnames().get(parts.surname, ()):
            korean = script_of(own) == "hangul" and "-" in parts.given
            ways += [[each] for each in (own, *(latin if korean else ()))]
    surnames = [Way(way) for way in dict.fromkeys(map(tuple, ways))]
    if first := _first_surname(parts, words):
        surnames.append(Way((first,), partial=True))
    return tuple(surnames)


def _first_surname(parts: NameParts, words: list[str]) -> str:
    """Ruiz, of Ana Ruiz Soler or Ana Ruiz-Soler."""
    compound = len(words) > 1 and words[0] not in _ARTICLES
    first = words[0] if compound else "".join(parts.middle[-1:])
    if not parts.given or len(first) < 4 or first in PARTICLES or not first.isalpha():
        return ""
    # Saddam Hussein al-Tikriti is known without the name of his tribe.
    is_given = is_given_name(spelling(first)) and len(words) == 1
    return "" if is_given or is_patronymic(first) or first.startswith("abd") else first


def _split(text: str) -> list[str]:
    """An apostrophe for a glottal stop, as in Sa'id, parts no words; that of O'Neill does."""
    if text.isalpha() and text.isascii():
        return [text]
    text = re.sub(r"(?<=\w\w)'", "", text) if "'" in text else text
    return [word for word in _NOT_IN_A_WORD.split(text) if spelling(word)]
