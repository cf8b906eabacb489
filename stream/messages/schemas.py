"""JSON Schemas of the public topics, built from the classes and limits that the service uses."""

from collections.abc import Callable
from typing import Any

import msgspec

from namedis.clustering.updates import SCHEMA, ClusterChange, Update
from namedis.commands import MAX_BY_CHARACTERS, VERDICTS
from namedis.fields import MAX_ID_BYTES, MAX_RANK
from namedis.names.normal import MAX_NAME_CHARACTERS
from stream.messages.fields import DOCUMENT_FIELDS
from stream.messages.rejections import REASONS, Rejection

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "null"]}
_GIVEN: Schema = {"type": ["string", "number"], "minLength": 1}
_ID: Schema = _TEXT | {"maxLength": MAX_ID_BYTES}


def schema(topic: str) -> Schema:
    """The schema of `documents`, `clusters` or `rejected`. Each allows fields that it lacks."""
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **SCHEMAS[topic](), "title": f"namedis {topic}"}


def _documents() -> Schema:
    name = {"type": "string", "pattern": r"\S", "maxLength": MAX_NAME_CHARACTERS}
    rank = {
        "type": ["integer", "string", "null"],
        "minimum": 0,
        "maximum": MAX_RANK,
        "pattern": "^[0-9]*$",
    }
    fields = {field: _TEXT for field in DOCUMENT_FIELDS if field != "name"}
    fields |= {"op": {"enum": [None, ""]}, "id": _ID, "rank": rank}
    fields["html_base64"] = {"type": ["string", "null"], "contentEncoding": "base64"}
    ids = {"type": "array", "items": _ID | _GIVEN, "minItems": 2, "maxItems": 2}
    judgement = {"ids": ids | {"uniqueItems": True}, "by": _TEXT | {"maxLength": MAX_BY_CHARACTERS}}
    texts = _one_given("title", "snippet", "html", "html_base64", "text")
    return {
        "description": "A document, or a command told apart by `op`.",
        "type": "object",
        "properties": {"name": name},
        "required": ["name"],
        "oneOf": [
            {"title": "document", "properties": fields, "allOf": [_one_given("id", "url"), texts]},
            _command(["delete"], {"id": _ID, "url": _TEXT}) | _one_given("id", "url"),
            _command(["forget"], {}),
            _command(list(VERDICTS), judgement) | {"required": ["op", "ids"]},
        ],
    }


def _one_given(*fields: str) -> Schema:
    return {"anyOf": [{"required": [field], "properties": {field: _GIVEN}} for field in fields]}


def _command(ops: list[str], properties: Schema) -> Schema:
    properties = {"op": {"enum": ops}, **properties}
    return {"title": ", ".join(ops), "properties": properties, "required": ["op"]}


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
    "rejected": _rejected,
}
