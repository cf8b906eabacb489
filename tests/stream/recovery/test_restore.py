"""`namedis backup` and `namedis restore`, watched by a consumer that lives through them."""

import io
import stat
import sys
from itertools import islice

import pytest

from stream.cli.main import main
from stream.errors import Failure
from stream.recovery import backup
from stream.recovery.archive import read_archive, write_archive
from stream.recovery.backup import Backup
from stream.recovery.epoch_change import EpochChange
from stream.store.model import ModelStore
from stream.store.recovery.records import NameRecord
from stream.store.recovery.writing import Writer
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment
from tests.stream.recovery.site import interrupt, run


def test_a_backup_taken_under_load_brings_everything_back_after_redis_is_lost(site, tmp_path):
    deployment, file = site.deployment, tmp_path / "state.backup"
    worker = deployment.worker()
    site.crawl(60)
    site.page("Gone Forgood", "secret-1")
    assert site.run("refit", "--once").status == 0
    assert site.run("perplexity", "Maria Novak", "--pin", "high").status == 0

    def copied_while_written():
        records = iter(Backup(deployment.store))
        while some := list(islice(records, 5)):
            yield from some
            site.crawl(30)
            deployment.settle()

    write_archive(file, copied_while_written())
    site.page("Gone Forgood", "secret-2")
    deployment.send([{"op": "forget", "name": "Gone Forgood"}])
    deployment.settle()
    before = site.dump().keys()
    refused = site.run("restore", file)
    assert refused.status == 1 and "Workers are running" in refused.output
    assert site.dump().keys() == before and deployment.store.deployment.epoch == 1
    assert worker.stop() == 0
    site.follow()
    model = ModelStore(deployment.redis, deployment.settings.prefix).load()
    deployment.empty_redis()
    site.crawl(30)

    restored = site.run("restore", file)
    assert restored.status == 0 and "epoch 2" in restored.output, restored.output
    assert "gone forgood" not in repr(site.dump())
    site.work()

    site.assert_nothing_is_lost(epoch=2)
    assert "secret" in site.published(epoch=1) and "secret" not in site.published(epoch=2)
    counted_again = ModelStore(deployment.redis, deployment.settings.prefix).load()
    assert counted_again.census.pins == {"maria novak": 3}
    assert counted_again.version > model.version


def test_a_restore_across_lost_work_must_be_accepted_and_resets_the_names_it_lacks(site, tmp_path):
    file = tmp_path / "state.backup"
    site.crawl(60)
    site.work()
    assert site.run("backup", file).status == 0
    at_backup = site.consumer.clusters().keys()
    site.page("Late Comer", "1")
    site.crawl(30)
    site.work()
    site.expire("work")
    before = site.dump()

    refused = site.run("restore", file)
    assert refused.status == 1 and "retention has removed" in refused.output
    assert site.dump() == before

    site.deployment.empty_redis()
    assert site.run("restore", file, "--accept-loss").status == 0
    site.work()
    site.assert_consumer_is_right(epoch=2)
    assert site.consumer.clusters().keys() == at_backup
    assert site.consumer.names["late comer"].position == (2, 1)
    assert "late comer" not in repr(site.dump())


def test_a_recreated_documents_topic_is_read_from_its_start_after_a_restore(site, tmp_path):
    deployment, file = site.deployment, tmp_path / "state.backup"
    site.crawl(60)
    site.work()
    assert site.run("backup", file).status == 0
    deployment.admin.delete_topics([deployment.settings.topic("documents")])

    refused = site.run("restore", file)
    assert refused.status == 1 and "is not the topic that it was" in refused.output
    assert site.run("restore", file, "--accept-loss", "--epoch", 7).status == 0
    del deployment.producer  # It would go on with the sequence numbers of the old topic.
    site.crawl(40)
    site.work()
    site.assert_nothing_is_lost(epoch=7)


def test_a_state_moves_to_a_redis_cluster_and_is_the_same_there(site, servers, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    site.crawl(40)
    site.work()
    assert site.run("backup", first).status == 0
    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    with throwaway_stack(cluster=True) as stack:
        stack.start_redis()
        there, prefix = Servers(servers.kafka, stack.redis.url()), site.deployment.settings.prefix
        with Deployment(there, tmp_path, prefix=prefix) as moved:
            for words in (["restore", first], ["restore", first], ["check"], ["backup", second]):
                assert (outcome := run(moved, *words)).status == 0, outcome.output
            assert moved.store.deployment.epoch == 3
    names = [
        [each for each in read_archive(f) if isinstance(each, NameRecord)] for f in (first, second)
    ]
    assert names[0] == names[1] and len(names[0]) == len(site.ledgers)


def test_a_backup_goes_through_a_pipe(site, monkeypatch):
    site.crawl(20)
    site.work()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe := io.TextIOWrapper(io.BytesIO()))
        for variable, value in site.deployment.settings.environment().items():
            patch.setenv(variable, value)
        assert main(["backup", "-"]) == 0
    site.deployment.empty_redis()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pipe.buffer.getvalue())))
    assert site.run("restore", "-").status == 0
    site.work()
    site.assert_nothing_is_lost(epoch=2)


def test_what_a_crash_or_a_lost_reply_repeats_counts_once(site, tmp_path, monkeypatch):
    site.crawl(40)
    site.work()
    assert site.run("backup", tmp_path / "state").status == 0
    with monkeypatch.context() as patch:
        patch.setattr(EpochChange, "finish", interrupt)
        assert site.run("restore", tmp_path / "state").status == 130
    with pytest.raises(Failure, match="was interrupted"):
        site.work()
    queue = Writer._queue
    monkeypatch.setattr(Writer, "_queue", lambda *command: (queue(*command), queue(*command)))
    assert site.run("restore", tmp_path / "state").status == 0
    site.work()
    site.assert_nothing_is_lost(epoch=3)


def test_messages_that_only_a_later_rebuild_has_read_are_named_as_a_loss(site, tmp_path):
    site.page("Ada Early", "1")
    site.work()
    assert site.run("backup", tmp_path / "state").status == 0
    site.page("Ada Early", "2")
    assert site.run("rebuild").status == 0
    refused = site.run("restore", tmp_path / "state")
    assert refused.status == 1 and "a rebuild since the backup" in refused.output


def test_refusals_that_change_during_a_backup_are_restored(site, tmp_path, monkeypatch):
    deployment, file = site.deployment, tmp_path / "state"
    for name in ("Ada Quill", "Bo Tern"):
        site.page(name, "1")
    site.work()
    people = {name: ids["1"] for name, ids in site.clusters().items()}

    def refuse(name):
        return {"op": "forget", "name": name, "cluster": people[name], "refuse": True}

    deployment.send([refuse("ada quill")])
    site.work()
    deployment.send([{"name": "Ada Quill", "id": "2", "text": "Ada Quill rows for Devon."}])
    site.work()

    def names_after_changes(store, real=backup.all_names):
        deployment.send([{"op": "allow", "name": "Ada Quill"}, refuse("bo tern")])
        site.work()
        return real(store)

    with monkeypatch.context() as patch:
        patch.setattr(backup, "all_names", names_after_changes)
        assert site.run("backup", file).status == 0
    assert site.run("restore", file).status == 0
    for name in people:
        site.page(name, "1")
    site.work()
    assert {name: set(ids) for name, ids in site.clusters().items()} == {"ada quill": {"1", "2"}}
