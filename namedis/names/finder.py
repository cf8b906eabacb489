"""Find a name in a page, in the forms that people write it."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from namedis.names.forms import make_form, middle_initials
from namedis.names.grammar import likely_mention_at, mention_at
from namedis.names.inflection import SCRIPTS, root
from namedis.names.keyed_page import KeyedPage, keyed_page
from namedis.names.look_alikes import is_a_woman
from namedis.names.normal import normalise_name
from namedis.names.page_words import FULL, Mention, PageWords
from namedis.names.pattern import Pattern, Reading, pattern_of
from namedis.names.romanising import LATIN, script_of
from namedis.names.spelling import spelling
from namedis.names.surroundings import first_title, suffixes_after
from namedis.names.syllabic import WordPair, pair_closeness
from namedis.names.unspaced import occurrences
from namedis.pages.layout import Layout
from namedis.text.tokens import term_hash, word_terms

_READ_IN_FULL = 8

_Found = dict[int, tuple[Reading, Mention]]
"""The mentions by the place of their surname's last word."""


class Mentions(Struct, frozen=True, eq=False):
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
        return middle_initials(self.form)[:1]


def find_mentions(layout: Layout, name: str) -> Mentions:
    """Find a name in any script. Its surname after another given name is a relative's."""
    page, pattern = keyed_page(layout), pattern_of(name)
    words, tokens, unspaced = page.words, layout.tokens, dict[tuple[int, int], float]()
    spelt = [_as_spelt(words, reading) for reading in pattern.readings]
    found = _collected(words, pattern, spelt, False) if (plain := _is_plain(words, name)) else {}
    if not any(mention.kind for _, mention in found.values()):
        heard = list(map(partial(_by_sound, page), pattern.readings, spelt))
        found = found if plain and heard == spelt else _collected(words, pattern, heard, True)
        unspaced = _unspaced(page, pattern)
    rows, written, suffixes, closeness = [], [], [], 0.0
    for place, (reading, mention) in found.items():
        end = place + 1
        for last in (place, mention.last) if mention.last > place else (place,):
            if last + 1 >= end:
                later, end = suffixes_after(words, last)
                suffixes += later
        rows.append((place, first_title(words, mention.first), end, mention.kind))
        closeness = max(closeness, mention.closeness * reading.closeness)
        if mention.kind == FULL:
            written.append((words.starts[mention.first], words.ends[mention.last]))
    # Every word that is in the name or in a mention is the name's own, wherever else it stands.
    terms = {term for word in normalise_name(name).split() for term in word_terms(word)}
    at = tokens.terms.data
    for _, first, end, _ in rows:
        terms.update(at[first:end])
    covered = []
    for (start, end), close in unspaced.items():
        first, stop = tokens.starts.searchsorted((start, end)).tolist()
        # The pair of characters that ends in the name's first one is part of the name too.
        covered.append(slice(tokens.ends.searchsorted(start, "right"), stop))
        if 0 <= (first := min(first, stop - 1)) < layout.words:
            rows.append((first, first, stop, FULL))
            terms.update(at[first:stop])
            written.append((start, end))
            closeness = max(closeness, close)
    table, own = np.array(sorted(rows), np.intp).reshape(-1, 4), _among(tokens.terms, terms)
    for part in covered:
        own[part] = True
    places, kinds, counts = table[:, 0], table[:, 3], dict[str, int]()
    for start, end in sorted(written):
        text = " ".join(words.text[start:end].split())
        counts[text] = counts.get(text, 0) - 1
    return Mentions(
        places,
        places[kinds == FULL],
        table[:, 1:3],
        own,
        places[kinds > 0],
        _form(words, found.values(), suffixes),
        tuple(sorted(counts, key=counts.__getitem__)),
        next(iter(counts), ""),
        int(closeness * 100 + 0.5) / 100,
    )


def _is_plain(words: PageWords, name: str) -> bool:
    """Whether name and page are in Latin letters, with no case endings. Most such need no keys."""
    main = next(iter(words.layout.languages.values()), None)
    latin = main is None or script_of(words.written(main[0])) == LATIN
    return latin and words.cases == SCRIPTS and name.isascii()


def _as_spelt(words: PageWords, reading: Reading) -> list[int]:
    """The places of the surname's last word, in any letter case and with any accents."""
    terms = {term_hash(way.words[-1]) for way in reading.surnames}
    return list(_among(words.layout.tokens.terms[: words.count], terms).nonzero()[0].tolist())


def _by_sound(page: KeyedPage, reading: Reading, spelt: list[int]) -> list[int]:
    """Those places, and the ones where it may be in another case, spelling or script."""
    surnames = {way.words[-1] for way in reading.surnames}
    spots = (spot for each in surnames for spot in page.spots_like(each, reading.romanised))
    return sorted({*spelt, *(spot for spot in spots if isinstance(spot, int))})


def _collected(
    words: PageWords, pattern: Pattern, places: list[list[int]], by_sound: bool
) -> _Found:
    """The mentions of each reading at its places."""
    found = _Found()
    for number, reading in enumerate(pattern.readings):
        mentions = dict(_mentions(words, reading, places[number]))
        roots: tuple[str, ...] = ("",)
        if by_sound and is_a_woman(words, reading, mentions.values()):
            continue
        if by_sound or number:
            # A surname alone counts only if it is the name's own, or the page has it in full too.
            in_full = {
                root(words.spelt(at))[:4] for at, mention in mentions.items() if mention.kind
            }
            roots = (
                *in_full,
                *(root(spelling(w.words[-1])) for w in reading.surnames if not number),
            )
        for place, mention in mentions.items():
            counts = mention.kind or words.spelt(place).startswith(roots)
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


def _unspaced(page: KeyedPage, pattern: Pattern) -> dict[tuple[int, int], float]:
    """The offsets and closeness of each mention in a script without spaces."""
    if pattern.unspaced and (found := list(occurrences(page.words.text, pattern.unspaced))):
        return dict.fromkeys(found, 1.0)
    best: dict[int, tuple[float, int]] = {}
    for reading in pattern.readings if page.pairs else ():
        for way in reading.surnames:
            for pair in page.spots_like(way.words[-1], reading.romanised):
                if isinstance(pair, WordPair) and (close := pair_closeness(reading, pair)):
                    best[pair.start] = max(best.get(pair.start, (0.0, 0)), (close, pair.end))
    return {(start, end): close for start, (close, end) in best.items()}


def _form(words: PageWords, found: Iterable[tuple[Reading, Mention]], suffixes: list[str]) -> str:
    """What the mentions add to the name."""
    middles, given_names = set[tuple[str, ...]](), set[str]()
    for reading, mention in found:
        as_given = mention.closeness == 1 and not mention.middle and not reading.initial_only
        if as_given or not mention.given:
            continue
        middle = [words.written(place).lower() for place in mention.middle]
        given = words.run_together(mention.given.start, mention.given.stop)
        if not mention.spelt_out:
            # "MJ Novak" has the middle initial in one word with the first. "J.-L. Roy" has none.
            letters = [letter.lower() for letter in given if letter.isupper()]
            middle = [*letters, *middle][len(reading.given) :]
        elif (spelling(given) in map(spelling, [*reading.givens][1:])) != reading.initial_only:
            # It says more than the name's own: Mengshi for M., or Christine for Chris.
            given = spelling(given)
            given_names.add(f"{root(given)}-" if words.inflects(given) else given)
        middles.add(tuple(middle))
    adds = any(middles) or given_names or suffixes
    return make_form(middles, given_names, suffixes) if adds else ""


def _among(terms: NDArray[np.uint32], few: Collection[int]) -> NDArray[np.bool_]:
    """`np.isin` for a handful of terms, at a fraction of its cost."""
    if not 0 < len(few) < 30:
        return np.isin(terms, list(few))
    first, *others = few
    found: NDArray[np.bool_] = terms == first
    for term in others:
        found |= terms == term
    return found
