"""Screen a name's documents and clusters against its watches, or against one description.

Nothing here knows of judgements, and nothing here changes a cluster.
"""

import heapq
from collections.abc import Set
from functools import partial
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from namedis.claims import NAME
from namedis.clusters.dossiers import Dossiers
from namedis.clusters.inputs import Watch
from namedis.clusters.state import NameState
from namedis.watches.comparison import Crowd, compare
from namedis.watches.descriptions import Description
from namedis.watches.dossier import Dossier
from namedis.watches.explanation import Evidence, Findings, Match, not_borne_out
from namedis.watches.odds import Odds, in_cluster, log_odds, probability
from namedis.watches.roster import Roster
from namedis.watches.sought import Sought

LEAST_CONFIDENCE = 0.1
"""A watch that is less probable than this is not listed, and raises no alert."""
MAX_RESULTS, _SHORTLIST = 20, 30
_LARGEST = 20
"""So many of a name's clusters are asked for their callings."""


class Screening:
    """Keeps a name's dossiers, and its watches as a roster. All is built when first needed."""

    def __init__(self, state: NameState) -> None:
        self._state, self.dossiers = state, Dossiers(state)
        self._sought: dict[str, tuple[Watch, Sought]] = {}
        self._roster: Roster | None = None
        self._single: Roster | None = None
        self._watched: int | None = None
        self._crowd: Crowd | None = None
        self._compared: tuple[tuple[str, Roster, Crowd], Odds] | None = None
        """The latest cluster's odds, since the confidence of each of its members needs them."""

    @property
    def nbytes(self) -> int:
        return self.dossiers.nbytes + sum(person.nbytes for _, person in self._sought.values())

    def of_cluster(self, cluster: str) -> dict[str, float]:
        """For each watch that a cluster may be, the probability that it is."""
        if not self._state.watches:
            return {}
        return self._listed(probability(self._odds(cluster, self._everybody()).total), set())

    def of_document(self, number: int, also: Set[str]) -> dict[str, float]:
        """For each watch that a document may be about, and `also` for these, the probability."""
        if not self._state.watches:
            return {}
        return self._listed(self._confidences(number, self._everybody()), also)

    def cluster_confidence(self, cluster: str, watch: Watch) -> float:
        """The probability that a cluster is one watched person."""
        return float(probability(self._odds(cluster, self.roster_of(watch)).total)[0])

    def document_confidence(self, number: int, watch: Watch) -> float:
        """The probability that a document is about one watched person."""
        return float(self._confidences(number, self.roster_of(watch))[0])

    def document_conflicts(self, number: int, watch: Watch) -> float:
        """What a document's own conflicts with a watch add to its log odds: 0, or less."""
        return float(self._alone(number, self.roster_of(watch)).against[0])

    def assess_cluster(self, cluster: str, watch: Watch) -> Match:
        """As `cluster_confidence`, with the evidence."""
        return self._assessed(cluster, self.roster_of(watch))

    def evidence(self, number: int, watch: Watch) -> tuple[tuple[Evidence, ...], ...]:
        """What agrees and what conflicts: a document's own evidence, and then its cluster's."""
        roster, own = self.roster_of(watch), self.dossiers.trace(number)
        page, cluster = self._state.documents[number], self._state.clusters[number]
        alone = Findings(roster, Dossier([own]), self.crowd, lambda has: page if has(own) else None)
        if len(self._state.members[cluster]) == 1:
            return alone.agreeing, alone.conflicting
        shared = self._assessed(cluster, roster)
        fitting = _joined(alone.agreeing, shared.agreeing)
        return fitting, not_borne_out(_joined(alone.conflicting, shared.conflicting), fitting)

    def match(self, description: Description) -> list[Match]:
        """The clusters that may be a described person or share something, likeliest first."""
        person, members = Sought(description, self._state.name), self._state.members
        roster, clusters = (
            Roster([person]),
            self.dossiers.shortlist(person.telling_keys(), _SHORTLIST),
        )
        clusters.sort(key=lambda c: (-self._odds(c, roster).total[0], -len(members[c]), c))
        likely = (
            each
            for each in (self._assessed(cluster, roster) for cluster in clusters)
            if each.confidence >= LEAST_CONFIDENCE or any(piece.source for piece in each.agreeing)
        )
        return list(islice(likely, MAX_RESULTS))

    def roster_of(self, watch: Watch) -> Roster:
        """One watch alone. The name need not hold it."""
        person = self._person(watch)
        if len(self._state.watches) == 1 and self._everybody().people[0] is person:
            return self._everybody()
        if self._single is None or self._single.people[0] is not person:
            self._single = Roster([person])
        return self._single

    @property
    def crowd(self) -> Crowd:
        """What the name's pin, watches and clusters show of its bearers."""
        state = self._state
        if self._watched is None:
            self._watched = len({_details(each.watch) for each in state.watches.values()})
        if self._crowd is None or self._crowd.pinned != state.head.pinned_bearers:
            sizes = [(-len(members), cluster) for cluster, members in state.members.items()]
            even = len(state.clusters) ** 2 // max(sum(size**2 for size, _ in sizes), 1)
            self.dossiers.draw(largest := [each for _, each in heapq.nsmallest(_LARGEST, sizes)])
            dossiers = list(map(self.dossiers.of, largest))
            self._crowd = Crowd.of(state.head.pinned_bearers, self._watched, even, dossiers)
        return self._crowd

    def moved(self, cluster: str, number: int) -> None:
        """Note that a document joins or leaves a cluster, or becomes or ceases to be a copy."""
        self._crowd = self._compared = None
        self.dossiers.moved(cluster, number)

    def rewatched(self, id: str) -> None:
        """Note that a watch has come, changed or gone."""
        self._roster = self._single = self._watched = self._crowd = self._compared = None
        self._sought.pop(id, None)

    def _everybody(self) -> Roster:
        """All the name's watches, in the order of `NameState.watches`."""
        if self._roster is None:
            self._roster = Roster([self._person(w.watch) for w in self._state.watches.values()])
        return self._roster

    def _person(self, watch: Watch) -> Sought:
        held = self._sought.get(watch.id)
        if held and held[0] == watch:
            return held[1]
        about = watch.description, watch.born, watch.identifiers, watch.facts, watch.sent_names
        person = Sought(Description(*about), self._state.name)
        watching = self._state.watches.get(watch.id)
        if watching and watching.watch == watch:
            self._sought[watch.id] = watch, person
        return person

    def _listed(self, confidences: NDArray[np.float64], also: Set[str]) -> dict[str, float]:
        ids = list(self._state.watches)
        places = np.flatnonzero(confidences >= LEAST_CONFIDENCE).tolist()
        places += (ids.index(id) for id in also if id in self._state.watches)
        return {ids[place]: confidences.item(place) for place in places}

    def _odds(self, cluster: str, roster: Roster) -> Odds:
        asked = cluster, roster, self.crowd
        if not self._compared or self._compared[0] != asked:
            self._compared = asked, log_odds(compare(roster, self.dossiers.of(cluster), self.crowd))
        return self._compared[1]

    def _alone(self, number: int, roster: Roster) -> Odds:
        return log_odds(compare(roster, Dossier([self.dossiers.trace(number)]), self.crowd))

    def _confidences(self, number: int, roster: Roster) -> NDArray[np.float64]:
        shared = self._odds(cluster := self._state.clusters[number], roster)
        if len(self._state.members[cluster]) == 1:
            return probability(shared.total)
        return probability(in_cluster(self._alone(number, roster), shared))

    def _assessed(self, cluster: str, roster: Roster) -> Match:
        find = partial(self.dossiers.first_page, cluster)
        found = Findings(roster, self.dossiers.of(cluster), self.crowd, find)
        confidence = float(probability(found.odds.total)[0])
        return Match(cluster, confidence, found.agreeing, found.conflicting)


def _details(watch: Watch) -> tuple[object, ...]:
    return watch.description, watch.born, watch.identifiers, *watch.facts.values()


def _joined(own: tuple[Evidence, ...], others: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """The cluster speaks only of what the document itself does not."""
    told = {each.given for each in own if each.source or each.kind == NAME}
    return tuple(dict.fromkeys([*own, *(each for each in others if each.given not in told)]))
