"""Streams of any length, made from the passages of a labelled corpus.

An invented person takes a real one's pages as a pattern. Each new page draws passages from them
and some from strangers, and every rare word gets an ending of that person's own. So pages about
one person share rare words, everybody shares the common ones, and no two pages are copies.
"""

import random
import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, count

from wordfreq import zipf_frequency

from namedis import Document, Rejected
from namedis.evaluation.corpus import Corpus
from namedis.pages.page import BLOCK
from namedis.pages.reading import read_page

_NAME, _ENDING = "\x01", "\x02"
_WORD = re.compile(r"[^\W\d_]{4,}")
_RARE_ZIPF = 3.3
"""Two in a million words."""
_STRAY_SHARE = 0.2
_PAGES_A_PERSON = 8
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]

Passages = list[str]


def word(number: int) -> str:
    """A pronounceable word that no other number gives."""
    rest, last = divmod(number, len(_SYLLABLES))
    return (word(rest - 1) if rest else "") + _SYLLABLES[last]


def invented_name(number: int) -> str:
    return f"{word(5000 + number % 997)} {word(400_000 + number)}".title()


class Streams:
    """Plain-text pages, as long as the corpus's own."""

    def __init__(self, corpus: Corpus) -> None:
        self._people: list[list[Passages]] = []
        for labelled in corpus.names:
            pages = {one.id: _passages(one) for one in labelled.documents}
            for ids in labelled.people:
                if own := [pages[id] for id in sorted(ids) if pages.get(id)]:
                    self._people.append(own)
        self._pages = [page for person in self._people for page in person]
        self._people.sort(key=len, reverse=True)

    def name(self, number: int, size: int, start: int = 0) -> Iterator[Document]:
        """Pages without end for a name that is to have `size`. Its people are Zipf-sized."""
        chance = random.Random(f"{number} {start}")
        people = range(max(size // _PAGES_A_PERSON, 1))
        weights = list(accumulate(1 / (person + 1) for person in people))
        for serial in count(start):
            (person,) = chance.choices(people, cum_weights=weights)
            yield self._page(chance, number, person, serial)

    def mixed(self, sizes: dict[int, int], start: int = 0) -> Iterator[Document]:
        """The pages of several names, by number and size, shuffled together."""
        sources = {number: self.name(number, size, start) for number, size in sizes.items()}
        turns = [number for number, size in sizes.items() for _ in range(size)]
        random.Random(start).shuffle(turns)
        return (next(sources[number]) for number in turns)

    def single(self, number: int, serial: int) -> Document:
        """One page of a small name."""
        chance = random.Random(f"{number} {serial}")
        return self._page(chance, number, chance.randrange(3), serial)

    def _page(self, chance: random.Random, number: int, person: int, serial: int) -> Document:
        pattern = self._people[(7 * number + person) % len(self._people)]
        own, other, stray = *chance.choices(pattern, k=2), chance.choice(self._pages)
        length = sum(map(len, chance.choice(self._pages)))
        ending = word(chance.randrange(1 << 20))
        parts = [
            _drawn(chance, own + other, length * (1 - _STRAY_SHARE), word(person * 101 + number)),
            _drawn(chance, stray, length * _STRAY_SHARE, ending),
        ]
        name = invented_name(number)
        text = "\n".join(parts)
        text = (text if _NAME in text else f"{_NAME}: {text}").replace(_NAME, name)
        site = word(person * 101 + number + chance.randrange(5) * 999_983)
        # With a title, a page that happens to read like a login form is not rejected.
        url = f"https://{site}.example/{serial}"
        return Document(name, url=url, rank=serial, title=name, text=text)


def zipf_sizes(largest: int, names: int, first: int) -> dict[int, int]:
    """Sizes by name number: the n-th name has an n-th of the largest."""
    return {first + place: max(largest // (place + 1), 1) for place in range(names)}


def _drawn(chance: random.Random, passages: Passages, length: float, ending: str) -> str:
    drawn = []
    for passage in chance.sample(passages, len(passages)):
        drawn.append(passage[: int(length)])
        length -= len(passage)
        if length <= 0:
            break
    return "\n".join(drawn).replace(_ENDING, ending)


def _passages(document: Document) -> Passages:
    first, *_, last = map(re.escape, document.name.split())
    try:
        body = read_page(document).body
    except Rejected:
        return []
    text = re.sub(rf"(?i)\b(?:{first}\W+(?:\w+\W+)?)?{last}\b", _NAME, body)
    blocks = (" ".join(block.split()) for block in text.split(BLOCK))
    return [_WORD.sub(_marked, block) for block in blocks if len(block) > 40 or _NAME in block]


def _marked(found: re.Match[str]) -> str:
    return found[0] + _ENDING if _is_rare(found[0].lower()) else found[0]


@cache
def _is_rare(text: str) -> bool:
    return zipf_frequency(text, "en") < _RARE_ZIPF
