"""Which language each word of a page is in.

A word's script leaves a few languages. Among those, naive Bayes over common words chooses for the
page, and a block goes its own way only on strong evidence. What a page declares is not asked,
since it is often wrong, and a snippet declares nothing.
"""

from functools import cache
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from namedis.text import wordlists
from namedis.text.characters import DIGIT, LOWER, UPPER
from namedis.text.lexicon import FURNITURE, STOP
from namedis.text.tokens import Tokens, word_hashes

ENGLISH = "en"
_LATIN = "en ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi"
_SCRIPTS = {
    0x0000: _LATIN,
    0x0370: "el",
    0x0400: "ru uk bg mk sr",
    0x0530: "",
    0x0590: "he",
    0x0600: "ar fa ur",
    0x0700: "",
    0x0900: "hi",
    0x0980: "bn",
    0x0A00: "",
    0x0B80: "ta",
    0x0C00: "",
    0x0E00: "th",
    0x0E80: "",
    0x1E00: _LATIN,
    0x1F00: "",
    0x3040: "ja",
    0x3100: "",
    0x3400: "zh",
    0xA000: "",
    0xAC00: "ko",
    0xD7B0: "",
}
"""The languages of the characters from each code point on. The first wins if nothing decides."""
_SCRIPT_STARTS = np.array(list(_SCRIPTS))
_GROUPS = list(dict.fromkeys(_SCRIPTS.values()))
_GROUP_OF_SCRIPT = np.array([_GROUPS.index(group) for group in _SCRIPTS.values()])

_BANDS = 480
_ABSENT = 135
"""The rarity that a word counts as in a language whose common words lack it."""
_PAGE_MARGIN, _NAME_MARGIN, _BLOCK_MARGIN = 45, 2, 120
"""The lead that a language needs over a script's first one, that more for each capitalised word,
and over the page's language. They are in rarity, so 25 is a factor of ten in likelihood."""
_MOSTLY_ASCII = 1.04
"""Bytes of UTF-8 for each character."""
_MOST_LANGUAGES = 3
_LEAST_SHARE = 0.05
"""A language with fewer of a page's words, as in a menu of translations, is not worth loading."""


def languages_of(
    tokens: Tokens, rarities: NDArray[np.uint8], blocks: NDArray[np.intp]
) -> dict[str, NDArray[np.intp]]:
    """The places of the words in each of a text's languages, the main language first.

    `rarities` and `blocks` have an entry for each word that is to be read. The result is empty for
    English alone, and has no entry for a script that no word list covers.
    """
    if _is_plain_english(tokens, rarities):
        return {}
    starts = tokens.starts[: len(blocks)]
    kinds = tokens.kinds[starts]
    codes = tokens.codes[starts]
    groups = _GROUP_OF_SCRIPT[_SCRIPT_STARTS.searchsorted(codes, "right") - 1]
    groups[kinds == DIGIT] = _GROUPS.index("")
    _claim_chinese_characters(groups)
    least, found = _LEAST_SHARE * len(starts), {}
    for group in (np.bincount(groups) > least).nonzero()[0].tolist():
        places, candidates = (groups == group).nonzero()[0], _GROUPS[group].split()
        if len(candidates) > 1:
            chosen = _choose(_GROUPS[group], tokens.terms[places], kinds[places], blocks[places])
            for index in (np.bincount(chosen) > least).nonzero()[0].tolist():
                found[candidates[index]] = places[chosen == index]
        elif candidates:
            found[candidates[0]] = places
    if found.keys() == {ENGLISH}:
        return {}
    return dict(sorted(found.items(), key=lambda item: -len(item[1]))[:_MOST_LANGUAGES])


def _is_plain_english(tokens: Tokens, rarities: NDArray[np.uint8]) -> bool:
    """Whether English stop words far outnumber the commonest words of all other languages.

    A long list that has neither passes too.
    """
    text = tokens.text
    if not text.isascii() and len(text.encode(errors="replace")) > _MOSTLY_ASCII * len(text):
        return False
    common = (rarities < FURNITURE).nonzero()[0]
    starts, stop = tokens.starts[common], rarities[common] == STOP
    lengths = tokens.ends[common] - starts
    # The shortest English words, such as "a" and "to", are common in other languages too.
    english = np.count_nonzero(stop & (lengths > 2))
    # Capitals and single letters are names and initials in any language.
    others = np.count_nonzero(~stop & (lengths > 1) & (tokens.kinds[starts] == LOWER))
    return bool(english + len(rarities) // 100 > 3 * others)


def _claim_chinese_characters(groups: NDArray[np.intp]) -> None:
    """Among kana or Hangul, Chinese characters are Japanese or Korean."""
    counts, chinese = np.bincount(groups, minlength=len(_GROUPS)), _GROUPS.index("zh")
    for language, least in (("ja", 0.04), ("ko", 2)):
        if counts[group := _GROUPS.index(language)] > least * counts[chinese] > 0:
            groups[groups == chinese] = group


def _choose(
    group: str, terms: NDArray[np.uint32], kinds: NDArray[np.uint8], blocks: NDArray[np.intp]
) -> NDArray[np.intp]:
    """For each word, the index of its block's language among those of the group."""
    known, advantages = _profiles(group)
    rows = known[:-1].searchsorted(terms)
    # A capitalised word may be a name, whose origin says little about the text around it.
    weights = np.where(kinds == UPPER, 0.25, 1).astype(np.float32) * (known[rows] == terms)
    votes = advantages[rows] * weights[:, None]
    votes[:, 0] += _NAME_MARGIN * (kinds == UPPER)
    fresh = np.append(True, blocks[1:] != blocks[:-1])
    scores = np.add.reduceat(votes, fresh.nonzero()[0])
    totals = scores.sum(axis=0)
    totals[0] += _PAGE_MARGIN
    scores[:, totals.argmax()] += _BLOCK_MARGIN
    chosen: NDArray[np.intp] = scores.argmax(axis=1)[fresh.cumsum() - 1]
    return chosen


@cache
def _profiles(group: str) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    """Common words in rising order, and how much commoner than `_ABSENT` in each language."""
    columns = []
    for language in group.split():
        bands = list(islice(wordlists.bands("small", language), _BANDS))
        centibels = np.arange(len(bands)).repeat(list(map(len, bands)))
        columns.append((word_hashes(list(chain.from_iterable(bands))), _ABSENT - centibels // 4))
    known = np.unique(np.concatenate([terms for terms, _ in columns]))
    advantages = np.zeros((len(known), len(columns)), np.uint8)
    for column, (terms, values) in enumerate(columns):
        np.maximum.at(advantages[:, column], known.searchsorted(terms), values.astype(np.uint8))
    return known, advantages
