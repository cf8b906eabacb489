"""Read input into what the step takes, on all cores when there is enough of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from namedis.clusters.inputs import Command
from namedis.documents import Document
from namedis.evidence.analysis import Analysis
from namedis.evidence.features import Features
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
    problems, messages = [], []
    for one in interpreter(entry):
        if isinstance(one, Problem):
            problems.append(one)
        else:
            messages.append(one)
    try:
        pairs = zip(messages, _inputs(messages), strict=True) if messages else ()
    except Exception as error:  # As in the service, no page may cost the others.
        return [entry.problem(error), *problems]
    return [*(Ready(one.origin, one.name, given) for one, given in pairs), *problems]


def _inputs(messages: list[Message]) -> Sequence[Features | Command | Nameless]:
    """An entry gives several messages only if it is one page with several names."""
    first = messages[0]
    if not isinstance(given := first.incoming, Document):
        return [given]
    if not first.name:
        return [Nameless.of(given)]
    analysis = first.analysis or Analysis(given)
    return [analysis.describe(one.name) for one in messages]
