"""Who a cluster is: the facts that all its pages vote for, and a sketch from a sample of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from namedis.claims import MIN_WEIGHT, OCCUPATION, unpack_claims
from namedis.evidence.features import Features
from namedis.profiles.labels import Quotable, headline, is_sentence, label
from namedis.profiles.votes import Fact, Votes

_TERMS, _PHRASES, _SITES, _QUOTABLE = 10, 5, 5, 6
# A word's weight by its place in a document's list. It falls slowly, so that a word which two
# members have beats any word that only one has.
_WEIGHTS = [1 / (place + 16) for place in range(16)]


@dataclass(frozen=True, slots=True)
class Representative:
    """The one document to look at first."""

    id: str
    url: str
    title: str
    excerpt: str


@dataclass(frozen=True, slots=True)
class Profile:
    """Enough to tell which person a cluster is, without the pages."""

    label: str
    terms: tuple[str, ...]
    phrases: tuple[str, ...]
    sites: tuple[str, ...]
    representative: Representative
    facts: dict[str, tuple[Fact, ...]] = field(default_factory=dict, hash=False)
    """Up to five values for each attribute that the pages state, best first."""


@dataclass(frozen=True)
class Sketch:
    """The part of a profile that is drawn from a sample of the cluster's pages."""

    terms: tuple[str, ...]
    phrases: tuple[str, ...]
    sites: tuple[str, ...]
    representative: Representative
    quotable: tuple[Quotable, ...]

    @cached_property
    def headline(self) -> str:
        """What the label quotes, if the facts tell too little."""
        return headline(self.quotable, self.terms)

    def with_facts(self, votes: Votes) -> Profile:
        facts = votes.facts()
        caption = label(facts, votes, lambda: self.headline)
        return Profile(caption, self.terms, self.phrases, self.sites, self.representative, facts)


def draw_sketch(sample: Sequence[Features]) -> Sketch:
    """`sample` holds a cluster's best-ranked pages, the best first."""
    keywords = [features.keywords for features in sample]
    terms = _leading(keywords, _TERMS)
    phrases = _leading([features.phrases for features in sample], _PHRASES)
    counted = Counter(features.site for features in sample if features.site)
    sites = tuple(site for site, _ in counted.most_common(_SITES))
    shared = [len(set(terms).intersection(words)) for words in keywords]
    typical = [sample[at] for at in sorted(range(len(sample)), key=lambda at: -shared[at])]
    prose = [page for page in typical if is_sentence(page.excerpt)]
    best = next(filter(_states_a_job, prose), (prose or typical)[0])
    representative = Representative(best.id, best.url, best.title, best.excerpt)
    quotable = (Quotable(page.title, page.excerpt, page.mention, page.site) for page in typical)
    return Sketch(terms, phrases, sites, representative, tuple(islice(quotable, _QUOTABLE)))


def _states_a_job(features: Features) -> bool:
    claims = unpack_claims(features.packed_facts)
    return any(claim.kind == OCCUPATION and claim.weight >= MIN_WEIGHT for claim in claims)


def _leading(lists: Sequence[tuple[str, ...]], count: int) -> tuple[str, ...]:
    if len(lists) == 1:
        return lists[0][:count]
    weights: dict[str, float] = {}
    for words in lists:
        for word, weight in zip(words, _WEIGHTS, strict=False):
            weights[word] = weights.get(word, 0.0) + weight
    return tuple(sorted(weights, key=weights.__getitem__, reverse=True)[:count])
