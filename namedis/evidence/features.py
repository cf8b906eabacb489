"""All that is kept of a page. It travels on Kafka and is stored in Redis, so it is small."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from namedis.text.folding import lowered

EXTRACTOR_VERSION = 3
"""Raised when the same page would give other features."""

CUE = np.dtype([("term", "<u4"), ("weight", "u1"), ("idf", "u1"), ("block", "u1")])
"""A term that may identify the person.

`weight` is relative to the page's weightiest, and rests on `idf`, the term's inverse document
frequency in general text, in units of `IDF_UNIT`. `block` is a checksum of the first block that
holds the term and not the name, or 0: where two pages agree in it, they repeat that text.
"""
MAX_CUES = 160
IDF_UNIT = 0.05
IDF_POWER = 1.5
"""Above 1, one shared rare term outweighs several common ones. From 1.25 to 2 scored alike."""

_OVERHEAD = 900
"""Bytes of the Python objects around the data."""


@dataclass(frozen=True, slots=True, eq=False)
class Bag:
    """Distinct hashed terms in rising order, and how often each occurs."""

    terms: NDArray[np.uint32]
    counts: NDArray[np.uint32]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Bag)
            and np.array_equal(self.terms, other.terms)
            and np.array_equal(self.counts, other.counts)
        )


class Features(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A document as the methods see it.

    Arrays stay packed until they are asked for, so loading a name costs little. The order of the
    fields is the stored format: add new ones at the end, with defaults.
    """

    id: str
    url: str
    site: str
    rank: int | None
    title: str
    excerpt: str
    digest: int
    """Of all that was sent but the rank. A document sent again with the same digest is skipped."""
    middle: str
    """The middle initial that the page gives the name, if it gives just one."""
    entries: int
    """How many separate passages open with the name, as a directory's entries do."""
    packed_bags: tuple[bytes, bytes, bytes]
    """Each has four bytes for each term, then one for each count."""
    packed_cues: bytes
    packed_people: bytes
    packed_keywords: str
    """As the page first writes them. Extractor 1 put them in lower case."""
    packed_phrases: str
    spelt_terms: bytes
    """The terms of `spellings`. From extractor 3 on, those of the keywords and phrases follow."""
    spellings: str
    extractor: int = 1
    """The version of the code that read the page. Extractor 1 left all later fields empty."""
    published: str = ""
    meta: bytes = b""
    """The sender's JSON object. It is no evidence."""
    language: str = ""
    """The ISO 639 code of the page's main language."""
    form: str = ""
    """What the page's mentions add to the name: given names, middle initials, a suffix."""
    fingerprint: bytes = b""
    """Tells whether two documents are copies of one page."""
    packed_facts: bytes = b""
    mention: str = ""
    """The name as the page first writes it in full. Extractor 3 added it and the later fields."""
    unread: bool = False
    """The body was a wall or could not be read, so the sender's title and snippet stand in."""
    cut: bool = False
    """The page is longer than what is read."""
    passage: str = ""
    """The sentences that say what happened to the person. Empty where the excerpt says as much."""
    closeness: float = 1.0
    """How closely the page spells the name: 1 as given, 0.7 by an initial, 0 if it is not there."""

    @property
    def bag(self) -> Bag:
        """The paper's text: title, snippet and blocks of ten words or more, without stop words."""
        return self.context(2)

    def context(self, level: int) -> Bag:
        """The words close to the name (0), those in a wider window (1), or the whole text (2)."""
        # The whole text stands in for a window that is missing, or is all that was kept.
        packed = self.packed_bags[level] or self.packed_bags[2]
        size = len(packed) // 5
        counts = np.frombuffer(packed, np.uint8, size, 4 * size)
        return Bag(np.frombuffer(packed, "<u4", size), counts.astype(np.uint32))

    @property
    def cues(self) -> NDArray[np.void]:
        """The page's `CUE` records, in rising order of term."""
        return np.frombuffer(self.packed_cues, CUE)

    @property
    def people(self) -> NDArray[np.uint64]:
        """The distinct names of people in the page: first name's hash << 32 | last name's."""
        return np.frombuffer(self.packed_people, "<u8")

    @property
    def keywords(self) -> tuple[str, ...]:
        """The most telling words, best first."""
        return tuple(dict.fromkeys(lowered(self.packed_keywords).split()))

    @property
    def phrases(self) -> tuple[str, ...]:
        """The most telling capitalised phrases, best first."""
        return tuple(self.packed_phrases.splitlines())

    def spell(self, terms: Iterable[int]) -> dict[int, str]:
        """The words behind terms. Only the page's most telling and most frequent are known."""
        spelt = np.frombuffer(self.spelt_terms, "<u4").tolist()
        listed = [*self.packed_keywords.split(), *self.phrases]
        known = dict(
            zip(spelt, [*self.spellings.splitlines(), *map(lowered, listed)], strict=False)
        )
        return {term: known[term] for term in map(int, terms) if term in known}

    def pack(self) -> bytes:
        return msgspec.msgpack.encode(self)

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        return msgspec.msgpack.decode(packed, type=cls)

    @property
    def nbytes(self) -> int:
        """Roughly the memory held."""
        arrays = (*self.packed_bags, self.packed_cues, self.packed_people, self.spelt_terms)
        texts = (self.id, self.url, self.title, self.excerpt, self.passage, self.spellings)
        return _OVERHEAD + sum(map(len, arrays)) + len(self.packed_facts) + sum(map(len, texts))


def total(bags: Iterable[Bag]) -> Bag:
    """Sum bags term by term."""
    nothing = np.empty(0, np.uint32)
    parts = [Bag(nothing, nothing), *bags]
    terms, places = np.unique(np.concatenate([bag.terms for bag in parts]), return_inverse=True)
    counts = np.bincount(places, np.concatenate([bag.counts for bag in parts]), len(terms))
    return Bag(terms, counts.astype(np.uint32))


def weightiest_first(terms: NDArray[np.uint32], weights: NDArray[np.floating]) -> list[int]:
    ordered: list[int] = terms[np.argsort(-weights, kind="stable")].tolist()
    return ordered
