"""A program's document takes its values as a message does."""

from datetime import UTC, date, datetime

import numpy as np
import orjson
import pytest

from namedis import Document, Rejected
from stream.messages.fields import encode
from stream.messages.incoming import parse

NAME = "ana ruiz"


@pytest.mark.parametrize(
    "fields",
    [
        {"id": 7, "rank": "3"},
        {"id": 7.0, "rank": 3.0, "title": 1984, "url": None},
        {"id": None, "url": "u", "rank": "N/A", "text": ["one", "two"]},
        {"id": "a", "published": "2024-03-09", "meta": {"crawl": [4]}},
        {"id": "a", "published": "last week", "meta": [4]},
    ],
)
def test_a_document_equals_the_message_with_the_same_fields(fields):
    document = Document(NAME, **fields)
    for message in (orjson.dumps({"name": NAME} | fields), encode(document)):
        assert parse(message, 0)[1] == document


def test_values_from_a_data_frame_are_taken():
    document = Document(NAME, id=np.int64(7), rank=np.float64(3), title=np.nan, published=np.nan)
    assert document == Document(NAME, id="7", rank=3)
    assert document.unusable == ()


@pytest.mark.parametrize("fields", [{"rank": "first"}, {"id": True}, {"title": {"a": 1}}])
def test_a_value_that_a_message_may_not_have_is_rejected(fields):
    with pytest.raises(Rejected) as raised:
        Document(NAME, **{"id": "a"} | fields)
    assert raised.value.reason == "invalid_field"


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("2024-03-09T08:00:00Z", "2024-03-09T08:00:00Z"),
        (" 2024-03-09 08:00 ", "2024-03-09T08:00:00"),
        ("2024-03", "2024-03"),
        (date(2024, 3, 9), "2024-03-09"),
        (datetime(2024, 3, 9, 8, tzinfo=UTC), "2024-03-09T08:00:00+00:00"),
    ],
)
def test_published_is_kept_in_iso_8601(given, kept):
    assert Document(NAME, id="a", published=given).published == kept


@pytest.mark.parametrize(
    "fields",
    [
        {"published": "03/09/2024"},
        {"published": "2024-13-01"},
        {"published": 1709971200},
        {"published": {}},
        {"meta": "text"},
        {"meta": {"note": "x" * 2048}},
        {"meta": {"when": object()}},
    ],
)
def test_an_unusable_date_or_meta_is_left_out_and_named(fields):
    document = Document(NAME, id="a", **fields)
    assert (document, document.unusable) == (Document(NAME, id="a"), tuple(fields))
