"""Gather what a page says about the person named, and keep the best of each kind."""

from collections.abc import Iterable, Iterator, Sequence

from namedis.facts.dates import LONGEST_LIFE, agree
from namedis.facts.grammar import grammar
from namedis.facts.identifiers import linked, own_site, register
from namedis.facts.prose import prose_claims
from namedis.facts.record import (
    AFFILIATION,
    BORN,
    CERTAIN,
    DIED,
    IDENTIFIER,
    NAME,
    Claim,
    pack_claims,
)
from namedis.facts.spellings import initials, value_key
from namedis.facts.structured import structured_claims
from namedis.facts.windows import windows
from namedis.names.finder import Mentions
from namedis.names.parts import name_words
from namedis.pages.layout import Layout
from namedis.pages.page import Page
from namedis.text.surrogates import well_formed

_KEPT = {NAME: 2, IDENTIFIER: 4}
_KEPT_OF_OTHERS = 3
_MAX_TEXT = 80


def pack_facts(page: Page, layout: Layout, mentions: Mentions, name: str, url: str) -> bytes:
    """The value of `Features.packed_facts`, for a normalised name."""
    words = name_words(name)
    if not words:
        return b""
    return pack_claims(_consistent(_best(_claims(page, layout, mentions, words, url))))


def _claims(
    page: Page, layout: Layout, mentions: Mentions, name: Sequence[str], url: str
) -> Iterator[Claim]:
    yield from structured_claims(page.persons, name)
    sites = list(own_site(url, name))
    own_page = bool(sites)
    for window in windows(layout, mentions):
        yield from prose_claims(window, name)
        if window.full:
            written = window.words[window.at]
            if "," not in written:
                yield Claim(NAME, written if not written.isupper() else written.title(), 7)
            own_page = own_page or bool(page.links and grammar().values["own"].search(window.tags))
    yield from sites
    yield from linked(page.links, name, own_page)


def _best(claims: Iterable[Claim]) -> dict[str, list[Claim]]:
    """Each kind's values, weightiest first. Of equal ones, the page's first leads."""
    best: dict[tuple[str, str], Claim] = {}
    for claim in sorted(dict.fromkeys(claims), key=lambda claim: -claim.weight):
        kind, value, weight = claim
        if len(value) <= _MAX_TEXT or kind == IDENTIFIER:
            key = value if kind in (BORN, DIED) else value_key(kind, value)
            best.setdefault((kind, key), Claim(kind, well_formed(value), weight))
    for claim in [claim for claim in best.values() if claim.kind == AFFILIATION]:
        best.pop((AFFILIATION, initials(claim.value)), None)
    kinds: dict[str, list[Claim]] = {}
    for claim in best.values():
        kinds.setdefault(claim.kind, []).append(claim)
    return kinds


def _consistent(kinds: dict[str, list[Claim]]) -> Iterator[Claim]:
    """A page that gives the name two births or two ORCIDs is about several people: drop both."""
    for kind in (BORN, DIED):
        if kind in kinds:
            kinds[kind] = _one_date(kinds[kind])
    if kinds.get(BORN) and kinds.get(DIED):
        years = int(kinds[DIED][0].value[:4]) - int(kinds[BORN][0].value[:4])
        if not 0 <= years <= LONGEST_LIFE:
            del kinds[BORN], kinds[DIED]
    if identifiers := kinds.get(IDENTIFIER):
        sites = [register(claim.value) or claim.value.split("/")[2] for claim in identifiers]
        kinds[IDENTIFIER] = [
            claim
            for claim, site in zip(identifiers, sites, strict=True)
            if sites.count(site) == 1 or (claim.weight == CERTAIN and not register(site))
        ]
        kinds[IDENTIFIER].sort(key=lambda claim: not register(claim.value))
    for kind, claims in kinds.items():
        yield from claims[: _KEPT.get(kind, _KEPT_OF_OTHERS)]


def _one_date(claims: list[Claim]) -> list[Claim]:
    best = claims[0]
    if any(claim.weight == best.weight and claim.value[:4] != best.value[:4] for claim in claims):
        return []
    fullest = max((claim.value for claim in claims if agree(claim.value, best.value)), key=len)
    return [best._replace(value=fullest)]
