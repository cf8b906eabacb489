from collections import Counter

import pytest

from namedis.documents import Document
from namedis.evidence.analysis import extract
from namedis.evidence.facts.constraints import claims, contradiction, identifiers, shared_identifier

ORCID, OTHER_ORCID = "0000-0002-9999-0002", "0000-0002-1111-2222"


def packed(text):
    return extract(Document("Ilka Brandvold", id="1", text=f"Ilka Brandvold {text}")).packed_facts


def reason(first, second):
    one, other = (
        (Counter(claim for text in texts for claim in claims(packed(text))), len(texts))
        for texts in (first, second)
    )
    assert contradiction(*one, *other) == contradiction(*other, *one)
    return contradiction(*one, *other)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (ORCID, OTHER_ORCID, f"they have different ORCIDs, {OTHER_ORCID} and {ORCID}"),
        ("(born 1950)", "(born 2 May 1990)", "they were born in 1950 and on 1990-05-02"),
        (
            "died on 9 June 2004.",
            "was arrested on Tuesday, 4 March 2025.",
            "one died in 2004 and the other was active in 2025",
        ),
        ("died in 1900.", "(born 1950)", "one died in 1900 and the other was born in 1950"),
        ("(born 1950)", "was born on 2 May 1950.", ""),
        ("(born 2 May 1950)", "(born 3 May 1950)", ""),
        ("(born 1950)", "died in 2004.", ""),
        ("died in 2004.", "was honoured in 2010.", ""),
        (f"(born 1950) {ORCID}", f"(born 1990) {ORCID}", ""),
    ],
)
def test_two_pages_contradict_each_other_only_if_they_cannot_be_one_person(first, second, expected):
    assert reason([first], [second]) == expected


def test_one_pages_slip_does_not_speak_for_a_large_cluster():
    assert not reason(["(born 1950)", *["skis."] * 9], ["(born 1990)"])
    assert not reason(["(born 1950)", *["(born 1990)"] * 2], ["(born 1990)"])
    assert reason([*["(born 1950)"] * 2, *["skis."] * 9], ["(born 1990)"])


def test_a_shared_identifier_is_named_unless_it_is_an_address():
    assert shared_identifier(packed(ORCID), packed(f"orcid.org/{ORCID}")) == f"the ORCID {ORCID}"
    mailed = packed("(ibrandvold@verna.example)")
    assert shared_identifier(mailed, mailed) == "an e-mail address"
    assert not shared_identifier(mailed, packed(ORCID))


def test_a_page_that_an_older_release_stored_has_no_evidence():
    assert not identifiers(b"") and not claims(b"")
