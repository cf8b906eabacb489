"""Rank a name's clusters for a description, without comparing it with each of them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from more_itertools import chunked
from xxhash import xxh32_intdigest

from namedis.claims import (
    AFFILIATION,
    BORN,
    DIED,
    EMAIL,
    IDENTIFIER,
    OCCUPATION,
    PLACE,
    TELEPHONE,
)
from namedis.evidence.facts.spellings import initials
from namedis.profiles.votes import Votes
from namedis.profiles.wording import Wording
from namedis.text.tokens import term_hash, tokenise
from namedis.watches.assessment import WEIGHTS, Match, assess
from namedis.watches.query import TOPIC, Description, Query, prepare

if TYPE_CHECKING:
    from namedis.clusters.caches import LiveName

MAX_RESULTS = 20
_SHORTLIST = 60
_MAX_CHANGED = 100
"""Clusters that changed after the index was built are all compared, up to this many."""
_WORTH = {OCCUPATION: "calling", AFFILIATION: "affiliation", PLACE: "place", TOPIC: "words"}
_SIZE = 0.05
"""Of clusters that share as much, the larger come first."""
_VOTED = 1.5
"""A term's strength in the index if it is in one of the cluster's facts. A page's words reach 1."""


def match(live: "LiveName", description: Description) -> list[Match]:
    """The clusters that have something in common with a description, likeliest first."""
    query, members = prepare(description, live.state.name), live.state.members
    if not query:
        return []
    clusters = list(members) if len(members) <= _SHORTLIST else _shortlist(live, query)
    live.profiles.draw_wordings(clusters)
    results = (assess(live, cluster, query) for cluster in clusters)
    ranked = sorted(
        (result for result in results if result.agreeing),
        key=lambda result: (-result.confidence, -len(members[result.cluster]), result.cluster),
    )
    return ranked[:MAX_RESULTS]


def _shortlist(live: "LiveName", query: Query) -> list[str]:
    index = live.profiles.search_index
    if not isinstance(index, _TermIndex) or len(index.changed) > _MAX_CHANGED:
        index = live.profiles.search_index = _TermIndex(live)
    clusters = {*index.best(query), *index.changed}
    return [cluster for cluster in clusters if cluster in live.state.members]


class _TermIndex:
    """For each term, the clusters that have it, in arrays sorted by term."""

    def __init__(self, live: "LiveName") -> None:
        self.changed: set[str] = set()
        self._clusters = sorted(live.state.members)
        self._languages: set[str] = set()
        terms, strengths = [], []
        for piece in chunked(self._clusters, 500):
            for cluster, sample in live.profiles.samples(piece):
                wording = Wording.of(sample)
                voted = _voted_terms(live.profiles.votes(cluster))
                terms.append(np.array([*wording.terms, *voted], np.uint32))
                strengths.append(
                    np.array([*wording.strengths, *[255 * _VOTED] * len(voted)], np.uint16)
                )
                self._languages.add(wording.language)
        owners = np.arange(len(terms), dtype=np.int32).repeat(list(map(len, terms)))
        order = np.argsort(flat := np.concatenate(terms))
        self._terms, self._owners = flat[order], owners[order]
        self._strengths = np.concatenate(strengths)[order]
        sizes = [len(live.state.members[cluster]) for cluster in self._clusters]
        self._sizes = np.log(sizes, dtype=np.float32)
        self.nbytes = 10 * len(flat) + 12 * len(sizes)

    def best(self, query: Query) -> list[str]:
        """The clusters that share most with a query, by a rough form of the confidence."""
        scores = np.zeros(len(self._clusters), np.float32)
        for terms, worth in self._wanted(query):
            found = np.zeros(len(scores), np.uint16)
            for term in map(np.uint32, terms):
                span = slice(
                    self._terms.searchsorted(term), self._terms.searchsorted(term, "right")
                )
                np.maximum.at(found, self._owners[span], self._strengths[span])
            scores += found * np.float32(worth / 255)
        sharing = scores.nonzero()[0]
        ranks = -(scores[sharing] + _SIZE * self._sizes[sharing])
        return [self._clusters[n] for n in sharing[np.argsort(ranks, kind="stable")[:_SHORTLIST]]]

    def _wanted(self, query: Query) -> Iterator[tuple[set[int], float]]:
        """Sets of terms, and what it is worth for a cluster to have one of a set."""
        for claim in query.identifiers:
            yield {_identifier_term(claim.value)}, 10 * WEIGHTS["identifier"]
        for date in query.dates.values():
            yield {term_hash(date[:4])}, WEIGHTS["date"]
        for part in query.parts:
            worth = WEIGHTS[_WORTH[part.kind]]
            if part.kind == AFFILIATION and (short := initials(part.text)):
                yield {term_hash(short)}, worth / 2
            for word in part.words:
                terms = {term for language in self._languages for term, _ in word.terms(language)}
                yield terms, worth * word.telling / sum(each.telling for each in part.words)


def _voted_terms(votes: Votes) -> list[int]:
    kinds = (OCCUPATION, AFFILIATION, PLACE, BORN, DIED)
    values = [voted.value for kind in kinds for voted in votes.leading(kind)]
    values += [initials(voted.value) for voted in votes.leading(AFFILIATION)]
    terms: list[int] = tokenise(" ".join(values)).terms.tolist() if values else []
    keys = (key for kind in (IDENTIFIER, EMAIL, TELEPHONE) for key in votes.keys(kind))
    return [*terms, *map(_identifier_term, keys)]


def _identifier_term(value: str) -> int:
    return xxh32_intdigest(value.encode(errors="replace"))
