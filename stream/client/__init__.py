"""For crawlers and profile builders written in Python.

Both classes read the NAMEDIS_* variables. A keyword named after one wins over it:
`Producer(kafka="broker:9092", prefix="staging")`.
"""

from stream.client.alert_feed import AlertChange
from stream.client.follower import Follower
from stream.client.producer import Producer
from stream.client.sequence import Change, MissedUpdates
from stream.errors import Failure

__all__ = ["AlertChange", "Change", "Failure", "Follower", "MissedUpdates", "Producer"]
