from dataclasses import replace

import numpy as np
import pytest

from namedis import Document
from namedis.evidence.analysis import extract
from namedis.topics.fit import TopicSettings, fit_topics
from namedis.topics.model import Topics
from tests.namedis.topics.planted import NAME, document, pages, vocabulary

QUICK = TopicSettings.quick()
PAGES = pages(3)
TOPICS = fit_topics(PAGES, TopicSettings(topics=3, starts=3))


def test_each_topic_is_shown_by_its_own_words():
    assert TOPICS.weights == pytest.approx([1 / 3] * 3, abs=0.03)
    homes = [
        [topic for topic in range(3) if set(words) <= set(vocabulary(topic))]
        for _, words in TOPICS.summary()
    ]
    assert sorted(homes) == [[0], [1], [2]]


def test_the_search_stops_near_the_number_of_people():
    documents = {n: extract(document(n, n % 3)) for n in range(45)}
    assert len(fit_topics(documents, TopicSettings(starts=3))) in (3, 4)


def test_a_new_page_folds_into_the_topic_of_its_kind():
    known = TOPICS.fold([PAGES[topic].bag for topic in range(3)])
    new = TOPICS.fold([extract(document(99, topic)).bag for topic in range(3)])
    assert new.argmax(axis=1).tolist() == known.argmax(axis=1).tolist()
    assert new.max(axis=1).min() > 0.9


def test_a_page_of_unknown_words_has_no_topic():
    stranger = extract(Document(NAME, id="x", text="harpsichord"))
    assert TOPICS.fold([stranger.bag]).tolist() == [[0, 0, 0]]


def test_folding_does_not_depend_on_the_batch():
    bags = [features.bag for features in PAGES.values()] * 12
    assert np.array_equal(TOPICS.fold(bags)[-24:], [TOPICS.fold([bag])[0] for bag in bags[-24:]])


@pytest.mark.parametrize("limit", [10, 200])
def test_a_fit_repeats_whatever_the_arrival_numbers(limit):
    settings = replace(QUICK, max_documents=limit)
    renumbered = dict(enumerate(reversed(PAGES.values()), 500))
    assert fit_topics(renumbered, settings) == fit_topics(PAGES, settings)
    assert fit_topics(PAGES, replace(settings, seed=1)) != fit_topics(PAGES, settings)


def test_topics_survive_packing_within_their_budget():
    assert Topics.unpack(TOPICS.pack()) == TOPICS
    long = {n: extract(document(n, n, length=600)) for n in range(10)}
    assert len(fit_topics(long, replace(QUICK, stored_terms=20)).entries) == 6 * 20 * 10
    with pytest.raises(ValueError, match="format 2"):
        Topics.unpack(b"\x02" + TOPICS.pack()[1:])


@pytest.mark.parametrize(
    ("texts", "topics"),
    [
        ([], 0),
        (["the and of"], 0),
        (["cello"], 1),
        (["cello", "the"], 1),
        (["cello", "cello"], 2),
        (["cello", "rowing"], 2),
    ],
)
def test_tiny_names_are_fitted(texts, topics):
    documents = {n: extract(Document(NAME, id=str(n), text=text)) for n, text in enumerate(texts)}
    fitted = Topics.unpack(fit_topics(documents, QUICK).pack())
    assert len(fitted) == topics
    assert np.isfinite(fitted.fold([one.bag for one in documents.values()])).all()


def test_a_fit_that_runs_out_of_time_stops():
    def out_of_time():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        fit_topics(PAGES, QUICK, out_of_time)


@pytest.mark.parametrize(
    "wrong", [{"starts": 0}, {"topics": -1}, {"held_out": 0}, {"min_gain": float("nan")}]
)
def test_a_setting_out_of_range_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        TopicSettings(**wrong)
