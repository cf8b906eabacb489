"""Everything that can happen to a name. A new document arrives as its `Features`."""

from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from xxhash import xxh32_hexdigest

from namedis.clusters.decisions import Decisions
from namedis.evidence.features import Features
from namedis.topics.model import Topics
from namedis.watches.alerts import Status

Verdict: TypeAlias = Literal["same", "different", "unsure"]


@dataclass(frozen=True, slots=True)
class Delete:
    """Remove the document with this id or, given no id, those with this URL."""

    id: str = ""
    url: str = ""


@dataclass(frozen=True, slots=True)
class Forget:
    """Remove the name's documents and, with `refuse`, reject all later ones. Watches stay."""

    refuse: bool = False


@dataclass(frozen=True, slots=True)
class ForgetPerson:
    """Remove a cluster's documents and, with `refuse`, reject them if they come again."""

    cluster: str
    ids: tuple[str, ...] = ()
    """Its documents as the sender saw them. They identify the person if the cluster id is gone."""
    refuse: bool = False
    person: str = ""
    """In place of a cluster: a person who has been forgotten under another name."""


@dataclass(frozen=True, slots=True)
class Allow:
    """End all that the name refuses."""


@dataclass(frozen=True, slots=True)
class Judgement:
    """Somebody's word on two documents. `unsure` withdraws an earlier one."""

    verdict: Verdict
    ids: tuple[str, str]
    by: str = ""
    at: int = 0
    """Milliseconds since 1970."""
    clusters: tuple[str, ...] = ()
    """For a `same` that joined two clusters, their ids, in the order of `ids`."""
    origin: str = ""
    """If it was made on other pages and passed on to these, a hash of those pages' ids."""
    watch: str = ""
    """If it only follows from two judgements on a watch, that watch's id."""


@dataclass(frozen=True, slots=True)
class Watch:
    """A person whom a user looks for, under the user's own id. It replaces one with that id."""

    id: str
    names: tuple[str, ...]
    """Normalised, and each once."""
    description: str = ""
    born: str = ""
    identifiers: tuple[str, ...] = ()
    facts: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    """The usable values of each key, as `claims.read_facts` gives them."""
    written: tuple[str, ...] = field(default=(), compare=False)
    """The names as they were sent, to show. Empty in a watch that an older release stored."""
    spellings: tuple[str, ...] = ()
    """Those of `names` that were not sent: other spellings under which documents were stored."""

    @property
    def sent_names(self) -> tuple[str, ...]:
        """The names to look for in new documents."""
        return tuple(name for name in self.names if name not in self.spellings)

    def as_sent(self) -> "Watch":
        return replace(self, names=self.sent_names, spellings=())


@dataclass(frozen=True, slots=True)
class Unwatch:
    """Remove a watch, with the judgements on it."""

    id: str


@dataclass(frozen=True, slots=True)
class WatchJudgement:
    """Somebody's word on whether the cluster that holds a document is a watched person."""

    verdict: Verdict
    watch: str
    document: str
    by: str = ""
    at: int = 0
    origin: str = ""
    """As in `Judgement`."""


@dataclass(frozen=True, slots=True)
class Decide:
    """Somebody's decision on one alert and its copies. It goes to the watch's inbox, not a name."""

    watch: str
    document: str
    decision: Status
    by: str = ""
    note: str = ""
    at: int = 0
    version: int = 0
    """The alert's version that the sender saw, if the sender gives it."""


@dataclass(frozen=True, slots=True)
class Rescreen:
    """A request from a watch's inbox to one of its names, which answers with a report.

    `screen` sets the watch, and asks for every sighting. `judge` passes on judgements that were
    made under another name. `leave` removes the watch.
    """

    watch: str
    action: Literal["screen", "judge", "leave"]
    documents: tuple[str, ...] = ()
    """The inbox holds these, so it must hear of them whatever their confidence."""
    judgements: tuple[WatchJudgement, ...] = ()
    person: Watch | None = None


@dataclass(frozen=True, slots=True)
class HalfJudgement:
    """One name's end of a judgement on documents of two names.

    It holds while the other name has the half with the same `key`. So neither name keeps anything
    of the other, and each passes its half on to other pages by itself.
    """

    verdict: Verdict
    key: str
    document: str
    by: str = ""
    at: int = 0
    origin: str = ""
    """As in `Judgement`."""


@dataclass(frozen=True, slots=True)
class CrossJudgement:
    """Somebody's word on a document of one name and a document of another."""

    verdict: Verdict
    names: tuple[str, str]
    ids: tuple[str, str]
    by: str = ""
    at: int = 0

    def halves(self) -> list[tuple[str, HalfJudgement]]:
        """What each of the two names gets."""
        ends = sorted(zip(self.names, self.ids, strict=True))
        # By these parts, a half that has passed to another page still knows its judgement.
        parts = (sorted(self.names), *ends)
        key = "-".join(xxh32_hexdigest(repr(part).encode()) for part in parts)
        return [(name, HalfJudgement(self.verdict, key, id, self.by, self.at)) for name, id in ends]


@dataclass(frozen=True, slots=True)
class AssignPersons:
    """The periodic worker's word on which person some clusters are."""

    persons: dict[str, str]
    """By cluster. An empty id makes the cluster a person by itself again."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """A refit's decisions, with the state of the name that they were made from."""

    born: int
    revision: int
    model: int
    perplexity: int
    decisions: Decisions
    topics: Topics | None
    """None if the name's present topics are to stay."""
    seen: tuple[int, int] | None = None
    """If unchanged decisions are left out: the last arrival number and the number of documents."""


@dataclass(frozen=True, slots=True)
class Republish:
    """Publish the name whole, unless that has been done in this epoch."""


Command: TypeAlias = (
    Delete | Forget | ForgetPerson | Allow | Judgement | Watch | Unwatch | WatchJudgement | Decide
)
"""What a user can send besides a document."""
Input: TypeAlias = (
    Features | Command | HalfJudgement | AssignPersons | Proposal | Republish | Rescreen
)
