"""`configure --keep` removes what has not been sent for that long, and nothing else."""

import re
import time

import pytest

from stream.refit import expiry
from tests.stream.deployment_changes.test_removal import pages
from tests.stream.worker.test_alerts import decide, in_force


@pytest.fixture
def worker(site, monkeypatch):
    """Of a deployment that keeps pages for two days, and got its own three days ago."""
    deployment, clock = site.deployment, time.time
    worker = deployment.loop()
    deployment.send([{"op": "watch", "id": "w", "names": ["Cy Marsh"], "description": "geologist"}])
    worker.catch_up()
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: clock() - 3 * 86400)
        deployment.send(pages("Ada Quill", "old", "same", "changed") + pages("Bo Tern", "old"))
        deployment.send([{"id": "feed", "text": "Cy Marsh, a geologist, skates."}])
        worker.catch_up()
    assert site.run("configure", "--keep", "48h").status == 0
    return worker


def send_again(site):
    changed = {"name": "Ada Quill", "id": "changed", "text": "Ada Quill rows."}
    site.deployment.send([*pages("Ada Quill", "same"), changed])


def held(site):
    return {name: set(ids) for name, ids in site.clusters().items()}


def test_a_document_that_is_not_sent_again_expires_for_good(site, worker):
    site.deployment.send([decide("feed", "confirmed", note="a private note")])
    worker.catch_up()
    assert in_force(site.deployment)["w", "feed"]["decision"] == "confirmed"
    send_again(site)
    assert "keep 2d" in site.run("configure").output
    site.refit()
    assert held(site) == {"ada quill": {"same", "changed"}}
    assert not in_force(site.deployment)
    assert not re.search("bo tern|skates|private", repr(site.dump()))
    assert not [key for key in site.dump() if key.endswith(b":reached")]


@pytest.mark.parametrize("in_one_batch", [False, True])
def test_a_page_that_is_sent_again_just_before_its_expiry_stays(
    site, worker, monkeypatch, in_one_batch
):
    deployment, send = site.deployment, expiry.send_commands

    def send_late(*arguments, **options):
        send_again(site)
        if not in_one_batch:
            worker.catch_up()
        send(*arguments, **options)

    monkeypatch.setattr(expiry, "send_commands", send_late)
    assert expiry.expire(deployment.store, deployment.settings, time.sleep) == 5
    worker.catch_up()
    assert held(site) == {"ada quill": {"same", "changed"}}

    site.expire("work")
    deployment.empty_redis()
    assert site.run("rebuild", "--method", "linked").status == 0
    assert held(site) == {"ada quill": {"same", "changed"}}


def test_the_replay_after_a_restore_does_not_make_expired_pages_young(site, monkeypatch, tmp_path):
    deployment, clock, file = site.deployment, time.time, tmp_path / "state.backup"
    site.work()
    assert site.run("configure", "--keep", "48h").status == 0
    assert site.run("backup", file).status == 0
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: clock() - 3 * 86400)
        deployment.send(pages("Ada Quill", "old"))
        site.work()
    assert expiry.expire(deployment.store, deployment.settings, time.sleep) == 1
    site.work()
    assert site.run("restore", file).status == 0
    site.work()
    assert held(site) == {}
