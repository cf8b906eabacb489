"""A Redis Sentinel, which promotes the replica when two of three find the primary dead."""

from pathlib import Path

from .ports import Ports
from .process import HOST, Server, exchange, require

SERVICE = "namedis"


class Sentinel(Server):
    def __init__(self, folder: Path, name: str, ports: Ports, primary: int) -> None:
        super().__init__(folder, name, ports[name])
        self._ports = ports
        self._primary = primary

    def answers(self) -> bool:
        return b"+PONG" in exchange(self.port, b"PING\r\n")

    def can_fail_over(self) -> bool:
        """Whether it has found the replica and the other Sentinels, and is in no failover."""
        is_calm = b"\r\nmaster\r\n" in exchange(self.port, b"SENTINEL MASTERS\r\n")
        return is_calm and b"slaves=1,sentinels=3" in exchange(self.port, b"INFO sentinel\r\n")

    def prepare(self) -> list[str]:
        lines = [
            f"bind {HOST}",
            f"port {self._ports.claim(self.name)}",
            f"sentinel monitor {SERVICE} {HOST} {self._primary} 2",
            f"sentinel down-after-milliseconds {SERVICE} 2000",
            f"sentinel failover-timeout {SERVICE} 10000",
        ]
        # A Sentinel keeps what it has learnt in this file.
        if not (file := self.data / "sentinel.conf").exists():
            file.write_text("\n".join(lines) + "\n")
        return [require("redis-server", "redis-server", "redis"), file.name, "--sentinel"]
