"""Find a name in a page, in the forms that people write it."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from namedis.names.affixes import first_title, suffixes_after
from namedis.names.grammar import mention_at
from namedis.names.mention import FULL
from namedis.names.normal import normalise_name
from namedis.names.page_form import PageForm
from namedis.names.page_words import PageWords
from namedis.names.pattern import pattern_of
from namedis.names.surnames import surname_places
from namedis.names.unspaced import occurrences
from namedis.pages.layout import Layout
from namedis.text.tokens import tokenise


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
    places, telling, full, spans, written, form = [], [], [], [], [], PageForm(words, pattern)
    for place in surname_places(words, pattern.roots) if pattern.roots else ():
        if mention := mention_at(words, pattern, place):
            suffixes, end = suffixes_after(words, place)
            if mention.last >= end:
                later, end = suffixes_after(words, mention.last)
                suffixes += later
            places.append(place)
            spans.append((first_title(words, mention.first), end))
            form.add(mention, suffixes)
            if mention.kind:
                telling.append(place)
            if mention.kind == FULL:
                full.append(place)
                written.append(words.text[words.starts[mention.first] : words.ends[mention.last]])
    return Mentions(
        np.array(places, np.intp),
        np.array(full, np.intp),
        np.array(spans, np.intp).reshape(-1, 2),
        _own_words(layout, name, spans),
        np.array(telling, np.intp),
        str(form),
        _commonest(written),
    )


def _own_words(layout: Layout, name: str, spans: list[tuple[int, int]]) -> NDArray[np.bool_]:
    """Every word that is in the name or in a mention, wherever else it stands."""
    terms = layout.tokens.terms
    at = terms.data
    own = _name_terms(name).union(*[at[first:end] for first, end in spans])
    if len(own) > 30:
        return np.isin(terms, list(own))
    found: NDArray[np.bool_] = (terms == np.array(list(own), np.uint32)[:, None]).any(axis=0)
    return found


@lru_cache(maxsize=4096)
def _name_terms(name: str) -> frozenset[int]:
    return frozenset(tokenise(normalise_name(name)).terms.tolist())


def _commonest(mentions: list[str]) -> tuple[str, ...]:
    if len(set(mentions)) > 1:
        mentions = [text for text, _ in Counter(mentions).most_common()]
    return tuple(" ".join(text.split()) for text in dict.fromkeys(mentions))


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
    written = _commonest([tokens.text[start:end] for start, end in found])
    return Mentions(places, places, spans, own, places, "", written)
