from types import SimpleNamespace

import pytest

from stream.servers.topics import Commit
from stream.worker.ports import TopicPartition
from stream.worker.transport import inbox as module
from stream.worker.transport.inbox import RecordInbox

PAGES, WORK = TopicPartition("documents", 0), TopicPartition("work", 0)


def records(*offsets, size=10):
    return [SimpleNamespace(offset=offset, key=None, value=bytes(size)) for offset in offsets]


@pytest.fixture
def inbox():
    inbox = RecordInbox()
    inbox.assign([PAGES, WORK])
    return inbox


def test_a_poll_gives_what_came_since_the_last_and_only_acks_are_committed(inbox):
    inbox.put({PAGES: records(0)})
    first = inbox.poll()
    inbox.put({PAGES: records(1)})
    inbox.put({PAGES: records(4)})
    inbox.passed(PAGES, 5)
    assert inbox.acked() == {}
    inbox.ack(first.generation, {PAGES: Commit(1), WORK: Commit(0, 2)})
    assert inbox.acked() == {PAGES: Commit(1), WORK: Commit(0, 2)}
    assert [record.offset for record in inbox.poll().records[PAGES]] == [1, 4]


def test_an_ack_for_an_earlier_assignment_commits_nothing(inbox):
    inbox.put({PAGES: records(0)})
    stale = inbox.poll()
    inbox.assign(None)
    assert inbox.poll() is None
    inbox.assign([PAGES])
    inbox.ack(stale.generation, {PAGES: Commit(1)})
    assert inbox.acked() == {}


def test_large_pages_stop_their_own_fetching_and_not_that_of_work(monkeypatch):
    monkeypatch.setattr(module, "_STANDSTILL", 3600)
    inbox, pages = RecordInbox(), [TopicPartition("documents", number) for number in range(10)]
    inbox.assign([*pages, WORK])
    inbox.put({partition: records(0, size=8 << 20) for partition in pages[:2]})
    assert inbox.with_room() == [WORK]
    inbox.ack(inbox.generation, {pages[0]: Commit(1)})
    assert inbox.with_room() == [pages[0], *pages[2:], WORK]


def test_partitions_that_stand_still_do_not_keep_out_the_one_that_they_wait_for(monkeypatch):
    monkeypatch.setattr(module, "_STANDSTILL", -1)
    inbox, pages = RecordInbox(), [TopicPartition("documents", number) for number in range(3)]
    inbox.assign(pages)
    inbox.put({partition: records(0, size=8 << 20) for partition in pages[:2]})
    assert inbox.with_room() == pages[2:]
