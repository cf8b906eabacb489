"""Read input into what the step takes, on all cores when there is enough of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from namedis.clustering.inputs import Command
from namedis.documents import Document
from namedis.features.extract import describe
from namedis.features.record import Features
from namedis.pages.reading import read_page
from namedis.routing import Nameless
from stream.processes import map_in_order
from stream.readers.entries import Entry, Problem, with_totals
from stream.readers.messages import Interpreter, Message
from stream.readers.options import ReadOptions


@dataclass(frozen=True, slots=True)
class Ready:
    """One input of the step. Without a name, it is for the watches to route."""

    origin: str
    name: str
    given: Features | Command | Nameless


def extract_entries(
    entries: Iterable[Entry | Problem], options: ReadOptions, jobs: int = 1
) -> Iterator[Ready | Problem]:
    """The inputs in their order, whatever the number of processes. Few are held at a time."""
    work = partial(_extract, Interpreter(options))
    return with_totals(chain.from_iterable(map_in_order(work, entries, _size, jobs)))


def _size(entry: Entry | Problem) -> int:
    return entry.size if isinstance(entry, Entry) else 0


def _extract(interpreter: Interpreter, entry: Entry | Problem) -> list[Ready | Problem]:
    if isinstance(entry, Problem):
        return [entry]
    return [one if isinstance(one, Problem) else _ready(entry, one) for one in interpreter(entry)]


def _ready(entry: Entry, message: Message) -> Ready | Problem:
    origin, name, incoming = message.origin, message.name, message.incoming
    if not isinstance(incoming, Document):
        return Ready(origin, name, incoming)
    try:
        if not name:
            return Ready(origin, name, Nameless.of(incoming))
        return Ready(origin, name, describe(incoming, message.page or read_page(incoming)))
    except Exception as error:  # As in the service, no page may cost the others.
        return entry.problem(error)
