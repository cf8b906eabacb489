"""A Redis Cluster that comes back at new addresses, as it does under Kubernetes."""

import re
from contextlib import closing

from deploy.local.servers import LocalStack
from deploy.local.servers.ports import Ports
from tests.faults.proxy import Proxy
from tests.servers import Servers, throwaway_stack
from tests.stream.deployment import Deployment, follow
from tests.stream.pages import page

NAMES = ["ada quill", "bo tern", "cy rook", "di vetch"]


def copy_at_new_ports(old: LocalStack, new: LocalStack):
    before, after = Ports(old.folder), Ports(new.folder)
    purposes = [node.name + port for node in old.redis_nodes for port in ("", "-bus")]
    ports = {str(before[each]): str(after[each]) for each in purposes}
    for source, target in zip(old.redis_nodes, new.redis_nodes, strict=True):
        table = source.data.rename(target.data) / "nodes.conf"
        table.write_text(re.sub(r"(?<=[:@])\d{5}", lambda port: ports[port[0]], table.read_text()))


def test_a_worker_finds_the_nodes_again_through_the_configured_address(servers, tmp_path):
    with throwaway_stack(cluster=True) as old, throwaway_stack(cluster=True) as new:
        old.start_redis()
        address = Proxy(old.redis.port)
        configured = Servers(servers.kafka, f"redis://127.0.0.1:{address.port}/0")
        with closing(address), Deployment(configured, tmp_path) as deployment:
            worker = deployment.loop(partitions=4)
            deployment.send(page(1, name=name) for name in NAMES)
            worker.catch_up()
            old.kill()

            def come_back(_):
                if "Redis" in worker.health.problem and not new.redis.pid:
                    copy_at_new_ports(old, new)
                    new.start_redis()
                    address.target = new.redis.port

            worker.clock.sleep = come_back
            deployment.send(page(2, name=name) for name in NAMES)
            worker.catch_up()
            assert follow(deployment.updates()).keys() == {
                (name, id) for name in NAMES for id in "12"
            }
