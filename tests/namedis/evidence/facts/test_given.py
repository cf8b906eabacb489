"""Facts that a sender gives with a document."""

import pytest

from namedis import Disambiguator, Document
from namedis.claims import unpack_claims
from namedis.evidence.analysis import extract
from stream.messages.fields import encode
from stream.messages.incoming import parse
from stream.messages.mapping import FieldMapping
from stream.readers.tables import document_header, read_table

NAME = "Ilka Vorneth"
ORCID, OTHER_ORCID = "0000-0002-1825-0097", "0000-0002-1111-2222"


def values(document, kind):
    claims = unpack_claims(extract(document).packed_facts)
    return [claim.value for claim in claims if claim.kind == kind]


def people(*facts, text=""):
    engine = Disambiguator()
    for number, given in enumerate(facts):
        engine.add(Document(NAME, id=str(number), text=text and f"{text} {number}", facts=given))
    return len(engine.clusters(NAME))


@pytest.mark.parametrize(
    ("first", "second", "text", "count"),
    [
        ({"identifier": ORCID}, {"identifier": f"http://orcid.org/{ORCID}"}, "", 1),
        ({"identifier": 7004212771}, {"identifier": "7004212771"}, "", 1),
        ({"identifier": ORCID}, {"identifier": OTHER_ORCID}, "Radar sounding of glaciers", 2),
        ({"identifier": ORCID}, {"identifier": ORCID[:-1] + "8"}, "Radar sounding of glaciers", 1),
        ({"born": ["1971", "1975"]}, {"born": "1975-02-03"}, "Radar sounding of glaciers", 1),
        ({"born": "1968/1972"}, {"born": "1990"}, "Radar sounding of glaciers", 2),
        ({"topic": "moraine radar"}, {"topic": "cello sonatas"}, "", 2),
    ],
)
def test_given_facts_join_and_part_documents(first, second, text, count):
    assert people(first, second, text=text) == count


def test_co_authors_are_kept_whole_without_the_person_and_count_as_words():
    authors = [f"Pavo Drenk{letter}" for letter in "abcdefghijklmnopqrst"]
    document = Document(NAME, id="1", facts={"associate": ["I. Vorneth", *authors]})
    assert values(document, "associate") == authors
    assert "drenka" in extract(document).keywords


def test_a_given_birth_replaces_the_texts():
    document = Document(NAME, id="1", text=f"{NAME} (born 1950) sings.", facts={"born": 1971})
    assert values(document, "born") == ["1971"]


def test_facts_survive_a_message_and_unusable_ones_are_named():
    document = Document(NAME, id="1", facts={"country": "Slovenia", "born": "soon"})
    assert document.unusable == ("facts.born",)
    assert parse(encode(document), 0)[1].claims == document.claims


def test_a_mapping_fills_facts_from_every_item_of_an_array():
    mapping = FieldMapping.parse("facts.associate=authors.name,facts.topic=venue")
    raw = b"""{"name": "Ilka Vorneth", "id": 1, "venue": "Ice", "facts": {"place": "Celje"},
        "authors": [{"name": "Pavo Drenk"}, {"name": "Ana Ruiz"}]}"""
    assert parse(raw, 0, mapping)[1].facts == {
        "place": ("Celje",),
        "associate": ("Pavo Drenk", "Ana Ruiz"),
        "topic": ("Ice",),
    }


def test_a_table_may_have_a_column_for_each_fact():
    lines = ["name,id,facts.associate\n", "Ilka Vorneth,1,Pavo Drenk; Ana Ruiz\n"]
    header = document_header(lines[0], None)
    (entry,) = read_table("t", enumerate(lines, 1), header)
    assert entry.content["facts"] == {"associate": "Pavo Drenk; Ana Ruiz"}
