"""The routes of the inbox: list alerts, export them, and decide one."""

from dataclasses import asdict, dataclass
from itertools import chain
from typing import Annotated, Literal

from fastapi import Depends, Query
from fastapi.responses import StreamingResponse

from namedis.clusters.inputs import Decide
from namedis.errors import Rejected
from namedis.inbox import check_not_overtaken
from namedis.text.folding import well_formed
from namedis.watches.alerts import STATUSES, Status
from stream.console.backend import Names, Servers, api_router, problems
from stream.errors import WrongUsage
from stream.inspection import inbox, views
from stream.inspection.catalog import InTheWay, NotFound
from stream.store.alerts import BANDS, AlertQuery

Raised = Annotated[int, Query(ge=0, lt=10**15, description="Bounds when an alert was raised.")]


@dataclass(frozen=True)
class DecisionForm(views.View):
    """The fields of a `decide` message."""

    watch: str
    document: str
    decision: Status
    by: str = "console"
    note: str = ""
    version: int = 0
    """The alert's version as it was seen. It is refused if a colleague has decided since."""


def _query(
    watch: str = "",
    decision: Status | None = None,
    band: Literal["match", "possible"] | None = None,
    since: Raised = 0,
    until: Raised = 0,
    order: Literal["urgent", "raised", "published"] = "urgent",
) -> AlertQuery:
    if order == "published" and not watch:
        raise WrongUsage("Only one watch's alerts can be listed by their date of publication.")
    decisions, bands = [decision] if decision else STATUSES, [band] if band else BANDS
    return AlertQuery(watch, decisions, bands, since, until, order)


Wanted = Annotated[AlertQuery, Depends(_query)]

router = api_router()


@router.get("/alerts")
def alerts(
    catalog: Names, query: Wanted, after: str = "", limit: Annotated[int, Query(ge=1, le=200)] = 25
) -> inbox.InboxPage:
    """Open matches, then possible ones, then those decided, each newest first."""
    return inbox.inbox_page(catalog, query, after, limit)


@router.get("/alert")
def alert(catalog: Names, watch: str, document: str) -> inbox.InboxRow:
    """One alert in force."""
    return inbox.inbox_row(catalog, watch, document)


@router.get("/alerts.csv", response_class=StreamingResponse)
def export_alerts(catalog: Names, query: Wanted) -> StreamingResponse:
    """All the alerts that pass the filters, as `namedis alerts --format csv` gives them."""
    pieces = inbox.csv_pieces(catalog, query)
    # Read ahead, so that an outage gets an error and not an empty file.
    return StreamingResponse(chain([next(pieces)], pieces), media_type="text/csv")


@router.post("/decisions", status_code=202, responses=problems(_409="A colleague came first."))
def decide(servers: Servers, catalog: Names, given: DecisionForm) -> DecisionForm:
    """Send `decide`, for an alert and its copies."""
    watch, document = well_formed(given.watch), well_formed(given.document)
    (lead,) = catalog.store.alerts.leads([(watch, document)])
    if not (lead and lead.in_force):
        raise NotFound("There is no such alert. It may have been withdrawn.")
    try:
        check_not_overtaken(lead, Decide(**asdict(given)))
    except Rejected as error:
        raise InTheWay(error.detail, forestalled=True) from None
    servers.send([{"op": "decide", **asdict(given)}])
    return given
