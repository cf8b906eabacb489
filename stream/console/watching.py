"""The routes that ask for one person: a match now, or a watch from now on."""

from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Literal

from namedis.claims import read_facts
from namedis.clusters.inputs import Verdict, WatchJudgement
from namedis.clusters.watching import is_another_person
from namedis.commands import checked_watch
from namedis.errors import Rejected
from namedis.text.folding import well_formed
from stream.console.backend import Limit, Names, Offset, Servers, api_router, problems
from stream.errors import WrongUsage
from stream.inspection import views, watches
from stream.inspection.catalog import Catalog, InTheWay, NotFound, require
from stream.inspection.matches import Candidate, candidates
from stream.inspection.outline import Outline
from stream.inspection.people import with_document


@dataclass(frozen=True)
class Question(views.View):
    """What is known of a person with this name."""

    name: str
    description: str | None = None
    born: str | int | None = None
    """1971, 1971-07 or 1971-07-07."""
    identifiers: tuple[str, ...] | str | None = None
    facts: dict[str, tuple[str, ...] | str] | None = None


@dataclass(frozen=True)
class WatchForm(views.View):
    """A watch as the `watch` message gives it. The names may be in any spelling."""

    id: str
    names: tuple[str, ...]
    description: str = ""
    born: str = ""
    identifiers: tuple[str, ...] = ()
    facts: dict[str, tuple[str, ...] | str] = field(default_factory=dict)


@dataclass(frozen=True)
class WatchId(views.View):
    """Names a watch."""

    id: str


@dataclass(frozen=True)
class WatchVerdict(views.View):
    """Whether the cluster that holds a document is a watched person. `unsure` withdraws."""

    name: str
    watch: str
    document: str
    verdict: Verdict
    by: str = "console"
    replaces: Verdict | None = None
    """If given, it is refused unless this is the cluster's verdict: `unsure` for none."""


router = api_router()


@router.post("/match")
def match(catalog: Names, question: Question) -> list[Candidate]:
    """The clusters that have something in common with a description, likeliest first."""
    return candidates(catalog, question.name, asdict(question))


@router.get("/watches")
def list_watches(catalog: Names, after: str = "", limit: Limit = 20) -> list[watches.Watched]:
    """Watches with their matches, in order of id, going on from the id `after`."""
    return watches.watches(catalog, after, limit)


@router.get("/watch")
def show_watch(catalog: Names, id: str, documents: Limit = 30) -> watches.Watched:
    """A watch with its matches, and up to so many of the latest documents of each."""
    return watches.watched(catalog, id, documents)


@router.get("/watch-list")
def search_watches(
    catalog: Names, search: str = "", open: bool = False, after: str = "", limit: Limit = 25
) -> watches.WatchPage:
    """Watches with how much each has, in order of id or found by an id or the words of a name.

    With `open`, only those with an alert that awaits a decision.
    """
    return watches.watch_page(catalog, search, open, after, limit)


@router.get("/watch-people")
def watch_people(catalog: Names, id: str, limit: Limit = 10, offset: Offset = 0) -> watches.Bearers:
    """Everybody who bears one of a watch's names, likeliest first."""
    return watches.bearers(catalog, id, limit, offset)


@router.post("/watches", status_code=202, responses=problems(_409="Another person has the id."))
def watch(
    servers: Servers, given: WatchForm, expect: Literal["any", "new", "edit"] = "any"
) -> WatchForm:
    """Send `watch`. It replaces a watch that has this id, unless that goes against `expect`.

    `new` expects no watch to have the id, and `edit` expects it to stay the same person's.
    """
    _check_facts(given)
    if expect != "any":
        _check_id(servers.catalog(), given, expect)
    servers.send([{"op": "watch", **asdict(given)}])
    return given


@router.post("/unwatch", status_code=202)
def unwatch(servers: Servers, given: WatchId) -> WatchId:
    """Send `unwatch`."""
    servers.send([{"op": "unwatch", "id": given.id}])
    return given


@router.post(
    "/watch-judgements",
    status_code=202,
    responses=problems(_409="Other judgements are in the way."),
)
def judge_watch(servers: Servers, catalog: Names, given: WatchVerdict) -> WatchVerdict:
    """Send `same`, `different` or `unsure` for a watch and a document."""
    catalog.read(given.name, partial(_check_verdict, given), exact=True)
    subject = {"name": given.name, "watch": given.watch, "ids": [given.document]}
    servers.send([{"op": given.verdict, "by": given.by, **subject}])
    return given


def _check_facts(given: WatchForm) -> None:
    """A worker would leave an unusable fact out, and whoever typed it would never know."""
    if unusable := read_facts(given.facts).unusable:
        kind = unusable[0].removeprefix("facts.")
        raise WrongUsage(f"The value given as {kind} cannot be read as one.")


def _check_id(catalog: Catalog, given: WatchForm, expect: str) -> None:
    (old,) = catalog.store.watches.get([well_formed(given.id)])
    if not old:
        return
    whose = (old.written or old.names)[0]
    if expect == "new":
        raise InTheWay(f"This id is taken, by the watch of {whose}.")
    try:
        new = checked_watch(asdict(given))
    except Rejected as error:
        raise WrongUsage(error.detail) from None
    if is_another_person(old, new):
        raise InTheWay(
            f"This is another person than {whose}, whose alerts and decisions would end."
        )


def _check_verdict(given: WatchVerdict, outline: Outline) -> None:
    require(outline, [given.document])
    if given.watch not in outline.state.watches:
        raise NotFound(f"{outline.name!r} has no watch with the id {given.watch!r}.")
    cluster = outline.state.clusters[outline.state.numbers[given.document]]
    held = watches.judgement_on_cluster(outline, given.watch, cluster)
    if held and given.replaces not in (None, held.verdict):
        word = "confirmed" if held.verdict == "same" else "dismissed"
        said = f"{held.by or 'Somebody'} has {word} this person."
        raise InTheWay(said, [with_document(outline, held)], forestalled=True)
    outline.state.judgements.check(WatchJudgement(given.verdict, given.watch, given.document))
