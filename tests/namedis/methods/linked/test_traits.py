"""Copies, identifiers, facts and the forms of a name, as evidence."""

import random
from dataclasses import replace

import msgspec
import pytest

from namedis import Document
from namedis.background.model import Model
from namedis.evidence.analysis import extract
from namedis.methods.interface import COPY, Context
from namedis.methods.linked import Linked
from namedis.methods.linked.occupations import Occupations, occupation_words
from tests.namedis.methods.linked.crowd import NAME, clustered, crowd, page, partition, words

both_stages = pytest.mark.parametrize("refit", [False, True], ids=["online", "refit"])
ORCID = "0000-0002-9999-0002"


def saying(id, opening, person=0):
    return Document(NAME, id=id, text=f"{opening} is known for {words(person, 12, id)}.")


def born(id, year):
    return saying(id, f"{NAME} (born 3 May {year})")


def at(id, document, query=""):
    return replace(document, id=id, url=f"https://a.example/{document.id}{query}")


@both_stages
def test_copies_follow_the_first_to_arrive_in_a_name_too_large_to_scan(refit):
    first = page("x", 0, extra=f"\n\n{words('x', 20, 1)}")
    documents = [at("z", first), *crowd(55, 2), at("a", first, "?utm_source=mail")]
    why = clustered(documents, refit).why(NAME, "a", "z")
    assert [(reason.ids, reason.verdict) for reason in why.reasons] == [(("a", "z"), "copy")]


@both_stages
def test_copies_count_once_as_support(refit):
    def threshold_and_verdicts(copies):
        shared = Document(NAME, id="p", text=f"{NAME}: {words(1, 20, 0)} q0z1.")
        mirrors = [at(f"p{n}", shared, f"?utm_source={n}") for n in range(copies)]
        why = clustered([*mirrors, page(0, 0, " q0z1")], refit).why(NAME, "0-0")
        return [(reason.threshold, reason.verdict) for reason in why.reasons]

    assert threshold_and_verdicts(5) == threshold_and_verdicts(1) != []


def test_a_copy_takes_the_place_of_a_removed_original():
    pages = [extract(at(str(n), page(0, 0), f"?utm_source={n}")) for n in range(4)]
    clusters = dict.fromkeys(range(3), "c")
    index = Linked().index(Context("maria novak", Model(), None), enumerate(pages[:3]), clusters)
    index.remove(0)
    assert index.match(pages[3]).links == ((1, 1.0, COPY),)


@both_stages
def test_a_shared_orcid_joins_pages_that_share_nothing_else_and_why_names_it(refit):
    documents = [saying(str(n), f"{NAME} (ORCID: {ORCID})", person=n) for n in range(2)]
    assert ORCID in clustered(documents, refit).why(NAME, "0", "1").summary


@both_stages
@pytest.mark.parametrize(
    ("father", "son", "cause"),
    [
        (f"{NAME} (born 3 May 1931)", f"{NAME} (born 9 June 1962)", "1931"),
        (f"{NAME} Sr.", f"{NAME} Jr.", "Jr. and Sr."),
    ],
)
def test_a_page_that_fits_both_does_not_join_a_parent_and_a_child(refit, father, son, cause):
    documents = [saying("father", father), saying("son", son), page(0, 0), page(0, 1)]
    people = clustered(documents, refit)
    assert len(partition(people)) == 2
    assert cause in people.why(NAME, "father", "son").summary
    people.same(NAME, "father", "son")
    assert len(partition(people)) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_slip_takes_no_other_page_out_of_a_large_cluster(seed):
    documents = [born("slip", 1905), *(born(f"d{n}", 1950) for n in range(6))]
    slip = documents[0].text.partition(" is ")[2]
    documents += [Document(NAME, id=f"u{n}", text=f"{NAME} q{n}y is {slip}") for n in range(2)]
    random.Random(seed).shuffle(documents)
    assert max(map(len, partition(clustered(documents, refit=True)))) >= len(documents) - 1


def test_the_middle_initial_of_a_page_that_extractor_1_read_still_counts():
    old, new = (extract(saying(each, f"Maria {each}. Novak")) for each in "JK")
    old = msgspec.structs.replace(old, extractor=1, form="", fingerprint=b"", packed_facts=b"")
    index = Linked().index(Context("maria novak", Model(), None), [(1, old)], {1: "c"})
    assert [link.verdict for link in index.match(new).links] == ["middle name"]


def in_one_story(id, title):
    return Document(NAME, id=id, text=f"The {title} {NAME} spoke of {words(0, 6, id)} {id}q.")


def test_a_cluster_that_agrees_on_an_occupation_needs_more_from_a_page_with_another():
    def discount(titles, newcomer):
        cluster, *others, page = (
            Occupations(occupation_words(extract(in_one_story(str(n), title)).packed_facts))
            for n, title in enumerate([*titles, newcomer])
        )
        for other in others:
            cluster.add(other)
        return cluster.discount(page)

    ministers = ["prime minister"] * 12
    assert discount(ministers, "footballer") < discount(ministers[:1], "footballer") < 1
    assert discount(ministers, "footballer") < 0.5
    assert discount(ministers, "former prime minister") == discount(ministers, "other") == 1
    assert discount(["physician"] * 12, "doctor") == 1


@both_stages
def test_a_minor_namesake_in_the_same_story_stays_out_and_why_says_so(refit):
    def article(id, title, shared):
        own = " ".join(f"n{id}x{n}z" for n in range(60))
        return Document(NAME, id=id, text=f"The {title} {NAME} spoke of {shared} {own}.")

    story = [article(f"p{n}", "prime minister", words(0, 20, n)) for n in range(12)]

    def placed(title, shared_words):
        people = clustered([*story, article("new", title, words(0, shared_words, 99))], refit)
        return len(partition(people)) == 1, people

    least = next(count for count in range(1, 20) if placed("other", count)[0])
    together, people = placed("footballer", least)
    assert not together
    assert "occupation" in {reason.verdict for reason in people.why(NAME, "new").reasons}


@both_stages
@pytest.mark.parametrize("spelling", ["Pavo Drenkovsky", "Drenkovsky, P.", "Паво Дренковский"])
def test_a_rare_co_author_joins_records_in_any_spelling(refit, spelling):
    def record(id, associate):
        return Document(NAME, id=str(id), title=words(id, 6, 0), facts={"associate": [associate]})

    records = [record(0, "Pavo Drenkovsky"), record(1, spelling), record(2, "Ilse Quandtberg")]
    assert partition(clustered(records, refit)) == [["0", "1"], ["2"]]


def test_a_common_co_author_counts_for_less_than_a_rare_one():
    def score(associate):
        facts = {"associate": [associate]}
        records = [Document(NAME, id=str(n), title=words(n, 6, 0), facts=facts) for n in range(2)]
        return clustered(records, refit=False).why(NAME, "0", "1").comparison.score

    assert score("John Smith") < 0.7 * score("Pavo Drenkovsky")
