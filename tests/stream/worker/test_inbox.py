from types import SimpleNamespace

import pytest

from stream.worker.transport.inbox import Inbox

PAGES, WORK = ("documents", 0), ("work", 0)


def records(*offsets, size=10):
    return [SimpleNamespace(offset=offset, key=None, value=bytes(size)) for offset in offsets]


@pytest.fixture
def inbox():
    inbox = Inbox()
    inbox.assign([PAGES, WORK])
    while greeting := inbox.take():
        inbox.ack(greeting)
    return inbox


def test_a_partition_has_one_run_out_and_the_next_holds_what_came_meanwhile(inbox):
    inbox.put({PAGES: records(0)})
    first = inbox.take()
    inbox.put({PAGES: records(1)})
    inbox.put({PAGES: records(4)})
    assert inbox.take() is None
    assert inbox.acked() == {}
    inbox.ack(first)
    assert inbox.acked() == {PAGES: 1}
    assert [record.offset for record in inbox.take().records] == [1, 4]


def test_a_run_of_an_earlier_assignment_commits_nothing(inbox):
    inbox.put({PAGES: records(0)})
    stale = inbox.take()
    inbox.assign([PAGES])
    inbox.ack(stale)
    assert not inbox.wanted(stale)
    assert inbox.acked() == {}


def test_large_pages_stop_their_own_fetching_and_not_that_of_work():
    inbox, pages = Inbox(), [("documents", number) for number in range(10)]
    inbox.assign([*pages, WORK])
    inbox.put({place: records(0, size=8 << 20) for place in pages[:2]})
    assert inbox.with_room() == [WORK]
    inbox.ack(inbox.take())
    assert inbox.with_room() == [*pages[2:], WORK, pages[0]]
