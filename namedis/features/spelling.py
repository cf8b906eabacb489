"""The words that are kept as text, for profiles and explanations to show."""

import numpy as np

from namedis.features.counting import WordCounts
from namedis.features.evidence import Evidence
from namedis.text.characters import DIGIT
from namedis.text.lexicon import FURNITURE

_KEYWORDS, _PHRASES = 12, 6
_SPELT_CUES, _SPELT_FREQUENT = 48, 16


def spellings(evidence: Evidence, counts: WordCounts) -> dict[int, str]:
    """The words behind the weightiest cues and the most frequent terms of the bag."""
    found = counts.vocabulary.spelt(counts.commonest(_SPELT_FREQUENT))
    return found | evidence.vocabulary.spelt(evidence.best[:_SPELT_CUES])


def keywords_and_phrases(evidence: Evidence) -> tuple[list[str], list[str]]:
    """The words and the phrases that are fit for a profile: no numbers, letters or furniture."""
    layout, vocabulary, best = evidence.layout, evidence.vocabulary, evidence.best
    tokens, firsts, lasts = layout.tokens, vocabulary.firsts[best], vocabulary.lasts[best]
    fit = np.maximum(layout.rarities[firsts], layout.rarities[lasts]) > FURNITURE
    fit &= firsts < layout.words
    fit &= (tokens.kinds[tokens.starts[firsts]] != DIGIT) & (layout.lengths[firsts] > 1)
    single = firsts == lasts
    # A name may be there twice, stemmed and as written.
    words = dict.fromkeys(vocabulary.spell(best[fit & single][: 2 * _KEYWORDS]))
    phrases = dict.fromkeys(vocabulary.spell(best[fit & ~single][: 2 * _PHRASES]))
    return list(words)[:_KEYWORDS], list(phrases)[:_PHRASES]
