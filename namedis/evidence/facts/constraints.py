"""Facts as evidence: the identifiers that join two pages, and what keeps two clusters apart.

`packed` is a page's `Features.packed_facts`.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from heapq import nlargest

from xxhash import xxh3_64_intdigest

from namedis.claims import (
    ACTIVE,
    BORN,
    DIED,
    EMAIL,
    IDENTIFIER,
    ORCID,
    REGISTERS,
    Claim,
    register,
    unpack_claims,
)
from namedis.dates import LONGEST_LIFE, covering, differ, is_span, years

Trait = tuple[str, str]
"""The kind and the value of a claim that can be contradicted.

The kind of a register's identifier is its key in `REGISTERS`.
"""

_MIN_WEIGHT, _CANDIDATES = 7, 8
SMALL_CLUSTER = 5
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
def claims(packed: bytes) -> tuple[Trait, ...]:
    """What a page says that another could contradict."""
    found = []
    for kind, value, weight in with_one_date_each(unpack_claims(packed)):
        if weight >= _MIN_WEIGHT and kind in (BORN, DIED, ACTIVE):
            found.append((kind, value))
        elif kind == IDENTIFIER and (prefix := register(value)):
            found.append((prefix, value.removeprefix(prefix)))
    return tuple(found)


def with_one_date_each(claims: Sequence[Claim]) -> Sequence[Claim]:
    """One source's claims, with several births or deaths as the one span that covers them."""
    for kind in (BORN, DIED):
        if len(dates := [claim for claim in claims if claim.kind == kind]) > 1:
            span = dates[0]._replace(value=covering(claim.value for claim in dates))
            claims = [*(claim for claim in claims if claim.kind != kind), span]
    return claims


def majority(kind: str, pages: Mapping[str, int]) -> tuple[str, int]:
    """Of a kind of which a person has one value, the one that most pages bear out, and how many.

    `pages` counts those that give each value. Without a majority, the value is "". Dates bear each
    other out unless they differ, and the most exact of them stands for all.

    >>> majority(BORN, {"1950": 2, "1950-05-02": 1, "1949/1950": 4, "1990": 3})
    ('1950-05-02', 7)
    """
    if len(pages) == 1:
        return next(iter(pages.items()))
    dated, half, support = kind in (BORN, DIED), sum(pages.values()) / 2, {}
    for value in nlargest(_CANDIDATES, pages, key=lambda value: (pages[value], value)):
        alike = [each for each in pages if not differ(each, value)] if dated else [value]
        if (count := sum(pages[each] for each in alike)) > half:
            support[value] = count
    if not support:
        return "", 0
    best = max(support, key=lambda value: (not (dated and is_span(value)), pages[value], value))
    fuller = (value for value in support if value == best or value.startswith(f"{best}-"))
    best = max(fuller, key=lambda value: (not is_span(value), len(value), pages[value], value))
    return best, support[best]


def contradiction(
    first: Mapping[Trait, int], first_pages: int, second: Mapping[Trait, int], second_pages: int
) -> str:
    """Why two clusters cannot be one person, or "". Each comes with its pages for each claim.

    >>> contradiction({("died", "2004-06-09"): 1}, 1, {("active", "2025"): 1}, 1)
    'one died in 2004 and the other was active in 2025'
    >>> contradiction({("born", "1950"): 1}, 40, {("born", "1990"): 3}, 3)
    ''
    """
    one = _settled(frozenset(first.items()), first_pages > SMALL_CLUSTER)
    other = _settled(frozenset(second.items()), second_pages > SMALL_CLUSTER)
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


def _personal(packed: bytes) -> list[tuple[str, str]]:
    return [claim[:2] for claim in unpack_claims(packed) if claim.kind in (IDENTIFIER, EMAIL)]


@lru_cache(maxsize=256)  # A large cluster is held against one small one after another.
def _settled(counts: frozenset[tuple[Trait, int]], large: bool) -> Mapping[str, str]:
    """For each kind, the value that most of the pages that speak of it agree on."""
    kinds: dict[str, dict[str, int]] = {}
    for (kind, value), count in counts:
        if count > 0:
            kinds.setdefault(kind, {})[value] = count
    least = 1 + large
    settled = {}
    for kind, values in kinds.items():
        if kind == ACTIVE:
            # Acts in different years support each other: take the latest that enough pages reach.
            acts = sorted(year for year, count in values.items() for _ in range(min(count, least)))
            if len(acts) >= least:
                settled[kind] = acts[-least]
            continue
        best, support = majority(kind, values)
        if support >= least:
            settled[kind] = best
    return settled


def _outside_life(one: Mapping[str, str], other: Mapping[str, str]) -> str:
    """A phrase if `other` was born, acted or died when `one` cannot have been alive."""
    for kind, verb in ((ACTIVE, "was active"), (BORN, "was born")):
        if DIED in one and kind in other and years(other[kind])[0] > years(one[DIED])[1]:
            return f"one died {_in_year(one[DIED])} and the other {verb} {_in_year(other[kind])}"
    for kind, verb in ((ACTIVE, "was active"), (DIED, "died")):
        if BORN in one and kind in other:
            (earliest, latest), (first, last) = years(one[BORN]), years(other[kind])
            if first - latest > LONGEST_LIFE or (last < earliest and kind == ACTIVE):
                born = _in_year(one[BORN])
                return f"one was born {born} and the other {verb} {_in_year(other[kind])}"
    return ""


def _when(date: str) -> str:
    return _in_year(date) if is_span(date) else f"{'on' if date.count('-') == 2 else 'in'} {date}"


def _in_year(date: str) -> str:
    first, last = years(date)
    return f"in {first}" if first == last else f"between {first} and {last}"
