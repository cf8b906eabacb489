"""The servers of one folder, started and stopped together."""

import json
from pathlib import Path

from .credentials import Credentials
from .kafka import Kafka
from .ports import Ports
from .process import HOST, START_SECONDS, Server, StackError, wait_until
from .redis import Redis, form_cluster
from .sentinel import SERVICE, Sentinel


class LocalStack:
    """Kafka and Redis with their data, logs and pid files under one folder.

    `secure` adds SASL and TLS, `cluster` makes Redis a cluster of three nodes, and `replicated`
    gives three brokers, and Redis a replica and Sentinels. A folder keeps the options that it was
    made with. Any server can be started, stopped or killed alone.
    """

    def __init__(
        self, folder: Path, *, secure: bool = False, cluster: bool = False, replicated: bool = False
    ) -> None:
        folder = self.folder = Path(folder).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        options = self._remembered({"secure": secure, "cluster": cluster, "replicated": replicated})
        self._clustered, replicated = options["cluster"], options["replicated"]
        login = self.credentials = Credentials(folder) if options["secure"] else None
        ports = Ports(folder)
        nodes = _names("redis", 3 if self._clustered else 2 if replicated else 1)
        primary = ports[nodes[0]] if replicated else None
        self.redis_nodes = [Redis(folder, n, ports, login, self._clustered, primary) for n in nodes]
        self.sentinels = [
            Sentinel(folder, n, ports, primary) for n in _names("sentinel", 3) if primary
        ]
        quorum = _names("kafka", 3 if replicated else 1)
        self.brokers = [Kafka(folder, ports, login, name, quorum) for name in quorum]
        self.redis, self.kafka = self.redis_nodes[0], self.brokers[0]

    def __enter__(self) -> "LocalStack":
        self.up()
        return self

    def __exit__(self, *_: object) -> None:
        self.down()

    @property
    def servers(self) -> list[Server]:
        return [*self.sentinels, *self.redis_nodes, *self.brokers]

    def environment(self) -> dict[str, str]:
        """The settings that point namedis at these servers."""
        sentinels = ",".join(f"{HOST}:{each.port}" for each in self.sentinels)
        return {
            "NAMEDIS_KAFKA": ",".join(broker.address() for broker in self.brokers),
            "NAMEDIS_REDIS": f"redis://{sentinels}/0?sentinel={SERVICE}"
            if sentinels
            else self.redis.url(),
        }

    def up(self) -> None:
        """Start whichever servers are not running. On failure, stop those again."""
        stopped = [server for server in self.servers if server.pid is None]
        try:
            self.start_redis()
            for broker in self.brokers:
                broker.launch()
            for broker in self.brokers:
                broker.wait()
        except BaseException:
            for server in stopped:
                server.kill()
            raise

    def start_redis(self) -> None:
        for node in self.redis_nodes:
            node.start()
        if self._clustered:
            form_cluster(self.redis_nodes)
        if self.sentinels:
            # A Sentinel that starts before the replica has joined looks again only after 10 s.
            nodes, sentinels = self.redis_nodes, self.sentinels
            wait_until(lambda: all(n.is_in_step() for n in nodes), START_SECONDS, "No replica came")
            for sentinel in sentinels:
                sentinel.start()
            failure = "The Sentinels did not find each other"
            wait_until(lambda: all(s.can_fail_over() for s in sentinels), START_SECONDS, failure)

    def down(self) -> None:
        for server in self.servers:
            # A broker that is left without a quorum of controllers would wait for one.
            (server.kill if server in self.brokers[2:] else server.stop)()

    def kill(self) -> None:
        """Quicker than `down`, for a folder that is about to be thrown away."""
        for server in self.servers:
            server.kill()

    def _remembered(self, asked: dict[str, bool]) -> dict[str, bool]:
        if sum(asked.values()) > 1:
            raise StackError("The local stack can be secure, a cluster or replicated: only one.")
        file = self.folder / "options.json"
        if not file.exists():
            file.write_text(json.dumps(asked) + "\n")
        options: dict[str, bool] = dict.fromkeys(asked, False) | json.loads(file.read_text())
        for option in asked:
            if asked[option] and not options[option]:
                raise StackError(f"{self.folder} was made without --{option}. Use a new folder.")
        return options


def _names(kind: str, count: int) -> list[str]:
    return [kind] if count == 1 else [f"{kind}-{number + 1}" for number in range(count)]
