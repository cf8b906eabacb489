"""What is written can be read back, whatever happened to the name."""

import random
from collections import defaultdict
from contextlib import suppress

import pytest

from namedis import Rejected
from namedis.clusters.inputs import Delete, Forget, Judgement
from namedis.evidence.features import total
from stream.store import changes, loading
from stream.store.directory import Holder, Listing
from tests.namedis.clusters.world import NAME, VOCABULARY, page


def comparable(stored):
    documents = {number: features.pack() for number, features in stored.documents.items()}
    return stored.head, documents, stored.clusters, stored.decisions, stored.judgements


def random_input(chance):
    first, second = map(str, chance.sample(range(70), 2))
    kind = chance.choices(["page", "delete", "judge", "forget"], [80, 10, 10, 0.3])[0]
    return {
        "page": page(first, *chance.sample(sorted(VOCABULARY)[:3], chance.choice([1] * 30 + [2]))),
        "delete": Delete(id=first),
        "judge": Judgement(chance.choice(["same", "different", "unsure"]), (first, second)),
        "forget": Forget(),
    }[kind]


@pytest.mark.parametrize("seed", range(2))
def test_redis_follows_the_name_through_any_mix_of_inputs(writer, seed):
    chance, store, sealed = random.Random(seed), writer.store, set()
    for _ in range(200):
        with suppress(Rejected):
            writer.write(NAME, random_input(chance))
        state = writer.names[NAME].state
        assert comparable(store.load(NAME)) == comparable(state.stored())
        members = defaultdict(list)
        for number, cluster in state.clusters.items():
            members[cluster].append(state.documents[number].bag)
        assert dict(store.language_models(NAME)) == {c: total(b) for c, b in members.items()}
        totals = store.directory.totals()
        assert (totals.documents, totals.clusters) == (len(state.documents), len(members))
        sealed.update(store.load_light(NAME).segments)
        if chance.random() < 0.1:
            writer.names.clear()
    assert len(sealed) > 1


@pytest.mark.parametrize(
    "meanwhile",
    [
        [Delete(id="7"), page("new", "rowing")],
        [Forget(), *(page(f"reborn-{n}", "rowing") for n in range(12))],
    ],
)
def test_a_name_that_changes_while_it_is_read_in_pieces_is_of_one_moment(
    writer, monkeypatch, meanwhile
):
    monkeypatch.setattr(loading, "_DOCUMENTS_A_CALL", 3)
    writer.write(NAME, *(page(str(n), "cello") for n in range(10)))
    features, pending = writer.store.loader.features, [meanwhile]

    def interrupted(name, numbers):
        yield from features(name, numbers[:2])
        if pending:
            writer.write(NAME, *pending.pop())
        yield from features(name, numbers[2:])

    monkeypatch.setattr(writer.store.loader, "features", interrupted)
    assert comparable(writer.store.load(NAME)) == comparable(writer.names[NAME].state.stored())
    assert not pending


def test_a_name_that_changes_while_it_is_scanned_is_of_one_moment(writer, monkeypatch):
    monkeypatch.setattr(loading, "_DOCUMENTS_A_CALL", 3)
    monkeypatch.setattr(changes, "JOURNALLED_NAME", 2)
    writer.write(NAME, *(page(str(n), "cello") for n in range(10)))
    assert len(writer.store.load_light(NAME).ids) == 10
    scan = writer.store.client.hscan_iter

    def interrupted(key, **options):
        if ":decisions:" in key:
            writer.write(NAME, page("new", "rowing"), Delete("3"))
        return scan(key, **options)

    monkeypatch.setattr(writer.store.client, "hscan_iter", interrupted)
    light = writer.store.load_light(NAME)
    assert light.ids.keys() == light.stored.clusters.keys() == set(range(1, 12)) - {4}
    assert light.stored.decisions.packed == writer.names[NAME].state.decisions.packed


def test_the_bytes_written_for_a_document_do_not_follow_its_cluster(writer):
    def written(numbers):
        batch = writer.batch(NAME, *(page(f"{n:04}", "cello") for n in numbers))
        writer.commit(batch)
        return sum(len(each) for each in batch.script_input()[1] if isinstance(each, bytes | str))

    early = written(range(64))
    written(range(64, 640))
    assert written(range(640, 704)) < 1.2 * early
    assert len(writer.names[NAME].state.members) == 1


def test_names_are_found_by_size_prefix_url_and_merged_id(writer):
    writer.write("maria nowak", page("x", "cello", name="maria nowak", url="http://a/"))
    writer.write(NAME, page("a", "cello", url="http://a/"), page("b", "rowing"))
    store, apart = writer.store, set(writer.names[NAME].state.members)
    writer.write(NAME, Judgement("same", ("a", "b")))
    (heir,) = writer.names[NAME].state.members

    assert store.directory.largest(1) == [Listing(NAME, 2, 1, 1)]
    assert store.directory.around("maria novb", 1) == [NAME, "maria nowak"]
    assert Holder(NAME, "a", heir) in store.directory.holders("http://a/")
    assert len(store.directory.holders("http://a/")) == 2
    assert len(apart) == 2
    assert {store.became(NAME, cluster) for cluster in apart} == {heir}
    assert [entry["cause"] for entry in store.history(NAME)] == ["correction", *["documents"] * 2]
    assert store.directory.totals().due == 2
