"""Say so when a command replaces what somebody has said about a watch.

These commands need only Kafka, so nothing is said while Redis cannot be read.
"""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress

from namedis.clusters.inputs import Watch
from namedis.clusters.watch_edits import is_another_person
from namedis.watches.alerts import timestamp
from stream.cli.listing import counted
from stream.errors import Failure
from stream.servers.redis import redis_failures
from stream.settings import ServerSettings
from stream.store.reader import Store
from stream.terminal import printable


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
    with suppress(Failure), closing((store := Store.open(servers)).client), redis_failures(servers):
        for notice in notices(store):
            print(f"namedis: warning: {printable(notice)}", file=sys.stderr)
