import logging

import pytest
from kafka import errors

from stream.errors import Failure
from stream.servers.kafka import bootstrap_causes, kafka_failures
from stream.settings import ServerSettings

HANG_UP = errors.KafkaConnectionError("socket disconnected")


def bootstrap(attempts):
    """Fail as kafka-python does, which logs what each attempt saw and raises a timeout."""
    with kafka_failures(ServerSettings()), bootstrap_causes():
        for seen in attempts:
            logging.getLogger("kafka.net.manager").warning("Bootstrap failed: %s", seen)
        raise errors.KafkaTimeoutError


@pytest.mark.parametrize("step", [1, -1], ids=["first", "last"])
@pytest.mark.parametrize(
    ("cause", "advice"),
    [
        (errors.InvalidReceiveError("Invalid frame length: 352518912"), "expects TLS, or it is no"),
        (errors.SaslAuthenticationFailedError(), "refused the login. Check"),
        (errors.IllegalSaslStateError(), "takes no login"),
        (errors.UnsupportedSaslMechanismError("PLAIN"), "UnsupportedSaslMechanism"),
    ],
)
def test_the_attempt_that_saw_more_than_a_hang_up_names_the_cause(cause, advice, step):
    with pytest.raises(Failure, match=advice):
        bootstrap([cause, HANG_UP][::step])


@pytest.mark.parametrize(
    "cut_short",
    [errors.KafkaConnectionError("Connection timed out"), errors.RequestTimedOutError()],
)
def test_the_attempt_that_the_deadline_cut_short_hides_no_cause(cut_short):
    refused = errors.KafkaConnectionError("Handshake failed: certificate verify failed")
    with pytest.raises(Failure, match="certificate"):
        bootstrap([refused, cut_short])
