"""Read input into what the step takes, on all cores when there is enough of it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from namedis.clusters.inputs import Command, CrossJudgement
from namedis.documents import Document
from namedis.evidence.analysis import Analysis
from namedis.evidence.features import Features
from namedis.routing import Nameless
from stream.processes import map_in_order
from stream.readers.entries import Entry, Problem, ReadOptions, with_totals
from stream.readers.messages import Interpreter, Message


@dataclass(frozen=True, slots=True)
class Ready:
    """One input of the step. Without a name, it is for the router."""

    origin: str
    name: str
    given: Features | Command | CrossJudgement | Nameless


def extract_entries(
    entries: Iterable[Entry | Problem], options: ReadOptions, jobs: int = 1
) -> Iterator[Ready | Problem]:
    """The inputs in their order, whatever the number of processes. Few are held at a time."""
    work = partial(_extract, Interpreter(options), options.discover)
    return with_totals(chain.from_iterable(map_in_order(work, entries, _size, jobs)))


def _size(entry: Entry | Problem) -> int:
    return entry.size if isinstance(entry, Entry) else 0


def _extract(
    interpreter: Interpreter, discover: bool, entry: Entry | Problem
) -> list[Ready | Problem]:
    if isinstance(entry, Problem):
        return [entry]
    found: list[Ready | Problem] = []
    for one in interpreter(entry):
        try:
            found.append(one if isinstance(one, Problem) else _ready(one, discover))
        except Exception as error:  # As in the service, no page may cost the others.
            found.append(entry.problem(error))
    return found


def _ready(message: Message, discover: bool) -> Ready:
    if not isinstance(given := message.incoming, Document):
        return Ready(message.origin, message.name, given)
    analysis = message.analysis or Analysis(given)
    if message.name:
        return Ready(message.origin, message.name, analysis.describe(message.name))
    nameless = Nameless(analysis, discover)
    nameless.describe()
    return Ready(message.origin, "", nameless)
