"""The alerts as the console lists them: each beside its watch, with counts."""

import csv
import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from more_itertools import chunked

from namedis.clusters.inputs import Decide, Watch
from namedis.watches.alerts import STATUSES, Alert
from stream.inspection import views
from stream.inspection.alerts import CSV_COLUMNS, csv_row
from stream.inspection.catalog import Catalog, NotFound
from stream.store.alerts import BANDS, AlertQuery, AlertRow

_ROWS_A_PIECE = 500


@dataclass(frozen=True)
class AlertCounts(views.View):
    """How many alerts there are of each kind, copies included."""

    matches: int
    """Open, with a confidence of 0.5 or more."""
    possible: int
    """Open, with less."""
    confirmed: int
    dismissed: int


@dataclass(frozen=True)
class InboxRow(views.View):
    """An alert, with all that it takes to decide it."""

    alert: Alert
    watch: Watch
    copies: tuple[Alert, ...]
    """The alerts for copies of the document. A decision is on them too."""
    history: tuple[Decide, ...]
    """Every decision and reversal, oldest first."""


@dataclass(frozen=True)
class InboxPage(views.View):
    """Some of the alerts in force."""

    rows: tuple[InboxRow, ...]
    next: str
    """Give this as `after` for the following rows. Empty at the end."""
    counts: AlertCounts
    """For the watch and the dates that were asked for, whatever the decision and band."""
    watched: int
    """How many watches there are."""


def alert_counts(by_state: Mapping[tuple[str, str], int]) -> AlertCounts:
    """Sum the store's counts, which are by decision and band."""
    decided = (sum(by_state[word, band] for band in BANDS) for word in ("confirmed", "dismissed"))
    return AlertCounts(by_state["open", "match"], by_state["open", "possible"], *decided)


def inbox_page(catalog: Catalog, query: AlertQuery, after: str, limit: int) -> InboxPage:
    store = catalog.store
    page = store.alerts.page(query, after, limit)
    counts = store.alerts.counts(replace(query, decisions=STATUSES, bands=BANDS))
    rows = _with_watches(catalog, page.rows)
    return InboxPage(rows, page.next, alert_counts(counts), store.watches.count())


def inbox_row(catalog: Catalog, watch: str, document: str) -> InboxRow:
    """Raises `NotFound` unless the alert is in force."""
    row = catalog.store.alerts.row(watch, document)
    if found := _with_watches(catalog, [row] if row else []):
        return found[0]
    raise NotFound("There is no such alert. It may have been withdrawn.")


def csv_pieces(catalog: Catalog, query: AlertQuery) -> Iterator[bytes]:
    """All the alerts of a query. The byte order mark makes Excel read the file as UTF-8."""
    text = io.StringIO()
    table = csv.DictWriter(text, CSV_COLUMNS)
    text.write("\ufeff")
    table.writeheader()
    for piece in chunked(catalog.store.alerts.every(query), _ROWS_A_PIECE):
        table.writerows(map(csv_row, piece))
        yield text.getvalue().encode()
        text.seek(text.truncate(0))
    yield text.getvalue().encode()


def _with_watches(catalog: Catalog, rows: list[AlertRow]) -> tuple[InboxRow, ...]:
    watches = catalog.store.watches.get([row.alert.watch for row in rows])
    pairs = zip(rows, watches, strict=True)
    return tuple(InboxRow(r.alert, watch, r.copies, r.history) for r, watch in pairs if watch)
