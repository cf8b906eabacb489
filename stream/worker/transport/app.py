"""The Faust application, with no web server, no files and no topics of its own."""

import faust
from faust.auth import SASLCredentials, SSLCredentials
from faust.transport.drivers import aiokafka as driver
from faust.types import TopicT

from stream.servers.kafka import MAX_REQUEST_BYTES, tls_context
from stream.settings import ServerSettings
from stream.worker.transport.consumer import InboxConsumer
from stream.worker.transport.producer import OrderlyProducer


class _Transport(driver.Transport):
    Consumer = InboxConsumer
    Producer = OrderlyProducer


class App(faust.App):
    """One worker's member of the consumer group."""

    consumer: InboxConsumer
    producer: OrderlyProducer

    def __init__(self, settings: ServerSettings) -> None:
        super().__init__(
            settings.group,
            broker=[f"kafka://{host}" for host in settings.brokers],
            broker_client_id=settings.prefix,
            broker_credentials=_credentials(settings),
            producer_acks=-1,
            producer_max_batch_size=512 << 10,
            producer_max_request_size=MAX_REQUEST_BYTES,
            producer_request_timeout=15,
            # A rebalance waits for no batch: Redis refuses a former owner's.
            stream_wait_empty=False,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self.documents_topic = settings.topic("documents")

    def arrivals_in(self, *topics: str) -> TopicT:
        """Its events are empty. Faust's serializers would ack and lose what they cannot decode."""
        return self.topic(*topics, acks=False, key_serializer="raw", value_serializer="raw")

    def _new_transport(self) -> _Transport:
        return _Transport(self.conf.broker_consumer, self)

    def _new_producer_transport(self) -> _Transport:
        return _Transport(self.conf.broker_producer, self)

    def _create_directories(self) -> None:
        """All state is in Redis, so workers can share a host or a read-only file system."""


def _credentials(settings: ServerSettings) -> SASLCredentials | SSLCredentials | None:
    context = tls_context(settings)
    if not settings.kafka_sasl:
        return SSLCredentials(context) if context else None
    return SASLCredentials(
        username=settings.kafka_username,
        password=settings.kafka_password,
        mechanism=settings.kafka_sasl,
        ssl_context=context,
    )
