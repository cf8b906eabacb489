"""The terms by which a page is compared with others."""

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.features import CUE, IDF_UNIT
from namedis.evidence.weighing import WeighedTerms


def pack_cues(evidence: WeighedTerms) -> bytes:
    """The `CUE` records of a page's best terms."""
    vocabulary, weights, best = evidence.vocabulary, evidence.weights, evidence.best
    if not len(best):
        return b""
    chosen = np.sort(best)
    cues = np.empty(len(chosen), CUE)
    cues["term"] = vocabulary.terms[chosen]
    cues["weight"] = weights[chosen] * (254 / weights[best[0]]) + 1
    cues["idf"] = evidence.idf[chosen] / IDF_UNIT + 0.5
    cues["block"] = _first_blocks(evidence, chosen)
    return cues.tobytes()


def _first_blocks(evidence: WeighedTerms, chosen: NDArray[np.intp]) -> NDArray[np.int64]:
    """For each term, the checksum of the first block that holds it and not the name, or 0."""
    layout, vocabulary, mentions = evidence.layout, evidence.vocabulary, evidence.mentions
    checksums = np.bincount(layout.blocks, layout.tokens.terms >> 12).astype(np.int64) % 255 + 1
    checksums[layout.blocks[mentions.places]] = 0
    held_in = checksums[layout.blocks[vocabulary.places]]
    held = held_in.nonzero()[0]
    # Each term's first such occurrence, or the nought that is appended if it has none.
    firsts = np.append(held, len(held_in))[held.searchsorted(vocabulary.bounds[chosen])]
    return np.where(firsts < vocabulary.bounds[chosen + 1], np.append(held_in, 0)[firsts], 0)
