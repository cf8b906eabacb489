"""The terms by which a page is compared with others."""

import numpy as np
from numpy.typing import NDArray

from namedis.features.evidence import Evidence
from namedis.features.record import CUE, IDF_UNIT
from namedis.features.vocabulary import Vocabulary
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout


def pack_cues(evidence: Evidence) -> bytes:
    """The `CUE` records of a page's best terms."""
    vocabulary, weights, best = evidence.vocabulary, evidence.weights, evidence.best
    if not len(best):
        return b""
    chosen = np.sort(best)
    cues = np.empty(len(chosen), CUE)
    cues["term"] = vocabulary.terms[chosen]
    cues["weight"] = weights[chosen] * (254 / weights[best[0]]) + 1
    cues["idf"] = evidence.idf[chosen] / IDF_UNIT + 0.5
    cues["block"] = _first_blocks(evidence.layout, vocabulary, evidence.mentions)[chosen]
    return cues.tobytes()


def _first_blocks(layout: Layout, vocabulary: Vocabulary, mentions: Mentions) -> NDArray[np.int64]:
    """For each term, the checksum of the first block that holds it and not the name, or 0."""
    checksums = np.bincount(layout.blocks, layout.tokens.terms >> 12).astype(np.int64) % 255 + 1
    checksums[layout.blocks[mentions.places]] = 0
    held_in = checksums[layout.blocks[vocabulary.places]]
    # Of several values for one term the last is kept, so they go in backwards.
    backwards = (held_in > 0).nonzero()[0][::-1].copy()
    firsts = np.zeros(len(vocabulary.terms), np.int64)
    firsts[vocabulary.owners[backwards]] = held_in[backwards]
    return firsts
