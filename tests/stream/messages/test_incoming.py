import base64
import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from namedis.clusters.inputs import Delete, Forget, Judgement
from namedis.documents import Document
from namedis.errors import Rejected
from stream.messages.fields import FIELDS, encode
from stream.messages.incoming import OPS, parse
from stream.messages.mapping import FieldMapping
from stream.messages.rejections import REASONS, rejection

ROOT = Path(__file__).parents[3]


def message(**fields):
    return json.dumps({"name": "Novák, Maria", "url": "u", **fields}).encode()


def document(**fields):
    return parse(message(**fields), 0)[1]


def test_a_document_keeps_its_fields_under_the_normal_name():
    raw = message(rank=3, title="T", snippet="S", html="<p>", text=None, unknown={"a": 1})
    expected = Document("maria novak", url="u", rank=3, title="T", snippet="S", html="<p>")
    assert parse(raw, 0) == ("maria novak", expected)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"op": "delete", "id": 7}, Delete(id="7")),
        ({"op": "delete"}, Delete(url="u")),
        ({"op": "forget"}, Forget()),
        ({"op": "same", "ids": ["a", 2], "by": "ana"}, Judgement("same", ("a", "2"), "ana", 99)),
        ({"op": "different", "ids": ["a", "b"]}, Judgement("different", ("a", "b"), "", 99)),
        ({"op": "unsure", "ids": ["a", "b"]}, Judgement("unsure", ("a", "b"), "", 99)),
    ],
)
def test_commands_are_told_apart_by_op(fields, expected):
    assert parse(message(**fields), 99) == ("maria novak", expected)


@pytest.mark.parametrize(
    ("given", "rank"),
    [(0, 0), (3.0, 3), (" 3 ", 3), ("3.0", 3), ("3,0", 3), ("3E+00", 3), ("007", 7)]
    + [(grouped, 1200) for grouped in ("1,200", "1\xa0200")]
    + [(none, None) for none in ("", "n/a", "NaN", float("nan"))],
)
def test_a_rank_is_read_in_any_plain_form(given, rank):
    assert document(rank=given).rank == rank


@pytest.mark.parametrize(
    ("given", "id"), [(0, "0"), (7.0, "7"), (7.5, "7.5"), (2**70 + 1, str(2**70 + 1)), (" A", " A")]
)
def test_an_id_is_exact(given, id):
    assert document(id=given).id == id


@pytest.mark.parametrize("write", [base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes])
def test_base64_is_read_in_its_common_forms(write):
    body = bytes(range(256))
    assert document(html_base64=write(body).decode()).html == body
    assert document(html_base64=write(body).decode().rstrip("=\n")).html == body


def test_half_a_character_and_a_byte_order_mark_are_forgiven():
    _, found = parse(b"\xef\xbb\xbf" + message(id="a\ud83d", text="\ude00 \\ud83d 😀"), 0)
    assert (found.id, found.text) == ("a\ufffd", "\ufffd \\ud83d 😀")


REJECTED = [
    (None, "invalid_json", "empty"),
    (b'{"name": "A"', "invalid_json", "character 13"),
    (b'{"rank": ' + b"9" * 5000 + b"}", "invalid_json", "number"),
    (b"[]", "not_an_object", "an array"),
    (b'{"name": "Jos\xe9"}', "invalid_encoding", "html_base64"),
    (b"[" * 2000 + b"]" * 2000, "too_deep", "nested"),
    (b" " * (8 << 20) + b"{}", "too_large", "8 MiB"),
    (message(op="merge"), "unknown_op", "'merge'"),
    (message(name=" "), "missing_name", "name"),
    (message(name="a" * 201), "name_too_long", "200"),
    (message(name=["A"]), "invalid_field", "name"),
    (message(url=None), "missing_id", "url"),
    (message(op="delete", url=None), "missing_id", "url"),
    (message(id="é" * 1025), "id_too_long", "id"),
    (message(url="u" * 2049), "id_too_long", "url"),
    (message(id=1e300), "invalid_field", "id"),
    (message(title={}), "invalid_field", "title"),
    (message(html_base64="<html>"), "invalid_base64", "html_base64"),
    (message(op="same", ids=["a"]), "invalid_field", "ids"),
    (message(op="same", ids=["1", 1]), "invalid_field", "ids"),
    (message(op="same", ids=["a", "b"], by="x" * 201), "invalid_field", "by"),
    *((message(rank=rank), "invalid_field", "rank") for rank in (-1, 1.5, True, "1.000", 2**31)),
]


@pytest.mark.parametrize(("raw", "reason", "said"), REJECTED, ids=range(len(REJECTED)))
def test_a_rejection_names_the_field_and_the_cause(raw, reason, said):
    with pytest.raises(Rejected) as caught:
        parse(raw, 0)
    assert caught.value.reason == reason
    assert said in caught.value.detail


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([*OPS, "\ud800", ""]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("name"), inner),
    max_leaves=3,
)


@given(
    st.dictionaries(st.sampled_from([*FIELDS, "attrs", "body", "status_code"]), VALUES, max_size=3),
    st.sampled_from([None, FieldMapping.parse("nutch"), FieldMapping.parse("scrapy-cluster")]),
)
def test_any_object_is_understood_or_rejected_for_a_listed_reason(fields, mapping):
    try:
        name, found = parse(message(**fields), 0, mapping)
    except Rejected as error:
        assert error.reason in REASONS
    else:
        assert not isinstance(found, Document) or parse(encode(found), 0) == (name, found)


@given(st.binary(max_size=40), st.sampled_from([1, 5000]))
def test_a_rejection_is_small_valid_json_whatever_the_payload(payload, times):
    error = Rejected("invalid_json", "\ud800\0" * times * 10)
    raw = rejection(error, "t", 1, 2, payload * times)
    found = json.loads(raw.decode())
    assert len(raw) < 32_000
    assert (found["reason"], found["partition"], found["offset"]) == ("invalid_json", 1, 2)


def test_the_table_and_the_manual_list_exactly_the_reasons_that_the_service_gives():
    folders = [ROOT / "namedis", *(ROOT / "stream" / f for f in ("messages", "servers", "worker"))]
    source = "".join(file.read_text("utf-8") for each in folders for file in each.rglob("*.py"))
    raised = set(re.findall(r'(?:Rejected|nothing_left|__init__)\(\s*"(\w+)"', source))
    # That one answers a question, and never a message.
    assert raised - {"unknown_person"} == set(REASONS)
    manual = (ROOT / "docs/messages.md").read_text("utf-8")
    assert all(f"| `{reason}` | {meaning} |" in manual for reason, meaning in REASONS.items())
