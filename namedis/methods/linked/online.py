"""Place one new document, from its links to the documents most like it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

from namedis.methods.interface import ALSO, LINKED, SHARED_IDENTIFIER, WEAK, Decision, Link
from namedis.methods.linked.membership import Membership
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.traits import ClusterTraits, Traits
from namedis.methods.linked.verdicts import CERTAIN, TELLING, refusal

NEAREST = 24
"""A new document is placed by its links to so many others."""
_MOST_JOINED, _MOST_ALSO, _MOST_MISSES = 4, 4, 2
_SECOND_CLUSTER = 1.5
"""To join two clusters takes this multiple of the threshold, since one pass cannot undo it."""


class NearCluster(NamedTuple):
    """A cluster that the new document has links to."""

    id: str
    links: list[Link]
    """Best first."""
    traits: ClusterTraits
    discount: float
    """What the occupations leave of the affinity."""
    affinity: float

    @property
    def rests_on_one_page(self) -> bool:
        """Whether a single page holds all the evidence, as one about two people would."""
        return len(self.links) < 2 or self.links[1].score < TELLING * self.links[0].score


@dataclass(slots=True)
class Placement:
    """What is known when a document arrives."""

    settings: LinkedSettings
    threshold: float
    members: Membership
    page: Traits
    scores: Callable[[int, list[int]], list[float]]
    """Gives a held document's scores with others."""

    def decide(self, nearest: Iterable[tuple[float, int]], length: float) -> Decision:
        """Give verdicts to the scores of the nearest documents, which come best first.

        `length` is the page's number of cues, as a share of the most that a page can have.
        """
        alone = ClusterTraits(self.page)
        near, refused = self._near_clusters(nearest, alone)
        strong = [each for each in near if each.links[0].score >= self.threshold]
        strong.sort(key=attrgetter("affinity"), reverse=True)
        links, home = self._joined(strong, refused)
        if self.page.is_list:
            others = (each for each in strong[1:][:_MOST_ALSO] if each.affinity >= self.threshold)
            links += [each.links[0]._replace(verdict=ALSO) for each in others]
        clusters = self.members.clusters
        taken = {clusters[link.other] for link in links}
        vetoed = [link for link in refused if clusters[link.other] not in taken][:1] or refused[:1]
        taken.update(clusters[link.other] for link in vetoed)
        links += map(self._missed, [each for each in near if each.id not in taken][:_MOST_MISSES])
        shown = tuple(sorted(links + vetoed, key=attrgetter("score"), reverse=True))
        corroboration = round(length + (alone.agreement(home.traits) if home else 0), 2)
        return Decision(self.threshold, shown, False, 0, 0, corroboration)

    def _near_clusters(
        self, nearest: Iterable[tuple[float, int]], alone: ClusterTraits
    ) -> tuple[list[NearCluster], list[Link]]:
        """The clusters, by their best links, and the strong links that are barred."""
        members = self.members
        groups: dict[str, list[Link]] = {}
        refused, near = [], []
        for score, other in nearest:
            if not (veto := members.page_veto(self.page, other)):
                groups.setdefault(members.clusters[other], []).append(Link(other, score, WEAK))
            elif score >= self.threshold:
                refused.append(Link(other, score, veto.verdict))
        for id, links in groups.items():
            traits = members.traits(id)
            # An affinity cannot pass the best link, so a weak cluster needs none.
            discount = alone.discount(traits) if links[0].score >= self.threshold else 0
            affinity = discount and discount * self.settings.affinity(link.score for link in links)
            near.append(NearCluster(id, links, traits, discount, affinity))
        return near, refused

    def _joined(
        self, strong: list[NearCluster], refused: list[Link]
    ) -> tuple[list[Link], NearCluster | None]:
        """The accepted links: by identifier, to the nearest cluster, and to those it brings along.

        Also the first cluster that is joined. A cluster whose claims go against what has
        been joined so far adds a link to `refused`.
        """
        members = self.members
        identified: dict[str, NearCluster] = {}
        for other in members.lookup.sharing_identifier(self.page):
            id, proof = members.clusters[other], [Link(other, CERTAIN, SHARED_IDENTIFIER)]
            identified.setdefault(id, NearCluster(id, proof, members.traits(id), 1, CERTAIN))
        others = [each for each in strong if each.id not in identified][:_MOST_JOINED]
        joined, home = ClusterTraits(self.page), None
        links: list[Link] = []
        for each in (*identified.values(), *others):
            best = each.links[0]
            if best.verdict == WEAK and not self._belongs(each, home):
                continue
            if veto := joined.veto(each.traits):
                refused.append(best._replace(verdict=veto.verdict))
                continue
            joined.add(each.traits)
            links += [
                link._replace(verdict=LINKED) if link.verdict == WEAK else link
                for link in each.links[: 1 if home else 3]
                if link.score >= min(self.threshold, CERTAIN)
            ]
            home = home or next((alike for alike in strong if alike.id == each.id), each)
        return links, home

    def _belongs(self, other: NearCluster, home: NearCluster | None) -> bool:
        """Whether a cluster takes the newcomer or, if that has a home, belongs with that home.

        As in the refit, two clusters merge by the affinity of the smaller to the larger.
        """
        if home and self.page.is_list:
            return False
        if home is None or self.settings.chaining:
            return other.affinity >= self.threshold
        small, large = sorted((other, home), key=lambda each: each.traits.pages)
        several = small.traits.pages > 1
        if several and self.settings.lists and (small.rests_on_one_page or large.rests_on_one_page):
            return False
        scores = self.scores(small.links[0].other, [link.other for link in large.links])
        # The newcomer may be about two people, so its own link counts only for a lone page.
        scores += [] if several else [other.links[0].score]
        affinity = self.settings.affinity(sorted(scores, reverse=True))
        # Members that are not even near the newcomer count as having no affinity.
        affinity *= len(small.links) / small.traits.pages * small.traits.discount(large.traits)
        return affinity >= _SECOND_CLUSTER * self.threshold

    def _missed(self, cluster: NearCluster) -> Link:
        best = cluster.links[0]
        strong = best.score >= self.threshold
        return best._replace(verdict=refusal(cluster.discount)) if strong else best
