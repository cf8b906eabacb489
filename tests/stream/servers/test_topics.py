"""Brokers that refuse a setting, make a topic by themselves, or do not know one for a moment."""

from types import SimpleNamespace

import pytest

from stream.deployment import agreement
from stream.errors import Failure
from stream.servers import topics
from tests.stream.deployment import wait_until
from tests.stream.recovery.site import run


def test_a_broker_that_refuses_the_message_limit_is_asked_for_8_mib(deployment, monkeypatch):
    # No broker takes this one.
    monkeypatch.setattr(topics, "MAX_REQUEST_BYTES", 1 << 40)
    made = topics.ensure_topics(deployment.admin, deployment.settings, ["documents", "work"], 1)
    assert [each.max_message_bytes for each in made.values()] == [8 << 20, 8 << 20]


def test_a_worker_ends_only_if_a_topic_is_still_unknown_at_a_second_look(deployment, monkeypatch):
    worker, admin, settings = deployment.loop(partitions=1), deployment.admin, deployment.settings
    admin.delete_topics([settings.topic("rejected")])
    wait_until(lambda: deployment.topic("rejected") is None)

    monkeypatch.setattr(agreement, "_SECOND_LOOK_SECONDS", 0)
    with pytest.raises(Failure, match="rejected is missing"):
        worker.monitor.check_agreement()
    returns = SimpleNamespace(sleep=lambda _: topics.ensure_topics(admin, settings, ["rejected"]))
    monkeypatch.setattr(agreement, "time", returns)
    worker.monitor.check_agreement()


def test_status_warns_of_a_documents_topic_with_one_partition(deployment):
    topics.ensure_topics(deployment.admin, deployment.settings, ["documents"], 1)
    deployment.loop(partitions=2)
    assert "has one partition, so one worker reads every page" in run(deployment, "status").output
