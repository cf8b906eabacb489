"""Remove the documents that have not been sent for as long as the deployment keeps them.

They go as any deletion does, through the documents topic, so no restore or rebuild brings one back.
"""

import logging
import time
from collections.abc import Callable
from contextlib import closing

from stream.deployment.workers import until_caught_up
from stream.messages.expiry import Expire
from stream.messages.sending import send_commands
from stream.servers.kafka import connect_admin
from stream.servers.reading import retained
from stream.servers.topics import existing_topic
from stream.settings import ServerSettings
from stream.store.ages import expired
from stream.store.reader import Store

_A_PARTITION = 20_000
_POLL_SECONDS = 0.1
_PATIENCE_SECONDS = 60
log = logging.getLogger(__name__)


def expire(store: Store, servers: ServerSettings, pause: Callable[[float], None]) -> int:
    """Send a round of deletions, and return how many."""
    before = int((time.time() - store.deployment.keep) * 1000)
    if not store.deployment.keep or not any(expired(store, before, 1)):
        return 0
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with closing(connect_admin(servers)) as admin:
        documents = existing_topic(admin, servers, "documents")
        ends = tuple(each.end for each in retained(admin, documents))
        # A document that seems old may have been sent again, and be waiting in a topic.
        for left in until_caught_up(store, admin, servers):
            if time.monotonic() > deadline:
                log.warning(f"Expired documents stay for now, as {left}.")
                return 0
            pause(_POLL_SECONDS)
    old = expired(store, before, _A_PARTITION)
    commands = [{"op": "delete", "name": name, "id": id} for name, id in old]
    send_commands(servers, commands, headers=Expire(sent_before=before, ends=ends).headers())
    log.info(f"{len(commands):,} documents have expired.")
    return len(commands)
