"""A worker goes on through a failover of Redis, and with no more rights than it needs."""

import signal
from contextlib import closing, suppress
from secrets import token_hex

import pytest
from redis import Redis, ResponseError, TimeoutError

from deploy.local.servers.process import exchange
from stream.deployment.agreement import require_agreement, survey
from stream.errors import Failure
from stream.servers.redis import connect_redis, is_outage
from stream.servers.sentinels import agreed_primary
from stream.settings import ServerSettings
from stream.store.reader import Store
from stream.store.replicas import Replicas
from tests.faults.proxy import Proxy
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment, wait_until
from tests.stream.recovery.site import Site


@pytest.fixture
def stack():
    with throwaway_stack(replicated=True) as stack:
        yield stack


@pytest.fixture
def deployment(servers, stack, tmp_path):
    """On the shared Kafka, and on this stack's Redis by way of its Sentinels."""
    stack.start_redis()
    url = stack.environment()["NAMEDIS_REDIS"]
    with Deployment(Servers(servers.kafka, url), tmp_path) as deployment:
        yield deployment


def client_of(node):
    return closing(Redis.from_url(node.url(), protocol=2))


def test_a_failover_that_loses_writes_is_repaired_with_no_person(deployment, stack):
    primary, replica = stack.redis_nodes
    site, worker = Site(deployment, names=4, partitions=2), deployment.worker()
    site.crawl(10)
    deployment.settle()
    # The replica gets nothing more, and the primary dies once it has committed further work.
    replica.send(signal.SIGSTOP)
    site.crawl(15)
    worker.wait_for("replicas are up to date")
    primary.kill()
    replica.kill()
    replica.start()
    site.crawl(5)
    wait_until(lambda: b"role:master" in exchange(replica.port, b"INFO replication\r\n"))
    worker.wait_for("Redis works again")
    deployment.settle()
    site.follow()
    site.assert_nothing_is_lost(epoch=1)
    assert worker.stop() == 0, worker.log


def test_nothing_is_published_from_a_primary_that_was_replaced_while_it_hung(deployment, stack):
    primary, replica = stack.redis_nodes
    site, loop = Site(deployment, names=4, partitions=2), deployment.loop()
    site.crawl(10)
    loop.catch_up()
    primary.send(signal.SIGSTOP)
    wait_until(lambda: b"role:master" in exchange(replica.port, b"INFO replication\r\n"))
    primary.send(signal.SIGCONT)
    site.crawl(15)
    loop.catch_up()
    primary.kill()
    site.follow()
    site.assert_nothing_is_lost(epoch=1)


def test_a_replaced_primary_that_still_answers_is_not_taken_for_a_loss(deployment, stack):
    primary, replica = stack.redis_nodes
    site, loop = Site(deployment, names=4, partitions=2), deployment.loop()
    site.crawl(10)
    loop.catch_up()
    with closing(connect_redis(deployment.settings)) as client:
        stale = Store(client, deployment.settings.prefix, deployment.store.deployment)
        # The Sentinels would demote it within seconds.
        client.execute_command("ACL SETUSER default -slaveof -replicaof")
        primary.send(signal.SIGSTOP)
        wait_until(lambda: b"role:master" in exchange(replica.port, b"INFO replication\r\n"))
        primary.send(signal.SIGCONT)
        # The loop writes its first batches to both.
        for _ in range(2):
            site.crawl(15)
            loop.catch_up()
        assert survey(stale, deployment.admin, deployment.settings).findings
        require_agreement(stale, deployment.admin, deployment.settings)


def test_a_replica_that_has_just_come_back_is_waited_for(stack):
    stack.start_redis()
    primary, replica = stack.redis_nodes
    with client_of(primary) as client:
        client.hset("progress", "writer", "a")
        replicas = Replicas(client)
        assert replicas.confirm({"progress": "a"})
        replica.kill()
        wait_until(lambda: not client.info("replication")["connected_slaves"])
        with suppress(TimeoutError):
            replicas.confirm({"progress": "a"})
        assert replicas.confirm({"progress": "a"})
        replica.start()
        wait_until(replica.is_in_step)
        replica.send(signal.SIGSTOP)
        with pytest.raises(TimeoutError, match="0 of 1 replicas"):
            replicas.confirm({"progress": "a"})


def test_a_change_of_settings_is_not_confirmed_before_the_replica_has_it(deployment, stack):
    deployment.loop()
    assert deployment.run("configure", "--keep", "30d").returncode == 0
    stack.redis_nodes[1].send(signal.SIGSTOP)
    unconfirmed = deployment.run("configure", "--keep", "60d")
    assert unconfirmed.returncode == 1
    assert "0 of 1 replicas" in unconfirmed.stderr


def test_a_script_that_the_new_primary_lacks_is_an_outage(servers):
    with closing(Redis.from_url(servers.redis)) as client, pytest.raises(ResponseError) as raised:
        client.evalsha("0" * 40, 0)
    assert is_outage(raised.value)


def view(port, epoch, *flags):
    return {
        "ip": "host",
        "port": port,
        "config-epoch": epoch,
        "flags": ",".join(("master", *flags)),
    }


@pytest.mark.parametrize(
    ("views", "port"),
    [
        ([view(1, 0), view(1, 0), view(1, 0, "s_down")], 1),
        ([view(1, 0), view(1, 0, "disconnected"), view(1, 0, "s_down")], None),
        ([view(1, 0), view(1, 0), view(1, 0, "failover_in_progress")], None),
        ([view(1, 0), view(1, 0), view(2, 1)], 2),
        ([view(1, 1, "failover_in_progress"), view(2, 1)], 2),
    ],
)
def test_a_primary_counts_only_while_no_sentinel_is_replacing_it(views, port):
    assert agreed_primary(views) == (port and ("host", port))


def test_a_client_leaves_a_demoted_server_for_the_one_behind_its_address(stack):
    for node in stack.redis_nodes:
        node.start()
    old, new = stack.redis_nodes
    with client_of(old) as demoted, client_of(new) as promoted, closing(Proxy(old.port)) as address:
        client = connect_redis(ServerSettings(redis=f"redis://127.0.0.1:{address.port}/0"))
        client.set("where", "old")
        promoted.replicaof("NO", "ONE")
        demoted.replicaof("127.0.0.1", new.port)
        address.target = new.port
        client.set("where", "new")
        assert promoted.get("where") == b"new"


def test_sentinels_need_only_the_rights_that_the_manual_lists(stack):
    stack.start_redis()
    url = stack.environment()["NAMEDIS_REDIS"].replace("//", "//ana:hush@")

    def grant(servers, rights):
        for server in servers:
            assert b"+OK" in exchange(
                server.port, f"ACL SETUSER ana on >hush {rights}\r\n".encode()
            )

    grant(stack.redis_nodes, "~* +@all -@dangerous")
    grant(stack.sentinels, "+hello +ping")
    with pytest.raises(Failure, match=r"needs the right \+sentinel\|master"):
        connect_redis(ServerSettings(redis=url))
    grant(stack.sentinels, "+sentinel|master")
    with connect_redis(ServerSettings(redis=url)) as client:
        assert client.set("where", "primary")


def test_a_redis_user_needs_no_dangerous_command(servers, stack, tmp_path):
    stack.redis.start()
    with client_of(stack.redis) as admin:
        admin.execute_command("ACL SETUSER ana on >hush ~ours* +@all -@dangerous")
    url = stack.redis.url().replace("//", "//ana:hush@")
    with Deployment(
        Servers(servers.kafka, url), tmp_path, prefix=f"ours-{token_hex(4)}"
    ) as deployment:
        site = Site(deployment, names=2, partitions=1)
        site.crawl(5)
        worker = deployment.worker()
        assert site.run("refit", "--once").status == worker.stop() == 0
        site.follow()
        site.assert_nothing_is_lost(epoch=1)
        assert "may not call INFO" in site.run("status").output
        with client_of(stack.redis) as admin:
            admin.config_set("maxmemory", 1000)
        assert "When it is full" in (told := site.run("status").output) and "No worker" not in told
