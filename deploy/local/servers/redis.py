"""Redis with the settings that the delivery guarantees need, alone, replicated or as a cluster."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from .credentials import Credentials
from .ports import Ports
from .process import HOST, START_SECONDS, Server, StackError, exchange, require, wait_until

DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}


class Redis(Server):
    """With credentials it asks for the password, and speaks TLS on a second port."""

    def __init__(
        self,
        folder: Path,
        name: str,
        ports: Ports,
        credentials: Credentials | None,
        clustered: bool = False,
        primary: int | None = None,
    ) -> None:
        super().__init__(folder, name, ports[name])
        self._ports = ports
        self._credentials = credentials
        self._clustered = clustered
        self._primary = primary

    def url(self, tls: bool = False) -> str:
        login = f":{self._credentials.password}@" if self._credentials else ""
        if tls:
            return f"rediss://{login}{HOST}:{self._ports[f'{self.name}-tls']}/0"
        return f"redis://{login}{HOST}:{self.port}/0"

    def answers(self) -> bool:
        # While it loads its data Redis answers -LOADING.
        login = f"HELLO 2 AUTH default {self._credentials.password}" if self._credentials else ""
        return b"+PONG" in exchange(self.port, f"{login}\r\nPING\r\n".encode())

    def is_in_step(self) -> bool:
        """Whether it is a primary, or a replica that has loaded its primary's data."""
        return b"master_link_status:down" not in exchange(self.port, b"INFO replication\r\n")

    def prepare(self) -> list[str]:
        program = require("redis-server", "redis-server", "redis")
        settings = DURABLE | {"bind": HOST, "port": self._ports.claim(self.name), "save": '""'}
        if self._clustered:
            bus = self._ports.claim(f"{self.name}-bus")
            settings |= {"cluster-enabled": "yes", "cluster-port": bus}
        if self._credentials:
            settings |= {
                "requirepass": self._credentials.password,
                "tls-port": self._ports.claim(f"{self.name}-tls"),
                "tls-cert-file": f"../{self._credentials.certificate.name}",
                "tls-key-file": f"../{self._credentials.key.name}",
                "tls-auth-clients": "no",
            }
        if self._primary is not None:
            # Sentinels write the roles into the file, and a restart must keep those.
            if (self.data / "redis.conf").exists():
                return [program, "redis.conf"]
            settings["repl-diskless-sync-delay"] = 0
            if self._primary != self.port:
                settings["replicaof"] = f"{HOST} {self._primary}"
        lines = [f"{key} {value}\n" for key, value in settings.items()]
        (self.data / "redis.conf").write_text("".join(lines))
        return [program, "redis.conf"]


def form_cluster(nodes: Sequence[Redis]) -> None:
    """Share the slots among running nodes, unless an earlier run has, and wait for agreement."""
    if b"cluster_slots_assigned:0\r" in _cluster_info(nodes[0]):
        cli = require("redis-cli", "redis-tools", "redis")
        addresses = [f"{HOST}:{node.port}" for node in nodes]
        command = [cli, "--cluster", "create", *addresses, "--cluster-yes"]
        result = subprocess.run(command, capture_output=True, text=True, timeout=START_SECONDS)
        if result.returncode:
            raise StackError(f"Redis could not form a cluster:\n{result.stdout}{result.stderr}")
    wait_until(
        lambda: all(b"cluster_state:ok" in _cluster_info(node) for node in nodes),
        START_SECONDS,
        "The Redis nodes did not agree",
    )


def _cluster_info(node: Redis) -> bytes:
    return exchange(node.port, b"CLUSTER INFO\r\n")
