"""Find a name in a page, in the forms that people write it."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from namedis.names.coincidence import is_coincidence, rarity_of
from namedis.names.comparison import given_fit, surname_fit, together
from namedis.names.forms import make_form
from namedis.names.gender import is_a_woman, may_be_a_woman
from namedis.names.grammar import (
    FULL,
    Mention,
    likely_mention_at,
    mention_at,
)
from namedis.names.index import NameIndex
from namedis.names.inflection import SCRIPTS, fit, root
from namedis.names.keyed_page import KeyedPage, keyed_page
from namedis.names.normal import normalise_name
from namedis.names.page_words import HYPHEN, PageWords
from namedis.names.pattern import Pattern, Reading, pattern_of, surname_roots
from namedis.names.sounds import (
    LATIN,
    far_keys,
    near_initials,
    near_key,
    near_keys,
    same_initial,
    script_of,
)
from namedis.names.spelling import spelling, written_as
from namedis.names.surroundings import first_title, suffixes_after
from namedis.names.unspaced import WordPair, occurrences
from namedis.pages.layout import Layout
from namedis.text.lexicon import UNLISTED
from namedis.text.tokens import tokenise

_READ_IN_FULL = 8
_AFTER_FIRST = {"a": "ae", "o": "e", "u": "e", "d": "j"}
"""Second letters that a spelling leaves out, as the e of "Oezil"."""
_HOMOPHONES = 0.85
"""The closeness of a name to Chinese characters that are read as it."""
_SURE = 0.88
"""The closeness that a name of one word needs."""


@dataclass(frozen=True, slots=True, eq=False)
class Mentions:
    """Where the name is. Places are counted in words."""

    places: NDArray[np.intp]
    """The surname of every mention: in full, with an initial ("Novak, M."), or alone."""
    full: NDArray[np.intp]
    """Those of the places that have the given name: "Maria J. Novak", "Novak, Maria"."""
    spans: NDArray[np.intp]
    """For each place, the mention's first word and the one after its last, titles included."""
    own: NDArray[np.bool_]
    """For each word of the page, whether it belongs to some form of the name."""
    telling: NDArray[np.intp]
    """Those of the places that have the given name or its initial."""
    form: str = ""
    """What the mentions add to the name, for `forms.conflict`."""
    written: tuple[str, ...] = ()
    """The full mentions as the page writes them, without title and suffix, commonest first."""
    first: str = ""
    """The first of those in the page."""
    closeness: float = 0.0
    """How closely the best mention spells the name: 1 as given, and 0 if the name is not there."""

    @property
    def named(self) -> bool:
        """Whether some mention has more than the surname."""
        return bool(len(self.telling))

    @property
    def middle(self) -> str:
        """The first middle initial, if the mentions agree on it."""
        return self.form.partition(";")[0][:1]


def find_mentions(layout: Layout, name: str) -> Mentions:
    """Find a name in any script. Its surname after another given name is a relative's."""
    page, pattern = keyed_page(layout), pattern_of(name)
    words = page.words
    is_latin = _is_latin(words, name)
    found = _collected(words, pattern, ()) if is_latin else {}
    if not any(mention.kind for _, mention in found.values()):
        by_sound = _places_by_sound(page, name, pattern)
        if not is_latin or not found.keys() >= set(by_sound):
            found = _collected(words, pattern, by_sound)
    form, rows, written, closeness = _Form(words), [], [], 0.0
    for place, (reading, mention) in sorted(found.items()):
        suffixes, end = suffixes_after(words, place)
        if mention.last >= end:
            later, end = suffixes_after(words, mention.last)
            suffixes += later
        rows.append((place, first_title(words, mention.first), end, mention.kind))
        form.add(reading, mention, suffixes)
        closeness = max(closeness, mention.closeness * reading.closeness)
        if mention.kind == FULL:
            written.append((words.starts[mention.first], words.ends[mention.last]))
    unspaced = _unspaced(page, name, pattern)
    for (start, end), close in unspaced.items():
        first, stop = _words_between(layout, start, end)
        if 0 <= first < layout.words:
            rows.append((first, first, stop, FULL))
            written.append((start, end))
            closeness = max(closeness, close)
    table = np.array(sorted(rows), np.intp).reshape(-1, 4)
    places, kinds, own = table[:, 0], table[:, 3], _own_words(layout, name, rows)
    for start, end in unspaced:
        # The pair of characters that ends in the name's first one is part of the name too.
        own[
            layout.tokens.ends.searchsorted(start, "right") : layout.tokens.starts.searchsorted(end)
        ] = True
    texts = [" ".join(words.text[start:end].split()) for start, end in sorted(written)]
    return Mentions(
        places,
        places[kinds == FULL],
        table[:, 1:3],
        own,
        places[kinds > 0],
        str(form),
        tuple(text for text, _ in Counter(texts).most_common()),
        texts[0] if texts else "",
        round(closeness, 2),
    )


def is_named_at(page: KeyedPage, name: str, spot: int | WordPair) -> bool | None:
    """Whether a name is there with more than its surname. None if only the whole page can tell."""
    for reading in pattern_of(name).readings:
        if isinstance(spot, WordPair):
            if _pair_closeness(reading, spot):
                return True
        elif (mention := mention_at(page.words, reading, spot)) and mention.kind:
            return None if may_be_a_woman(page.words, reading, mention) else True
    return False


class _Form:
    """What the mentions so far add to the name. `str` gives the stored form."""

    def __init__(self, words: PageWords) -> None:
        self._words = words
        self._middles: set[tuple[str, ...]] = set()
        self._given_names: set[str] = set()
        self._suffixes: set[str] = set()

    def add(self, reading: Reading, mention: Mention, suffixes: list[str]) -> None:
        words = self._words
        self._suffixes.update(suffixes)
        if not mention.given:
            return
        middle = [words.written(place).lower() for place in mention.middle]
        given = words.run_together(mention.given.start, mention.given.stop)
        if not mention.spelt_out:
            # "MJ Novak" has the middle initial in one word with the first. "J.-L. Roy" has none.
            letters = [letter.lower() for letter in given if letter.isupper()]
            middle = [*letters, *middle][len(reading.given) :]
        elif (spelling(given) in map(spelling, [*reading.givens][1:])) != reading.initial_only:
            # It says more than the name's own: Mengshi for M., or Christine for Chris.
            given = spelling(given)
            self._given_names.add(f"{root(given)}-" if words.inflects(given) else given)
        self._middles.add(tuple(middle))

    def __str__(self) -> str:
        if not (any(self._middles) or self._given_names or self._suffixes):
            return ""
        return make_form(self._middles, self._given_names, self._suffixes)


_Found = dict[int, tuple[Reading, Mention]]
"""The mentions by the place of their surname's last word."""


def _is_latin(words: PageWords, name: str) -> bool:
    """Whether the name and the page are. A page that has such a name as spelt needs no keys."""
    main = next(iter(words.layout.languages.values()), None)
    return script_of(name.partition(" ")[0]) == LATIN and (
        main is None or script_of(words.written(main[0])) == LATIN
    )


def _places_by_sound(page: KeyedPage, name: str, pattern: Pattern) -> list[int]:
    """The places of the words that may be the surname in another script or romanisation."""
    words = page.words
    if not (name.isascii() and words.is_latin and words.cases == SCRIPTS):
        return [place for each in pattern.readings for place in _keyed_places(page, each)]
    # With one script and no case endings, only the words with the right initial need keys.
    keys, initials = _near_keys(pattern.readings)
    tokens, places = words.layout.tokens, []
    opening = _among(tokens.values.take(tokens.starts[: words.count]), initials)
    for first in (opening & words.layout.capital[: words.count]).nonzero()[0].tolist():
        for last in range(first, first + 3):
            if not keys.isdisjoint(near_key(words.run_together(first, last + 1))):
                places.append(last)
            if (words.gap(last) != HYPHEN and words.spelt(first)[:3] != "abd") or not words.joined(
                last
            ):
                break
    return places


def _keyed_places(page: KeyedPage, reading: Reading) -> list[int]:
    surnames = {way.words[-1] for way in reading.surnames}
    places = page.places_keyed({key for s in surnames for key in near_keys(s, reading.romanised)})
    if page.scripts - {reading.script}:
        places += page.places_keyed({key for s in surnames for key in far_keys(s)}, reading.script)
    return places


@lru_cache(maxsize=1024)
def _near_keys(readings: tuple[Reading, ...]) -> tuple[set[str], list[int]]:
    """The near keys of a name's surnames, and the `Tokens.values` of their possible initials."""
    keys, initials = set[str](), set[str]()
    for reading in readings:
        for word in (way.words[-1] for way in reading.surnames if way.words[-1].isascii()):
            keys |= near_keys(word, reading.romanised)
            initials.update(near_initials(word[0]) if reading.respelt else word[0])
    return keys, _values("".join(sorted(initials)))


@lru_cache(maxsize=512)
def _index_of(name: str) -> NameIndex:
    index = NameIndex()
    index.add(name, pattern_of(name))
    return index


def _collected(words: PageWords, pattern: Pattern, by_sound: Collection[int]) -> _Found:
    """A surname alone counts only if it is the name's own, or the page also has it in full."""
    found: _Found = {}
    for number, reading in enumerate(pattern.readings):
        places = _starting_with(words, surname_roots(reading.surnames))
        mentions = dict(_mentions(words, reading, sorted({*places, *by_sound})))
        if not mentions or is_a_woman(words, reading, mentions.values()):
            continue
        in_full = {
            root(words.spelt(place))[:4] for place, mention in mentions.items() if mention.kind
        }
        roots = surname_roots(reading.surnames) if not number else ()
        for place, mention in mentions.items():
            counts = mention.kind or words.spelt(place).startswith((*roots, *in_full))
            if counts and (place not in found or mention.kind > found[place][1].kind):
                found[place] = reading, mention
    return found


def _mentions(
    words: PageWords, reading: Reading, places: list[int]
) -> Iterator[tuple[int, Mention]]:
    """Once a page has shown how it writes the name, the rest of it gets a quicker look."""
    named, before = 0, set[str]()
    for count, place in enumerate(places):
        if count >= _READ_IN_FULL and named > 1:
            mention = likely_mention_at(words, reading, place, before)
        elif mention := mention_at(words, reading, place):
            named += bool(mention.given)
            before.add(words.written(place - 1))
        if mention:
            yield place, mention


def _unspaced(page: KeyedPage, name: str, pattern: Pattern) -> dict[tuple[int, int], float]:
    """The offsets and closeness of each mention in a script without spaces."""
    text, found = page.words.text, dict[tuple[int, int], float]()
    if pattern.unspaced:
        found = dict.fromkeys(occurrences(text, pattern.unspaced), 1.0)
    if found or page.words.is_latin or not page.pairs:
        return found
    best: dict[int, tuple[float, int]] = {}
    for _, pair in _index_of(name).candidates(page):
        if isinstance(pair, WordPair):
            close = max(_pair_closeness(reading, pair) for reading in pattern.readings)
            best[pair.start] = max(best.get(pair.start, (0.0, 0)), (close, pair.end))
    return {(start, end): close for start, (close, end) in best.items() if close}


def _pair_closeness(reading: Reading, pair: WordPair) -> float:
    """How closely two words in a syllabic script spell a name that is in another script."""
    script = script_of(pair.surname)
    if bool(pair.given) != bool(reading.given) or script == script_of(reading.plain or "a"):
        return 0.0
    ways = ["".join(way.words) for way in reading.surnames if not way.partial]
    if pair.unspaced:
        return _eastern_closeness(reading, ways, pair)
    surname = max(surname_fit(reading, way, pair.surname, 0) for way in ways)
    if not pair.given:
        sure = surname.closeness >= _SURE and not is_coincidence(
            "", pair.surname, surname.closeness
        )
        return surname.closeness * sure
    own = (
        *reading.inner,
        *reading.given[1:],
        *(w for way in reading.surnames for w in way.words[:-1]),
    )
    if not all(any(_stands_for(word, each) for word in own) for each in pair.middle):
        return 0.0
    givens = (pair.given, pair.given + "".join(pair.middle[:1]))
    close = together(max(given_fit(reading, each, 0) for each in givens), surname)
    return 0.0 if is_coincidence(pair.given, pair.surname, close, reading.known) else close


def _eastern_closeness(reading: Reading, ways: list[str], pair: WordPair) -> float:
    """Of a Chinese or Korean name. Their syllables are short, so a small difference counts."""
    given = given_fit(reading, pair.given, 0).closeness
    if script_of(pair.surname) == "han":
        return _HOMOPHONES * (pair.surname in ways and given >= 0.99)
    if pair.surname in ways:
        return (1 + given) / 2 if given >= 0.82 else 0.0
    if not any(script_of(way) == "han" for way in ways):
        return 0.0
    if rarity_of(pair.surname + pair.given) < UNLISTED:
        return 0.0
    close = min(given, fit(ways[0], pair.surname, 0).closeness)
    return close if close >= 0.85 or (close >= 0.8 and pair.end - pair.start > 2) else 0.0


def _stands_for(word: str, written: str) -> bool:
    return same_initial(word, written) if len(word) == 1 else bool(fit(word, written, 0).cases)


def _words_between(layout: Layout, start: int, end: int) -> tuple[int, int]:
    first, stop = layout.tokens.starts.searchsorted((start, end)).tolist()
    return min(first, stop - 1), stop


def _starting_with(words: PageWords, roots: tuple[str, ...]) -> list[int]:
    """The words that start with one of the roots. Arrays pick those with its first two letters."""
    tokens, text, starts, ends = words.layout.tokens, words.text, words.starts, words.ends
    firsts, seconds = _opening_letters(roots)
    places = _among(tokens.values.take(tokens.starts[: words.count]), firsts).nonzero()[0]
    if seconds and len(places) > 8:
        places = places[_among(tokens.values.take(tokens.starts.take(places) + 1), seconds)]
    return [p for p in places.tolist() if spelling(text[starts[p] : ends[p]]).startswith(roots)]


@lru_cache(maxsize=4096)
def _opening_letters(roots: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """The `Tokens.values` of the possible first letters, and of the second if they are Latin."""
    seconds = ""
    if all(each.isascii() and len(each) > 1 for each in roots):
        for each in roots:
            # Þ is one letter for "th".
            seconds += each[1 : 2 + each.startswith("th")] + _AFTER_FIRST.get(each[0], "")
    return _values("".join(each[:1] for each in roots)), _values(seconds)


@lru_cache(maxsize=1024)
def _values(letters: str) -> list[int]:
    """Of letters and of those spelt as them. Archaic ones are left out, as each costs a pass."""
    others = "".join(written_as().get(letter, "") for letter in set(letters))
    usual = [each for each in others if each in "ÆŒÞÐ" or "\u0386" <= each < "\u0700"]
    tokens = tokenise(" ".join([*letters, *usual]))
    return sorted(set(tokens.values[tokens.starts].tolist()))


def _among(values: NDArray[np.uint32], few: list[int]) -> NDArray[np.bool_]:
    """`np.isin` for a handful of values, at a fraction of its cost."""
    if not 0 < len(few) < 30:
        return np.isin(values, few)
    found: NDArray[np.bool_] = values == few[0]
    for value in few[1:]:
        found |= values == value
    return found


def _own_words(
    layout: Layout, name: str, rows: list[tuple[int, int, int, int]]
) -> NDArray[np.bool_]:
    """Every word that is in the name or in a mention, wherever else it stands."""
    terms = layout.tokens.terms
    at, own = terms.data, set(_name_terms(name))
    for _, first, end, _ in rows:
        own.update(at[first:end])
    return _among(terms, list(own))


@lru_cache(maxsize=4096)
def _name_terms(name: str) -> frozenset[int]:
    return frozenset(tokenise(normalise_name(name)).terms.tolist())
