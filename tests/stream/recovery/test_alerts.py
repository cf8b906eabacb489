"""Alerts and decisions outlast every recovery, and `check` finds a damaged inbox."""

from contextlib import closing

import pytest

from tests.namedis.watches.test_alerts import CELLO, FILLER
from tests.stream.worker.stepping import SteppedWorker
from tests.stream.worker.test_alerts import NAME, article, decide, in_force, watch

RECOVERIES = {
    "restore": ["restore"],
    "rebuild": ["rebuild"],
    "rebuild from Kafka alone": ["rebuild", "--method", "linked"],
    "repartition": ["rebuild", "--partitions", "5"],
}


def feed(site, *batches):
    with closing(SteppedWorker(site.deployment)) as worker:
        for messages in batches:
            site.send_to(0, messages)
            worker.catch_up()


@pytest.mark.parametrize("recovery", RECOVERIES)
def test_decisions_and_their_history_are_there_afterwards(site, tmp_path, recovery):
    deployment, file = site.deployment, tmp_path / "state.backup"
    pages = [article("wire", more=FILLER), article("reprint", more=FILLER), article("ice")]
    feed(
        site,
        [watch("w"), watch("gone")],
        [*pages, article("removed"), article("music", CELLO)],
        [decide("ice", "dismissed", by="ada"), decide("removed", "confirmed")],
        [{"op": "same", "name": NAME, "ids": ["music"], "watch": "w"}],
    )
    assert site.run("backup", file).status == 0
    feed(
        site,
        [decide("early", "dismissed"), article("early")],  # Rejected, and so it must stay.
        [article("late"), {"op": "delete", "id": "removed"}, {"op": "unwatch", "id": "gone"}],
        [decide("reprint", "dismissed"), decide("late", "confirmed", note="after the backup")],
        [watch("w", "Maria Nvoak"), watch("w", description="dentist, Norwich")],
    )
    site.send_to(0, [decide("ice", "confirmed", by="bo")])
    if recovery in ("restore", "rebuild from Kafka alone"):
        deployment.empty_redis()
    outcome = site.run(*RECOVERIES[recovery], *[file] * (recovery == "restore"))
    assert outcome.status == 0, outcome.output
    feed(site, [], [decide("music", "confirmed")])

    held = in_force(deployment)
    assert {key: (each["decision"], each["epoch"]) for key, each in held.items()} == {
        **{("w", id): ("dismissed", 2) for id in ("wire", "reprint")},
        **{("w", id): ("confirmed", 2) for id in ("ice", "late", "music")},
    }
    history = deployment.store.alerts.row("w", "ice").history
    assert [(each.decision, each.by) for each in history] == [
        ("dismissed", "ada"),
        ("confirmed", "bo"),
    ]
    assert (check := site.run("check")).status == 0, check.output


def test_a_plain_clients_decision_waits_for_the_alert_of_what_it_sent_before(site):
    named = {**article("named"), "name": NAME}
    decided = [article("ice"), decide("ice", "confirmed"), named, decide("named", "dismissed")]
    feed(site, [watch("w")], decided)
    decisions = {id: each["decision"] for (_, id), each in in_force(site.deployment).items()}
    assert decisions == {"ice": "confirmed", "named": "dismissed"}


def test_a_restore_keeps_nothing_of_a_name_that_was_forgotten_since_the_backup(site, tmp_path):
    file = tmp_path / "state.backup"
    feed(site, [watch("w")], [article("private"), article("again")])
    assert site.run("backup", file).status == 0
    feed(site, [{"op": "forget", "name": NAME}], [article("again")])
    assert site.run("restore", file).status == 0
    feed(site, [])
    assert list(in_force(site.deployment)) == [("w", "again")]
    assert "private" not in repr(site.dump())
    assert (check := site.run("check")).status == 0, check.output


def test_check_finds_each_kind_of_damage_and_status_counts(site):
    feed(site, [watch("w")], [article("ice")])
    redis, keys = site.deployment.redis, site.deployment.store.keys
    assert "1 open (1 match), 0 confirmed" in site.run("status").output
    for key, told in (
        (keys.of_name("maria novak", "marks"), "does not know that"),
        (keys.of_partition(keys.partition("w"), "alerts"), "missing from the list of all"),
        (keys.of_partition(keys.partition("w"), "tallies"), "lacks the published version 1"),
        (keys.of_watch("w", "inbox"), "does not list just its alerts"),
    ):
        redis.unlink(key)
        status, output = site.run("check")
        assert (status, told in output) == (1, True), output
