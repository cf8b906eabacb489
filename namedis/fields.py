"""The values of documents and commands, in the forms that crawlers and spreadsheets give them."""

import re
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import orjson

from namedis.errors import Rejected

MAX_ID_BYTES = 2048
MAX_META_BYTES = 2048
MAX_RANK = 2**31 - 1
NO_VALUE = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"})
"""How R, pandas, databases and spreadsheets write that there is none."""

_NUMBER = re.compile(r"\+?\d{1,10}([.,]0{0,2})?|\d(\.\d{1,15})?[eE]\+?\d\d?")
# Not "1.000", which is a thousand to some and one to others.
_GROUPED = re.compile(r"[1-9]\d{0,2}([,'\s]\d{3}){1,3}")
_KINDS = {list: "an array", dict: "an object", str: "text", bool: "true or false"}


def is_absent(value: object) -> bool:
    """Whether a value is null, NaN, or a table's way to write an empty cell."""
    if isinstance(value, str):
        return value.strip() in NO_VALUE
    return value is None or (isinstance(value, float) and value != value)


def text(field: str, value: object) -> str:
    """Text, or a number that stands for it, such as the title 1984. Absent is empty."""
    if isinstance(value, str):
        return value
    if is_absent(value):
        return ""
    if isinstance(value, Integral | float) and not isinstance(value, bool):
        return str(value)
    raise invalid(field, f"must be text, not {kind_of(value)}")


def joined(field: str, value: object) -> str:
    """Text that may come as a list of pieces, as a scraper's selectors give it.

    >>> joined("text", ["Maria ", "Novak", ", glaciologist.", "Verna", "Institute"])
    'Maria Novak, glaciologist. Verna Institute'
    """
    if not isinstance(value, list | tuple):
        return text(field, value)
    pieces = filter(None, (text(field, piece) for piece in value))
    parts = [next(pieces, "")]
    for piece in pieces:
        parted = parts[-1][-1].isspace() or piece[0].isspace() or piece[0] in ",.;:!?)"
        parts.append(piece if parted else f" {piece}")
    return "".join(parts)


def identifier(field: str, value: object) -> str:
    """A document's or a watch's id. The numbers 7 and 7.0 are the id "7"."""
    if isinstance(value, float):
        if abs(value) >= 2**53:
            raise invalid(field, "is a number too large to be exact; send it as text")
        value = int(value) if value.is_integer() else value
    found = text(field, value)
    if len(found.encode(errors="replace")) > MAX_ID_BYTES:
        raise Rejected("id_too_long", f"The field {field} holds an id of over 2,048 bytes.")
    return found


def rank(value: object) -> int | None:
    """A position among the search results: 3, 3.0, "3" or "1,200"."""
    if is_absent(value):
        return None
    number = int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value
    if isinstance(value, str):
        written = value.strip()
        if _GROUPED.fullmatch(written):
            number = int(re.sub(r"\D", "", written))
        elif _NUMBER.fullmatch(written):
            number = float(written.replace(",", "."))
    if (type(number) is int or isinstance(number, float)) and 0 <= number <= MAX_RANK:  # noqa: SIM102
        if not number % 1:
            return int(number)
    raise invalid("rank", f"must be a whole number from 0 to {MAX_RANK:,}, not {shown(value)}")


def small_object(value: object) -> dict[str, Any] | None:
    """A JSON object of up to `MAX_META_BYTES`, perhaps as text in a table's cell, or None."""
    try:
        found = orjson.loads(value) if isinstance(value, str) else value
        packed = orjson.dumps(dict(found)) if isinstance(found, Mapping) else b""
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        return None
    return orjson.loads(packed) if 0 < len(packed) <= MAX_META_BYTES else None


def invalid(field: str, cause: str) -> Rejected:
    return Rejected("invalid_field", f"The field {field} {cause}.")


def kind_of(value: object) -> str:
    """A value's type, for a sentence."""
    if value is None:
        return "null"
    return "a number" if type(value) in (int, float) else _KINDS.get(type(value), "another type")


def shown(value: object) -> str:
    """Enough of a value to recognise it in a sentence."""
    if isinstance(value, str):
        return repr(value[:40]) + ("..." if len(value) > 40 else "")
    return str(value)[:40] if type(value) in (int, float) else kind_of(value)
