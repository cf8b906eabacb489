import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from namedis import Rejected
from namedis.evidence.analysis import extract
from stream.messages.incoming import parse
from stream.messages.schemas import SCHEMAS, schema

DOCUMENT = {"name": "Ana Ruiz", "url": "u", "text": "x"}
VALIDATOR = Draft202012Validator(schema("documents"))


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"op": None, "id": 7, "url": None, "rank": "3", "crawler": {}},
        {"text": None, "html_base64": "PHA+"},
        {"op": "delete"},
        {"op": "forget"},
        {"op": "unsure", "ids": ["a", 2], "by": "li"},
        {"text": ["x", "y"], "published": "soon", "meta": {"crawl": 4}},
        {"op": "forget", "cluster": "c-1", "refuse": True},
        {"op": "allow"},
        {"op": "different", "ids": ["a"], "watch": "crm-17"},
        {"op": "watch", "id": 17, "names": ["Ana Ruiz"], "born": "1971-07"},
        {"op": "unwatch", "id": "crm-17"},
    ],
)
def test_what_the_schema_allows_the_service_takes(fields):
    VALIDATOR.validate(DOCUMENT | fields)
    assert parse(json.dumps(DOCUMENT | fields).encode(), 0)[0] == (
        "" if "watch" in (fields.get("op") or "") else "ana ruiz"
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"name": " "},
        {"name": "a" * 201},
        {"url": ""},
        {"text": None},
        {"rank": -1},
        {"rank": "first"},
        {"title": {}},
        {"op": "merge"},
        {"op": "delete", "url": None},
        {"op": "same"},
        {"op": "same", "ids": ["a", "a"]},
        {"op": "same", "ids": ["a", "b"], "watch": "crm-17"},
        {"op": "forget", "cluster": ""},
        {"op": "forget", "refuse": "no"},
        {"op": "watch", "id": "crm-17", "names": []},
        {"op": "watch", "id": "crm-17", "names": ["Ana Ruiz"], "born": "7/7/71"},
        {"op": "unwatch"},
    ],
)
def test_the_schema_refuses_what_the_service_would(fields):
    assert not VALIDATOR.is_valid(DOCUMENT | fields)
    with pytest.raises(Rejected):
        extract(parse(json.dumps(DOCUMENT | fields).encode(), 0)[1])


def test_the_examples_in_the_manual_fit_the_schemas():
    manual = (Path(__file__).parents[3] / "docs/messages.md").read_text("utf-8")
    examples = re.findall(r"```json\n(.*?)```", manual, re.DOTALL)
    for topic, example in zip(SCHEMAS, examples, strict=True):
        Draft202012Validator(schema(topic)).validate(json.loads(example))
