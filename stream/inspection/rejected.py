"""The latest rejected messages, by reason."""

from collections import Counter
from dataclasses import asdict, dataclass

from more_itertools import map_reduce

from stream.inspection.views import View
from stream.messages.rejections import Rejection, read_rejections
from stream.settings import ServerSettings

_READ_OF_A_PARTITION = 2_000


@dataclass(frozen=True)
class TimedRejection(Rejection):
    """A message that could not be used, and when."""

    at: int


@dataclass(frozen=True)
class Rejections(View):
    """What `namedis rejected --json` prints, for the last 2,000 records of each partition."""

    counts: dict[str, int]
    rejections: tuple[TimedRejection, ...]


def latest_rejections(settings: ServerSettings, limit: int, offset: int = 0) -> Rejections:
    """Up to `limit` of each reason, newest first, after skipping `offset` of each."""
    read = read_rejections(settings, _READ_OF_A_PARTITION)
    found = [TimedRejection(**asdict(rejection), at=at) for at, rejection in read]
    by_reason = map_reduce(sorted(found, key=lambda each: -each.at), lambda each: each.reason)
    counts = dict(Counter(each.reason for each in found).most_common())
    return Rejections(
        counts, tuple(each for key in counts for each in by_reason[key][offset:][:limit])
    )
