"""Screen a name's documents and clusters against its watches, or against one description.

Nothing here knows of judgements, and nothing here changes a cluster.
"""

import heapq
from collections.abc import Callable, Iterable, Set
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.claims import BORN, NAME
from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Watch
from namedis.dates import agree
from namedis.watches.comparison import compare
from namedis.watches.descriptions import Description
from namedis.watches.dossier import Dossier
from namedis.watches.explanation import Evidence, Finder, Match, agreeing, conflicting, rarity_of
from namedis.watches.odds import SIGNALS, WEIGHTS, Odds, in_cluster, log_odds, probability
from namedis.watches.roster import Roster, Sought

LEAST_CONFIDENCE = 0.1
"""A watch that is less probable than this is not listed, and raises no alert."""
MAX_RESULTS = 20
_SHORTLIST = 60


class _Findings(NamedTuple):
    odds: Odds
    agreeing: tuple[Evidence, ...]
    conflicting: tuple[Evidence, ...]


def document_confidences(
    live: LiveName, number: int, also: Set[str] = frozenset()
) -> dict[str, float]:
    """For each watch that a document may be about, and `also` for these, the probability."""
    return _listed(live, partial(_of_document, live, number), also)


def cluster_confidences(live: LiveName, cluster: str) -> dict[str, float]:
    """For each watch that a cluster may be, the probability that it is."""
    return _listed(live, partial(_of_cluster, live, cluster), frozenset())


def document_confidence(live: LiveName, number: int, watch: Watch) -> float:
    """The probability that a document is about one watched person."""
    return float(_of_document(live, number, live.dossiers.roster_of(watch))[0])


def document_conflicts(live: LiveName, number: int, watch: Watch) -> float:
    """What a document's own conflicts with a watch add to its log odds: 0, or less."""
    return float(_alone(live, number, live.dossiers.roster_of(watch)).against[0])


def cluster_confidence(live: LiveName, cluster: str, watch: Watch) -> float:
    """The probability that a cluster is one watched person."""
    return float(_of_cluster(live, cluster, live.dossiers.roster_of(watch))[0])


def assess_cluster(live: LiveName, cluster: str, watch: Watch) -> Match:
    """As `cluster_confidence`, with the evidence."""
    return _assessed(live, cluster, live.dossiers.roster_of(watch))


def assess_document(live: LiveName, number: int, watch: Watch) -> Match:
    """As `document_confidence`, with the document's own evidence and then its cluster's."""
    dossiers, cluster = live.dossiers, live.state.clusters[number]
    roster, own, page = (
        dossiers.roster_of(watch),
        dossiers.trace(number),
        live.state.documents[number],
    )
    alone = _findings(live, roster, Dossier([own]), lambda passes: page if passes(own) else None)
    if len(live.state.members[cluster]) == 1:
        return Match(cluster, float(probability(alone.odds.total)[0]), *alone[1:])
    shared = _findings(live, roster, dossiers.of(cluster), partial(dossiers.first_page, cluster))
    fitting = _joined(alone.agreeing, shared.agreeing)
    against = _not_borne_out(_joined(alone.conflicting, shared.conflicting), fitting)
    return Match(
        cluster, float(probability(in_cluster(alone.odds, shared.odds))[0]), fitting, against
    )


def match(live: LiveName, description: Description) -> list[Match]:
    """The clusters that may be a described person or share something with them, likeliest first."""
    roster, members = Roster([Sought(description, live.state.name)]), live.state.members
    live.dossiers.draw(members)
    clusters = list(members) if len(members) <= _SHORTLIST else _shortlist(live, roster)
    odds = {cluster: live.dossiers.odds(cluster, roster).total[0] for cluster in clusters}
    clusters.sort(key=lambda cluster: (-odds[cluster], -len(members[cluster]), cluster))
    results = (_assessed(live, cluster, roster) for cluster in clusters)
    likely = (
        each
        for each in results
        if each.confidence >= LEAST_CONFIDENCE or any(piece.source for piece in each.agreeing)
    )
    return list(islice(likely, MAX_RESULTS))


def _listed(
    live: LiveName, confidences: Callable[[Roster], NDArray[np.float64]], also: Set[str]
) -> dict[str, float]:
    if not live.state.watches:
        return {}
    found = confidences(live.dossiers.roster)
    pairs = zip(live.state.watches, found.tolist(), strict=True)
    return {id: sure for id, sure in pairs if sure >= LEAST_CONFIDENCE or id in also}


def _of_cluster(live: LiveName, cluster: str, roster: Roster) -> NDArray[np.float64]:
    return probability(live.dossiers.odds(cluster, roster).total)


def _of_document(live: LiveName, number: int, roster: Roster) -> NDArray[np.float64]:
    cluster = live.state.clusters[number]
    if len(live.state.members[cluster]) == 1:
        return _of_cluster(live, cluster, roster)
    shared = live.dossiers.odds(cluster, roster)
    return probability(in_cluster(_alone(live, number, roster), shared))


def _alone(live: LiveName, number: int, roster: Roster) -> Odds:
    return log_odds(compare(roster, Dossier([live.dossiers.trace(number)]), live.dossiers.crowd))


def _assessed(live: LiveName, cluster: str, roster: Roster) -> Match:
    find = partial(live.dossiers.first_page, cluster)
    found = _findings(live, roster, live.dossiers.of(cluster), find)
    return Match(cluster, float(probability(found.odds.total)[0]), *found[1:])


def _findings(live: LiveName, roster: Roster, dossier: Dossier, find: Finder) -> _Findings:
    rows = compare(roster, dossier, live.dossiers.crowd)
    signals = dict(zip(SIGNALS, rows[0].tolist(), strict=True))
    fitting = (*agreeing(roster, dossier, signals, find), rarity_of(roster.people[0], signals))
    against = _not_borne_out(conflicting(roster, dossier, signals, find), fitting)
    return _Findings(log_odds(rows), fitting, against)


def _not_borne_out(
    against: Iterable[Evidence], fitting: Iterable[Evidence]
) -> tuple[Evidence, ...]:
    """What is quoted for a match is not also listed as found on no page."""
    quoted = {each.given for each in fitting}
    return tuple(each for each in against if each.found or each.given not in quoted)


def _joined(own: tuple[Evidence, ...], others: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """The cluster speaks only of what the document itself does not."""
    told = {each.given for each in own if each.source or each.kind == NAME}
    return tuple(dict.fromkeys([*own, *(each for each in others if each.given not in told)]))


def _shortlist(live: LiveName, roster: Roster) -> list[str]:
    """The clusters that have most of a description's keys, and of those the largest."""
    members, (person,) = live.state.members, roster.people
    worths = dict.fromkeys(roster.keys.tolist(), 0.0)
    for part in person.parts:
        for word in part.words:
            for key in word.keys:
                worths[key] = WEIGHTS[part.signal] * part.worth * word.telling / len(part.words)
    vector, births = np.array(list(worths.values())), person.values(BORN)

    def rank(cluster: str) -> tuple[float, int, str]:
        dossier = live.dossiers.of(cluster)
        dated = births and any(agree(one, other) for one in dossier.noted(BORN) for other in births)
        shared = dossier.strength(roster.keys) @ vector + WEIGHTS["date"] * bool(dated)
        return -shared, -len(members[cluster]), cluster

    return heapq.nsmallest(_SHORTLIST, members, key=rank)
