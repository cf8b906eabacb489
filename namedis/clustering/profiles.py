"""Say who a cluster is, from a few of its documents, at a cost that does not follow its size."""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from namedis.clustering.state import NameState
from namedis.clustering.updates import Profile, Representative
from namedis.features.record import Features

_SAMPLE = 12
_PROFILE_BYTES = 2_000
_TERMS, _PHRASES, _SITES, _LABEL_PARTS = 10, 5, 5, 3
# A word's weight by its place in a document's list. It falls slowly, so that a word which two
# members have beats any word that only one has.
_WEIGHTS = [1 / (place + 16) for place in range(16)]


class Profiles:
    """Each cluster's profile, kept until its sample of best-ranked members changes."""

    def __init__(self, state: NameState) -> None:
        self._members, self._documents = state.members, state.documents
        self._samples: dict[str, list[int]] = {}
        self._profiles: dict[str, Profile] = {}

    @property
    def nbytes(self) -> int:
        return self.evictable_bytes

    @property
    def evictable_bytes(self) -> int:
        """What `clear` would free."""
        return _PROFILE_BYTES * len(self._profiles)

    def of(self, cluster: str) -> Profile:
        """Who a cluster is."""
        if cluster not in self._profiles:
            self.draw([cluster])
        return self._profiles[cluster]

    def draw(self, clusters: Iterable[str]) -> None:
        """Make the profiles that these clusters lack."""
        lacking = [cluster for cluster in clusters if cluster not in self._profiles]
        unsampled = [cluster for cluster in lacking if cluster not in self._samples]
        self._documents.summaries(
            number for cluster in unsampled for number in self._members[cluster]
        )
        for cluster in unsampled:
            self._samples[cluster] = self._best(self._members[cluster])
        read = self._documents.read(n for cluster in lacking for n in self._samples[cluster])
        for cluster in lacking:
            sample = [features for _, features in islice(read, len(self._samples[cluster]))]
            self._profiles[cluster] = _profile(sample)

    def clear(self) -> None:
        """Drop the profiles. The samples stay, for they cost a walk over the members."""
        self._profiles = {}

    def joined(self, cluster: str, number: int) -> None:
        """Note a new member."""
        sample = self._samples.get(cluster)
        if sample and number in (best := self._best([*sample, number])):
            self._samples[cluster] = best
            self._profiles.pop(cluster, None)

    def left(self, cluster: str, number: int) -> None:
        """Note that a member has gone."""
        if number in self._samples.get(cluster, ()):
            del self._samples[cluster]
            self._profiles.pop(cluster, None)

    def _best(self, numbers: Collection[int]) -> list[int]:
        summaries, ids = self._documents.summaries(numbers), self._documents.ids

        def order(number: int) -> tuple[float, str]:
            rank = summaries[number].rank
            return (math.inf if rank is None else rank, ids[number])

        return heapq.nsmallest(_SAMPLE, numbers, key=order)


def _profile(sample: Sequence[Features]) -> Profile:
    terms = _leading((features.keywords for features in sample), _TERMS)
    phrases = _leading((features.phrases for features in sample), _PHRASES)
    sites = Counter(features.site for features in sample if features.site).most_common(_SITES)
    leading = set(terms)
    typical = max(sample, key=lambda features: len(leading.intersection(features.keywords)))
    return Profile(
        _label(terms, phrases) or typical.title,
        terms,
        phrases,
        tuple(site for site, _ in sites),
        Representative(typical.id, typical.url, typical.title, typical.excerpt),
    )


def _leading(lists: Iterable[Sequence[str]], count: int) -> tuple[str, ...]:
    weights: dict[str, float] = {}
    for words in lists:
        for word, weight in zip(words, _WEIGHTS, strict=False):
            weights[word] = weights.get(word, 0.0) + weight
    return tuple(sorted(weights, key=weights.__getitem__, reverse=True)[:count])


def _label(terms: Sequence[str], phrases: Sequence[str]) -> str:
    """The leading phrase, and terms that do not repeat it."""
    first = phrases[:1]
    said = "".join(first).casefold()
    return ", ".join([*first, *(term for term in terms if term not in said)][:_LABEL_PARTS])
