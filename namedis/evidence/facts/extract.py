"""Gather what a page says about the person named, and keep the best of each kind."""

from collections.abc import Iterable, Iterator, Sequence

from namedis.claims import (
    AFFILIATION,
    ASSOCIATE,
    BORN,
    CERTAIN,
    DIED,
    IDENTIFIER,
    MIN_WEIGHT,
    NAME,
    PUBLISHED,
    Claim,
    pack_claims,
    register,
)
from namedis.dates import LONGEST_LIFE
from namedis.documents import Document
from namedis.evidence.facts.constraints import majority
from namedis.evidence.facts.grammar import grammar
from namedis.evidence.facts.markup import mailboxes, marked_up_claims
from namedis.evidence.facts.prose import WindowReader
from namedis.evidence.facts.quotes import excerpt, passage
from namedis.evidence.facts.spellings import initials, value_key
from namedis.evidence.facts.windows import windows
from namedis.names.comparison import closeness
from namedis.names.finder import Mentions
from namedis.names.normal import normalise_name
from namedis.names.parts import name_words
from namedis.names.people import NamedPerson, associates
from namedis.names.spelling import folded
from namedis.pages.layout import Layout
from namedis.pages.page import Page
from namedis.text.folding import well_formed

_KEPT = {NAME: 2, IDENTIFIER: 4}
_KEPT_OF_OTHERS = 3
_MAX_TEXT = 80
_SHORTEST_SPAN = 18
_NAMED_TOGETHER = 3
"""The weight of an associate whom the text names. It is evidence, and no fact of a profile."""


def gather_facts(
    document: Document,
    page: Page,
    layout: Layout,
    mentions: Mentions,
    name: str,
    people: Sequence[NamedPerson] = (),
) -> tuple[bytes, str, str]:
    """The packed facts, excerpt and passage about the bearer of a name, among the `people`."""
    claims: list[Claim] = []
    own_page, telling, most = False, None, 0
    own, date = mentions.own.data, document.published or page.published
    strangers = sorted(place for each in people for place in each.places if not own[place])
    for window in windows(layout, mentions, page, name, strangers):
        found = list(WindowReader(window, layout, document.url, date, people).claims())
        claims += found
        own_page = own_page or bool(page.links and grammar().values["own"].search(window.tags))
        weight = sum(n for kind, _, n in found if n >= MIN_WEIGHT and kind in PUBLISHED)
        in_the_body = layout.prose[window.place] and layout.blocks[window.place] > layout.snippet
        if weight > most and window.full and in_the_body:
            telling, most = window.place, weight
    if words := name_words(name):
        claims += marked_up_claims(page, document.url, words, own_page)
        claims += mailboxes(layout.tokens.text, words) if mentions.named else ()
    forms = (form for form in mentions.written[:2] if "," not in form)
    claims += [Claim(NAME, f.title() if f.isupper() or f.islower() else f, 7) for f in forms]
    others = (Claim(ASSOCIATE, each, _NAMED_TOGETHER) for each in associates(people, mentions))
    kept = _with_given(_given(document, name), [*_consistent(_best(claims)), *others])
    who, what = excerpt(layout, mentions, telling), passage(layout, mentions)
    return pack_claims(kept), well_formed(who), well_formed(what) if what != who else ""


def _given(document: Document, name: str) -> list[Claim]:
    """The claims of `facts`. A list of authors holds the person too, who is no associate."""
    if not document.claims or normalise_name(document.name) != name:
        return []
    # Comparing names is dear, and a name that may be the same has the surname.
    given, surname = list(document.claims), (name_words(name) or [name])[-1]
    alike = [
        (closeness(name, claim.value), claim)
        for claim in given
        if claim.kind == ASSOCIATE and surname in folded(claim.value).replace(",", " ").split()
    ]
    if alike and max(alike)[0]:
        given.remove(max(alike)[1])
    return given


def _with_given(given: Sequence[Claim], read: Sequence[Claim]) -> Iterable[Claim]:
    """Given claims are all kept, and a given date or ORCID replaces the page's."""
    if not given:
        return read

    def subject(claim: Claim) -> tuple[str, str]:
        if claim.kind in (BORN, DIED):
            return claim.kind, ""
        return claim.kind, register(claim.value) or value_key(claim.kind, claim.value)

    kinds = {claim.kind for claim in read}
    taken = {subject(claim) for claim in given if claim.kind in kinds}
    return [*given, *(claim for claim in read if subject(claim) not in taken)]


def _best(claims: Iterable[Claim]) -> dict[str, list[Claim]]:
    """Each kind's values, weightiest first. Of equal ones, the page's first leads."""
    best: dict[str, dict[str, Claim]] = {}
    for kind, value, weight in sorted(dict.fromkeys(claims), key=lambda claim: -claim.weight):
        if weight > 1 and (len(value) <= _MAX_TEXT or kind == IDENTIFIER):
            claim = Claim(kind, well_formed(value), weight)
            best.setdefault(kind, {}).setdefault(value_key(kind, value), claim)
    for claim in list(best.get(AFFILIATION, {}).values()):
        best[AFFILIATION].pop(initials(claim.value), None)
    return {kind: list(values.values()) for kind, values in best.items()}


def _consistent(kinds: dict[str, list[Claim]]) -> Iterator[Claim]:
    """A page that gives the name two births or two ORCIDs is about several people: drop both."""
    for kind in (BORN, DIED):
        if kind in kinds:
            date, _ = majority(kind, {claim.value: claim.weight for claim in kinds[kind]})
            kinds[kind] = [kinds[kind][0]._replace(value=date)] if date else []
    if kinds.get(BORN) and kinds.get(DIED):
        years = int(kinds[DIED][0].value[:4]) - int(kinds[BORN][0].value[:4])
        # A short span of bare years is more often a term of office than a life.
        shortest = _SHORTEST_SPAN if len(kinds[BORN][0].value) == 4 else 0
        if not shortest <= years <= LONGEST_LIFE:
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
