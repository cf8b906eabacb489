import base64
import json

import pytest

from namedis.clusters.inputs import Delete
from namedis.documents import Document
from namedis.errors import Rejected
from stream.messages.incoming import parse
from stream.messages.mapping import FieldMapping

PAGE = "<p>Maria Novak studies glaciers.</p>"
SCRAPY_CLUSTER = {
    "appid": "people",
    "crawlid": "c1",
    "attrs": {"name": "Maria Novak", "rank": 2},
    "url": "http://example.org/old",
    "response_url": "http://example.org/new",
    "status_code": 200,
    "status_msg": "OK",
    "encoding": "utf-8",
    "links": [{"url": "http://example.org/", "text": "Home"}],
    "body": PAGE,
}
NUTCH = {
    "id": ["http://example.org/"],
    "url": ["http://example.org/"],
    "name": ["Maria Novak"],
    "title": ["Staff"],
    "content": ["Maria Novak studies glaciers."],
    "boost": ["1.0"],
    "rank": [],
}


def mapped(spec, record):
    return parse(json.dumps(record).encode(), 0, FieldMapping.parse(spec))[1]


@pytest.mark.parametrize(
    ("body", "html"), [(PAGE, PAGE), (base64.b64encode(PAGE.encode()).decode(), PAGE.encode())]
)
def test_scrapy_cluster_is_read_with_or_without_base64(body, html):
    expected = Document("maria novak", url="http://example.org/new", rank=2, html=html)
    assert mapped("scrapy-cluster", SCRAPY_CLUSTER | {"body": body}) == expected


@pytest.mark.parametrize("status", [404, -1, "500"])
def test_an_error_page_is_no_document(status):
    with pytest.raises(Rejected, match="status_code") as caught:
        mapped("scrapy-cluster", SCRAPY_CLUSTER | {"status_code": status})
    assert caught.value.reason == "failed_fetch"


def test_nutch_is_taken_out_of_its_arrays():
    text = "Maria Novak studies glaciers."
    expected = Document("maria novak", url="http://example.org/", title="Staff", text=text)
    assert mapped("nutch", NUTCH) == expected


def test_a_pair_after_a_preset_overrides_it():
    record = SCRAPY_CLUSTER | {"attrs": {"who": "Ana Ruiz"}}
    assert mapped("scrapy-cluster,name=attrs.who", record).name == "ana ruiz"


def test_ordinary_messages_still_work_under_a_mapping():
    assert mapped("scrapy-cluster", {"name": "A", "id": 1, "text": "x"}).text == "x"
    command = {"op": "delete", "name": "A", "id": 1, "key": 2}
    assert mapped("id=key", command) == Delete(id="1")


def test_a_mapping_survives_being_written_out():
    mapping = FieldMapping.parse("nutch, name = query.who")
    assert FieldMapping.parse(str(mapping)) == mapping


@pytest.mark.parametrize("spec", ["heritrix", "name=", "colour=red", ""])
def test_a_wrong_mapping_lists_the_choices(spec):
    with pytest.raises(ValueError, match="scrapy-cluster, nutch"):
        FieldMapping.parse(spec)
