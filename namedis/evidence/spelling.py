"""The words that are kept as text, for profiles and explanations to show."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.counting import WordCounts
from namedis.evidence.weighing import WeighedTerms
from namedis.text.characters import DIGIT
from namedis.text.lexicon import FURNITURE

_KEYWORDS, _PHRASES = 12, 6
_SPELT_CUES, _SPELT_FREQUENT = 48, 16


class Spelling(NamedTuple):
    """Everything is as the page first writes it."""

    words: dict[int, str]
    """By term: the weightiest cues, the bag's most frequent terms, and the two lists below."""
    keywords: list[str]
    phrases: list[str]


def spell(evidence: WeighedTerms, counts: WordCounts) -> Spelling:
    """Spell the terms that may be shown."""
    vocabulary, frequent = evidence.vocabulary, counts.commonest(_SPELT_FREQUENT)
    keywords, phrases = _fit_for_a_profile(evidence)
    chosen = {*evidence.best[:_SPELT_CUES].tolist(), *keywords, *phrases}
    words: dict[int, str] = {}
    if counts.vocabulary is vocabulary:
        chosen.update(frequent.tolist())
    else:
        words = dict(zip(*counts.vocabulary.spell(frequent), strict=True))
    indexes = sorted(chosen)
    terms, texts = vocabulary.spell(np.array(indexes, np.intp))
    words.update(zip(terms, texts, strict=True))
    text_of = dict(zip(indexes, texts, strict=True)).__getitem__
    return Spelling(words, list(map(text_of, keywords)), list(map(text_of, phrases)))


def _fit_for_a_profile(evidence: WeighedTerms) -> tuple[list[int], list[int]]:
    """The best words and phrases that are no numbers, letters or furniture."""
    layout, vocabulary, best = evidence.layout, evidence.vocabulary, evidence.best
    firsts, lasts = vocabulary.firsts[best], vocabulary.lasts[best]
    starts = layout.tokens.starts[firsts]
    fit = np.maximum(layout.rarities[firsts], layout.rarities[lasts]) > FURNITURE
    fit &= firsts < layout.words
    fit &= (layout.tokens.kinds[starts] != DIGIT) & (layout.lengths[firsts] > 1)
    words = fit & (firsts == lasts)
    return (
        _one_at_each_start(best[words], starts[words], _KEYWORDS),
        _one_at_each_start(best[fit ^ words], starts[fit ^ words], _PHRASES),
    )


def _one_at_each_start(terms: NDArray[np.intp], starts: NDArray[np.intp], count: int) -> list[int]:
    """A word can give two terms, such as its stem and itself. Only one of them is shown."""
    shown: dict[int, int] = {}
    for start, term in zip(starts[: 2 * count].tolist(), terms[: 2 * count].tolist(), strict=True):
        shown.setdefault(start, term)
    return list(islice(shown.values(), count))
