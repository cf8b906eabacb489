"""Facts as evidence: the identifiers that join two pages, and what keeps two clusters apart.

`packed` is a page's `Features.packed_facts`.
"""

from collections.abc import Mapping
from functools import lru_cache

from xxhash import xxh3_64_intdigest

from namedis.claims import (
    ACTIVE,
    BORN,
    DIED,
    EMAIL,
    IDENTIFIER,
    ORCID,
    REGISTERS,
    register,
    unpack_claims,
)
from namedis.dates import LONGEST_LIFE, agree, differ

Claim = tuple[str, str]
"""A kind and a value. The kind of a register's identifier is its key in `REGISTERS`."""

_MIN_WEIGHT = 7
_SMALL_CLUSTER = 5
"""In a larger cluster, what only one page says may be a slip, and keeps nothing apart."""


def identifiers(packed: bytes) -> list[int]:
    """Hashes of the identifiers that are the person's own. Telephones are often an office's."""
    return [xxh3_64_intdigest(value.encode()) for _, value in _personal(packed)]


def shared_identifier(first: bytes, second: bytes) -> str:
    """A phrase for an identifier that two pages share, or "". It never gives an address away."""
    for kind, value in sorted(set(_personal(first)) & set(_personal(second)), reverse=True):
        if kind == EMAIL:
            return "an e-mail address"
        if register(value) == ORCID:
            return f"the ORCID {value.removeprefix(ORCID)}"
        return f"the identifier {value}"
    return ""


@lru_cache(maxsize=1024)
def claims(packed: bytes) -> tuple[Claim, ...]:
    """What a page says that another could contradict."""
    found = []
    for kind, value, weight in unpack_claims(packed):
        if weight >= _MIN_WEIGHT and kind in (BORN, DIED, ACTIVE):
            found.append((kind, value))
        elif kind == IDENTIFIER and (prefix := register(value)):
            found.append((prefix, value.removeprefix(prefix)))
    return tuple(found)


def contradiction(
    first: Mapping[Claim, int], first_pages: int, second: Mapping[Claim, int], second_pages: int
) -> str:
    """Why two clusters cannot be one person, or "". Each comes with its pages for each claim.

    >>> contradiction({("died", "2004-06-09"): 1}, 1, {("active", "2025"): 1}, 1)
    'one died in 2004 and the other was active in 2025'
    >>> contradiction({("born", "1950"): 1}, 40, {("born", "1990"): 3}, 3)
    ''
    """
    one, other = _settled(first, first_pages), _settled(second, second_pages)
    for prefix, plural in REGISTERS.items():
        if prefix in one and prefix in other:
            ids = sorted({one[prefix], other[prefix]})
            return f"they have different {plural}, {ids[0]} and {ids[1]}" if ids[1:] else ""
    for kind, verb in ((BORN, "were born"), (DIED, "died")):
        if kind in one and kind in other and differ(one[kind], other[kind]):
            early, late = sorted((one[kind], other[kind]))
            return f"they {verb} {_when(early)} and {_when(late)}"
    if any(kind in one and kind in other for kind in (BORN, DIED)):
        return ""
    return max(_outside_life(one, other), _outside_life(other, one))


@lru_cache(maxsize=1024)
def _personal(packed: bytes) -> list[Claim]:
    return [claim[:2] for claim in unpack_claims(packed) if claim.kind in (IDENTIFIER, EMAIL)]


def _settled(counts: Mapping[Claim, int], pages: int) -> dict[str, str]:
    """For each kind, the value that most of the pages that speak of it agree on."""
    kinds: dict[str, dict[str, int]] = {}
    for (kind, value), count in counts.items():
        if count > 0:
            kinds.setdefault(kind, {})[value] = count
    least = 1 if pages <= _SMALL_CLUSTER else 2
    settled = {}
    for kind, values in kinds.items():
        if kind == ACTIVE:
            # Acts in different years support each other: take the latest that enough pages reach.
            years = sorted(year for year, count in values.items() for _ in range(min(count, least)))
            if len(years) >= least:
                settled[kind] = years[-least]
            continue
        best = max(values, key=lambda value: (values[value], len(value), value))
        dated = kind in (BORN, DIED)
        support = sum(
            n for each, n in values.items() if each == best or (dated and agree(each, best))
        )
        if support >= least and 2 * support > sum(values.values()):
            settled[kind] = best
    return settled


def _outside_life(one: Mapping[str, str], other: Mapping[str, str]) -> str:
    """A phrase if `other` was born, acted or died when `one` cannot have been alive."""
    for kind, verb in ((ACTIVE, "was active"), (BORN, "was born")):
        if DIED in one and kind in other and other[kind][:4] > one[DIED][:4]:
            return f"one died in {one[DIED][:4]} and the other {verb} in {other[kind][:4]}"
    for kind, verb in ((ACTIVE, "was active"), (DIED, "died")):
        if BORN in one and kind in other:
            age = int(other[kind][:4]) - int(one[BORN][:4])
            if age > LONGEST_LIFE or (age < 0 and kind == ACTIVE):
                return f"one was born in {one[BORN][:4]} and the other {verb} in {other[kind][:4]}"
    return ""


def _when(date: str) -> str:
    return f"on {date}" if len(date) == len("1941-07-07") else f"in {date}"
