"""`namedis decide`: confirm, dismiss or reopen one alert, with its copies."""

import argparse
import os
import sys
import time

from namedis.text.folding import well_formed
from namedis.watches.alerts import STATUSES, Alert
from stream.cli.options.servers import add_server_options, server_settings
from stream.errors import Failure
from stream.messages.sending import send_commands
from stream.store.reader import Store
from stream.terminal import printable

_WAIT_SECONDS, _POLL_SECONDS = 10, 0.05


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("watch", metavar="WATCH", type=well_formed)
    parser.add_argument("document", metavar="DOCUMENT", type=well_formed, help="the document's id")
    parser.add_argument("decision", type=str.lower, choices=STATUSES)
    parser.add_argument(
        "--by", metavar="WHO", default=os.environ.get("USER", ""), help="default $USER"
    )
    parser.add_argument("--note", metavar="TEXT", default="", help="why")
    add_server_options(parser)


def run(arguments: argparse.Namespace) -> int:
    servers = server_settings(arguments)
    fields = {key: vars(arguments)[key] for key in ("watch", "document", "decision", "by", "note")}
    store = Store.open(servers)
    before = _alert(store, arguments.watch, arguments.document)
    send_commands(servers, [{"op": "decide", **fields, "version": before.version}])
    is_repeat = all(getattr(before, key) == value for key, value in fields.items())
    after = before if is_repeat or not _changes(before, arguments) else _next(store, before)
    if after is None:
        print("Sent. A worker applies it; see `namedis status`.", file=sys.stderr)
    elif after.decision != arguments.decision:
        raise Failure(f"Meanwhile it was {_standing(after)}. Decide again to overrule that.")
    else:
        replaced = f" It was {_standing(before)}." if before.decided and not is_repeat else ""
        print(printable(f"The alert is {after.decision}.{replaced}"), file=sys.stderr)
    return 0


def _alert(store: Store, watch: str, document: str) -> Alert:
    if row := store.alerts.row(watch, document):
        return row.alert
    raise Failure(
        f"The watch {watch!r} has no alert for the document {document!r}. "
        "`namedis alerts` lists them."
    )


def _changes(alert: Alert, arguments: argparse.Namespace) -> bool:
    return bool(alert.decided or arguments.note or arguments.decision != "open")


def _next(store: Store, before: Alert) -> Alert | None:
    """The alert once it has been decided again, or None if that takes long."""
    deadline = time.monotonic() + _WAIT_SECONDS
    while time.monotonic() < deadline:
        if (now := _alert(store, before.watch, before.document)).decided != before.decided:
            return now
        time.sleep(_POLL_SECONDS)
    return None


def _standing(alert: Alert) -> str:
    did = "reopened" if alert.decision == "open" else alert.decision
    note = f" ({alert.note})" if alert.note else ""
    return f"{did} by {alert.by or 'somebody'} at {alert.decided}{note}"
