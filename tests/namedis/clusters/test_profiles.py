import random

import msgspec
import pytest

from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Delete, Judgement
from namedis.clusters.state import NameState
from namedis.documents import Document
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.profiles.votes import Votes
from namedis.registry import make_method

NAME = "ilka brandvold"
TOPIC = "The Verna glacier leaves moraines, crevasses and meltwater in Kestrel valley."
SAYINGS = [
    "is a glaciologist at the Verna Polar Institute.",
    "is a senior glaciologist at VPI.",
    "(born 1971) is a professor at the Univ. of Celje.",
    "was born on 3 May 1971. She works at Celje University.",
    "walks.",
]


def page(id, saying):
    return extract(Document(NAME, id=id, text=f"Ilka Brandvold {saying} {TOPIC} Entry n{id}."))


def live_name(*inputs):
    memory = InMemoryClusterer(make_method("linked"))
    for given in inputs:
        memory.apply(NAME, given)
    return memory.names[NAME]


def only_profile(*inputs):
    live = live_name(*inputs)
    [cluster] = live.state.members
    return live.profiles.of(cluster)


def test_spellings_of_a_value_vote_together_and_name_a_source():
    profile = only_profile(*(page(str(n), saying) for n, saying in enumerate(SAYINGS)))
    counted = {kind: [(f.value, f.documents) for f in each] for kind, each in profile.facts.items()}
    assert counted["occupation"] == [("glaciologist", 2), ("professor", 1)]
    assert dict(counted["affiliation"]) == {"Verna Polar Institute": 2, "Celje University": 2}
    assert counted["born"] == [("1971-05-03", 2)]
    assert profile.facts["born"][0].source == "3"


def test_a_copy_does_not_vote_until_its_original_is_deleted():
    text = f"Ilka Brandvold {SAYINGS[0]} " + " ".join(f"moraine{n}" for n in range(200))
    pages = [extract(Document(NAME, id=id, text=text)) for id in "abcd"]
    assert [fact.documents for fact in only_profile(*pages).facts["occupation"]] == [1]
    [fact] = only_profile(*pages, Delete("a")).facts["occupation"]
    assert fact.documents == 1
    assert fact.source != "a"


def test_profiles_follow_every_change_and_equal_those_of_a_reloaded_name():
    chance, memory = random.Random(1), InMemoryClusterer(make_method("linked"))
    memory.apply(NAME, page("kept", SAYINGS[0]))
    for at in range(120):
        live, id = memory.names[NAME], str(chance.randrange(20))
        given = page(id, chance.choice(SAYINGS))
        if id in live.state.numbers and chance.random() < 0.6:
            verdict = chance.choice(["same", "different", "unsure"])
            given = chance.choice([Delete(id), Judgement(verdict, (id, "kept"), "", at)])
        memory.apply(NAME, given)
        reloaded = LiveName(NameState(NAME, live.state.stored()))
        for cluster in live.state.members:
            assert live.profiles.of(cluster) == reloaded.profiles.of(cluster)
    for id in set(live.state.numbers) - {"kept"}:
        memory.apply(NAME, Delete(id))
    assert 0 < live.profiles.nbytes < 6_000


def test_a_namesakes_death_is_not_joined_to_the_persons_birth():
    pages = [page("1", "(born 1917) walks."), page("2", "was born in 1917.")]
    son = page("3", "(1960–1999) walks.")
    facts = only_profile(*pages, son, Judgement("same", ("1", "3"), "", 1)).facts
    assert facts["born"][0].value == "1917"
    assert "died" not in facts


@pytest.mark.parametrize(("others", "buried"), [(2, True), (6, False)])
def test_one_obituary_does_not_bury_the_person_of_many_pages(others, buried):
    pages = [page(str(n), f"walks to q{n}z.") for n in range(others)]
    same = [Judgement("same", (str(n), "x"), "", 1) for n in range(others)]
    assert ("died" in only_profile(*pages, page("x", "died in 1875."), *same).facts) == buried


def test_a_label_is_a_caption_that_prefers_a_calling_to_a_post():
    saying = "(1921–1990) was a director and composer at the Aurora Conservatory."
    assert only_profile(page("1", saying)).label == "composer, Aurora Conservatory (1921–1990)"


def label_of(*sayings):
    pages = [page(str(number), saying) for number, saying in enumerate(sayings)]
    same = [Judgement("same", ("0", each.id), "", at) for at, each in enumerate(pages[1:], 1)]
    return only_profile(*pages, *same).label


def test_a_label_gives_a_job_no_employer_that_only_another_page_gives():
    label = label_of("is a baker.", "is a baker too.", "works at Celje University.")
    assert label.startswith("baker: “")


def test_two_pages_in_twenty_give_a_label_no_job_and_no_death():
    others = [f"walks to q{n}z." for n in range(18)]
    label = label_of("is a baker. She died in 1999.", "was a baker, and died in 1999.", *others)
    assert label.startswith("“")
    assert label.endswith("”")


def test_one_page_in_eight_gives_a_label_no_job():
    assert label_of("is a baker.", *(f"walks {n} miles." for n in range(7))).startswith("“")


def test_a_label_prefers_the_fuller_title():
    assert label_of("is a former Kestrel Cup champion.") == "Kestrel Cup champion"
    sayings = ["is a minister.", "is the minister for sport.", "was minister for sport."]
    assert label_of(*sayings) == "minister for sport"


def test_a_label_writes_out_a_credential():
    assert only_profile(page("1", "DDS, of Celje, walks.")).label == "dentist, Celje"


@pytest.mark.parametrize(
    ("title", "text", "label"),
    [
        (
            "Ilka Brandvold wins the gala | Verna News",
            "Rain fell.",
            "“Ilka Brandvold wins the gala”",
        ),
        (
            "Staff",
            "Tor and Ilka Brandvold swam backstroke.",
            "“Tor and Ilka Brandvold swam backstroke.”",
        ),
        ("Ilka Brandvold - Illustrator - Wikipedia", "Rain fell.", "illustrator"),
        (
            "",
            "Ilka Brandvold, 45, of Leeds.",
            "Leeds (born c. 1980): “Ilka Brandvold, 45, of Leeds.”",
        ),
        ("", "Captain Ilka Brandvold swam.", "captain: “Captain Ilka Brandvold swam.”"),
        ("", "Ilka Brandvold, a Norwegian cellist from Level, swam.", "cellist, Norway"),
    ],
)
def test_a_label_holds_facts_or_else_a_quotation(title, text, label):
    url = "https://verna-news.example/1"
    document = Document(NAME, url=url, title=title, text=text, published="2026-09-14")
    assert only_profile(extract(document)).label == label


def test_a_page_that_the_first_release_stored_is_labelled_by_its_excerpt():
    features = extract(Document(NAME, id="1", text="Ilka Brandvold, a cellist, swam."))
    released = msgspec.structs.replace(features, extractor=1, packed_facts=b"", mention="")
    assert only_profile(released).label == "“Ilka Brandvold, a cellist, swam.”"


def test_one_page_in_sixty_makes_no_fact():
    votes, stray = Votes(), page("stray", "is a dentist in Celje.").packed_facts
    votes.add("stray", stray)
    assert {"occupation", "place"} <= set(votes.facts())
    for number in range(59):
        votes.add(str(number), b"")
    assert not {"occupation", "place"} & set(votes.facts())
    votes.add("second", stray)
    assert votes.facts()["occupation"][0].documents == 2
