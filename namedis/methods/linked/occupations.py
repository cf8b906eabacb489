"""What a cluster's pages call the person, as evidence against a merge.

In news, two namesakes' pages can share a whole story, and differ only in the words beside the name:
one is the "culture secretary" and the other the "prime minister".
"""

import math
from functools import lru_cache

from namedis.claims import OCCUPATION, unpack_claims
from namedis.evidence.facts.spellings import meanings

Words = tuple[tuple[str, int], ...]
"""The words of one page's occupations, each with the weight of its claim."""

# Chosen on the English news and the web pages of docs/accuracy.md.
# A gain for occupations that agree was tried too: it splits one person by their posts.
_STRENGTH = 3.0
_AGREEMENT = 0.3
"""From this cosine between two clusters' words nothing is lost. Below it, the loss sets in."""
_HALF_SURE = (5, 14)
"""The summed weights that make a conflict count half: of the side that says less, and the other."""
_PER_PAGE = 1.5
"""What each page adds to those weights, since an occupation that few pages give is incidental."""


@lru_cache(maxsize=1024)
def occupation_words(packed_facts: bytes) -> Words:
    """Synonyms and translations give one word."""
    claims = [claim for claim in unpack_claims(packed_facts) if claim.kind == OCCUPATION]
    weights = {word: claim.weight for claim in claims[::-1] for word in meanings(claim.value)}
    return tuple(weights.items())


class Occupations:
    """The summed `Words` of a cluster's pages."""

    __slots__ = ("_pages", "_squares", "_weights")

    def __init__(self, words: Words = ()) -> None:
        """Of one page."""
        self._weights = dict(words)
        self._squares = sum(weight**2 for _, weight in words)
        self._pages = 1

    def add(self, other: "Occupations", sign: int = 1) -> None:
        self._pages += sign * other._pages
        for word, weight in other._weights.items():
            old = self._weights.pop(word, 0)
            if new := old + sign * weight:
                self._weights[word] = new
            self._squares += new**2 - old**2

    def cosine(self, other: "Occupations") -> float:
        """How far two clusters' occupations agree. It is 0 if either gives none."""
        few, many = sorted((self._weights, other._weights), key=len)
        shared = sum(weight * many.get(word, 0) for word, weight in few.items())
        return shared and shared / math.sqrt(self._squares * other._squares)

    def discount(self, other: "Occupations") -> float:
        """What the affinity of two clusters is multiplied by: 1, unless their occupations differ.

        The more pages agree within each cluster, the more it tells that the two share no word.

        >>> coach, judge = Occupations((("coach", 7),)), Occupations((("judge", 7),))
        >>> round(coach.discount(judge), 2), coach.discount(coach)
        (0.62, 1.0)
        """
        if not (self._squares and other._squares):
            return 1.0
        conflict = max(1 - self.cosine(other) / _AGREEMENT, 0)
        sides = sorted((math.sqrt(each._squares), each._pages) for each in (self, other))
        for (length, pages), half in zip(sides, _HALF_SURE, strict=True):
            conflict *= length / (length + half + _PER_PAGE * pages)
        return math.exp(-_STRENGTH * conflict)
