"""The words that are kept as text, for profiles and explanations to show."""

import numpy as np
from numpy.typing import NDArray

from namedis.features.counting import WordCounts
from namedis.features.evidence import Evidence
from namedis.features.vocabulary import Vocabulary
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
    words = _one_at_each_place(vocabulary, best[fit & single], _KEYWORDS)
    return words, _one_at_each_place(vocabulary, best[fit & ~single], _PHRASES)


def _one_at_each_place(vocabulary: Vocabulary, terms: NDArray[np.intp], count: int) -> list[str]:
    """A word can give two terms, such as its stem and itself. Only the first is shown."""
    leading = terms[: 2 * count]
    starts = vocabulary.tokens.starts[vocabulary.firsts[leading]].tolist()
    shown: dict[int, str] = {}
    for start, text in zip(starts, vocabulary.spell(leading), strict=True):
        shown.setdefault(start, text)
    return list(dict.fromkeys(shown.values()))[:count]
