"""A name's state, with the index, profiles and backlinks that are derived from it for speed."""

from namedis.background.model import Model
from namedis.clusters.decisions import marks_a_copy
from namedis.clusters.documents import DocumentSummary
from namedis.clusters.graph import Backlinks, LinkTable
from namedis.clusters.profiles import Profiles
from namedis.clusters.screening import Screening
from namedis.clusters.state import NameState
from namedis.methods.interface import Context, Index, Method

# Python's own objects, as tracemalloc counts them.
_NAME_BYTES = 6_000
_DOCUMENT_BYTES = 780
_CLUSTER_BYTES = _MARKED_BYTES = 400


class LiveName:
    """Each cache is built when it is first needed, and then follows the changes made here."""

    def __init__(self, state: NameState) -> None:
        self.reset(state)

    def reset(self, state: NameState) -> None:
        """Hold this state, and nothing that was derived from another."""
        self.state = state
        self.profiles = Profiles(state)
        self.screening = Screening(state)
        self.drop_links()
        self._index: Index | None = None
        self._index_basis = (0, state.topics)

    def drop_links(self) -> None:
        """Have the links indexed afresh, which is quicker than following many new decisions."""
        self.backlinks = Backlinks(self.state.decisions)
        self._links: LinkTable | None = None

    @property
    def nbytes(self) -> int:
        """Roughly the memory held."""
        state = self.state
        parts = (
            self._index,
            state.topics,
            self.profiles,
            self.screening,
            self.backlinks,
            self._links,
        )
        return (
            _NAME_BYTES
            + _DOCUMENT_BYTES * len(state.documents)
            + _CLUSTER_BYTES * len(state.members)
            + _MARKED_BYTES * len(state.marks)
            + state.documents.held_bytes
            + sum(part.nbytes for part in parts if part is not None)
        )

    @property
    def evictable_bytes(self) -> int:
        """What `evict_features` would free."""
        documents = self.state.documents
        return documents.held_bytes + self.profiles.evictable_bytes if documents.loader else 0

    def evict_features(self) -> None:
        """Free what the feature loader can give again. The store must hold every document."""
        if self.state.documents.loader:
            self.state.documents.evict_features()
            self.profiles.clear()

    @property
    def links(self) -> LinkTable:
        """Only a name that gets judgements needs its links as arrays."""
        if self._links is None:
            self._links = LinkTable(self.state.decisions, self.state.ids)
        return self._links

    def neighbours(self, number: int) -> set[int]:
        """The members of its cluster that an accepted link or a judgement ties a document to."""
        state = self.state
        judged = state.judgements.on(state.ids[number])
        tied = {*self.backlinks.to(number), *state.linked(number)}
        tied.update(state.numbers[id] for id in judged if judged[id].verdict == "same")
        return {other for other in tied if state.clusters.get(other) == state.clusters[number]}

    def adopt(self, model: Model) -> None:
        """Move the index to this model and the name's topics, or drop it if it cannot follow."""
        version, topics = self._index_basis
        if version != model.version or topics is not self.state.topics:
            self._index_basis = (model.version, self.state.topics)
            if self._index is not None and not self._index.adopt(self._context(model)):
                self._index = None

    def is_indexed(self, model: Model) -> bool:
        """Whether the next document can be assigned without building the index first."""
        self.adopt(model)
        return self._index is not None

    def index(self, method: Method, model: Model) -> Index:
        """The method's index of the documents that are in a cluster."""
        self.adopt(model)
        if self._index is None:
            placed = self.state.documents.read(sorted(self.state.clusters))
            self._index = method.index(self._context(model), placed, self.state.clusters)
        return self._index

    def decide(self, number: int, packed: bytes) -> None:
        """Set a document's decision."""
        state = self.state
        cluster = state.clusters.get(number)
        # A copy has no vote in its cluster's profile.
        revote = cluster and state.decisions.is_copy(number) != marks_a_copy(packed)
        if cluster and revote:
            self.profiles.left(cluster, number)
        self._unlink(number)
        state.decisions.packed[number] = packed
        self.backlinks.add(number)
        if self._links is not None:
            self._links.add(number)
        if cluster and revote:
            self.profiles.joined(cluster, number)
            self.screening.moved(cluster, number)

    def move(self, number: int, cluster: str | None) -> None:
        """Put a document in a cluster, or take it out of its cluster and the index."""
        if old := self.state.clusters.get(number):
            self.profiles.left(old, number)
        self.state.move(number, cluster)
        for changed in filter(None, (old, cluster)):
            self.screening.moved(changed, number)
        if cluster:
            self.profiles.joined(cluster, number)
        if self._index is not None and cluster:
            self._index.move(number, cluster)
        elif self._index is not None:
            self._index.remove(number)

    def release(self, number: int) -> DocumentSummary:
        """Let go of a document that is in no cluster."""
        self._unlink(number)
        if self._links is not None:
            self._links.drop(number)
        del self.state.decisions.packed[number]
        return self.state.documents.remove(number)

    def _unlink(self, number: int) -> None:
        self.backlinks.remove(number)
        if self._links is not None and not self._links.remove(number):
            self._links = None

    def _context(self, model: Model) -> Context:
        return Context(self.state.name, model, self.state.topics)
