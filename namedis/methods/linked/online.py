"""Place one new document, from its links to the documents most like it."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter, mul

from namedis.methods.interface import ALSO, LINKED, SHARED_IDENTIFIER, WEAK, Decision, Link
from namedis.methods.linked.membership import Membership
from namedis.methods.linked.occupations import Occupations
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.traits import Tally, Traits
from namedis.methods.linked.verdicts import CERTAIN, TELLING, refusal

NEAREST = 24
"""A new document is placed by its links to so many others."""
_SHORTEST, _USUAL_BEST = 0.3, 0.15
_MOST_MISSES = 2
_MOST_ALSO = 4
_SECOND_CLUSTER = 1.4
"""To join two clusters takes this multiple of the threshold, since one pass cannot undo it."""
_SCORE = attrgetter("score")

Group = list[Link]
"""The new document's links to one cluster, best first."""


@dataclass(frozen=True, slots=True)
class Placement:
    """What is known when a document arrives."""

    settings: LinkedSettings
    threshold: float
    members: Membership
    page: Traits
    pull: Callable[[Group, Group], float]
    """The affinity of the first group's documents to the second's, the newcomer left out."""

    def decide(self, nearest: Iterable[tuple[float, int]], length: float) -> Decision:
        """Give verdicts to the scores of the nearest documents, which come best first.

        `length` is the page's number of cues, as a share of the most that a page can have.
        """
        groups, refused = self._grouped(nearest)
        # An affinity is a mean of links, so it cannot pass the best of them.
        strong = [group for group in groups.values() if group[0].score >= self.threshold]
        near = [group for group in strong if self._affinity(group) >= self.threshold]
        near.sort(key=self._affinity, reverse=True)
        links = self._joined(near, groups, refused)
        joined = {self._cluster(link) for link in links}
        if self.page.is_list:
            links += [group[0]._replace(verdict=ALSO) for group in near[1 : 1 + _MOST_ALSO]]
        taken = {self._cluster(link) for link in links}
        vetoed = [link for link in refused if self._cluster(link) not in taken][:1] or refused[:1]
        taken.update(self._cluster(link) for link in vetoed)
        misses = [group[0] for cluster, group in groups.items() if cluster not in taken]
        links += [self._missed(link) for link in misses[:_MOST_MISSES]] + vetoed
        decision = Decision(self.threshold, tuple(sorted(links, key=_SCORE, reverse=True)))
        if not (home := next((group for group in near if self._cluster(group[0]) in joined), None)):
            return decision
        # A short page's best link is often one chance word.
        best = home[0].score * self._discount(home[0]) * (length + _SHORTEST)
        return decision._replace(
            stability=round(len(home) / min(self._size(home), NEAREST), 2),
            typicality=round(math.log(best / _USUAL_BEST), 2),
        )

    def _grouped(self, nearest: Iterable[tuple[float, int]]) -> tuple[dict[str, Group], list[Link]]:
        """The links to each cluster, and those that reach the threshold but are barred."""
        groups: dict[str, Group] = {}
        refused: list[Link] = []
        for score, other in nearest:
            if not (veto := self.members.page_veto(self.page, other)):
                groups.setdefault(self.members.clusters[other], []).append(Link(other, score, WEAK))
            elif score >= self.threshold:
                refused.append(Link(other, score, veto.verdict))
        return groups, refused

    def _joined(self, near: list[Group], groups: dict[str, Group], refused: list[Link]) -> Group:
        """The accepted links: by identifier, to the nearest cluster, and to those it brings along.

        A cluster whose claims go against what has been joined so far adds a link to `refused`.
        """
        shared = self.members.lookup.sharing_identifier(self.page)
        wanted = [[Link(other, CERTAIN, SHARED_IDENTIFIER)] for other in shared] + near
        joined, seen, home = Tally.of(self.page), set(), None
        links: Group = []
        for group in wanted:
            best, cluster = group[0], self._cluster(group[0])
            if cluster in seen or (home and best.verdict == WEAK and not self._merges(group, home)):
                continue
            seen.add(cluster)
            tally = self.members.tally(best.other)
            if veto := joined.veto(tally):
                refused.append(best._replace(verdict=veto.verdict))
                continue
            joined = joined.plus(tally)
            strong = [link for link in group[: 1 if home else 3] if link.score >= self.threshold]
            links += [link._replace(verdict=LINKED) for link in strong if link.verdict == WEAK]
            links += [best] if best.verdict == SHARED_IDENTIFIER else []
            home = home or groups.get(cluster, group)
        return links

    def _affinity(self, group: Group) -> float:
        links: float = sum(map(mul, self.settings.link_shares, map(_SCORE, group)))
        return links * self._discount(group[0])

    def _discount(self, link: Link) -> float:
        return Occupations(self.page.occupations).discount(self.members.occupations(link.other))

    def _merges(self, group: Group, home: Group) -> bool:
        """Whether the newcomer brings a second cluster along to the one that it joins."""
        if self.settings.chaining or self.page.is_list:
            return not self.page.is_list
        small, large = sorted((group, home), key=self._size)
        size = self._size(small)
        if size > 1 and self.settings.lists and (_one_page(small) or _one_page(large)):
            return False
        bar = _SECOND_CLUSTER * self.threshold
        ours, theirs = (self.members.occupations(each[0].other) for each in (group, home))
        if self._affinity(group) < (bar := bar / ours.discount(theirs)):
            return False
        # Members that are not even near the newcomer count as having no affinity.
        return size == 1 or self.pull(small, large) * len(small) / size >= bar

    def _cluster(self, link: Link) -> str:
        return self.members.clusters[link.other]

    def _size(self, group: Group) -> int:
        return self.members.tally(group[0].other).pages

    def _missed(self, link: Link) -> Link:
        if link.score < self.threshold:
            return link
        return link._replace(verdict=refusal(self._discount(link)))


def _one_page(group: Group) -> bool:
    """Whether a single page holds all the evidence for a cluster, as one about two people would."""
    return len(group) < 2 or group[1].score < TELLING * group[0].score
