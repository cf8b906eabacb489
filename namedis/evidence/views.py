"""Ways to look at a page, and their blend into one weight for each term."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import IDF_POWER
from namedis.evidence.vocabulary import Vocabulary
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.text.characters import DIGIT
from namedis.text.lexicon import UNLISTED

CLOSE_WORDS, WIDE_WORDS = 12, 60
_MAX_IDF = 9.0
_NUMBER_IDF = np.array([0, 0.5, 0.5, 5, 4.5, 7])
"""By length: a day or a count says little, a year something, a postcode much."""
_WORD_IDF = np.clip((np.arange(UNLISTED + 1) - 45) * 0.07, 0.1, _MAX_IDF)
"""By rarity. The line follows the document frequencies of words in web pages."""
_DAMPED = np.concatenate([[0], 1 + np.log(np.arange(1, 256))])


class Blend(NamedTuple):
    """How much each view counts. docs/accuracy.md shows what each is worth."""

    close: float = 1.5
    wide: float = 1.0
    block: float = 0.5
    prose: float = 0.5
    page: float = 1.0
    phrases: float = 1.3
    capitals: float = 0.25
    """The bonus of a term that is always capitalised, as a name is."""


@dataclass(frozen=True, slots=True, eq=False)
class Views:
    """How often each term of a vocabulary occurs in each part of the page."""

    close: NDArray[np.integer]
    wide: NDArray[np.integer]
    """Near the name, or in the URL."""
    block: NDArray[np.integer]
    """In the blocks that hold the name."""
    prose: NDArray[np.integer]
    page: NDArray[np.integer]


def count_views(layout: Layout, mentions: Mentions, vocabulary: Vocabulary) -> Views:
    """Count every term near the name, in its blocks, in the prose, and anywhere."""
    distances = _distances(len(layout.tokens), mentions.places)
    distances[layout.words :] = WIDE_WORDS
    named = np.zeros(layout.blocks[-1] + 1, bool)
    named[layout.blocks[mentions.places]] = True
    close, wide, block, prose = vocabulary.count(
        distances <= CLOSE_WORDS, distances <= WIDE_WORDS, named[layout.blocks], layout.prose
    )
    return Views(close, wide, block, prose, vocabulary.bounds[1:] - vocabulary.bounds[:-1])


def general_idf(layout: Layout, vocabulary: Vocabulary) -> NDArray[np.float64]:
    """Each term's inverse document frequency, as far as word lists can tell it."""
    firsts, tokens = vocabulary.firsts, layout.tokens
    lengths = layout.lengths[firsts]
    idf = _WORD_IDF[layout.rarities[firsts]]
    kinds = tokens.kinds[tokens.starts[firsts]]
    idf[(lengths == 1) & (kinds >= DIGIT)] = _WORD_IDF[0]
    numbers = (kinds == DIGIT).nonzero()[0]
    idf[numbers] = _NUMBER_IDF.take(lengths[numbers], mode="clip")
    idf += _WORD_IDF[layout.rarities[vocabulary.lasts]] * ~vocabulary.single
    capped: NDArray[np.float64] = np.minimum(idf, _MAX_IDF)
    return capped


def blended(
    layout: Layout, vocabulary: Vocabulary, views: Views, idf: NDArray[np.float64], blend: Blend
) -> NDArray[np.float64]:
    """Sum the views' TF.IDF vectors, each at unit length, so a long page drowns no window."""
    counts = np.array([views.close, views.wide, views.block, views.prose, views.page, views.page])
    vectors = _DAMPED.take(counts, mode="clip")
    # Near the name a phrase counts half, since its two words count as well.
    vectors[:3] *= 0.5 + 0.5 * vocabulary.single
    vectors[3:5] *= vocabulary.single
    vectors[5] *= ~vocabulary.single
    vectors *= idf**IDF_POWER
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors)) + 1e-9
    weights: NDArray[np.float64] = np.einsum("i,ij->j", blend[:6] / lengths, vectors)
    lower = ~layout.capital
    lower[layout.words :] = False
    proper = ~vocabulary.any(lower) & layout.capital[vocabulary.firsts]
    gains: NDArray[np.float64] = 1 + blend.capitals * proper
    return weights * gains


def _distances(size: int, places: NDArray[np.intp]) -> NDArray[np.intp]:
    """How many words each word is from the nearest of the places."""
    if not len(places):
        return np.full(size, WIDE_WORDS + 1)
    bounds = np.concatenate([[0], (places[1:] + places[:-1] + 1) // 2, [size]])
    distances: NDArray[np.intp] = np.abs(np.arange(size) - places.repeat(bounds[1:] - bounds[:-1]))
    return distances
