"""JSON Schemas of the public topics, built from the classes and limits that the service uses."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from namedis.claims import PUBLISHED
from namedis.clusters.updates import SCHEMA, ClusterChange, Update
from namedis.commands import (
    MAX_BY_CHARACTERS,
    MAX_DESCRIPTION_CHARACTERS,
    MAX_IDENTIFIERS,
    MAX_NAMES_OF_WATCH,
    MAX_NOTE_CHARACTERS,
    VERDICTS,
)
from namedis.fields import MAX_ID_BYTES, MAX_RANK
from namedis.names.normal import MAX_NAME_CHARACTERS
from namedis.watches.alerts import STATUSES, Alert
from stream.messages.rejections import REASONS, Rejection

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "null"]}
_GIVEN: Schema = {"type": ["string", "number"], "minLength": 1}
_ID: Schema = _TEXT | {"maxLength": MAX_ID_BYTES}
_IDS: Schema = {"type": "array", "items": _ID | _GIVEN}
_PIECES: Schema = {"type": [*_TEXT["type"], "array"], "items": _TEXT}
_FACTS: Schema = {
    "description": "What is known of the person. An unusable value is left out.",
    "properties": {kind: {"description": "A text or a list of texts."} for kind in PUBLISHED},
}
_NAME: Schema = {"type": "string", "pattern": r"\S", "maxLength": MAX_NAME_CHARACTERS}
_OPTIONAL_NAME: Schema = _NAME | {
    "description": "Required, unless watches, discovery or `names` give it."
}


def schema(topic: str) -> Schema:
    """The schema of `documents`, `clusters`, `alerts` or `rejected`. Each allows more fields."""
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **SCHEMAS[topic](), "title": f"namedis {topic}"}


def _documents() -> Schema:
    return {
        "description": "A document, or a command told apart by `op`.",
        "type": "object",
        "oneOf": [_document(), *_commands(), *_watches()],
    }


def _document() -> Schema:
    rank = {
        "type": ["integer", "string", "null"],
        "minimum": 0,
        "maximum": MAX_RANK,
        "pattern": "^[0-9]*$",
    }
    fields: Schema = dict.fromkeys(("title", "snippet", "html", "text"), _PIECES)
    fields |= {"op": {"enum": [None, ""]}, "name": _OPTIONAL_NAME, "id": _ID, "url": _TEXT}
    fields |= {
        "rank": rank,
        "names": {"description": "With no name: an array of the people whom the page names."},
        "html_base64": {"type": ["string", "null"], "contentEncoding": "base64"},
        "published": {"description": "A date or time in ISO 8601. Anything else is left out."},
        "meta": {"description": "An object of up to 2 kB. Anything else is left out."},
        "facts": _FACTS,
    }
    texts = _one_given("title", "snippet", "html", "html_base64", "text", "facts")
    return {"title": "document", "properties": fields, "allOf": [_one_given("id", "url"), texts]}


def _commands() -> list[Schema]:
    def ids(count: int) -> Schema:
        return _IDS | {"minItems": count, "maxItems": count, "uniqueItems": True}

    two: Schema = {"type": "array", "minItems": 2, "maxItems": 2}
    by = {"by": _TEXT | {"maxLength": MAX_BY_CHARACTERS}}
    delete = _command(["delete"], {}, {"name": _OPTIONAL_NAME, "id": _ID, "url": _TEXT})
    forget = {"cluster": _GIVEN, "ids": _IDS, "refuse": {"type": "boolean"}}
    return [
        delete | _one_given("id", "url"),
        _command(["forget"], {"name": _NAME}, forget),
        _command(["allow"], {"name": _NAME}, {}),
        _command(VERDICTS, {"name": _NAME, "ids": ids(2)}, by | {"watch": {"enum": [None, ""]}}),
        _command(VERDICTS, {"names": two | {"items": _NAME}, "ids": _IDS | two}, by),
        _command(VERDICTS, {"name": _NAME, "ids": ids(1), "watch": _ID | _GIVEN}, by),
    ]


def _watches() -> list[Schema]:
    names = {"type": "array", "items": _NAME, "minItems": 1, "maxItems": MAX_NAMES_OF_WATCH}
    described = {
        "description": _TEXT | {"maxLength": MAX_DESCRIPTION_CHARACTERS},
        "born": _TEXT | {"pattern": "^([0-9]{4}(-[0-9]{2}){0,2})?$"},
        "identifiers": {"type": "array", "items": _ID, "maxItems": MAX_IDENTIFIERS},
        "facts": _FACTS,
    }
    alert = dict.fromkeys(("watch", "document"), _ID | _GIVEN)
    reasons = {
        "by": _TEXT | {"maxLength": MAX_BY_CHARACTERS},
        "note": _TEXT | {"maxLength": MAX_NOTE_CHARACTERS},
        "version": {"type": ["integer", "null"], "minimum": 0},
    }
    return [
        _command(["watch"], {"id": _ID | _GIVEN, "names": names}, described),
        _command(["unwatch"], {"id": _ID | _GIVEN}, {}),
        _command(["decide"], alert | {"decision": {"enum": list(STATUSES)}}, reasons),
    ]


def _one_given(*fields: str) -> Schema:
    given: Schema = {"not": {"enum": [None, "", []]}}
    return {"anyOf": [{"required": [field], "properties": {field: given}} for field in fields]}


def _command(ops: Sequence[str], required: Schema, optional: Schema) -> Schema:
    properties = {"op": {"enum": list(ops)}, **required, **optional}
    return {"title": ", ".join(ops), "properties": properties, "required": ["op", *required]}


def _clusters() -> Schema:
    update, definitions = _of_class(Update)
    update["properties"] = {"schema": {"const": SCHEMA}, **update["properties"]}
    update["required"].insert(0, "schema")
    for counter in ("epoch", "version"):
        update["properties"][counter]["minimum"] = 1
    change = definitions[ClusterChange.__name__]["properties"]
    change["from"] = change.pop("source")
    # On the wire, what is unset is left out and is never null.
    for field, described in change.items():
        kinds = [kind for kind in described.get("anyOf", ()) if kind != {"type": "null"}]
        change[field] = kinds[0] if kinds else described
    return update | {"$defs": definitions}


def _alerts() -> Schema:
    alert, definitions = _of_class(Alert)
    return alert | {"$defs": definitions}


def _rejected() -> Schema:
    rejection, _ = _of_class(Rejection)
    rejection["properties"]["reason"]["examples"] = list(REASONS)
    return rejection


def _of_class(kind: type) -> tuple[Schema, dict[str, Schema]]:
    definitions = msgspec.json.schema(kind)["$defs"]
    return definitions.pop(kind.__name__), definitions


SCHEMAS: dict[str, Callable[[], Schema]] = {
    "documents": _documents,
    "clusters": _clusters,
    "alerts": _alerts,
    "rejected": _rejected,
}
