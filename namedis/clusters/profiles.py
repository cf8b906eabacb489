"""Say who a cluster is, at a cost that does not follow its size.

Facts are counted over all of a cluster's pages, as they come and go. The rest of a profile is
drawn from a sample of its best-ranked members.
"""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice

from namedis.clusters.state import NameState
from namedis.evidence.features import Features
from namedis.profiles.profile import Profile, Sketch, draw_sketch
from namedis.profiles.votes import Votes

_SAMPLE = 12
_SKETCH_BYTES, _PROFILE_BYTES, _FACT_BYTES = 2_000, 400, 150
_RECOUNTED = 2
"""The votes of a cluster this small are not kept, since most clusters are and counting is quick."""


class Profiles:
    """Each cluster's profile, kept until its facts or its sample change."""

    def __init__(self, state: NameState) -> None:
        self._members, self._documents = state.members, state.documents
        self._decisions = state.decisions
        self._samples: dict[str, list[int]] = {}
        self._sketches: dict[str, Sketch] = {}
        self._profiles: dict[str, Profile] = {}
        self._votes: dict[str, Votes] = {}
        self._votes_bytes = self._profiles_bytes = 0

    @property
    def nbytes(self) -> int:
        return self.evictable_bytes + self._votes_bytes

    @property
    def evictable_bytes(self) -> int:
        """What `clear` would free."""
        return _SKETCH_BYTES * len(self._sketches) + self._profiles_bytes

    def of(self, cluster: str) -> Profile:
        """Who a cluster is."""
        if cluster not in self._profiles:
            self.draw([cluster])
            profile = self._sketches[cluster].with_facts(self.votes(cluster).facts())
            self._profiles[cluster] = profile
            self._profiles_bytes += _size(profile)
        return self._profiles[cluster]

    def votes(self, cluster: str) -> Votes:
        """What the cluster's distinct pages say."""
        if (votes := self._votes.get(cluster)) is None:
            members, votes = self._members[cluster], Votes()
            self._documents.summaries(members)
            for number in members:
                self._count(votes.add, number)
            if len(members) > _RECOUNTED:
                self._votes[cluster] = votes
                self._votes_bytes += votes.nbytes
        return votes

    def draw(self, clusters: Iterable[str]) -> None:
        """Load what the profiles of these clusters need, with few calls of the feature loader."""
        lacking = [cluster for cluster in clusters if cluster not in self._sketches]
        for cluster, sample in self._sampled(lacking) if lacking else ():
            self._sketches[cluster] = draw_sketch(sample)

    def _sampled(self, clusters: Sequence[str]) -> Iterable[tuple[str, list[Features]]]:
        """Each cluster with the features of its best-ranked members."""
        unsampled = [cluster for cluster in clusters if cluster not in self._samples]
        self._documents.summaries(
            number for cluster in unsampled for number in self._members[cluster]
        )
        for cluster in unsampled:
            self._samples[cluster] = self._best(self._members[cluster])
        read = self._documents.read(n for cluster in clusters for n in self._samples[cluster])
        for cluster in clusters:
            yield cluster, [features for _, features in islice(read, len(self._samples[cluster]))]

    def clear(self) -> None:
        """Drop the profiles. The samples and votes stay, for they cost a walk over the members."""
        self._sketches, self._profiles, self._profiles_bytes = {}, {}, 0

    def joined(self, cluster: str, number: int) -> None:
        """Note a new member, once the state has it."""
        sample = self._samples.get(cluster)
        if sample and number in (best := self._best([*sample, number])):
            self._samples[cluster] = best
            self._sketches.pop(cluster, None)
        if votes := self._votes.get(cluster):
            self._votes_bytes -= votes.nbytes
            self._count(votes.add, number)
            self._votes_bytes += votes.nbytes
        self._outdate(cluster)

    def left(self, cluster: str, number: int) -> None:
        """Note that a member is going, while the state still has it."""
        if number in self._samples.get(cluster, ()):
            del self._samples[cluster]
            self._sketches.pop(cluster, None)
        if votes := self._votes.get(cluster):
            self._votes_bytes -= votes.nbytes
            if len(self._members[cluster]) > _RECOUNTED:
                self._count(votes.remove, number)
                self._votes_bytes += votes.nbytes
            else:
                del self._votes[cluster]
        self._outdate(cluster)

    def _outdate(self, cluster: str) -> None:
        if profile := self._profiles.pop(cluster, None):
            self._profiles_bytes -= _size(profile)

    def _count(self, vote: Callable[[str, bytes], None], number: int) -> None:
        """Add or remove a document's votes. A copy has none, since its original votes."""
        if not (number in self._decisions and self._decisions.is_copy(number)):
            packed = self._documents.summaries([number])[number].packed_facts
            vote(self._documents.ids[number], packed)

    def _best(self, numbers: Collection[int]) -> list[int]:
        summaries, ids = self._documents.summaries(numbers), self._documents.ids

        def order(number: int) -> tuple[float, str]:
            rank = summaries[number].rank
            return (math.inf if rank is None else rank, ids[number])

        return heapq.nsmallest(_SAMPLE, numbers, key=order)


def _size(profile: Profile) -> int:
    return _PROFILE_BYTES + _FACT_BYTES * sum(map(len, profile.facts.values()))
