"""Around a change to watches: say what it overrules, and wait until workers have applied it."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from typing import TypeVar

from namedis.clusters.inputs import Watch
from namedis.clusters.watching import is_another_person
from namedis.watches.alerts import timestamp
from stream.cli.listing import counted
from stream.cli.options.values import positive
from stream.cli.reporting import warn
from stream.errors import Failure
from stream.servers.redis import connect_redis, redis_failures
from stream.settings import ServerSettings
from stream.store.deployment import read_deployment
from stream.store.reader import Store

_ASKED_AT_ONCE = 500
_POLL_SECONDS, _NOTICE_SECONDS = 0.1, 5

Item = TypeVar("Item")


def tell_of_edits(servers: ServerSettings, watches: Sequence[Watch]) -> None:
    """What becomes of the judgements and decisions on the watches that these replace."""

    def notices(store: Store) -> Iterator[str]:
        stored = store.watches.get([watch.id for watch in watches])
        edits = [(old, new) for old, new in zip(stored, watches, strict=True) if old and old != new]
        for old, new in edits:
            leads = store.alerts.whole(old.id).leads.values()
            count = sum(each.decision != "open" or each.verdict != "unsure" for each in leads)
            said = f"what was judged or decided of {counted(count, 'document')}"
            if is_another_person(old, new):
                ended = f", and {said} ends" if count else ""
                yield f"{old.id} now stands for another person. Its old alerts go{ended}."
            elif count:
                yield f"{old.id} keeps {said}. If it is another person now, `unwatch` it first."

    _tell(servers, notices)


def tell_of_reversal(servers: ServerSettings, name: str, watch: str, id: str, verdict: str) -> None:
    """Whose judgement on a watch and a document this verdict overrules."""

    def notices(store: Store) -> Iterator[str]:
        for held in filter(None, store.watches.copies([(name, watch)])):
            if (old := held.last_word(id)).verdict not in ("unsure", verdict):
                who = old.by or "somebody"
                yield f"This overrules `{old.verdict}`, which {who} judged at {timestamp(old.at)}."

    _tell(servers, notices)


def _tell(servers: ServerSettings, notices: Callable[[Store], Iterable[str]]) -> None:
    """These commands need only Kafka, so nothing is said while Redis cannot be read."""
    with suppress(Failure), closing((store := Store.open(servers)).client), redis_failures(servers):
        for notice in notices(store):
            warn(notice)


def add_timeout_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=positive,
        default=60,
        help="stop waiting when the workers have applied nothing for so long; default 60",
    )


def wait_for_workers(
    servers: ServerSettings,
    items: Sequence[Item],
    pending: Callable[[Store, list[Item]], list[Item]],
    timeout: int,
) -> None:
    """Ask Redis about a few items at a time, until `pending` returns none of them."""
    waiting, store = list(reversed(items)), None
    progressed, noticed = time.monotonic(), False
    client = connect_redis(servers)
    while waiting:
        # The first worker makes the deployment, and may not have started yet.
        store = store or (Store.open(servers) if read_deployment(client, servers.prefix) else None)
        asked = waiting[-_ASKED_AT_ONCE:]
        late = waiting[-_ASKED_AT_ONCE:] = pending(store, asked) if store else asked
        if len(late) < len(asked):
            progressed = time.monotonic()
        idle = time.monotonic() - progressed
        if idle > timeout:
            raise Failure(
                f"Kafka has it, but no worker has applied it in {timeout} s. It takes effect "
                "when one does; see `namedis status`."
            )
        if idle > _NOTICE_SECONDS and not noticed:
            noticed = True
            print("Waiting for a worker…", file=sys.stderr)
        time.sleep(_POLL_SECONDS * bool(late))
