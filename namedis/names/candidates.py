"""Narrow a long list of names down to those that may stand at each place of a page."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import islice

from namedis.names.given import other_forms
from namedis.names.index import NameIndex
from namedis.names.inflection import root
from namedis.names.initials import RARE_SURNAME
from namedis.names.name_like import name_like
from namedis.names.page_words import PageWords
from namedis.names.pattern import Pattern
from namedis.names.sieve import MAX_HALF, Sieve
from namedis.names.spelling import ATTACHED, spelling, without_attached
from namedis.names.spelt_out import BEFORE_GIVEN

_MOST_PLACES = 20_000

_Roots = Callable[[str], tuple[str, ...]]


class SpacedNames:
    """Names in scripts with spaces, filed by the roots of their surname and their given name."""

    def __init__(self) -> None:
        self._index = NameIndex()
        self._sieve = Sieve()

    def add(self, name: str, pattern: Pattern) -> bool:
        """Whether the name was new."""
        self._sieve.add(pattern)
        return self._index.add(_keys(pattern), name)

    def remove(self, name: str, pattern: Pattern) -> bool:
        """Whether the name was there."""
        return self._index.remove(_keys(pattern), name)

    def candidates(self, words: PageWords) -> Iterator[tuple[int, str]]:
        """Each place where a listed surname may stand, with the names whose given name is near."""
        if not self._index or not words.count:
            return
        found, tokens = name_like(words.layout), words.layout.tokens
        bounds = (edges.take(found.places).tolist() for edges in (tokens.starts, tokens.ends))
        written = list(map(words.text.__getitem__, map(slice, *bounds)))
        places, firsts, ends = (column.data for column in found)
        roots: _Roots = _starts
        likely: Iterable[tuple[int, Iterable[int]]] = enumerate(map(range, firsts, ends))
        if not words.may_inflect:
            roots, likely = _roots_in_english, self._sieve.likely(words.layout, found, written)
        for at, around in islice(likely, _MOST_PLACES):
            if families := [self._index[key] for key in roots(written[at]) if key in self._index]:
                near = _possible_given(written, at, around)
                telling = words.rarities[places[at]] >= RARE_SURNAME
                yield from ((places[at], name) for name in _named(families, near, roots, telling))


def _keys(pattern: Pattern) -> list[tuple[str, str]]:
    given = {root(word) for word in (*pattern.given[:1], pattern.joined_given)}
    # English nicknames are looked up from the page's side, which keeps the index small.
    given |= pattern.nicknames - other_forms(pattern.joined_given)
    return sorted({(way.root, word) for way in pattern.surnames for word in given})


def _possible_given(
    written: list[str], surname: int, around: Iterable[int]
) -> Iterator[tuple[str, str]]:
    """The words round a surname with which its given name may start, each with the next word."""
    for at in around:
        if at != surname and (at <= surname + 1 or spelling(written[at - 1]) in BEFORE_GIVEN):
            yield written[at], "" if at + 1 in (surname, len(written)) else written[at + 1]


def _named(
    families: list[dict[str, tuple[str, ...]]],
    near: Iterable[tuple[str, str]],
    roots: _Roots,
    by_initial: bool,
) -> Iterator[str]:
    """The names of these surnames whose given name may be among the words near by."""
    keys, initials = {""}, []
    for word, following in near:
        keys.update(roots(word), _nicknames(word))
        if len(word) < 4 and word.isupper():
            initials.append(spelling(word)[:1])
        elif following and max(len(word), len(following)) <= MAX_HALF:
            keys.update(roots(word + following))
    for family in families:
        matching = family.keys() & keys
        if initials and by_initial:
            matching.update([key for key in family if key[:1] in initials])
        for key in sorted(matching):
            yield from family[key]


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
