"""Find a name in a page, in the forms that people write it."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from namedis.names.affixes import first_title, suffixes_after
from namedis.names.grammar import mention_at
from namedis.names.mention import Kind
from namedis.names.normal import normalise_name
from namedis.names.page_form import PageForm
from namedis.names.page_words import PageWords
from namedis.names.pattern import Pattern, pattern_of
from namedis.names.spelling import ATTACHED, spelling, without_attached, written_as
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
    named: bool
    """Some mention has the given name or its initial."""
    form: str = ""
    """What the mentions add to the name, for `forms.conflict`."""
    written: tuple[str, ...] = ()
    """The full mentions as the page writes them, without title and suffix, commonest first."""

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
    places, full, spans, written, form = [], [], [], [], PageForm(words, pattern)
    for place in _surname_places(words, pattern):
        if mention := mention_at(words, pattern, place):
            suffixes, end = suffixes_after(words, place)
            if mention.last >= end:
                later, end = suffixes_after(words, mention.last)
                suffixes += later
            places.append(place)
            spans.append((first_title(words, mention.first), end))
            form.add(mention, suffixes)
            if mention.kind == Kind.FULL:
                full.append(place)
                written.append(words.text[words.starts[mention.first] : words.ends[mention.last]])
    return Mentions(
        np.array(places, np.intp),
        np.array(full, np.intp),
        np.array(spans, np.intp).reshape(-1, 2),
        _own_words(layout, name, spans),
        form.named,
        str(form),
        _commonest(written),
    )


def _surname_places(words: PageWords, pattern: Pattern) -> list[int]:
    """The words that start as the surname does. Arrays pick those with its first letter."""
    tokens, roots = words.layout.tokens, tuple(surname.root for surname in pattern.surnames)
    if not roots:
        return []
    firsts = tokens.values.take(tokens.starts[: words.count])
    places = (firsts == _first_letters(roots)).any(axis=0).nonzero()[0].tolist()
    text, starts, ends = words.text, words.starts, words.ends
    if "\u05d0" <= roots[0] < "\u0700":
        return [place for place in places if _has_root(words.spelt(place), roots)]
    return [p for p in places if spelling(text[starts[p] : ends[p]]).startswith(roots)]


def _has_root(word: str, roots: tuple[str, ...]) -> bool:
    return any(bare.startswith(roots) for bare in (word, *without_attached(word)))


@lru_cache(maxsize=4096)
def _first_letters(roots: tuple[str, ...]) -> NDArray[np.uint32]:
    """A column of the `Tokens.values` of the letters that a surname may start with."""
    letters = "".join(word[0] for word in roots) + ATTACHED * ("\u05d0" <= roots[0] < "\u0700")
    return np.array(sorted({value for letter in letters for value in _values(letter)}), np.uint32)[
        :, None
    ]


@lru_cache(maxsize=1024)
def _values(letter: str) -> list[int]:
    """Of the letter and its accented forms. Archaic forms are left out, since each costs a pass."""
    usual = [c for c in written_as().get(letter, "") if c in "ÆŒÞÐ" or "\u0386" <= c < "\u0700"]
    tokens = tokenise(" ".join([letter, *usual]))
    values: list[int] = tokens.values[tokens.starts].tolist()
    return values


def _own_words(layout: Layout, name: str, spans: list[tuple[int, int]]) -> NDArray[np.bool_]:
    """Every word that is in the name or in a mention, wherever else it stands."""
    terms = layout.tokens.terms
    at = terms.data
    own = _name_terms(name).union(at[place] for span in spans for place in range(*span))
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
    return Mentions(places, places, spans, own, bool(found), "", written)
