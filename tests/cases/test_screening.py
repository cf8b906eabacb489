"""Small inputs for watches, each standing for a kind. The people are invented, and the answers
model-labelled. A document's `expect` says what is right:

| Key | The document |
|---|---|
| `alerts`, `silent` | is at 0.5 or more for these watches; is under 0.5 |
| `reaches`, `unreached` | is stored when only it and that watch are sent; is not |
| `person` | shares a cluster with just those that have the same label |
| `facts`, `not_facts` | is in a cluster whose first value holds this text; in which no value does |
"""

from functools import cache
from pathlib import Path

import orjson
import pytest

from namedis import Disambiguator, Document

FILES = {
    path.stem: list(map(orjson.loads, path.read_bytes().splitlines()))
    for path in sorted(Path(__file__).with_name("screening").glob("*.jsonl"))
}
CASES = {
    f"{kind}-{row['id']}": (kind, row) for kind in FILES for row in FILES[kind] if "expect" in row
}


def given(rows):
    people = Disambiguator()
    for row in rows:
        fields = {key: value for key, value in row.items() if key not in ("op", "expect")}
        if row.get("op") == "watch":
            people.watch(**fields)
        else:
            people.add(Document(**{"name": "", **fields}))
    people.refit()
    return people


@cache
def whole(kind):
    return given(FILES[kind])


def clusters_of(people, id):
    return [c for name in people.names() for c in people.clusters(name) if id in c.documents]


def confidence(people, watch, id):
    return max((a.confidence for a in people.alerts(watch) if a.document == id), default=0)


def is_reached(kind, watch, row):
    return bool(given([*(each for each in FILES[kind] if each["id"] == watch), row]).names())


@pytest.mark.parametrize("case", CASES)
def test_a_document_is_treated_as_expected(case):
    kind, row = CASES[case]
    people, id, expect = whole(kind), row["id"], row["expect"]
    for watch in expect.get("alerts", ()):
        assert confidence(people, watch, id) >= 0.5
    for watch in expect.get("silent", ()):
        assert confidence(people, watch, id) < 0.5
    for watch in expect.get("reaches", ()):
        assert is_reached(kind, watch, row)
    for watch in expect.get("unreached", ()):
        assert not is_reached(kind, watch, row)
    if label := expect.get("person"):
        same = {each["id"] for each in FILES[kind] if each.get("expect", {}).get("person") == label}
        assert [set(cluster.documents) for cluster in clusters_of(people, id)] == [same]
    facts = [cluster.profile.facts for cluster in clusters_of(people, id)]
    for key, text in expect.get("facts", {}).items():
        assert any(text.lower() in each[key][0].value.lower() for each in facts if key in each)
    for key, text in expect.get("not_facts", {}).items():
        assert not any(text.lower() in f.value.lower() for each in facts for f in each.get(key, ()))
