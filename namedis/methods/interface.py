"""What a method provides. A method proposes links; the step turns links into clusters.

A name's clusters are the connected components of its accepted links, joined and cut by the
judgements. So the decisions that `why` shows are the real ones, whatever the method.
Documents are known here by their arrival numbers, which are never used twice.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from namedis.background.model import Model
from namedis.calibration import Calibration
from namedis.evidence.features import Features
from namedis.topics.model import Topics

LINKED = "linked"
"""The verdict of an accepted link."""
COPY = "copy"
"""The verdict of an accepted link from a copy of a page to the document that it repeats."""
SHARED_IDENTIFIER = "identifier"
"""The verdict of a link that is accepted because both pages give one personal identifier."""
ACCEPTED = frozenset({LINKED, COPY, SHARED_IDENTIFIER})
"""The verdicts that put two documents in one cluster."""
WEAK = "weak"
"""The verdict of a near miss: the score is under the threshold."""
ALSO = "also"
"""The verdict of a link from a page about several namesakes to one that it does not live with."""

Numbered = Iterable[tuple[int, Features]]
"""Documents with their arrival numbers, to be read once."""
Speller = Callable[[list[int]], tuple[str, ...]]
"""Turns shared terms, weightiest first, into words. An index knows terms only by their hashes."""


class Link(NamedTuple):
    """One comparison. A method may name further verdicts, one for each kind of veto."""

    other: int
    score: float
    verdict: str = LINKED


class Decision(NamedTuple):
    """Why a document is where it is: a handful of links, best first."""

    threshold: float
    links: tuple[Link, ...] = ()
    refit: bool = False
    stability: float | None = None
    """After a refit, the share of its cluster that stays with it at twice the threshold."""
    typicality: float | None = None
    """After a refit, the log of its mean link in its cluster over the members'."""
    corroboration: float | None = None
    """Its length, from 0 to 1, plus how far its facts agree with its cluster's."""


@dataclass(frozen=True, slots=True)
class Comparison:
    """Two documents side by side, on the scale of the method's threshold."""

    score: float
    threshold: float
    evidence: tuple[str, ...]
    """What they share, in words, weightiest first."""
    veto: str = ""
    """What keeps them apart whatever the score, as a phrase."""


@dataclass(frozen=True, slots=True)
class Context:
    """What a method knows of a name besides its documents."""

    name: str
    model: Model
    topics: Topics | None
    """The name's latest PLSA fit."""
    check_time: Callable[[], None] = lambda: None
    """Long work calls this often. It raises when the refit has run out of time."""


class Index(Protocol):
    """A name's documents, arranged for online assignment.

    It lives in memory only. Under one context, its answers depend on the documents and clusters
    that it holds, and not on whether they came through `Method.index` or one by one.
    """

    def match(self, features: Features) -> Decision:
        """The links that a new document would have to those held. It changes no later answer."""

    def insert(self, number: int, features: Features) -> None:
        """Hold a document. `move` must give it a cluster before the next `match`."""

    def move(self, number: int, cluster: str) -> None:
        """Note the cluster that a held document is now in."""

    def remove(self, number: int) -> None:
        """Drop a held document. It may be inserted again under the same number."""

    def compare(self, first: int, second: int, spell: Speller) -> Comparison:
        """Score two held documents against each other."""

    def explain_threshold(self) -> str:
        """One sentence on the evidence that a link needs under this name, and why."""

    def adopt(self, context: Context) -> bool:
        """Go on under a newer model, or return False to be built afresh."""

    @property
    def nbytes(self) -> int:
        """Roughly the memory held, without the features. Constant time."""


class Method(Protocol):
    """One way to tell namesakes apart."""

    calibration: Calibration
    """Turns its decisions into confidences."""
    decides_by_topics: bool
    """Whether it reads `Context.topics`. If not, topics that lag a little do no harm."""
    keeps_features: bool
    """Whether its index holds on to the features, so that nothing is gained by shedding them."""

    def index(self, context: Context, documents: Numbered, clusters: Mapping[int, str]) -> Index:
        """Arrange stored documents for online assignment. `clusters` must not be kept."""

    def fit_topics(self, context: Context, documents: Mapping[int, Features]) -> Topics:
        """Fit PLSA to a name, with the effort that this method's use of it deserves."""

    def refit(self, context: Context, documents: Mapping[int, Features]) -> dict[int, Decision]:
        """Decide every document afresh. `context.topics` is the result of `fit_topics`."""
