"""Say who a cluster is, at a cost that does not follow its size.

Facts are counted over all of a cluster's pages, as they come and go. The rest of a profile is
drawn from a sample of its best-ranked members.
"""

import heapq
import math
from collections.abc import Collection, Iterable
from itertools import islice

from namedis.clusters.state import NameState
from namedis.profiles.profile import Profile, Sketch, draw_sketch
from namedis.profiles.votes import Votes

_SAMPLE = 8
_SKETCH_BYTES = 3_000
_RECOUNTED = 2
"""The votes of a cluster this small are not kept, since most clusters are and counting is quick."""


class Profiles:
    """Each cluster's votes, and its sketch, which is kept until its sample changes."""

    def __init__(self, state: NameState) -> None:
        self._members, self._documents = state.members, state.documents
        self._decisions = state.decisions
        self._samples: dict[str, list[int]] = {}
        self._sketches: dict[str, Sketch] = {}
        self._votes: dict[str, Votes] = {}
        self._votes_bytes = 0

    @property
    def nbytes(self) -> int:
        return self.evictable_bytes + self._votes_bytes

    @property
    def evictable_bytes(self) -> int:
        """What `clear` would free."""
        return _SKETCH_BYTES * len(self._sketches)

    def of(self, cluster: str) -> Profile:
        """Who a cluster is."""
        if cluster not in self._sketches:
            self.draw([cluster])
        return self._sketches[cluster].with_facts(self.votes(cluster))

    def votes(self, cluster: str) -> Votes:
        """What the cluster's distinct pages say."""
        if (votes := self._votes.get(cluster)) is None:
            members, votes = self._members[cluster], Votes()
            self._documents.summaries(members)
            for number in members:
                self._count(votes, number, 1)
            if len(members) > _RECOUNTED:
                self._votes[cluster] = votes
                self._votes_bytes += votes.nbytes
        return votes

    def draw(self, clusters: Iterable[str]) -> None:
        """Load what the profiles of these clusters need, with few calls of the feature loader."""
        lacking = [cluster for cluster in clusters if cluster not in self._sketches]
        unsampled = [cluster for cluster in lacking if cluster not in self._samples]
        self._documents.summaries(number for each in unsampled for number in self._members[each])
        self._samples |= {cluster: self._best(self._members[cluster]) for cluster in unsampled}
        read = self._documents.read(number for each in lacking for number in self._samples[each])
        for cluster in lacking:
            sample = islice(read, len(self._samples[cluster]))
            self._sketches[cluster] = draw_sketch([features for _, features in sample])

    def clear(self) -> None:
        """Drop the sketches. The samples and votes stay, for they cost a walk over the members."""
        self._sketches = {}

    def joined(self, cluster: str, number: int) -> None:
        """Note a new member, once the state has it."""
        sample = self._samples.get(cluster)
        if sample and number in (best := self._best([*sample, number])):
            self._samples[cluster] = best
            self._sketches.pop(cluster, None)
        self._recount(cluster, number, 1)

    def left(self, cluster: str, number: int) -> None:
        """Note that a member is going, while the state still has it."""
        if number in self._samples.get(cluster, ()):
            del self._samples[cluster]
            self._sketches.pop(cluster, None)
        self._recount(cluster, number, -1)

    def ending(self, cluster: str) -> None:
        """Note that all of a cluster's members will leave, so their votes need no taking back."""
        if votes := self._votes.pop(cluster, None):
            self._votes_bytes -= votes.nbytes

    def _recount(self, cluster: str, number: int, sign: int) -> None:
        if len(self._members[cluster]) <= _RECOUNTED:
            self.ending(cluster)
        elif votes := self._votes.get(cluster):
            self._votes_bytes -= votes.nbytes
            self._count(votes, number, sign)
            self._votes_bytes += votes.nbytes

    def _count(self, votes: Votes, number: int, sign: int) -> None:
        """Add or remove a document's votes. A copy has none, since its original votes."""
        if not (number in self._decisions and self._decisions.is_copy(number)):
            packed = self._documents.summaries([number])[number].packed_facts
            votes.add(self._documents.ids[number], packed, sign)

    def _best(self, numbers: Collection[int]) -> list[int]:
        summaries, ids = self._documents.summaries(numbers), self._documents.ids

        def order(number: int) -> tuple[float, str]:
            rank = summaries[number].rank
            return (math.inf if rank is None else rank, ids[number])

        return heapq.nsmallest(_SAMPLE, numbers, key=order)
