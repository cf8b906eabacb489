"""Send a workload, and remember where each message that must be rejected has landed."""

from collections import deque
from collections.abc import Callable, Iterable

from tests.faults.workload import Message, Workload
from tests.stream.deployment import Deployment


class Feeder:
    """Sends without waiting, so that the stream goes on while Kafka is away."""

    def __init__(self, deployment: Deployment, workload: Workload) -> None:
        self.workload = workload
        self.sent = 0
        self.rejections: dict[tuple[int, int], str] = {}
        """The reason that is due, by partition and offset."""
        self._deployment = deployment
        self._pending: deque = deque()

    def open_watches(self, settle: Callable[[], None]) -> None:
        """From now on the stream has watches, and articles with no name, and discovery is on."""
        assert self._deployment.run("configure", "--discover", "on").returncode == 0
        for messages in (self.workload.first_watches, self.workload.first_articles):
            self._send(messages())
            self.flush()
            settle()

    def send(self, documents: int) -> None:
        self._send(self.workload.messages(documents))

    def _send(self, messages: Iterable[Message]) -> None:
        topic, producer = self._deployment.settings.topic("documents"), self._deployment.producer
        for message in messages:
            self._pending.append((producer.send(topic, message.value, message.key), message))
        while self._pending and self._pending[0][0].is_done:
            self._confirm()

    def flush(self) -> None:
        while self._pending:
            self._confirm()

    def _confirm(self) -> None:
        future, message = self._pending.popleft()
        place = future.get(timeout=240)
        self.sent += 1
        if message.rejected:
            self.rejections[place.partition, place.offset] = message.rejected
