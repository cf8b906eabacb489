"""Find the fields of a document in a crawler's own message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from namedis.claims import read_facts
from namedis.errors import Rejected
from namedis.fields import shown
from stream.messages.decoding import Record
from stream.messages.fields import DOCUMENT_FIELDS, FACT_FIELDS

TARGETS = (*DOCUMENT_FIELDS, *FACT_FIELDS, "body", "status", "person")
"""`body` is HTML that may be in base64, `status` an HTTP status, `person` a label for `eval`."""

PRESETS = {
    # `attrs` is copied to every page reached from a seed, so it cannot hold an id.
    "scrapy-cluster": "name=attrs.name,rank=attrs.rank,url=response_url,body=body,"
    "status=status_code",
    # Mapping a field to itself takes it out of its array.
    "nutch": "name=name,id=id,url=url,rank=rank,title=title,text=content",
    "news-please": "text=maintext,snippet=description,published=date_publish",
}

_MAY_BE_LISTS = ("person", "snippet", "html", "text")
"""A person may be several, and the pieces of a text are joined later."""
_BASE64 = re.compile(r"[A-Za-z0-9+/\r\n]{16,}+=?=?\s*")


@dataclass(frozen=True, slots=True)
class FieldMapping:
    """For each field, the dotted path at which a message holds it.

    >>> FieldMapping.parse("name=query.who,text=content").apply({"query": {"who": ["Ana"]}})["name"]
    'Ana'
    """

    paths: tuple[tuple[str, str], ...]

    @classmethod
    def parse(cls, text: str, targets: Sequence[str] = TARGETS) -> Self:
        """Read presets and FIELD=PATH pairs, separated by commas. Of two, the later wins."""
        paths = {}
        for part in text.split(","):
            for pair in PRESETS.get(part.strip().lower(), part).split(","):
                field, _, path = map(str.strip, pair.partition("="))
                if field not in targets or not path:
                    raise ValueError(
                        f"{pair!r} is neither a preset ({', '.join(PRESETS)}) nor FIELD=PATH "
                        f"with a field among {', '.join(targets)}"
                    )
                paths[field] = path
        return cls(tuple(paths.items()))

    def __str__(self) -> str:
        return ",".join(f"{field}={path}" for field, path in self.paths)

    def apply(self, record: Record) -> Record:
        """The message with its fields filled in. Where a path leads nowhere, a field is as sent.

        So commands and ordinary documents can share a topic with a crawler's messages.
        """
        if record.get("op"):
            return record
        mapped = dict(record)
        for field, path in self.paths:
            value = find(record, path, every=field in FACT_FIELDS or field == "names")
            if field in FACT_FIELDS:
                add_fact(mapped, field, value)
            elif field == "names":
                mapped[field] = value
            elif field == "status":
                _check_status(path, value)
            elif field == "body" and value is not None:
                encoded = type(value) is str and _BASE64.fullmatch(value)
                mapped["html_base64" if encoded else "html"] = value
            elif value is not None or record.get(field) == []:
                mapped[field] = value if field in _MAY_BE_LISTS else _single(value)
        return mapped


NEWS_PLEASE = FieldMapping.parse("news-please")


def mapping_for(record: Record, given: FieldMapping | None) -> FieldMapping | None:
    """A record of news-please is known by its fields, and needs no `--map`."""
    if "maintext" not in record and "date_publish" not in record:
        return given
    return FieldMapping(NEWS_PLEASE.paths + (given.paths if given else ()))


def add_fact(record: Record, field: str, value: object) -> None:
    """Set one of `FACT_FIELDS` in a record's `facts`, which a table's cell may hold as JSON."""
    if value not in (None, []):
        given = record.get("facts")
        facts = given if isinstance(given, dict) else read_facts(given).usable
        record["facts"] = {**facts, field.removeprefix("facts."): value}


def find(record: Record, path: str, every: bool = False) -> Any:
    """The value at a dotted path, or None. An array on the way stands for its first item.

    With `every` it stands for all of them, and the result is a list.

    >>> paper = {"authors": [{"name": "Ana"}, {"name": "Ivo"}]}
    >>> find(paper, "authors.name"), find(paper, "authors.name", every=True)
    ('Ana', ['Ana', 'Ivo'])
    """
    if path in record:
        return record[path]
    values: list[Any] = [record]
    for key in path.split("."):
        parents = _items(values)[: None if every else 1]
        values = [one[key] for one in parents if type(one) is dict and one.get(key) is not None]
    return _items(values) if every and values else _single(values)


def _items(values: list[Any]) -> list[Any]:
    lists = (value if type(value) is list else [value] for value in values)
    return [item for items in lists for item in items if item is not None]


def _single(value: Any) -> Any:
    return (value[0] if value else None) if type(value) is list else value


def _check_status(path: str, status: Any) -> None:
    status = _single(status)
    if status is not None and not (type(status) in (int, str) and str(status).startswith("2")):
        raise Rejected("failed_fetch", f"The field {path} is {shown(status)}, not a 2xx status.")
