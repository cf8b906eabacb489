"""The single pass: a document joins the most similar cluster, or starts one."""

from bisect import bisect_left, insort
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field

from namedis.evidence.features import Bag, Features, total, weightiest_first
from namedis.methods.interface import LINKED, WEAK, Comparison, Context, Decision, Link, Speller
from namedis.methods.spc.members import closest
from namedis.methods.spc.postings import Integers
from namedis.methods.spc.similarity import Floats, Similarity


@dataclass(frozen=True, slots=True)
class Rule:
    """What the settings and the name's class ask of a link."""

    threshold: float
    level: int
    max_clusters: int = 0


@dataclass(slots=True)
class _Cluster:
    id: str
    slot: int
    members: list[int] = field(default_factory=list)
    """In rising order."""


class SinglePass:
    """The `Index` of `spc-cos` and `spc-nb`. A document in no cluster only adds statistics."""

    def __init__(
        self,
        documents: Mapping[int, Features],
        clusters: Mapping[int, str],
        rule: Rule,
        later_rule: Callable[[Context], Rule | None],
        similarity: Callable[[Collection[Bag], Mapping[int, Bag]], Similarity],
    ) -> None:
        self.rule, self._later_rule = rule, later_rule
        self._documents = dict(documents)
        self._newcomer: Features | None = None
        self._by_id: dict[str, _Cluster] = {}
        self._by_slot: dict[int, _Cluster] = {}
        self._free_slots: list[int] = []
        self._homes: dict[int, _Cluster] = {}
        for number in sorted(clusters):
            self._enter(number, clusters[number])
        bags = {number: self._bag(number) for number in documents}
        models = {
            slot: total(bags[member] for member in cluster.members)
            for slot, cluster in self._by_slot.items()
        }
        self._similarity = similarity(bags.values(), models)

    def match(self, features: Features) -> Decision:
        self._count_newcomer(features)
        return self.decide(features)

    def insert(self, number: int, features: Features) -> None:
        self._count_newcomer(features)
        self._documents[number], self._newcomer = features, None

    def decide(self, features: Features) -> Decision:
        """Place a document that the statistics count already, and that is in no cluster."""
        bag, level = features.context(self.rule.level), self.rule.level
        weights = self._similarity.weights(bag)
        links = (
            Link(closest(bag, weights, cluster.members, self._documents, level), score, verdict)
            for cluster, score, verdict in self._verdicts(bag)
        )
        return Decision(self.rule.threshold, tuple(links))

    def move(self, number: int, cluster: str) -> None:
        self._leave(number)
        self._similarity.join(self._bag(number), self._enter(number, cluster).slot, +1)

    def remove(self, number: int) -> None:
        self._leave(number)
        self._similarity.count(self._bag(number), -1)
        del self._documents[number]

    def compare(self, first: int, second: int, spell: Speller) -> Comparison:
        """Score the later document against the earlier, as if that were a cluster of one."""
        self._count_newcomer(None)
        earlier, later = sorted((first, second))
        terms, parts = self._similarity.parts(self._bag(later), self._bag(earlier))
        score = self._similarity.unrelated(self._bag(later)) + float(parts.sum())
        return Comparison(score, self.rule.threshold, spell(weightiest_first(terms, parts)))

    def explain_threshold(self) -> str:
        return f"A document joins a cluster at a similarity above {self.rule.threshold:.3g}."

    def adopt(self, context: Context) -> bool:
        rule = self._later_rule(context)
        if rule is None or rule.level != self.rule.level:
            return False
        self.rule = rule
        return True

    @property
    def nbytes(self) -> int:
        return self._similarity.nbytes + 200 * len(self._documents) + 500 * len(self._by_id)

    def _count_newcomer(self, features: Features | None) -> None:
        """Make the statistics those of the held documents and this one.

        A matched document stays counted until the next question, as it is usually inserted.
        """
        if features is not self._newcomer:
            for each, sign in ((self._newcomer, -1), (features, +1)):
                if each is not None:
                    self._similarity.count(each.context(self.rule.level), sign)
            self._newcomer = features

    def _verdicts(self, bag: Bag) -> Iterator[tuple[_Cluster, float, str]]:
        """The cluster that a bag joins, if any, and the best that fell short of the threshold."""
        slots, scores = self._similarity.scores(bag)
        passed = scores > self.rule.threshold
        if passed.any():
            yield *self._best(slots, scores), LINKED
        elif 0 < self.rule.max_clusters <= len(self._by_id):
            last = max(self._by_id.values(), key=lambda cluster: cluster.members[0])
            passed = slots == last.slot
            unrelated = self._similarity.unrelated(bag)
            yield last, max(scores[passed].tolist(), default=unrelated), LINKED
        if not passed.all():
            yield *self._best(slots[~passed], scores[~passed]), WEAK

    def _best(self, slots: Integers, scores: Floats) -> tuple[_Cluster, float]:
        """Slots depend on the index's history, so a tie goes to the older cluster."""
        top = float(scores.max())
        tied = (self._by_slot[slot] for slot in slots[scores == top].tolist())
        return min(tied, key=lambda cluster: cluster.members[0]), top

    def _bag(self, number: int) -> Bag:
        return self._documents[number].context(self.rule.level)

    def _enter(self, number: int, cluster_id: str) -> _Cluster:
        if cluster_id not in self._by_id:
            slot = self._free_slots.pop() if self._free_slots else len(self._by_slot)
            self._by_id[cluster_id] = self._by_slot[slot] = _Cluster(cluster_id, slot)
        cluster = self._homes[number] = self._by_id[cluster_id]
        insort(cluster.members, number)
        return cluster

    def _leave(self, number: int) -> None:
        if (cluster := self._homes.pop(number, None)) is None:
            return
        self._similarity.join(self._bag(number), cluster.slot, -1)
        del cluster.members[bisect_left(cluster.members, number)]
        if not cluster.members:
            del self._by_id[cluster.id], self._by_slot[cluster.slot]
            self._free_slots.append(cluster.slot)
