"""The part of a profile that is drawn from a sample of the cluster's pages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from namedis.claims import MIN_WEIGHT, OCCUPATION, unpack_claims
from namedis.clusters.updates import Representative
from namedis.evidence.features import Features
from namedis.profiles.labels import hosting_institution, telling_words

_SENTENCE = 40
_TERMS, _PHRASES, _SITES = 10, 5, 5
# A word's weight by its place in a document's list. It falls slowly, so that a word which two
# members have beats any word that only one has.
_WEIGHTS = [1 / (place + 16) for place in range(16)]


class Sketch(NamedTuple):
    """A profile without its facts. `label_words` and `host` fill a label where facts are few."""

    terms: tuple[str, ...]
    phrases: tuple[str, ...]
    sites: tuple[str, ...]
    representative: Representative
    label_words: tuple[str, ...]
    host: str


def draw_sketch(sample: Sequence[Features]) -> Sketch:
    terms = _leading((features.keywords for features in sample), _TERMS)
    phrases = _leading((features.phrases for features in sample), _PHRASES)
    sites = Counter(features.site for features in sample if features.site).most_common(_SITES)
    leading = set(terms)
    typical = max(
        sample, key=lambda each: (_quotability(each), len(leading.intersection(each.keywords)))
    )
    return Sketch(
        terms,
        phrases,
        tuple(site for site, _ in sites),
        Representative(typical.id, typical.url, typical.title, typical.excerpt),
        telling_words(sample),
        hosting_institution(sample),
    )


def _quotability(features: Features) -> int:
    """1 for a page with a whole sentence to quote, and 2 if it also states an occupation."""
    text = features.excerpt
    if len(text) < _SENTENCE or "..." in text or " · " in text or not text.endswith("."):
        return 0
    claims = unpack_claims(features.packed_facts)
    return 1 + any(claim.kind == OCCUPATION and claim.weight >= MIN_WEIGHT for claim in claims)


def _leading(lists: Iterable[Sequence[str]], count: int) -> tuple[str, ...]:
    weights: dict[str, float] = {}
    for words in lists:
        for word, weight in zip(words, _WEIGHTS, strict=False):
            weights[word] = weights.get(word, 0.0) + weight
    return tuple(sorted(weights, key=weights.__getitem__, reverse=True)[:count])
