"""A TCP relay between two loopback ports that can lose a reply, stall, or be cut."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

HOST = "127.0.0.1"


@dataclass
class LostReply:
    """An order to hang up on one request, once the server has carried it out."""

    matches: Callable[[bytes], bool]
    done: threading.Event = field(default_factory=threading.Event)


class Proxy:
    """Listens on a free port until closed. Several may share a list of `orders`."""

    def __init__(self, target: int, orders: list[LostReply] | None = None) -> None:
        self.target = target
        self.held = 0
        """How many pieces have had to wait, since the last `hold`."""
        self._orders = [] if orders is None else orders
        self._listener = socket.create_server((HOST, 0))
        self.port: int = self._listener.getsockname()[1]
        self._ends: set[socket.socket] = set()
        self._flowing = threading.Event()
        self._flowing.set()
        _background(self._accept)

    @property
    def in_use(self) -> bool:
        return bool(self._ends)

    def hold(self) -> None:
        """Pass nothing on, in either direction: not even a hang-up."""
        self.held = 0
        self._flowing.clear()

    def release(self, deliver: bool) -> None:
        """What was held arrives late, or else is lost with its connection."""
        if not deliver:
            _hang_up(*self._ends)
        self._flowing.set()

    def close(self) -> None:
        _hang_up(self._listener)
        self._listener.close()
        self._flowing.set()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                _background(self._serve, self._listener.accept()[0])

    def _serve(self, client: socket.socket) -> None:
        doomed: list[LostReply] = []
        with client, suppress(OSError), socket.create_connection((HOST, self.target)) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._ends |= {client, server}
            requests = _background(self._requests, client, server, doomed)
            with suppress(OSError):
                while (reply := self._receive(server)) and not doomed:
                    client.sendall(reply)
            _hang_up(client, server)
            requests.join()
            self._ends -= {client, server}
        for order in doomed:
            order.done.set()

    def _requests(
        self, client: socket.socket, server: socket.socket, doomed: list[LostReply]
    ) -> None:
        with suppress(OSError):
            while request := self._receive(client):
                if not doomed:
                    doomed += self._claim(request)
                server.sendall(request)
            # A request that is on its way still arrives after its client has given up.
            server.shutdown(socket.SHUT_WR)
            return
        _hang_up(client, server)

    def _receive(self, end: socket.socket) -> bytes:
        received = end.recv(1 << 16)
        if not self._flowing.is_set():
            self.held += 1
            self._flowing.wait()
        return received

    def _claim(self, request: bytes) -> list[LostReply]:
        for order in list(self._orders):
            if order.matches(request):
                with suppress(ValueError):  # Another connection was first.
                    self._orders.remove(order)
                    return [order]
        return []


def _background(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _hang_up(*ends: socket.socket) -> None:
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
