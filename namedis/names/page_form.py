"""Gather what a page's mentions add to a name."""

from namedis.names.forms import make_form
from namedis.names.inflection import root
from namedis.names.mention import Mention
from namedis.names.page_words import PageWords
from namedis.names.pattern import Pattern
from namedis.names.spelling import spelling
from namedis.names.words import PARTICLES


class PageForm:
    """The middle initials, given names and suffixes so far. `str` gives the stored form."""

    def __init__(self, words: PageWords, pattern: Pattern) -> None:
        self._words, self._pattern = words, pattern
        self._middles: set[str] = set()
        self._given_names: set[str] = set()
        self._suffixes: set[str] = set()

    def add(self, mention: Mention, suffixes: list[str]) -> None:
        self._suffixes.update(suffixes)
        if not mention.given:
            return
        if mention.middle or not mention.spelt_out:
            self._middles.add(self._middle_initials(mention))
        if mention.spelt_out and (self._pattern.initial_only or self._pattern.nicknames):
            self._given_names.add(self._given_name(mention))

    def __str__(self) -> str:
        if not (self._middles or self._given_names or self._suffixes):
            return ""
        return make_form(self._middles, self._given_names, self._suffixes)

    def _middle_initials(self, mention: Mention) -> str:
        words = self._words
        middle = map(words.spelt, mention.middle)
        initials = "".join(word[:1] for word in middle if len(word) == 1 or word not in PARTICLES)
        if mention.spelt_out:
            return initials
        # "MJ Novak" has the middle initial in one word with the first. "J.-L. Roy" has none.
        all_initials = "".join(map(spelling, words.written(mention.given[0]))) + initials
        return all_initials[len(self._pattern.given) :]

    def _given_name(self, mention: Mention) -> str:
        """If it says more than the name's own does: Mengshi for M., or Christine for Chris."""
        given = spelling("".join(map(self._words.written, mention.given)))
        if (given in self._pattern.nicknames) == self._pattern.initial_only:
            return ""
        return f"{root(given)}-" if self._words.inflects(given) else given
