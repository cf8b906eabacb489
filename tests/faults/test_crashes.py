"""A crash before or after any step loses nothing, and the checker can tell when one does."""

import pytest

from tests.faults import sabotage
from tests.faults.crashing import Crashes
from tests.faults.launcher import MOMENTS, WORKER_STEPS
from tests.stream.deployment import Deployment


@pytest.fixture
def deployment(servers, tmp_path):
    with Deployment(servers, tmp_path) as running:
        yield running


def kinds(problems):
    return {problem.split(":")[0] for problem in problems}


def test_nothing_is_lost_or_doubled_by_a_crash_at_any_step(deployment):
    crashes = Crashes(deployment, names=6, partitions=3)
    crashes.feeder.open_watches(deployment.work)
    for step in WORKER_STEPS:
        for moment in MOMENTS:
            crashes.send(15)
            crashes.run_to(f"{step}.{moment}")
    assert crashes.problems() == []
    assert crashes.feeder.workload.articles > 20
    assert crashes.feeder.workload.decisions

    deployment.redis.unlink(deployment.store.keys.of_watch("standing-1", "inbox"))
    assert kinds(crashes.problems()) >= {"alerts do not rebuild Redis", "missed alert"}


@pytest.mark.parametrize(
    ("how", "place", "shows"),
    [
        (sabotage.apply_replays, "forward.after", {"not once"}),
        (sabotage.ack_before_forwarding, "forward.before", {"not once", "documents differ"}),
        (sabotage.ignore_a_former_owners_outbox, "commit.after", {"version gap"}),
    ],
)
def test_a_crash_shows_a_broken_step(deployment, monkeypatch, how, place, shows):
    crashes = Crashes(deployment, names=3, partitions=1)
    how(monkeypatch.setattr)
    crashes.send(150)
    crashes.run_to(place)
    crashes.send(30)
    assert kinds(crashes.problems()) >= shows


def test_a_woken_worker_shows_a_commit_that_does_not_compare(deployment, monkeypatch):
    crashes = Crashes(deployment, names=3, partitions=1)

    def replace_the_frozen_worker():
        crashes.send(60)
        assert crashes.problems() == []

    crashes.send(30)
    crashes.run_to("commit.before", replace_the_frozen_worker)
    assert crashes.problems() == []

    sabotage.commit_without_comparing(monkeypatch.setattr)
    crashes.send(30)
    crashes.run_to("commit.before", replace_the_frozen_worker)
    assert "not once" in kinds(crashes.problems())
