"""Redis with a replica, and a Redis Cluster that grows."""

import signal
from contextlib import closing

import pytest
from redis import Redis, TimeoutError

from deploy.local.servers.ports import Ports
from deploy.local.servers.redis import Redis as RedisServer
from stream.errors import Failure
from stream.store import replicas
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment, follow, wait_until
from tests.stream.pages import NAME, page


@pytest.fixture
def replicated(servers, tmp_path, monkeypatch):
    """A deployment with one page, its worker, and a client of its Redis's replica."""
    monkeypatch.setattr(replicas, "_WAIT_MS", 50)
    monkeypatch.setattr(replicas, "_COUNT_SECONDS", 0)
    ports = Ports(tmp_path)
    nodes = [RedisServer(tmp_path, name, ports, None, primary=ports["a"]) for name in "ab"]
    try:
        for node in nodes:
            node.start()
        wait_until(nodes[1].is_in_step)
        with (
            Deployment(Servers(servers.kafka, nodes[0].url()), tmp_path) as deployment,
            closing(Redis.from_url(nodes[1].url())) as replica,
        ):
            # A replica that has confirmed nothing counts as still syncing, and is not waited for.
            primary = deployment.redis
            wait_until(lambda: primary.set("x", 1) and primary.delete("x") and primary.wait(1, 100))
            worker = deployment.loop(partitions=1)
            deployment.send([page(1)])
            worker.catch_up()
            yield deployment, worker, replica
    finally:
        for node in nodes:
            node.kill()


def test_nothing_is_published_until_the_replica_has_it(replicated, monkeypatch):
    deployment, worker, replica = replicated
    published, sleep = [], worker.clock.sleep

    def wait(seconds):
        if "replicas" in worker.health.problem and not published:
            published.append(len(deployment.updates()))
            replica.client_unpause()
        sleep(seconds)

    monkeypatch.setattr(worker.clock, "sleep", wait)
    replica.client_pause(60_000, all=False)
    deployment.send([page(2)])
    worker.catch_up()
    assert (published, len(deployment.updates())) == ([1], 2)


def test_one_frozen_replica_of_two_stops_nothing_and_is_waited_for_once_it_is_back(
    replicated, tmp_path
):
    deployment, worker, _ = replicated
    ports, primary = Ports(tmp_path), deployment.redis
    second = RedisServer(tmp_path, "c", ports, None, primary=ports["a"])
    try:
        second.start()
        wait_until(second.is_in_step)
        for number in (2, 3):
            deployment.send([page(number)])
            worker.catch_up()
            second.send(signal.SIGSTOP)
        assert len(deployment.updates()) == 3
        assert primary.info("replication")["connected_slaves"] == 2

        tracker, progress = replicas.Replicas(primary), {"progress": "a"}
        primary.hset("progress", "writer", "a")
        with pytest.raises(TimeoutError, match="1 of 2"):
            tracker.confirm(progress)
        assert tracker.confirm(progress)
        second.send(signal.SIGCONT)
        wait_until(lambda: primary.set("more", 1) and primary.wait(2, 100) == 2)
        assert tracker.confirm(progress)
        second.send(signal.SIGSTOP)
        with pytest.raises(TimeoutError, match="1 of 2"):
            tracker.confirm(progress)
    finally:
        second.kill()


def test_a_replica_that_is_being_sent_its_first_copy_is_not_waited_for(replicated):
    deployment, worker, replica = replicated
    primary = deployment.redis
    primary.config_set("repl-diskless-sync-delay", 600)
    replica.replicaof("NO", "ONE")
    replica.set("own", "history")
    replica.replicaof("127.0.0.1", primary.connection_pool.connection_kwargs["port"])
    wait_until(lambda: primary.info("replication").get("slave0", {}).get("state") == "wait_bgsave")
    deployment.send([page(2)])
    worker.catch_up()
    assert len(deployment.updates()) == 2
    assert primary.info("replication")["slave0"]["state"] == "wait_bgsave"


def test_a_failover_to_a_replica_that_was_cut_off_is_named_by_the_next_owner(replicated, tmp_path):
    deployment, worker, replica = replicated
    replica.replicaof("NO", "ONE")
    deployment.send([page(2)])
    worker.catch_up(commit=False)
    assert len(deployment.updates()) == 2

    address = f"redis://127.0.0.1:{replica.connection_pool.connection_kwargs['port']}/0"
    promoted = Servers(deployment.settings.kafka, address)
    with (
        Deployment(promoted, tmp_path, prefix=deployment.settings.prefix) as after,
        pytest.raises(Failure, match="Redis has lost writes"),
    ):
        after.work()


def test_a_slot_moves_to_a_new_node_under_a_worker(servers, tmp_path):
    with throwaway_stack(cluster=True) as stack:
        stack.start_redis()
        stack.redis_nodes.append(RedisServer(stack.folder, "new", Ports(stack.folder), None, True))
        stack.redis_nodes[-1].start()
        with Deployment(Servers(servers.kafka, stack.redis.url()), tmp_path) as deployment:
            worker = deployment.loop(partitions=1)
            for number, _ in enumerate(moving_slot(stack, deployment, worker)):
                deployment.send([page(number)])
                worker.catch_up()
            assert worker.store.head(NAME).version == number + 1 == 3
            assert follow(deployment.updates()) == deployment.export()


def moving_slot(stack, deployment, worker):
    """Move the only partition to the last node. Yields before, in the middle and afterwards."""
    key = worker.store.keys.of_partition(0, "progress")
    slot, port = deployment.redis.keyslot(key), deployment.redis.get_node_from_key(key).port
    nodes = {node.port: Redis.from_url(node.url()) for node in stack.redis_nodes}
    source, new_port = nodes[port], stack.redis_nodes[-1].port
    target, bus = nodes[new_port], Ports(stack.folder)["new-bus"]
    yield
    source.execute_command("CLUSTER", "MEET", "127.0.0.1", new_port, bus)
    ids = [each.execute_command("CLUSTER", "MYID") for each in (source, target)]
    wait_until(lambda: b"state:ok" in target.execute_command("CLUSTER", "INFO"))
    wait_until(lambda: ids[1] in source.execute_command("CLUSTER", "NODES"))
    target.execute_command("CLUSTER", "SETSLOT", slot, "IMPORTING", ids[0])
    source.execute_command("CLUSTER", "SETSLOT", slot, "MIGRATING", ids[1])
    keys = source.execute_command("CLUSTER", "GETKEYSINSLOT", slot, 1000)
    source.migrate("127.0.0.1", new_port, keys, 0, 10_000)
    real_sleep = worker.clock.sleep

    def finish(seconds):
        """Scripts that name a missing key are refused until the move ends."""
        if "Redis" in worker.health.problem:
            for node in (target, source):
                node.execute_command("CLUSTER", "SETSLOT", slot, "NODE", ids[1])
        real_sleep(seconds)

    worker.clock.sleep = finish
    yield
    assert target.execute_command("CLUSTER", "COUNTKEYSINSLOT", slot) >= len(keys)
    yield
