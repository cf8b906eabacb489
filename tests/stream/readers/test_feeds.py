from pathlib import Path

import pytest

from tests.stream.readers.samples import json_lines, read

FORMATS = Path(__file__).parents[2] / "cases/formats"
STORY = "Ana Ruiz, a grower of rare orchids in Quito, was fined on Monday for smuggling seeds."


def watched():
    return True


@pytest.mark.parametrize("file", ["feed.rss", "feed.atom", "jsonfeed.json", "news-please.json"])
def test_a_feed_gives_its_stories(file):
    stories, problems = read(FORMATS / file, has_watches=watched)
    assert problems == []
    assert [each.id for each in stories] == [f"https://shared.example.org/story/{n}" for n in "123"]
    assert stories[0].title == "Harbour director charged"
    assert stories[0].published.startswith("2026-09-14T08:00")
    assert "was charged on Monday" in (stories[0].html or stories[0].text)


def test_a_feed_that_is_cut_short_keeps_its_whole_items_and_says_so(tmp_path):
    content = (FORMATS / "feed.rss").read_text().rpartition("<item>")[0]
    stories, (problem,) = read(tmp_path / "a.xml", content, has_watches=watched)
    assert (len(stories), problem.warning) == (2, False)
    assert "cut short" in problem.detail


def test_a_feed_that_declares_entities_is_refused(tmp_path):
    content = '<!DOCTYPE rss [<!ENTITY a "aaaa">]><rss><channel><item>&a;</item></channel></rss>'
    stories, (problem,) = read(tmp_path / "a.rss", content, has_watches=watched)
    assert (stories, problem.reason) == ([], "unreadable")
    assert "entities" in problem.detail


@pytest.mark.parametrize(("file", "pointer"), [("newsml.xml", "RSS"), ("us-csl.csv", "OpenSanct")])
def test_a_layout_that_would_be_half_read_is_refused(file, pointer):
    stories, (problem,) = read(FORMATS / file, has_watches=watched)
    assert (stories, problem.warning) == ([], False)
    assert pointer in problem.detail


@pytest.mark.parametrize(
    ("fields", "path"),
    [
        ({"title": "Fined", "story": STORY}, "story"),
        ({"title": "Fined", "fields": {"body": [STORY]}}, "fields.body"),
        ({"story": STORY}, "story"),
    ],
)
def test_an_unread_text_is_named(tmp_path, fields, path):
    _, problems = read(tmp_path / "a.jsonl", json_lines([{"id": 1, **fields}]), has_watches=watched)
    (failure,) = (problem for problem in problems if not problem.warning)
    assert f"--map text={path}" in failure.detail


def test_frequent_unused_fields_are_named_with_their_mapping(tmp_path):
    rows = ["name,title,ORCID,Shelf,Rare", "Ana Ruiz,Seeds,0000,B,yes"]
    rows += [f"Ana Ruiz,Bulbs {n},0000,B," for n in range(9)]
    documents, (problem,) = read(tmp_path / "a.csv", "\n".join(rows))
    assert (len(documents), problem.warning) == (10, True)
    assert "not used: ORCID, Shelf." in problem.detail
    assert "facts.identifier=ORCID" in problem.detail
