"""The network between the workers and the servers: zones, each with a relay to every server.

Workers take turns at the zones. So one worker can lose Kafka while it still has Redis, or the
other way round, and the rest of its group goes on.
"""

import socket
import threading
from collections.abc import Callable, Iterable, Mapping

from tests.faults.proxy import HOST, LostReply, Proxy

ZONES = 3


class Network:
    def __init__(self, ports: Mapping[str, Iterable[int]]) -> None:
        """`ports` are the servers' own, under `Kafka` and `Redis`."""
        self._orders: dict[str, list[LostReply]] = {server: [] for server in ports}
        self.zones = [
            {
                server: [Proxy(port, self._orders[server]) for port in own]
                for server, own in ports.items()
            }
            for _ in range(ZONES)
        ]

    def routes(self) -> list[dict[int, int]]:
        """For each zone, the relay's port by the server's."""
        return [
            {proxy.target: proxy.port for proxies in zone.values() for proxy in proxies}
            for zone in self.zones
        ]

    def lose_reply(self, server: str, matches: Callable[[bytes], bool]) -> threading.Event:
        """Pass on the next request that matches, and hang up when the server begins to reply."""
        self._orders[server].append(order := LostReply(matches))
        return order.done

    def close(self) -> None:
        for zone in self.zones:
            for proxies in zone.values():
                for proxy in proxies:
                    proxy.close()


def take_route(route: Mapping[int, int]) -> None:
    """Send this process's connections through the relays, whatever address a server gives out."""

    def rerouted(connect: Callable) -> Callable:
        return lambda self, to: connect(self, (HOST, route[to[1]]) if to[1] in route else to)

    for method in ("connect", "connect_ex"):
        setattr(socket.socket, method, rerouted(getattr(socket.socket, method)))
