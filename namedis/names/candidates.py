"""Narrow a long list of names down to those that may stand at each place of a page."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from namedis.names.given import other_forms
from namedis.names.index import NameIndex
from namedis.names.inflection import root
from namedis.names.initials import RARE_SURNAME
from namedis.names.page_words import UNCOMMON, PageWords
from namedis.names.pattern import Pattern
from namedis.names.spelling import ATTACHED, spelling, without_attached
from namedis.names.spelt_out import MAX_BEFORE_SURNAME
from namedis.text.characters import UNSPACED
from namedis.text.lexicon import STOP

_FIRST_WITHOUT_CAPITALS = 0x0590
_JOINS, _ENDS_A_NAME = (np.isin(np.arange(256), list(marks)) for marks in (b"-'._+", b",;:|\f"))
_LONGEST_HALF = 5
"""Of a given name that is written as two words, as Xiao Ming is."""

_Roots = Callable[[str], tuple[str, ...]]


def spaced_keys(pattern: Pattern) -> list[tuple[str, str]]:
    """The roots of the surname and of the given name, in each way to write them."""
    given = {root(word) for word in (*pattern.given[:1], pattern.joined_given)}
    # English nicknames are looked up from the page's side, which keeps the index small.
    given |= pattern.nicknames - other_forms(pattern.joined_given)
    return sorted({(way.root, word) for way in pattern.surnames for word in given})


def spaced_candidates(index: NameIndex, words: PageWords) -> Iterator[tuple[int, str]]:
    """Each place that starts as a listed surname does, with the names whose given name is near."""
    if not index or not words.count:
        return
    places, before, after = _name_like(words)
    text, starts, ends = words.text, words.starts, words.ends
    written = [text[starts[place] : ends[place]] for place in places]
    roots = _starts if words.may_inflect else _roots_in_english
    families = {word: [index[key] for key in roots(word) if key in index] for word in set(written)}
    for at, word in enumerate(written):
        if not families[word]:
            continue
        near = [*written[at - before[at] : at], "", *written[at + 1 : at + 1 + after[at]]]
        keys, initials = _given_keys(near, roots)
        initials = initials if words.rarities[places[at]] >= RARE_SURNAME else ()
        for family in families[word]:
            matching = family.keys() & keys
            if initials:
                matching.update([key for key in family if key.startswith(initials)])
            for key in sorted(matching) if matching else ():
                yield from ((places[at], name) for name in family[key])


def _name_like(words: PageWords) -> tuple[list[int], list[int], list[int]]:
    """The places of the words that may be part of a name, and how many of these before and after
    each one could be the rest of it."""
    layout, count = words.layout, words.count
    codes = np.frombuffer(words.text.encode("utf-32-le", "replace"), np.uint32)
    starts = layout.tokens.starts[:count]
    firsts = codes.take(starts)
    chosen = layout.capital[:count] | (firsts >= _FIRST_WITHOUT_CAPITALS)
    chosen[1:] |= chosen[:-1] & _JOINS.take(codes.take(starts[1:] - 1), mode="clip")
    chosen |= _lower_case_names(words, few_capitals=np.count_nonzero(chosen) < count / 50)
    places = (chosen & (layout.tokens.kinds.take(starts) != UNSPACED)).nonzero()[0]
    steps = np.diff(places, prepend=-9, append=count + 9)
    # Between two of the words may stand particles, but no comma and no stop word.
    ended = _ENDS_A_NAME.take(codes.take(layout.tokens.ends.take(places[:-1])), mode="clip")
    stop = (steps[1:-1] > 1) & (layout.rarities.take(places[1:] - 1) == STOP)
    opens = np.append(True, ended | stop | (steps[1:-1] > 3))[: len(places)]
    order = np.arange(len(places))
    before = np.minimum(order - np.maximum.accumulate(order * opens), MAX_BEFORE_SURNAME)
    after = (steps[1:] == 1) * (1 + np.append(steps[2:] == 1, False)[: len(places)])
    return places.tolist(), np.maximum(before, steps[:-1] == 1).tolist(), after.tolist()


def _lower_case_names(words: PageWords, few_capitals: bool) -> NDArray[np.bool_]:
    """Pairs of uncommon words; or, in a page that does without capitals, every word."""
    rarities = words.layout.rarities[: words.count]
    if few_capitals:
        return np.ones(words.count, bool)
    rare, fairly_rare = rarities >= UNCOMMON + 15, rarities >= UNCOMMON - 15
    pairs = (rare[:-1] & fairly_rare[1:]) | (fairly_rare[:-1] & rare[1:])
    pairs &= ~words.layout.capital[1 : words.count]
    return np.append(pairs, False) | np.append(False, pairs)


def _given_keys(near: list[str], roots: _Roots) -> tuple[set[str], tuple[str, ...]]:
    """The index's keys for the words around a surname, and the initials among those words."""
    keys, initials, previous = {""}, [], ""
    for word in near:
        if word:
            keys.update(roots(word), _nicknames(word))
            if len(word) < 4 and word.isupper():
                initials.append(spelling(word)[:1])
                keys.add(initials[-1])
            elif 1 < len(previous) <= _LONGEST_HALF >= len(word):
                keys.update(roots(previous + word))
        previous = word
    return keys, tuple(initials)


@lru_cache(maxsize=2**14)
def _starts(written: str) -> tuple[str, ...]:
    """Every start of a word's spelling. One is the root of any name that the word is a case of."""
    word = spelling(written)
    forms = [word, *without_attached(word)] if word[:1] in ATTACHED else [word]
    return tuple(form[:size] for form in forms for size in range(1, len(form) + 1))


@lru_cache(maxsize=2**14)
def _roots_in_english(written: str) -> tuple[str, ...]:
    """A name has no other cases here, so the word's root is the name's; or else its initial."""
    word = spelling(written)
    return (root(word), word[:1]) if word.isascii() else _starts(written)


@lru_cache(maxsize=2**14)
def _nicknames(written: str) -> tuple[str, ...]:
    """With the word itself, which a name may have in quotes."""
    word = spelling(written)
    return (word, *map(root, other_forms(word)))
