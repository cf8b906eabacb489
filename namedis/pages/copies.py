"""Tell whether two documents of one name are copies of one page, from 64 bytes of each.

Shared text alone does not make a copy: a directory's entries for two namesakes can share all but a
few words. Those words stand near the name, so copies must also agree around its mentions.
"""

import struct
from bisect import bisect, bisect_left
from operator import eq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh32_intdigest

from namedis.pages.layout import Layout
from namedis.pages.page import Page
from namedis.urls import plain_address, site_of

_BINS = 27
_FORMAT = struct.Struct(f"<IQ?IIIIQ{_BINS}s")
_LEAST_WORDS = {True: 15, False: 35}
"""Of a body with markup and without. A shorter one may be a snippet that a site gives everybody."""
_LEAST_UNADDRESSED = 5
"""Of a text with no address, which no site can have given to several people."""
_LEAST_PROSE = 45
_OPENING_WORDS, _BEFORE, _AFTER = 60, 3, 12
_HEADING_WORDS = 4
_ALIKE, _AKIN = 0.6, 0.25
"""The resemblance that copies have at least: anywhere, and at one address."""
_MIXER = np.uint32(0x9E3779B1)
_EDGES = np.linspace(0, 2**32, _BINS, endpoint=False).astype(np.uint32)


class _Fingerprint(NamedTuple):
    """Hashes, each 0 where the page has nothing to hash."""

    address: int = 0
    words: int = 0
    """Of the title and the body."""
    telling: bool = False
    """The body mentions the name, and is long enough to be about one person."""
    site: int = 0
    """Left at 0 for a profile: a page on which the name is a heading."""
    opening: int = 0
    """Of the words that follow the name's first mention, where a directory has its details."""
    first_context: int = 0
    last_context: int = 0
    contexts: int = 0
    """A Bloom filter of the words around each mention in prose."""
    sketch: bytes = b""
    """A MinHash of the prose's runs of three words, with one byte for each bin."""


class Fingerprints:
    """Gives a page's fingerprint for each of its names."""

    def __init__(self, page: Page, url: str, layout: Layout) -> None:
        blocks, terms = layout.blocks.data, layout.tokens.terms[: layout.words]
        start = min(bisect(blocks, layout.snippet), len(terms))
        body = terms[start:]
        prose = body[layout.prose[start : layout.words]]
        self._layout, self._start, self._has_prose = layout, start, len(prose) >= _LEAST_PROSE
        self._is_long = len(body) >= _LEAST_WORDS[page.has_blocks]
        self._host, address = _address(page, url)
        # Twins of one line are linked by their words. Repeated lines would pass for a template.
        has_lines = len(body) >= _LEAST_UNADDRESSED and blocks[start] != blocks[len(terms) - 1]
        seed = xxh32_intdigest(terms[: bisect_left(blocks, layout.snippet)].tobytes())
        words = xxh3_64_intdigest(body.tobytes() or terms.tobytes(), seed)
        sketch = _sketch(prose if self._has_prose else body)
        self._whole = _Fingerprint(address, words, has_lines and not address, sketch=sketch)

    def of(self, mentions: NDArray[np.intp]) -> bytes:
        """What `is_copy` compares. `mentions` are the name's places among the layout's words."""
        places, found = [place for place in mentions.tolist() if place >= self._start], self._whole
        if places and self._has_prose:
            found = _with_surroundings(found, self._host, self._layout, places[:20])
        elif places and self._is_long:
            found = found._replace(telling=True)
        return _FORMAT.pack(*found)


def lookup_keys(fingerprint: bytes) -> list[int]:
    """Up to four numbers, of which copies share at least one."""
    one = _unpacked(fingerprint)
    keys = {one.address, one.words * one.telling, one.first_context, one.last_context}
    return sorted(keys - {0})


def content_keys(fingerprint: bytes) -> list[bytes]:
    """Values of which a page keeps at least one at another URL, under another title or in part."""
    one = _unpacked(fingerprint)
    twice = bool(one.site) and one.first_context != one.last_context
    keys = {
        b"address": (one.address,),
        b"words": (one.words,),
        b"opening": (one.first_context, one.opening),
        b"mentions": (twice, one.first_context, one.last_context, one.contexts),
    }
    found = [b"%s %r" % (kind, values) for kind, values in keys.items() if all(values)]
    return [*found, one.sketch] if one.telling and any(one.sketch) else found


def is_copy(first: bytes, second: bytes) -> bool:
    """Whether two fingerprints are of one page. An empty one is a copy of nothing."""
    a, b = _unpacked(first), _unpacked(second)
    if a.address and a.address == b.address:
        return a.words == b.words or _resemblance(a, b) >= _AKIN
    if a.telling and a.words == b.words:
        return True
    if not {a.first_context, a.last_context} & {b.first_context, b.last_context} - {0}:
        return False
    # A syndicated article may be cut short, and has another headline and byline.
    syndicated = a.site and b.site and a.site != b.site
    agree = a.contexts | b.contexts in (a.contexts, b.contexts)
    return agree and (syndicated or a.opening == b.opening) and _resemblance(a, b) >= _ALIKE


def _unpacked(fingerprint: bytes) -> _Fingerprint:
    return _Fingerprint(*_FORMAT.unpack(fingerprint)) if fingerprint else _Fingerprint()


def _resemblance(a: _Fingerprint, b: _Fingerprint) -> float:
    """An estimate of the share of their runs of words that two pages have in common."""
    return sum(map(eq, a.sketch, b.sketch)) / _BINS if any(a.sketch) else 0


def _address(page: Page, url: str) -> tuple[str, int]:
    """The host that served a page, and a hash of the page's own address."""
    (host, rest), canonical = plain_address(url), plain_address(page.canonical)
    # Some sites give their home page, or a script with no query, as every page's canonical address.
    credible = canonical[1] and not rest.startswith(f"{canonical[1]}?")
    address = "".join(canonical) if credible else host + rest
    return host, _hash(address)


def _hash(text: str) -> int:
    return xxh32_intdigest(text.encode(errors="replace")) if text else 0


def _sketch(terms: NDArray[np.uint32]) -> bytes:
    if len(terms) < 3:
        return b""
    runs = ((terms[:-2] * _MIXER + terms[1:-1]) * _MIXER + terms[2:]) * _MIXER
    runs.sort()
    least = runs.take(runs.searchsorted(_EDGES), mode="wrap")
    return (least >> np.uint32(8)).astype(np.uint8).tobytes()


def _with_surroundings(
    found: _Fingerprint, host: str, layout: Layout, mentions: list[int]
) -> _Fingerprint:
    terms, blocks = layout.tokens.terms[: layout.words], layout.blocks.data
    contexts, bits, is_profile = [], 0, False
    for place in mentions:
        start, end = bisect_left(blocks, blocks[place]), bisect(blocks, blocks[place])
        if layout.prose[place]:
            around = terms[max(start, place - _BEFORE) : min(end, place + _AFTER)]
            contexts.append(context := xxh32_intdigest(around.tobytes()))
            bits |= 1 << context % 64 | 1 << context // 64 % 64
        is_profile |= end - start <= _HEADING_WORDS and not contexts
    return found._replace(
        telling=True,
        site=0 if is_profile else _hash(site_of(host)),
        opening=xxh32_intdigest(terms[mentions[0] : mentions[0] + _OPENING_WORDS].tobytes()),
        first_context=contexts[0] if contexts else 0,
        last_context=contexts[-1] if contexts else 0,
        contexts=bits,
    )
