"""Find a name in a page, in the forms that people write it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from namedis.names.affixes import first_title, suffixes_after
from namedis.names.grammar import likely_mention_at, mention_at
from namedis.names.mention import FULL, Mention
from namedis.names.normal import normalise_name
from namedis.names.page_form import PageForm
from namedis.names.page_words import PageWords
from namedis.names.pattern import Pattern, pattern_of
from namedis.names.surnames import among, surname_places
from namedis.names.unspaced import occurrences
from namedis.pages.layout import Layout
from namedis.text.tokens import tokenise

_READ_IN_FULL = 8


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

    @property
    def named(self) -> bool:
        """Whether some mention has more than the surname."""
        return bool(len(self.telling))

    @property
    def middle(self) -> str:
        """The first middle initial, if the mentions agree on it."""
        return self.form.partition(";")[0][:1]


def find_mentions(layout: Layout, name: str) -> Mentions:
    """Find a name. Its surname after another given name is a relative's, and does not count."""
    pattern = pattern_of(name)
    if pattern.unspaced:
        return _unspaced_mentions(layout, pattern.unspaced)
    words = PageWords(layout)
    form, rows, written = PageForm(words, pattern), [], []
    for place, mention in _mentions(words, pattern):
        suffixes, end = suffixes_after(words, place)
        if mention.last >= end:
            later, end = suffixes_after(words, mention.last)
            suffixes += later
        rows.append((place, first_title(words, mention.first), end, mention.kind))
        form.add(mention, suffixes)
        if mention.kind == FULL:
            written.append(words.text[words.starts[mention.first] : words.ends[mention.last]])
    table = np.array(rows, np.intp).reshape(-1, 4)
    places, kinds, own = table[:, 0], table[:, 3], _own_words(layout, name, rows)
    full, telling = places[kinds == FULL], places[kinds > 0]
    spans, first = table[:, 1:3], written[0] if written else ""
    return Mentions(places, full, spans, own, telling, str(form), _commonest(written), first)


def _mentions(words: PageWords, pattern: Pattern) -> Iterator[tuple[int, Mention]]:
    """Once a page has shown how it writes the name, the rest of it gets a quicker look."""
    named, before = 0, set[str]()
    for count, place in enumerate(surname_places(words, pattern.roots) if pattern.roots else ()):
        if count >= _READ_IN_FULL and named > 1:
            mention = likely_mention_at(words, pattern, place, before)
        elif mention := mention_at(words, pattern, place):
            named += bool(mention.given)
            before.add(words.written(place - 1))
        if mention:
            yield place, mention


def _own_words(
    layout: Layout, name: str, rows: list[tuple[int, int, int, int]]
) -> NDArray[np.bool_]:
    """Every word that is in the name or in a mention, wherever else it stands."""
    terms = layout.tokens.terms
    at, own = terms.data, set(_name_terms(name))
    for _, first, end, _ in rows:
        own.update(at[first:end])
    return among(terms, list(own)) if 0 < len(own) < 30 else np.isin(terms, list(own))


@lru_cache(maxsize=4096)
def _name_terms(name: str) -> frozenset[int]:
    return frozenset(tokenise(normalise_name(name)).terms.tolist())


def _commonest(mentions: list[str]) -> tuple[str, ...]:
    distinct = list(dict.fromkeys(mentions))
    if len(distinct) > 1:
        distinct.sort(key=Counter(mentions).__getitem__, reverse=True)
    return tuple([" ".join(text.split()) for text in distinct])


def _unspaced_mentions(layout: Layout, key: str) -> Mentions:
    tokens = layout.tokens
    found = list(occurrences(tokens.text, key))
    offsets = np.array(found, np.intp).reshape(-1, 2)
    spans = tokens.starts.searchsorted(offsets)
    own = np.zeros(len(tokens), bool)
    # The pair of characters that ends in the name's first one is part of the name too.
    for first, end in zip(
        tokens.ends.searchsorted(offsets[:, 0], "right"), spans[:, 1], strict=True
    ):
        own[first:end] = True
    spans[:, 0] = np.minimum(spans[:, 0], spans[:, 1] - 1)
    spans = spans[(spans[:, 0] >= 0) & (spans[:, 0] < layout.words)]
    places = spans[:, 0].copy()
    written = [tokens.text[start:end] for start, end in found]
    return Mentions(places, places, spans, own, places, "", _commonest(written), *written[:1])
