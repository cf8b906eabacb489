"""The routes that ask for one person: a match now, or a watch from now on."""

from dataclasses import asdict, dataclass

from namedis.clusters.inputs import Verdict, Watch
from stream.console.backend import Limit, Names, Servers, api_router
from stream.inspection import views
from stream.inspection.catalog import NotFound, require
from stream.inspection.matches import Candidate, candidates
from stream.inspection.outline import Outline
from stream.inspection.watches import Watched, watched, watches


@dataclass(frozen=True)
class Question(views.View):
    """What is known of a person with this name."""

    name: str
    description: str | None = None
    born: str | int | None = None
    """1971, 1971-07 or 1971-07-07."""
    identifiers: tuple[str, ...] | str | None = None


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


router = api_router()


@router.post("/match")
def match(catalog: Names, question: Question) -> list[Candidate]:
    """The clusters that have something in common with a description, likeliest first."""
    return candidates(catalog, question.name, asdict(question))


@router.get("/watches")
def list_watches(catalog: Names, after: str = "", limit: Limit = 20) -> list[Watched]:
    """Watches with their matches, in order of id, going on from the id `after`."""
    return watches(catalog, after, limit)


@router.get("/watch")
def show_watch(catalog: Names, id: str, documents: Limit = 30) -> Watched:
    """A watch with its matches, and up to so many of the last documents of each."""
    return watched(catalog, id, documents)


@router.post("/watches", status_code=202)
def watch(servers: Servers, given: Watch) -> Watch:
    """Send `watch`. It replaces a watch that has this id. The names may be in any spelling."""
    servers.send([{"op": "watch", **asdict(given)}])
    return given


@router.post("/unwatch", status_code=202)
def unwatch(servers: Servers, given: WatchId) -> WatchId:
    """Send `unwatch`."""
    servers.send([{"op": "unwatch", "id": given.id}])
    return given


@router.post("/watch-judgements", status_code=202)
def judge_watch(servers: Servers, catalog: Names, given: WatchVerdict) -> WatchVerdict:
    """Send `same`, `different` or `unsure` for a watch and a document."""

    def known(outline: Outline) -> None:
        require(outline, [given.document])
        if given.watch not in outline.state.watches:
            raise NotFound(f"{outline.name!r} has no watch with the id {given.watch!r}.")

    catalog.read(given.name, known, exact=True)
    subject = {"name": given.name, "watch": given.watch, "ids": [given.document]}
    servers.send([{"op": given.verdict, "by": given.by, **subject}])
    return given
