"""A Kafka node that is both broker and controller."""

import struct
import subprocess
import uuid
from collections.abc import Sequence
from pathlib import Path

from .credentials import USER, Credentials
from .jars import java_command
from .ports import Ports
from .process import HOST, Server, StackError, exchange

SETTINGS = {
    "log.dirs": "topics",
    "process.roles": "broker,controller",
    "controller.listener.names": "CONTROLLER",
    "inter.broker.listener.name": "PLAINTEXT",
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.num.partitions": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    # Twice the service's limit, so that it is the service that refuses a message, with a reason.
    "message.max.bytes": 16 << 20,
    # A killed broker can register again only when its old session has run out.
    "broker.heartbeat.interval.ms": 500,
    "broker.session.timeout.ms": 5000,
    "log.cleaner.dedupe.buffer.size": 8 << 20,
    "log.index.size.max.bytes": 1 << 20,
    "num.network.threads": 2,
    "num.io.threads": 4,
}
SECURE_PROTOCOLS = ("SASL_SSL", "SASL_PLAINTEXT", "SSL")
SCRAM = ("SCRAM-SHA-256", "SCRAM-SHA-512")
CORRELATION_ID = struct.pack(">i", 0x6E616D65)
API_VERSIONS_REQUEST = struct.pack(">ihh4sh", 10, 18, 0, CORRELATION_ID, -1)


class Kafka(Server):
    """With credentials it listens on one more port for each of the secure protocols."""

    def __init__(
        self,
        folder: Path,
        ports: Ports,
        credentials: Credentials | None,
        name: str = "kafka",
        quorum: Sequence[str] = ("kafka",),
    ) -> None:
        super().__init__(folder, name, ports[name])
        self._ports = ports
        self._credentials = credentials
        self._quorum = quorum

    def address(self, protocol: str = "PLAINTEXT") -> str:
        return f"{HOST}:{self._ports[self._purpose(protocol)]}"

    def answers(self) -> bool:
        # The port opens early, but a request is answered only once the broker is in service.
        return exchange(self.port, API_VERSIONS_REQUEST)[4:8] == CORRELATION_ID

    def prepare(self) -> list[str]:
        settings = SETTINGS | self._replication() | self._listeners() | self._security()
        lines = [f"{key}={value}\n" for key, value in settings.items()]
        (self.data / "server.properties").write_text("".join(lines))
        if not (self.data / "topics" / "meta.properties").exists():
            self._format()
        return [*java_command("kafka.Kafka", log_level="info"), "server.properties"]

    def _replication(self) -> dict[str, object]:
        nodes, majority = len(self._quorum), len(self._quorum) // 2 + 1
        ports = (self._ports[f"{name}-controller"] for name in self._quorum)
        return {
            "node.id": self._quorum.index(self.name) + 1,
            "controller.quorum.voters": ",".join(f"{n}@{HOST}:{p}" for n, p in enumerate(ports, 1)),
            "offsets.topic.replication.factor": nodes,
            "transaction.state.log.replication.factor": nodes,
            "transaction.state.log.min.isr": majority,
            "min.insync.replicas": majority,
        }

    def _purpose(self, protocol: str) -> str:
        return self.name if protocol == "PLAINTEXT" else f"{self.name}-{protocol.lower()}"

    def _listeners(self) -> dict[str, str]:
        protocols = ["PLAINTEXT", *(SECURE_PROTOCOLS if self._credentials else ())]
        public = ",".join(f"{p}://{HOST}:{self._ports.claim(self._purpose(p))}" for p in protocols)
        controller = f"{HOST}:{self._ports.claim(self.name + '-controller')}"
        return {
            "listeners": f"{public},CONTROLLER://{controller}",
            "advertised.listeners": public,
            "listener.security.protocol.map": ",".join(
                ["CONTROLLER:PLAINTEXT", *(f"{p}:{p}" for p in protocols)]
            ),
        }

    def _security(self) -> dict[str, str]:
        if self._credentials is None:
            return {}
        scram = "org.apache.kafka.common.security.scram.ScramLoginModule required;"
        logins = dict.fromkeys(SCRAM, scram) | {
            "PLAIN": "org.apache.kafka.common.security.plain.PlainLoginModule required "
            f'user_{USER}="{self._credentials.password}";'
        }
        return {
            "sasl.enabled.mechanisms": ",".join(logins),
            # Whatever has no ACL is open to all, and the plain port to everything.
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "allow.everyone.if.no.acl.found": "true",
            "super.users": "User:ANONYMOUS",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": f"../{self._credentials.key_and_certificate.name}",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": f"../{self._credentials.certificate.name}",
            "listener.name.ssl.ssl.client.auth": "required",
        } | {
            f"listener.name.{listener}.{mechanism.lower()}.sasl.jaas.config": login
            for listener in ("sasl_ssl", "sasl_plaintext")
            for mechanism, login in logins.items()
        }

    def _format(self) -> None:
        command = java_command("kafka.tools.StorageTool")
        cluster = uuid.uuid5(uuid.NAMESPACE_URL, self.data.parent.as_uri()).hex[:21] + "A"
        command += ["format", "-c", "server.properties", "-t", cluster]
        if self._credentials:
            user = f"[name={USER},password={self._credentials.password}]"
            command += [f"--add-scram={mechanism}={user}" for mechanism in SCRAM]
        result = subprocess.run(command, cwd=self.data, capture_output=True, text=True)
        if result.returncode:
            raise StackError(f"Kafka could not format {self.data}:\n{result.stdout}{result.stderr}")
