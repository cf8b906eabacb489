"""Send a document that has no name to the names of its people, and remember where it went.

`Nameless` chooses the names and describes the page for each. `Router` keeps each document's
`Route`, so that new content and removals reach every copy. The library, the workers and a rebuild
all run these two, and differ only in how an input travels to its name.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from typing import Literal, Protocol, TypeAlias

import msgspec
from msgspec.structs import replace

from namedis.clusters.inputs import Delete, Forget, ForgetPerson, Input, Unwatch, Watch
from namedis.clusters.state import NameState
from namedis.errors import Rejected
from namedis.evidence.analysis import Analysis
from namedis.evidence.features import Features
from namedis.names.comparison import BY_INITIAL, closeness, compatible
from namedis.names.normal import checked_name
from namedis.names.watchlist import Watchlist
from namedis.pages.layout import Layout
from namedis.persons.index import SearchableNames, spelling_searches
from namedis.text.folding import well_formed

MAX_NAMES_PER_DOCUMENT = 500
URL_CHARACTERS = 2048
_MOST_SPELLINGS = 50
_REACH = 200
"""How many stored names are compared with a watch's, on each side of each spelling key."""

Reason: TypeAlias = Literal["watched", "discovered", "listed"]
Delivery: TypeAlias = tuple[str, Input]
"""A name, and an input for its step."""


class Copy(msgspec.Struct, frozen=True, array_like=True):
    """A nameless document under one name. A stored format: a new field needs a default."""

    reason: Reason = "watched"
    twins: tuple[str, ...] = ()
    """The other names that got the document for the same mention, as Bob does beside Robert."""
    sequence: int = -1
    """The number of the delivery that last took the document to the name."""


class Route(msgspec.Struct, frozen=True, array_like=True):
    """Where one nameless document is. A stored format: a new field needs a default."""

    copies: dict[str, Copy] = {}
    url: str = ""
    """Empty if the URL is the document's id."""
    unread: bool = False


class Routed(msgspec.Struct, frozen=True, array_like=True):
    """A nameless document, described for each name of its new route."""

    id: str
    route: Route
    features: dict[str, Features]


class Departure(msgspec.Struct, frozen=True, array_like=True):
    """A name's report that it does not hold some documents, which may have been routed to it."""

    name: str
    ids: tuple[str, ...]
    removed: bool = False
    """Whether a command removed them. Otherwise the name has rejected them."""
    refuse: bool = False
    last_sequence: int | None = None
    """The last delivery that the name had seen, where deliveries take time."""


Routable: TypeAlias = Routed | Delete | Watch | Unwatch | Departure


class WatchedNames(Sized, Protocol):
    """A `Watchlist`, or one that threads may share."""

    def mentioned(self, layout: Layout) -> list[str]: ...


class Nameless:
    """A document with no name, and the names that it goes to. The page is read once for all.

    >>> from namedis import Document
    >>> article = Document(id="1", text="Maria Novak sings with Ivo Ruiz.", names=["Ruiz, Ivo"])
    >>> nameless = Nameless(Analysis(article))
    >>> nameless.add_watched(Watchlist(["maria novak", "ana lind"]), Route())
    >>> nameless.names
    {'ivo ruiz': 'listed', 'maria novak': 'watched'}
    """

    def __init__(self, analysis: Analysis, discover: bool = False) -> None:
        """Starts with the names that the document lists or, with `discover`, all its people."""
        self.analysis = analysis
        self.names: dict[str, Reason] = {}
        self._described: dict[str, tuple[Features, frozenset[int]]] = {}
        if (listed := analysis.document.names) is not None:
            self.names = dict.fromkeys(map(checked_name, listed), "listed")
        elif discover:
            self.names = dict.fromkeys(_usable(one.name for one in analysis.people), "discovered")

    def add_watched(self, watched: WatchedNames, former: Route) -> None:
        """Add the watched names that the page mentions. Raises `Rejected` if they are too many.

        A name on the `former` route is looked for too: its document outlasts the watch, or the
        discovery, that brought it, and leaves only when the page no longer mentions the name.
        """
        wanted = watched.mentioned(self.analysis.layout) if watched else []
        for name in wanted:
            self.names.setdefault(name, "watched")
        copies = former.copies
        if held := [n for n in copies if n not in self.names and copies[n].reason != "listed"]:
            for name in Watchlist(held).mentioned(self.analysis.layout):
                self.names[name] = copies[name].reason
        if len(self.names) > MAX_NAMES_PER_DOCUMENT:
            self._keep_the_wanted(set(wanted))

    def describe(self) -> None:
        """Describe the page for the names so far. Another process can do this ahead of `routed`."""
        for name in list(self.names)[:MAX_NAMES_PER_DOCUMENT]:
            if name not in self._described:
                places = frozenset(self.analysis.mentions(name).telling.tolist())
                self._described[name] = self.analysis.describe(name), places

    def routed(self) -> Routed:
        """Raises `Rejected`."""
        if self.analysis.cut and not self.names:
            raise Rejected("too_long", "The text is too long to be searched whole for names.")
        self.describe()
        document, described = self.analysis.document, self._described
        twins = _twins({name: described[name][1] for name in self.names})
        copies = {name: Copy(reason, twins[name]) for name, reason in self.names.items()}
        url = "" if document.url == document.id else well_formed(document.url[:URL_CHARACTERS])
        route = Route(copies, url, bool(self.analysis.unread))
        return Routed(well_formed(document.id), route, {n: described[n][0] for n in self.names})

    def _keep_the_wanted(self, wanted: set[str]) -> None:
        """A register of thousands is no story of anybody, but a watch on one of them must fire."""
        self.names = {n: r for n, r in self.names.items() if r != "discovered" or n in wanted}
        if not 0 < len(self.names) <= MAX_NAMES_PER_DOCUMENT:
            detail = f"The document would go to over {MAX_NAMES_PER_DOCUMENT} names."
            raise Rejected("too_many_names", detail)


def with_spellings(watch: Watch, index: SearchableNames) -> Watch:
    """Add the stored names that spell a watch's own in another way, so that it sees their past.

    Discovery stores a person under whatever each page writes. An initial alone says too little.
    """
    searches = [each for name in watch.names for each in spelling_searches(name, ())]
    found = index.find([each._replace(reach=_REACH) for each in searches]).difference(watch.names)
    close = {
        name: max(closeness(own, name) for own in watch.names)
        for name in sorted(found)
        if any(closeness(own, name) > BY_INITIAL and compatible(own, name) for own in watch.names)
    }
    return spelt_also(watch, sorted(close, key=lambda name: -close[name]))


def spelt_also(watch: Watch, spellings: Iterable[str]) -> Watch:
    added = tuple(name for name in spellings if name not in watch.names)[:_MOST_SPELLINGS]
    return dataclasses.replace(watch, names=watch.names + added, spellings=added)


def is_looked_for(state: NameState) -> bool:
    """Whether a watch was sent with this name. A page reaches its other spellings by discovery."""
    return any(state.name not in each.watch.spellings for each in state.watches.values())


def no_name() -> Rejected:
    """The rejection of a message with no name, where nothing could give it one."""
    return Rejected("missing_name", "The name is missing or empty, and none is watched.")


def departure(name: str, given: Input, ids: Iterable[str]) -> Departure:
    """The report on documents that an input has removed from a name, or that it has rejected."""
    refuse = isinstance(given, Forget | ForgetPerson) and given.refuse
    return Departure(name, tuple(dict.fromkeys(ids)), not isinstance(given, Features), refuse)


class Router:
    """Turns an input that has no name into the inputs of names.

    A worker makes one for each batch, with just the routes and watches that the batch concerns.
    """

    def __init__(
        self,
        routes: Mapping[str, Route] | None = None,
        watches: Mapping[str, tuple[str, ...]] | None = None,
        on_change: Callable[[str, Route, Route], None] | None = None,
    ) -> None:
        """`on_change` is told a document's id, its old route and its new one."""
        self.routes: dict[str, Route] = {}
        self.watches = dict(watches or {})
        """The names of each watch."""
        self._ids_by_url: dict[str, set[str]] = defaultdict(set)
        self._on_change = None
        for id, route in (routes or {}).items():
            self._set(id, route)
        self._on_change = on_change

    def route(self, given: Routable, sequence: int | None = None) -> list[Delivery]:
        """Raises `Rejected`, and then changes nothing.

        Where deliveries take time they are numbered, and `sequence` is the next number.
        """
        match given:
            case Routed():
                return self._document(given, sequence)
            case Delete():
                return self._delete(given)
            case Departure():
                return self._departure(given, sequence or 0)
        return self._watch(given)

    def of(self, id: str) -> Route:
        return self.routes.get(id) or Route()

    def _document(self, routed: Routed, first: int | None) -> list[Delivery]:
        old, new = self.of(routed.id), routed.route
        if new.unread and old.copies and not old.unread:
            raise Rejected("no_content", "The body cannot be read, so the stored page stays.")
        copies = new.copies
        if first is not None:
            numbered = enumerate(copies.items(), first)
            copies = {name: replace(copy, sequence=number) for number, (name, copy) in numbered}
        self._set(routed.id, replace(new, copies=copies))
        left = [(name, Delete(routed.id)) for name in old.copies if name not in copies]
        return [*routed.features.items(), *left]

    def _delete(self, delete: Delete) -> list[Delivery]:
        sharing = () if delete.id else sorted(self._ids_by_url.get(delete.url[:URL_CHARACTERS], ()))
        deliveries: list[Delivery] = []
        for id in (delete.id or delete.url, *sharing):
            deliveries += ((name, Delete(id)) for name in self.of(id).copies)
            self._set(id, Route())
        return deliveries

    def _departure(self, report: Departure, sequence: int) -> list[Delivery]:
        """Take the name off each route. A removal goes on to the twins of its copy."""
        twins: dict[str, list[str]] = defaultdict(list)
        for id in report.ids:
            route = self.of(id)
            if (copy := route.copies.get(report.name)) is None:
                continue
            # A higher number is from before a restore that had lost the work topic.
            seen = report.last_sequence
            on_its_way = seen is not None and seen < copy.sequence < sequence
            gone = set() if on_its_way else {report.name}
            if report.removed and (report.refuse or not on_its_way):
                for twin in route.copies.keys() & copy.twins:
                    twins[twin].append(id)
                    gone.add(twin)
            self._set(id, _without(route, gone))
        return [
            (name, ForgetPerson("", tuple(twins[name]), report.refuse)) for name in sorted(twins)
        ]

    def _watch(self, given: Watch | Unwatch) -> list[Delivery]:
        old = self.watches.pop(given.id, ())
        new = given.names if isinstance(given, Watch) else ()
        if new:
            self.watches[given.id] = new
        left = [(name, Unwatch(given.id)) for name in old if name not in new]
        return [*((name, given) for name in new), *left]

    def _set(self, id: str, route: Route) -> None:
        old, route = self.routes.pop(id, None) or Route(), route if route.copies else Route()
        if old.url:
            self._ids_by_url[old.url].discard(id)
            if not self._ids_by_url[old.url]:
                del self._ids_by_url[old.url]
        if route.copies:
            self.routes[id] = route
        if route.url:
            self._ids_by_url[route.url].add(id)
        if self._on_change and route != old:
            self._on_change(id, old, route)


def _without(route: Route, names: set[str]) -> Route:
    """A route with no trace of these names."""
    kept = {
        name: replace(copy, twins=tuple(twin for twin in copy.twins if twin not in names))
        for name, copy in route.copies.items()
        if name not in names
    }
    return replace(route, copies=kept)


def _usable(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        try:
            yield checked_name(name)
        except Rejected:
            continue


def _twins(places: Mapping[str, frozenset[int]]) -> dict[str, tuple[str, ...]]:
    """Two names are twins if every mention of one is also a mention of the other.

    So "J. Novak" does not make twins of a Jan and a Jana whom the page also names in full.
    """
    names_at: dict[int, list[str]] = defaultdict(list)
    for name, own in places.items():
        for place in own:
            names_at[place].append(name)
    twins: dict[str, set[str]] = {name: set() for name in places}
    for name, own in places.items():
        for other in names_at[min(own)] if own else ():
            if other != name and own <= places[other]:
                twins[name].add(other)
                twins[other].add(name)
    return {name: tuple(sorted(others)) for name, others in twins.items()}
