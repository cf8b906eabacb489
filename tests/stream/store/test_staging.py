"""A large batch is written ahead in pieces, and still takes effect whole or not at all."""

import pytest

from namedis.background.model import Model
from namedis.clusters.inputs import Forget
from namedis.clusters.refit import propose
from stream.store import staging
from tests.namedis.clusters.world import NAME, page
from tests.stream.store.test_batch import contents
from tests.stream.store.test_reader import comparable


@pytest.fixture
def refit(writer, monkeypatch):
    """A staged batch that applies a proposal to a name of forty documents."""
    monkeypatch.setattr(staging, "_PIECE_ARGUMENTS", 10)
    pages = [page(str(n), "cello", url=f"http://x/{n}") for n in range(40)]
    writer.write(NAME, *pages)
    store = writer.store
    batch = writer.batch(NAME, propose(NAME, store.load(NAME), store.method(), Model()))
    before = comparable(store.load(NAME))
    staging.stage(store.client, batch)
    assert comparable(store.load(NAME)) == before
    return batch


def copies(deployment):
    return [key for key in deployment.redis_keys() if b":staged:" in key]


def test_the_commit_only_swaps_the_staged_hashes_in(deployment, writer, refit):
    assert all(deployment.redis.ttl(key) > 0 for key in copies(deployment))
    assert max(len(arguments) for _, _, arguments in refit.commands) <= 10
    assert writer.commit(refit) is not None
    assert comparable(writer.store.load(NAME)) == comparable(writer.names[NAME].state.stored())
    assert {deployment.redis.ttl(key) for key in deployment.redis_keys()} == {-1}


def test_a_staged_hash_that_has_lost_a_piece_is_refused(deployment, writer, refit):
    copy = copies(deployment)[0]
    deployment.redis.hdel(copy, deployment.redis.hkeys(copy)[0])
    before = contents(deployment)
    assert writer.commit(refit) is None
    assert contents(deployment) == before


@pytest.mark.parametrize("is_owner", [True, False])
def test_only_the_owner_removes_index_entries_ahead_of_a_forget(writer, refit, is_owner):
    writer.commit(refit)
    batch = writer.batch(NAME, Forget())
    if not is_owner:
        writer.write("ana ruiz", Forget())
    staging.stage(writer.store.client, batch)
    assert bool(writer.store.directory.holders("http://x/7")) != is_owner
