"""Send a document that has no name to each watched name that it mentions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from namedis.clusters.inputs import Delete, Input, Unwatch, Watch
from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evidence.analysis import Analysis
from namedis.evidence.features import Features
from namedis.names.watchlist import Watchlist

MAX_NAMES_PER_DOCUMENT = 500


@dataclass(frozen=True, slots=True)
class Nameless:
    """A document with no name, read once for all the names that it may mention."""

    analysis: Analysis

    @classmethod
    def of(cls, document: Document) -> "Nameless":
        """Raises `Rejected` if the page cannot be used."""
        return cls(Analysis(document))

    def described(self, names: list[str]) -> dict[str, Features]:
        """The features for each of the watched names that the page mentions. Raises `Rejected`."""
        if len(names) > MAX_NAMES_PER_DOCUMENT:
            detail = f"The document mentions over {MAX_NAMES_PER_DOCUMENT} watched names."
            raise Rejected("too_many_names", detail)
        return {name: self.analysis.describe(name) for name in names}


@dataclass(slots=True)
class Router:
    """Routes in one process, as the service does through its work topic."""

    watched: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Each watch's names."""
    reached: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The names that hold each nameless document."""
    unmatched: int = 0
    """How many nameless documents mentioned no watched name."""
    _watchers: Counter[str] = field(init=False)
    _watchlist: Watchlist = field(init=False)

    def __post_init__(self) -> None:
        self._watchers = Counter(name for names in self.watched.values() for name in names)
        self._watchlist = Watchlist(self._watchers)

    def route(self, given: Nameless | Delete | Watch | Unwatch) -> list[tuple[str, Input]]:
        """The input for each name that is concerned. Raises `Rejected`."""
        if isinstance(given, Watch | Unwatch):
            return list(self._watch(given))
        if not self.watched:
            raise Rejected("missing_name", "The name is missing or empty, and none is watched.")
        if isinstance(given, Delete):
            return [(name, given) for name in self.reached.pop(given.id, ())]
        id = given.analysis.document.id
        described = given.described(self._watchlist.mentioned(given.analysis.layout))
        left = [name for name in self.reached.pop(id, ()) if name not in described]
        if described:
            self.reached[id] = tuple(described)
        else:
            self.unmatched += 1
        return [*((name, Delete(id)) for name in left), *described.items()]

    def unroute(self, name: str, ids: Iterable[str]) -> None:
        """Note that a name does not hold these documents."""
        for id in ids:
            if others := tuple(each for each in self.reached.pop(id, ()) if each != name):
                self.reached[id] = others

    def _watch(self, given: Watch | Unwatch) -> Iterator[tuple[str, Input]]:
        old = self.watched.pop(given.id, ())
        new = given.names if isinstance(given, Watch) else ()
        if new:
            self.watched[given.id] = new
        for name in new:
            if not self._watchers[name]:
                self._watchlist.add(name)
            self._watchers[name] += 1
            yield name, given
        for name in old:
            self._watchers[name] -= 1
            if not self._watchers[name]:
                del self._watchers[name]
                self._watchlist.remove(name)
            if name not in new:
                yield name, Unwatch(given.id)
