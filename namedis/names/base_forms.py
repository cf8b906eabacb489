"""From a name as a sentence inflects it to its base form: "Терезы Мэй" to "Тереза Мэй".

The words of a name are in one case and gender, by the declensions in `data/cases.txt`. The
likeliest reading is the one whose base forms are common, and look like a given name and a surname.
"""

import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from namedis.names.recogniser import judge_words
from namedis.names.words import PARTICLES, sections
from namedis.text.characters import BREAK
from namedis.text.dictionary import dictionary
from namedis.text.lexicon import UNLISTED, rarity
from namedis.text.tokens import tokenise

_CONSONANT = "[^aáąeéěęiíoóuúůyýäöаеёиіїйоуыьэюяє]"
_LONGEST_ENDING, _CASES = 7, 6
_MOST_NAMES = 2_000
"""Of one page. With more it is a register, whose people are not discovered."""

# In log odds. They were chosen on the Slavic news, by how often a person's forms give one name.
_PER_RARITY, _PER_LOOK = 0.15, 0.6
_WOMAN, _IRREGULAR, _OTHER_FORM = -1.0, -7.0, 6.0
_BY_CASE = (0, -1, -2.5, -2, -2, -2.5)
_RARITIES = (100, 170)
"""A word that is commoner than the first has another meaning. An unlisted one has the second."""


class _Declension(NamedTuple):
    whom: str
    odds: int
    stem: re.Pattern[str]
    base: str
    cases: tuple[int, ...]
    """Those that have the ending under which the declension is filed."""


def base_forms(names: Sequence[str], language: str, subjects: Container[str] = ()) -> list[str]:
    """The base form of each of a page's distinct names. Two cases of one name explain each other.

    `subjects` are the names that a verb shows to be women in the nominative, more likely than not.

    >>> base_forms(["Petra Nováka", "Janě Novákové", "Petra Nováková"], "cs")
    ['Petr Novák', 'Jana Nováková', 'Petra Nováková']
    """
    if not names or not _declensions(language):
        return list(names)
    readings = [_readings(name, language) for name in names[:_MOST_NAMES]]
    readings += [{name: 0} for name in names[_MOST_NAMES:]]
    support = Counter[str](chain.from_iterable(readings))
    support.update(name for name in names if name in subjects)
    return [max(one, key=lambda base: one[base] + _OTHER_FORM * support[base]) for one in readings]


@lru_cache(maxsize=2**12)
def _readings(name: str, language: str) -> dict[str, float]:
    """The likeliest base form in each gender and case. Any name may also be taken as written."""
    options = _options(name, language)
    bases = {base for words in options.values() for word in words for base in word}
    scores = _scores(list(bases.union(name.split())), language)
    *given, surname = name.split()
    readings = {name: _IRREGULAR + scores[surname][2] + sum(max(scores[word]) for word in given)}
    for (gender, case), words in options.items():
        chosen, total = [], _BY_CASE[case] + _WOMAN * (gender == "f")
        for at, word in enumerate(words):
            kinds = [2] if at == len(given) else [gender == "f", 2][: 1 + (at > 0)]
            score, base = max(
                (scores[one][kind] + word[one], one) for one in word for kind in kinds
            )
            chosen.append(base)
            total += score
        base = " ".join(chosen)
        readings[base] = max(total, readings.get(base, total))
    return readings


def _options(name: str, language: str) -> dict[tuple[str, int], list[dict[str, int]]]:
    """For each gender and case that all the words can be in, their base forms with log odds."""
    words = name.split()
    roles = ["g", *["gs"] * (len(words) - 2), "s"]
    each = [_bases(word, role, language) for word, role in zip(words, roles, strict=False)]
    shared = set.intersection(*map(set, each))
    return {reading: [bases[reading] for bases in each] for reading in sorted(shared)}


def _bases(word: str, roles: str, language: str) -> dict[tuple[str, int], dict[str, int]]:
    lower, declensions = word.lower(), _declensions(language)
    if word.isupper() or lower in PARTICLES or len(lower) != len(word):
        return {(gender, case): {word: 0} for gender in "mf" for case in range(_CASES)}
    found: dict[tuple[str, int], dict[str, int]] = {}
    for cut in range(max(1, len(word) - _LONGEST_ENDING), len(word) + 1):
        for whom, odds, stem, base, cases in declensions.get(lower[cut:], ()):
            if (roles[0] in whom or roles[-1] in whom) and stem.search(lower, 0, cut):
                for reading in ((one, case) for one in "mf" if one in whom for case in cases):
                    bases, form = found.setdefault(reading, {}), word[:cut] + base
                    bases[form] = max(odds, bases.get(form, odds))
    return found


def _scores(words: list[str], language: str) -> dict[str, list[float]]:
    """How likely each word is as a man's given name, a woman's and a surname, by its last part."""
    tokens = tokenise("\f".join(words))
    lasts = (
        tokens.starts.searchsorted([*(tokens.kinds == BREAK).nonzero()[0], len(tokens.text)]) - 1
    )
    terms = tokens.terms[lasts]
    rarities = np.minimum(dictionary(language).word_rarities.get(terms, UNLISTED), rarity(terms))
    rarities = np.where(rarities < UNLISTED, np.maximum(rarities, _RARITIES[0]), _RARITIES[1])
    judged = _PER_LOOK * judge_words(tokens, lasts) - _PER_RARITY * rarities[:, None]
    return dict(zip(words, judged[:, :3].tolist(), strict=True))


@cache
def _declensions(language: str) -> dict[str, list[_Declension]]:
    """By the ending of any case."""
    found: dict[str, list[_Declension]] = {}
    for heading, text in sections("cases").items():
        for line in text.strip().splitlines() if language in heading.split() else ():
            whom, odds, stem, *endings = line.split()
            cases = [one.replace("-", "") for one in endings or ["-"] * _CASES]
            pattern = re.compile(f"(?:{stem.replace('C', _CONSONANT)})$")
            for ending in sorted({one for case in cases for one in case.split("/")}):
                having = tuple(at for at, case in enumerate(cases) if ending in case.split("/"))
                found.setdefault(ending, []).append(
                    _Declension(whom, int(odds), pattern, cases[0], having)
                )
    return found
