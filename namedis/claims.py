"""What one page says about its person, in the packed form in which it is stored."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

OCCUPATION, AFFILIATION, PLACE = "occupation", "affiliation", "place"
BORN, DIED, NAME, IDENTIFIER = "born", "died", "name", "identifier"
PUBLISHED = (OCCUPATION, AFFILIATION, PLACE, BORN, DIED, NAME, IDENTIFIER)
"""The kinds of fact that a profile shows."""
EMAIL, TELEPHONE = "email", "telephone"
"""Kinds whose values are hashes. They are evidence, and are never published."""
ACTIVE = "active"
"""A year in which the person did something that only the living do."""
KINDS = (*PUBLISHED, EMAIL, TELEPHONE, ACTIVE)
"""A kind is stored as its place here, so new kinds go at the end."""

CERTAIN = 10
"""The weight of a claim that the page makes in structured data."""
MIN_WEIGHT = 5
"""The least summed weight of a value that is shown. Chosen by benchmarks/accuracy/facts.py."""

_CODES = {kind: code for code, kind in enumerate(KINDS)}
_DECODER = msgspec.msgpack.Decoder(list[tuple[int, str, int]])


class Claim(NamedTuple):
    """One thing that a page says. `weight` is about how many times in ten such a claim is right."""

    kind: str
    value: str
    weight: int = CERTAIN


def pack_claims(claims: Iterable[Claim]) -> bytes:
    """The form of `Features.packed_facts`. No claims take no bytes."""
    rows = [(_CODES[kind], value, weight) for kind, value, weight in claims]
    return msgspec.msgpack.encode(rows) if rows else b""


def unpack_claims(packed: bytes) -> list[Claim]:
    """The claims, the best of each kind first. Kinds that a later release added are left out."""
    rows = _DECODER.decode(packed) if packed else ()
    return [Claim(KINDS[code], value, weight) for code, value, weight in rows if code < len(KINDS)]
