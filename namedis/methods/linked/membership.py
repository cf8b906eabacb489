"""Which cluster each held document is in, and what each cluster's distinct pages say."""

from namedis.methods.linked.lookup import Lookup
from namedis.methods.linked.traits import ClusterTraits, Traits, form_veto
from namedis.methods.linked.verdicts import LIST_PAGE, PHRASES, Veto

_BYTES_PER_DOCUMENT, _BYTES_PER_CLUSTER = 150, 450


class Membership:
    """Every change takes constant time. A copy is a member, but is not counted."""

    def __init__(self) -> None:
        self.lookup = Lookup()
        self.clusters: dict[int, str] = {}
        self._traits: dict[str, ClusterTraits] = {}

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

    def traits(self, cluster: str) -> ClusterTraits:
        """A cluster that holds nothing but copies counts as one page that says nothing."""
        return self._traits.get(cluster) or ClusterTraits(Traits())

    def page_veto(self, page: Traits, other: int) -> Veto | None:
        """What bars a link from a page to a held document, whatever their clusters' claims."""
        held = self.lookup.traits[other]
        if page.form and (veto := form_veto(page.form, held.form)):
            return veto
        if held.is_list and (cluster := self.traits(self.clusters[other])).lists < cluster.pages:
            return Veto(LIST_PAGE, PHRASES[LIST_PAGE])
        return None

    @property
    def nbytes(self) -> int:
        own = _BYTES_PER_DOCUMENT * len(self.clusters) + _BYTES_PER_CLUSTER * len(self._traits)
        return own + self.lookup.nbytes

    def _count(self, number: int, sign: int) -> None:
        cluster = self.clusters.get(number)
        if cluster is None or number in self.lookup.originals:
            return
        page = ClusterTraits(self.lookup.traits[number])
        if (held := self._traits.setdefault(cluster, page)) is not page:
            held.add(page, sign)
            if not held.pages:
                del self._traits[cluster]
