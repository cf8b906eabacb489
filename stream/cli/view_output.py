"""What the operators' commands share: their flags, and printing a view as lines or as JSON."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from namedis.clusters.explain import Join
from stream.cli.listing import columns, counted, json_line
from stream.inspection.matches import Candidate
from stream.inspection.views import PersonCard
from stream.terminal import percent, printable

_UNITS = (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))

Shown = TypeVar("Shown")


def print_view(view: Shown, lines: Callable[[Shown], Iterable[str]], as_json: bool) -> None:
    """No line can act on the terminal, whatever the pages held."""
    for line in [json_line(view)] if as_json else map(printable, lines(view)):
        print(line)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    """An indented table."""
    return [f"  {line}" for line in columns(header, rows)]


def facts(*pairs: tuple[str, str], indent: str = "") -> list[str]:
    """Labelled values, leaving out the empty ones."""
    width = max(len(label) for label, _ in pairs)
    return [f"{indent}{label:{width}}  {value}" for label, value in pairs if value]


def watch_list(person: PersonCard) -> str:
    return ", ".join(f"{each.id} {percent(each.confidence)}" for each in person.watches)


def evidence_facts(candidate: Candidate) -> list[tuple[str, str]]:
    """What speaks for and against a match, for `facts`."""
    return [
        (label, "; ".join(f"{each.kind} {each.found or each.given}".strip() for each in found))
        for label, found in (("Agrees", candidate.agreeing), ("Conflicts", candidate.conflicting))
    ]


def join_lines(join: Join) -> list[str]:
    """Two clusters of different names, and why they are one person or not."""
    heading = f"{'Joined' if join.joined else 'Apart'}: {' and '.join(join.names)}"
    return [f"{heading}, {percent(join.confidence)}", *(f"  {line}" for line in join.evidence)]


def sized_label(person: PersonCard) -> str:
    return f"{person.profile.label} ({counted(person.size, 'document')})"


def clipped(text: str, length: int = 60) -> str:
    """
    >>> clipped("Institute of Alpine Research", 12)
    'Institute o…'
    """
    return text if len(text) <= length else text[: length - 1] + "…"


def ago(milliseconds: int | None) -> str:
    """
    >>> ago(int(time.time() - 7300) * 1000), ago(None)
    ('2 hours ago', 'never')
    """
    if not milliseconds:
        return "never"
    seconds = time.time() - milliseconds / 1000
    spans = (counted(int(seconds / size), unit) for unit, size in _UNITS if seconds >= size)
    return f"{span} ago" if (span := next(spans, "")) else "just now"
