"""Alerts as a person or a spreadsheet reads them."""

from collections.abc import Iterable, Iterator

import orjson

from namedis.watches.alerts import Alert
from namedis.watches.explanation import Evidence
from stream.terminal import inert, percent, printable

CSV_COLUMNS = (
    *("watch", "document", "confidence", "decision", "by", "note", "decided", "raised"),
    *("name", "mention", "title", "url", "published", "passage", "agreeing", "conflicting"),
    *("copy_of", "cluster", "meta", "event", "epoch", "version"),
)


def csv_row(alert: Alert) -> dict[str, object]:
    """The cells under `CSV_COLUMNS`. No text among them can run as a formula."""
    cells = alert.message()
    if alert.event != "withdrawn":
        cells |= {"agreeing": _listed(alert.agreeing), "conflicting": _against(alert.conflicting)}
    if alert.meta:
        cells["meta"] = orjson.dumps(alert.meta).decode()
    return {key: inert(cell) if isinstance(cell, str) else cell for key, cell in cells.items()}


def alert_lines(alert: Alert) -> Iterator[str]:
    """One alert for a terminal."""
    return map(printable, _lines(alert))


def _lines(alert: Alert) -> Iterator[str]:
    if alert.event == "withdrawn":
        yield f"{alert.watch}  withdrawn  {alert.document}"
        return
    standing = "match" if alert.is_match else "possible"
    if alert.decision != "open":
        standing = f"{alert.decision} by {alert.by}" if alert.by else alert.decision
    start = (alert.watch, percent(alert.confidence), standing, alert.published[:10])
    yield "  ".join(filter(None, (*start, alert.title or alert.mention)))
    details = {
        "": alert.passage,
        "For: ": _listed(alert.agreeing),
        "Against: ": _against(alert.conflicting),
        "Note: ": alert.note,
        "Copy of: ": alert.copy_of,
        "Document: ": alert.document,
        "URL: ": "" if alert.url == alert.document else alert.url,
    }
    yield from (f"  {label}{' '.join(text.split())}" for label, text in details.items() if text)


def _listed(evidence: Iterable[Evidence]) -> str:
    told = (f"{each.kind}: {each.found}" if each.found else each.kind for each in evidence)
    return "; ".join(dict.fromkeys(told))


def _against(evidence: Iterable[Evidence]) -> str:
    told = (
        f"{each.kind}: {each.found}, where the record has {each.given}"
        if each.found
        else f"no page names {each.given}"
        for each in evidence
    )
    return "; ".join(dict.fromkeys(told))
