"""A three-node Redis Cluster whose slots move while documents flow and refits run."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
from redis import Redis
from redis.crc import key_slot

from deploy.local.servers.ports import Ports
from deploy.local.servers.redis import Redis as Node
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment, follow, wait_until

TRADES = ["keeps bees for heather honey", "fires porcelain in a kiln", "tunes cathedral organs"]
NAMES = [f"{first} {last}" for first in ("ada", "bo", "cy") for last in ("quill", "tern", "rook")]


@pytest.fixture
def nodes():
    with throwaway_stack(cluster=True) as stack, ExitStack() as clients:
        stack.start_redis()
        # The last has just joined, and owns no slot.
        stack.redis_nodes.append(Node(stack.folder, "new", Ports(stack.folder), None, True))
        stack.redis_nodes[-1].start()
        nodes = {
            node.port: clients.enter_context(Redis.from_url(node.url(), protocol=2))
            for node in stack.redis_nodes
        }
        bus = Ports(stack.folder)["redis-1-bus"]
        cluster(nodes[stack.redis_nodes[-1].port], "MEET", "127.0.0.1", stack.redis.port, bus)

        def agree(node):
            info = cluster(node, "INFO")
            return b"known_nodes:4" in info and b"state:ok" in info

        wait_until(lambda: all(map(agree, nodes.values())), "the new node to be known")
        yield nodes


def cluster(node, *words):
    return node.execute_command("CLUSTER", *words)


@contextmanager
def moving(slot, nodes):
    """The steps of a resharding, held where the slot's keys lie on two nodes."""
    (port,) = (p for p, node in nodes.items() if cluster(node, "COUNTKEYSINSLOT", slot))
    heir = next(other for other in reversed(nodes) if other != port)
    source, target = nodes[port], nodes[heir]
    cluster(target, "SETSLOT", slot, "IMPORTING", cluster(source, "MYID"))
    cluster(source, "SETSLOT", slot, "MIGRATING", cluster(target, "MYID"))
    source.migrate("127.0.0.1", heir, cluster(source, "GETKEYSINSLOT", slot, 9999)[::2], 0, 60_000)
    yield
    while keys := cluster(source, "GETKEYSINSLOT", slot, 9999):
        source.migrate("127.0.0.1", heir, keys, 0, 60_000)
    for node in (target, source):
        cluster(node, "SETSLOT", slot, "NODE", cluster(target, "MYID"))
    assert cluster(target, "COUNTKEYSINSLOT", slot)


def redirections(nodes):
    errors = [node.info("errorstats") for node in nodes.values()]
    kinds = ("errorstat_ASK", "errorstat_TRYAGAIN")
    return sum(each[kind]["count"] for each in errors for kind in kinds if kind in each)


def wait_for_redirections(nodes, more):
    goal = redirections(nodes) + more
    wait_until(lambda: redirections(nodes) >= goal, "the clients to meet the moving slot")


def crawl(deployment, enough):
    rounds = 0
    while not enough.wait(0.2):
        text = f"{TRADES[rounds % len(TRADES)]}, {rounds}."
        deployment.send({"name": n, "id": str(rounds), "text": f"{n} {text}"} for n in NAMES)
        rounds += 1
    return {(name, str(number)) for name in NAMES for number in range(rounds)}


def test_nothing_is_lost_while_slots_move(servers, nodes, tmp_path):
    entry = Servers(servers.kafka, f"redis://127.0.0.1:{next(iter(nodes))}/0")
    with Deployment(entry, tmp_path) as deployment, ThreadPoolExecutor() as pool:
        worker = deployment.worker("--partitions", 4)
        refit = deployment.start("refit", "--interval", 0.3)
        keys, enough = deployment.store.keys, threading.Event()
        crawler = pool.submit(crawl, deployment, enough)
        try:
            worker.wait_for("Using model")
            assert sum(bool(node.dbsize()) for node in nodes.values()) > 1
            tags = [keys.of_name(NAMES[0], "head"), "{model}"]
            for slot in (key_slot(tag.encode()) for tag in tags):
                with moving(slot, nodes):
                    wait_for_redirections(nodes, 10)
            worker.wait_for("Using model", times=worker.log.count("Using model") + 1)
        finally:
            enough.set()
        sent = crawler.result()
        deployment.settle()
        wait_until(lambda: not deployment.store.directory.totals().due, "every name's refit")
        assert refit.stop() == 0, refit.log
        deployment.settle()

        exported = deployment.export()
        assert set(exported) == sent
        assert follow(deployment.updates()) == exported
        check = deployment.run("check")
        assert check.returncode == 0, check.stdout + check.stderr
        assert worker.stop() == 0, worker.log
        assert "Traceback" not in worker.log + refit.log
