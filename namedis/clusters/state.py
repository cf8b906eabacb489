"""One name's data in memory. What is derived from it for speed is in `caches`."""

from collections.abc import Mapping

from namedis.clusters.decisions import Decisions
from namedis.clusters.documents import Documents, FeatureLoader
from namedis.clusters.identity import own_person_id
from namedis.clusters.judgements import Judgements
from namedis.clusters.records import Stored
from namedis.methods.interface import COPY


class NameState:
    """A name's documents, clusters and judgements. Only `step` changes it."""

    def __init__(
        self,
        name: str,
        stored: Stored | None = None,
        load_features: FeatureLoader | None = None,
        stored_ids: Mapping[int, str] | None = None,
    ) -> None:
        """Given `load_features`, the documents in `stored_ids` need not be in `stored`."""
        stored = stored or Stored()
        self.name = name
        self.head = stored.head
        self.documents = Documents(stored.documents, load_features, stored_ids)
        self.ids, self.numbers = self.documents.ids, self.documents.numbers
        self.clusters = dict(stored.clusters)
        self.decisions = Decisions.of(stored.decisions)
        self.watches = dict(stored.watches)
        self.judgements = Judgements(stored.judgements, self.watches)
        self.topics = stored.topics
        self.refusals = set(stored.refusals)
        self.marks, self.levels = dict(stored.marks), dict(stored.levels)
        self.ties = stored.ties
        self.members: dict[str, set[int]] = {}
        for number, cluster in self.clusters.items():
            self.members.setdefault(cluster, set()).add(number)

    def stored(self) -> Stored:
        """A copy of what a store would hold."""
        return Stored(
            self.head,
            dict(self.documents.read(self.documents)),
            dict(self.clusters),
            Decisions.of(self.decisions),
            dict(self.judgements),
            self.topics,
            dict(self.watches),
            frozenset(self.refusals),
            dict(self.marks),
            dict(self.levels),
            self.ties,
        )

    def cluster_of(self, id: str) -> str | None:
        """The cluster that holds a document."""
        return self.clusters.get(self.numbers.get(id, 0))

    def person_of(self, cluster: str) -> str:
        """The id of the person that a cluster is."""
        return self.ties.persons.get(cluster) or own_person_id(self.name, cluster)

    def clusters_of(self, person: str) -> list[str]:
        """The clusters that are this person, largest first."""
        return [cluster for cluster in self.largest_first() if self.person_of(cluster) == person]

    def largest_first(self) -> list[str]:
        """The clusters, largest first and then oldest first."""
        members = self.members
        return sorted(members, key=lambda cluster: (-len(members[cluster]), min(members[cluster])))

    def also(self, number: int) -> tuple[str, ...]:
        """The other clusters that a page about several namesakes speaks of."""
        others = {self.clusters[n] for n in self.decisions.advice(number) if n in self.clusters}
        return tuple(sorted(others - {self.clusters[number]}))

    def linked(self, number: int) -> list[int]:
        """The documents that a document's own decision accepts, best first."""
        return [other for other, _ in self.decisions.accepted(number)]

    def original(self, number: int) -> int | None:
        """The stored document that this one is a copy of."""
        return next((n for n in self.decisions.targets(number, COPY) if n in self.ids), None)

    def move(self, number: int, cluster: str | None) -> None:
        """Put a document in a cluster, or in none."""
        if old := self.clusters.pop(number, None):
            self.members[old].remove(number)
            if not self.members[old]:
                del self.members[old]
        if cluster:
            self.clusters[number] = cluster
            self.members.setdefault(cluster, set()).add(number)
