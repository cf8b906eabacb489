"""Remove the documents that have not been sent for as long as the deployment keeps them.

They go as any deletion does, through the documents topic, so no restore or rebuild brings one back.
"""

import logging
import time
from contextlib import closing

from stream.deployment.agreement import survey
from stream.messages.sending import send_commands
from stream.servers.kafka import connect_admin
from stream.settings import ServerSettings
from stream.store.reader import Store
from stream.store.recovery.ages import expired

_A_PARTITION = 20_000
_BACKLOG = 1000
"""While more messages than this wait, the documents that seem old may well be among them."""
log = logging.getLogger(__name__)


def expire(store: Store, servers: ServerSettings) -> int:
    """Send a round of deletions, and return how many."""
    before = int((time.time() - store.deployment.keep) * 1000)
    if not store.deployment.keep or not any(expired(store, before, 1)):
        return 0
    with closing(connect_admin(servers)) as admin:
        found = survey(store, admin, servers)
    if found.findings or found.unread + found.unapplied > _BACKLOG:
        return 0
    old = expired(store, before, _A_PARTITION)
    commands = [{"op": "delete", "name": name, "id": id} for name, id in old]
    # Not ordered, as a newer copy that waits in another partition must not be deleted.
    send_commands(servers, commands, ordered=False)
    log.info(f"{len(commands):,} documents have expired.")
    return len(commands)
