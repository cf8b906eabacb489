"""Which cluster each held document is in, and what each cluster's distinct pages say."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

from namedis.evidence.facts.constraints import Trait
from namedis.methods.linked.lookup import Lookup
from namedis.methods.linked.occupations import Occupations
from namedis.methods.linked.traits import Tally, Traits, form_veto
from namedis.methods.linked.verdicts import LIST_PAGE, PHRASES, Veto

_BYTES_PER_DOCUMENT, _BYTES_PER_TALLY = 150, 300
Key = TypeVar("Key", bound=Hashable)


class Membership:
    """Every change takes constant time. A copy is a member, but is not counted."""

    def __init__(self) -> None:
        self.lookup = Lookup()
        self.clusters: dict[int, str] = {}
        self._pages: Counter[str] = Counter()
        self._lists: Counter[str] = Counter()
        self._claims: dict[str, Counter[Trait]] = {}
        self._occupations: dict[str, Occupations] = {}

    def move(self, number: int, cluster: str) -> None:
        self._count(number, -1)
        self.clusters[number] = cluster
        self._count(number, +1)

    def remove(self, number: int) -> None:
        self._count(number, -1)
        self.clusters.pop(number, None)
        heir = self.lookup.heir(number)
        self.lookup.remove(number)
        if heir is not None:
            self._count(heir, +1)

    def tally(self, number: int) -> Tally:
        """Of the cluster that a document is in."""
        cluster = self.clusters[number]
        return Tally(self._pages[cluster] or 1, self._claims.get(cluster, {}))

    def occupations(self, number: int) -> Occupations:
        """Of the cluster that a document is in."""
        return self._occupations.get(self.clusters[number]) or Occupations()

    def page_veto(self, page: Traits, other: int) -> Veto | None:
        """What bars a link from a page to a held document, whatever their clusters' claims."""
        held = self.lookup.traits[other]
        if veto := form_veto(page.form, held.form):
            return veto
        if held.is_list and self._lists[cluster := self.clusters[other]] < self._pages[cluster]:
            return Veto(LIST_PAGE, PHRASES[LIST_PAGE])
        return None

    @property
    def nbytes(self) -> int:
        tallies = len(self._claims) + len(self._occupations)
        own = _BYTES_PER_DOCUMENT * len(self.clusters) + _BYTES_PER_TALLY * tallies
        return own + self.lookup.nbytes

    def _count(self, number: int, sign: int) -> None:
        cluster = self.clusters.get(number)
        if cluster is None or number in self.lookup.originals:
            return
        page = self.lookup.traits[number]
        for counts in (self._pages, self._lists) if page.is_list else (self._pages,):
            _add(counts, [cluster], sign)
        if page.claims:
            _add(self._claims.setdefault(cluster, Counter()), page.claims, sign)
            if not self._claims[cluster]:
                del self._claims[cluster]
        if cluster not in self._occupations:
            self._occupations[cluster] = Occupations(page.occupations)
        elif cluster in self._pages:
            self._occupations[cluster].add(Occupations(page.occupations), sign)
        else:
            del self._occupations[cluster]


def _add(counts: Counter[Key], keys: Iterable[Key], sign: int) -> None:
    for key in keys:
        counts[key] += sign
        if not counts[key]:
            del counts[key]
