"""Turn the rows of a customer list into watches, so that nobody is lost."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from xxhash import xxh32_hexdigest

from namedis import fields
from namedis.claims import PUBLISHED, read_facts
from namedis.clusters.inputs import Watch
from namedis.commands import MAX_NAMES_OF_WATCH, checked_watch
from namedis.dates import day_comes_first, is_span
from namedis.errors import Rejected
from namedis.names.comparison import closeness, spelling_key
from namedis.names.normal import checked_name
from namedis.names.words import HONORIFICS
from stream.messages.mapping import FieldMapping
from stream.readers.entries import Problem, with_totals
from stream.readers.headings import plain_heading
from stream.readers.list_files import Row, read_rows
from stream.readers.tables import spreadsheet_id

_FIRM_KINDS = re.compile(
    r"(?:legal)?entity|legalperson|company|corporat\w+|business|firm|org(?:ani[sz]ation)?|group"
    r"|trust|vessel|aircraft"
)
_LEGAL_FORM = re.compile(
    r"(?i:\b(?:ltd|limited|llc|llp|inc|plc|gmbh|corp|corporation|holdings?|s\.r\.[lo]|d\.o\.o"
    r"|s\.p\.a|sarl|jsc|pjsc|& co|& sons))\.?$|^(?:ООО|ОАО|ЗАО|ПАО|OOO|JSC|LLC) "
    r"|[a-z][^,] (?:S\.A\.|B\.V\.|N\.V\.|AG|A/S|ASA)$"
)


@dataclass(slots=True)
class _Customer:
    """What the rows with one id say. Lists often give a row to each name, or each birth date."""

    origin: str
    names: dict[str, str]
    """Each name as it is written, by its stored form."""
    descriptions: list[str]
    facts: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def is_another(self, row: "_Customer") -> bool:
        """Whether a row with the same id has both another name and another birth or description."""
        alike = any(closeness(one, other) for one in self.names for other in row.names)
        details = (
            (self.facts.get("born", ()), row.facts.get("born", ())),
            (self.descriptions, row.descriptions),
        )
        return not alike and any(a and b and set(a).isdisjoint(b) for a, b in details)

    def add(self, row: "_Customer") -> None:
        self.names = self.names | {k: v for k, v in row.names.items() if k not in self.names}
        self.descriptions = list(dict.fromkeys(self.descriptions + row.descriptions))
        for kind, values in row.facts.items():
            self.facts[kind] = tuple(dict.fromkeys(self.facts.get(kind, ()) + values))


def read_watch_list(
    path: str, encoding: str | None = None, mapping: FieldMapping | None = None
) -> Iterator[Watch | Problem]:
    """Each person's watch, and the problems. Raises `Failure` if the file cannot be read."""
    return with_totals(_watches(list(read_rows(path, encoding, mapping))))


def _watches(found: list[Row | Problem]) -> Iterator[Watch | Problem]:
    yield from (each for each in found if isinstance(each, Problem))
    rows = [each for each in found if isinstance(each, Row)]
    day_first = day_comes_first(str(day) for row in rows for day in row.columns.get("born", ()))
    has_ids = any("id" in row.columns for row in rows)
    customers: dict[str, _Customer] = {}
    for row in rows:
        try:
            if _is_firm(row.columns):
                yield Problem.tallied(row.origin, "firm", "Skipped as firms, or as no person")
                continue
            customer = _Customer(row.origin, _names(row.columns), _texts(row, "description"))
            customer.facts, unusable = _facts(row, day_first)
            yield from unusable
            id = _id(row, customer, has_ids)
        except Rejected as error:
            yield Problem(row.origin, error.reason, error.detail)
            continue
        if (earlier := customers.get(id)) and earlier.is_another(customer):
            detail = f"The id {id!r} is also another person's, whom this row replaces."
            yield Problem(row.origin, "invalid_row", detail)
        elif earlier:
            earlier.add(customer)
            continue
        customers[id] = customer
    for id, customer in customers.items():
        if len(customer.names) > MAX_NAMES_OF_WATCH:
            things = f"People whose names were cut to the {MAX_NAMES_OF_WATCH} most unlike"
            yield Problem.tallied(customer.origin, "left_out", things)
        try:
            yield _watch(id, customer)
        except Rejected as error:
            yield Problem(customer.origin, error.reason, error.detail)


def _is_firm(columns: dict[str, list[Any]]) -> bool:
    """By the list's own word if it has one; else by a legal form, or a company with no person."""
    if "schema" in columns:
        return plain_heading(str(columns["schema"][0])) != "person"
    if "first" in columns and "last" in columns:
        return False
    if any(_FIRM_KINDS.fullmatch(plain_heading(str(kind))) for kind in columns.get("kind", ())):
        return True
    names = [name for key in ("name", "last", "names", "first") for name in columns.get(key, ())]
    employers = columns.get("affiliation", ())
    if not names or names[0] in employers:
        return bool(employers)
    return bool(_LEGAL_FORM.search(str(names[0]).strip()[:200]))


def _texts(row: Row, column: str) -> list[str]:
    return [fields.text(column, value).strip() for value in row.columns.get(column, ())]


def _names(columns: dict[str, list[Any]]) -> dict[str, str]:
    """The whole names, those made of parts, and then the aliases."""
    whole, first, middle, last, maiden, suffix, aliases = (
        [fields.text("names", value).strip() for value in columns.get(key, ())]
        for key in ("name", "first", "middle", "last", "maiden", "suffix", "names")
    )
    if first and whole and not last and first[0].casefold() not in whole[0].casefold():
        whole, last = [], whole  # "Name" beside "Vorname" is the surname.
    elif last and whole and not first and last[0].casefold() not in whole[0].casefold():
        whole, first = [], whole
    if not whole and bool(first) != bool(last) and " " not in (first or last)[0]:
        has, lacks = ("first", "last") if first else ("last", "first")
        raise Rejected("missing_name", f"The row has a {has} name, but no {lacks} name.")
    surnames = [*last[:1], *maiden] if first and last else []
    made = [" ".join([*first[:1], *middle, surname, *suffix]) for surname in surnames]
    names: dict[str, str] = {}
    for name in filter(None, [*whole, *(made or ([] if whole else first or last)), *aliases]):
        names.setdefault(checked_name(name), name)
    return names


def _facts(row: Row, day_first: bool | None) -> tuple[dict[str, tuple[str, ...]], list[Problem]]:
    """A value that cannot be read is left out with a warning, and the person is still watched."""
    facts: dict[str, tuple[str, ...]] = {}
    problems = []
    for kind in (kind for kind in PUBLISHED if kind != "name"):
        for value in row.columns.get(kind, ()):
            # The column "Title" holds a job in one list, and "Mrs" in the next.
            if kind == "occupation" and set(re.findall(r"\w+", str(value).lower())) <= HONORIFICS:
                continue
            read = read_facts({kind: value}, day_first)
            if read.usable:
                facts[kind] = tuple(dict.fromkeys(facts.get(kind, ()) + read.usable[kind]))
            if read.unusable:
                things = f"Values of {kind} that could not be read, and were left out"
                problems.append(Problem.tallied(row.origin, "left_out", things))
    return facts, problems


def _id(row: Row, customer: _Customer, has_ids: bool) -> str:
    """A list with no ids gets them from the name, and from what tells namesakes apart best."""
    if has_ids:
        given = row.columns.get("id", [""])[0]
        id = spreadsheet_id(given) if isinstance(given, str) else fields.identifier("id", given)
        if not id:
            raise Rejected("missing_id", "The row has no id, though other rows have one.")
        return id
    facts = customer.facts
    details = facts.get("identifier") or facts.get("born") or (facts, customer.descriptions)
    name = next(iter(customer.names), "")
    return f"{name.replace(' ', '-')}-{xxh32_hexdigest(repr(details).encode())[:6]}"


def _watch(id: str, customer: _Customer) -> Watch:
    names = list(customer.names.values())
    if len(names) > MAX_NAMES_OF_WATCH:
        # The finder knows a name's other spellings, so one of each sound is worth most.
        firsts = {spelling_key(name): name for name in reversed(names)}
        names.sort(key=set(firsts.values()).__contains__, reverse=True)
    facts, born = dict(customer.facts), customer.facts.get("born", ())
    return checked_watch(
        {
            "id": id,
            "names": names[:MAX_NAMES_OF_WATCH],
            "description": "; ".join(customer.descriptions),
            "born": facts.pop("born")[0] if len(born) == 1 and not is_span(born[0]) else "",
            "facts": facts,
        }
    )
