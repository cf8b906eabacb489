"""A page's terms, weighed by how much each says about the person."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import MAX_CUES
from namedis.evidence.phrases import capitalised_pairs
from namedis.evidence.views import Blend, Views, blended, count_views, general_idf
from namedis.evidence.vocabulary import (
    Occurrences,
    Pairs,
    Vocabulary,
    collect,
    phrases_at,
    weightiest,
    words_at,
)
from namedis.evidence.wording import StemmedPage
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.text.lexicon import FURNITURE, STOP

_NAME_RARITY = 100
"""A capitalised word that is rarer than this may be the name of a person or a place."""


@dataclass(frozen=True, slots=True, eq=False)
class WeighedTerms:
    """`idf` and `weights` have an entry for each term of the vocabulary."""

    layout: Layout
    mentions: Mentions
    pairs: Pairs
    """The capitalised pairs."""
    vocabulary: Vocabulary
    views: Views
    idf: NDArray[np.float64]
    weights: NDArray[np.float64]
    best: NDArray[np.intp]
    """The terms that become the page's cues, weightiest first."""


def weigh(wording: StemmedPage, blend: Blend) -> WeighedTerms:
    """Weigh every word and phrase of a page."""
    layout, mentions, written = wording
    terms, pairs = layout.tokens.terms, capitalised_pairs(layout)
    parts = [words_at(terms, (layout.rarities != STOP).nonzero()[0])]
    if written is terms:
        parts.append(phrases_at(terms, pairs))
    else:
        # Two stock words, as in the name of a news agency, make no telling phrase.
        telling = np.maximum(layout.rarities[pairs[0]], layout.rarities[pairs[1]]) > FURNITURE
        pairs = pairs[0][telling], pairs[1][telling]
        parts += [phrases_at(terms, pairs), *_names_as_written(wording, pairs)]
    vocabulary = collect(layout.tokens, *parts)
    views = count_views(layout, mentions, vocabulary)
    # Every page has the name, so its words are no evidence.
    idf = general_idf(layout, vocabulary)
    idf[vocabulary.any(mentions.own) | mentions.own[vocabulary.lasts]] = 0
    weights = blended(layout, vocabulary, views, idf, blend)
    best = weightiest(weights, MAX_CUES)
    return WeighedTerms(layout, mentions, pairs, vocabulary, views, idf, weights, best)


def _names_as_written(wording: StemmedPage, pairs: Pairs) -> list[Occurrences]:
    """Names count unstemmed as well, so that they match in pages of another language."""
    layout, _, written = wording
    changed = layout.capital & (layout.rarities > _NAME_RARITY) & (written != layout.tokens.terms)
    either = changed[pairs[0]] | changed[pairs[1]]
    return [
        words_at(written, changed.nonzero()[0]),
        phrases_at(written, (pairs[0][either], pairs[1][either])),
    ]
