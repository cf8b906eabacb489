"""A client that is kept for long follows brokers as they come and go."""

from contextlib import closing, suppress

from kafka.errors import KafkaError

from stream.servers.kafka import connect_admin
from stream.servers.topics import committed_offsets, create_topic, end_offsets
from stream.settings import ServerSettings
from tests.servers import throwaway_stack
from tests.stream.deployment import wait_until


def test_an_admin_client_finds_a_new_broker_and_a_new_coordinator():
    with throwaway_stack(replicated=True) as stack:
        *early, late = stack.brokers
        for action in ("launch", "wait"):
            for broker in early:
                getattr(broker, action)()
        settings = ServerSettings(kafka=",".join(broker.address() for broker in early))
        with closing(connect_admin(settings)) as kept:
            late.start()
            with closing(connect_admin(settings)) as fresh:
                topic = create_topic(fresh, "spread", 6, {})
            assert end_offsets(kept, topic) == dict.fromkeys(range(6), 0)

            def answers():
                with suppress(KafkaError):
                    return committed_offsets(kept, settings, "work") == {}

            wait_until(answers, "a coordinator")
            (offsets,) = kept.describe_topics(["__consumer_offsets"])[0]["partitions"]
            stack.brokers[offsets["leader_id"] - 1].kill()
            wait_until(answers, "the next coordinator", timeout=60)
