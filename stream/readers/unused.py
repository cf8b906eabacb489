"""Tell the user which fields of a file went unread, and how to have them read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from namedis.claims import PUBLISHED
from namedis.errors import Rejected
from namedis.fields import is_absent
from stream.messages.decoding import Record, decode
from stream.messages.fields import DOCUMENT_FIELDS, FACT_FIELDS
from stream.messages.mapping import FieldMapping, mapping_for
from stream.readers.entries import Entry, Problem
from stream.readers.headings import column_of

_USED = frozenset((*DOCUMENT_FIELDS, *FACT_FIELDS, "person"))
_SAMPLE = 200
"""So many records of a file show which fields are frequent."""
_LEAST_WORDS, _LEAST_UNSPACED = 10, 40
_MOST_LISTED, _DEEPEST = 12, 3


def with_unused_fields(
    label: str, entries: Iterable[Entry | Problem], mapping: FieldMapping | None
) -> Iterator[Entry | Problem]:
    """The entries, then a warning of the fields that a quarter of them fill and nothing reads."""
    counts: Counter[str] = Counter()
    seen, documents, is_known_layout = 0, 0, False
    for entry in entries:
        yield entry
        if isinstance(entry, Entry) and not entry.found and (seen := seen + 1) <= _SAMPLE:
            with suppress(Rejected):
                record = decode(c) if isinstance(c := entry.content, bytes) else c
                if not record.get("op"):
                    documents += 1
                    counts.update(_unused(record, mapping).keys())
                    is_known_layout |= mapping_for(record, None) is not None
    frequent = [key for key, count in counts.most_common() if 4 * count >= documents]
    if frequent and not is_known_layout:
        pairs = [f"facts.{column_of(key)}={key}" for key in frequent if _is_fact(key)]
        example = ",".join(pairs[:_MOST_LISTED]) or f"facts.topic={frequent[0]}"
        listed = ", ".join(key[:40] for key in frequent[:_MOST_LISTED])
        detail = f"These fields were not used: {listed}. To use one, give --map, as in {example}."
        yield Problem(label, "passed_over", detail, warning=True)


def unread_text(record: Record, mapping: FieldMapping | None) -> str:
    """The path of the longest prose that is in no known field of a record with no body, or ""."""
    if any(record.get(body) for body in ("text", "html", "html_base64")):
        return ""
    texts = dict(_texts(_unused(record, mapping), "", _DEEPEST))
    path = max(texts, key=lambda path: len(texts[path]), default="")
    text = texts.get(path, "")[:1000]
    is_prose = text.count(" ") >= _LEAST_WORDS or sum(c > "\u0dff" for c in text) > _LEAST_UNSPACED
    return path if is_prose else ""


def _is_fact(key: str) -> bool:
    return column_of(key) in PUBLISHED and column_of(key) != "name"


def _unused(record: Record, mapping: FieldMapping | None) -> Record:
    mapping = mapping_for(record, mapping)
    paths = [path for _, path in mapping.paths] if mapping else []
    mapped = {*paths, *(path.partition(".")[0] for path in paths)}
    return {
        key: value
        for key, value in record.items()
        if key.strip().lower() not in _USED and key not in mapped
        if value not in ([], {}) and not is_absent(value)
    }


def _texts(value: object, path: str, depth: int) -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and all(isinstance(piece, str) for piece in value):
        value = " ".join(value)
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _texts(inner, f"{path}.{key}" if path else key, depth - 1)
