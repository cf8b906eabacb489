"""The people and institutions that a document names with the person, as evidence of their own."""

import math
from functools import lru_cache

import numpy as np
from xxhash import xxh32_intdigest

from namedis.claims import AFFILIATION, ASSOCIATE, CERTAIN, unpack_claims
from namedis.evidence.features import CUE, IDF_UNIT, MAX_CUES, Features
from namedis.names.comparison import spelling_key
from namedis.names.normal import normalise_name
from namedis.names.romanising import romanised
from namedis.perplexity.coldstart import bearers

MARKS = 12

_WEIGHT = 1.2
"""The length of the associates' cues, against that of all others. From 0.5 to 2 scored alike."""
_RAREST_IDF = 9.0
_MOST = 20
"""Of a paper with a hundred authors, no one author says much."""
_FULL_KEY = 6
"""A spelling key of so many letters is as telling as the name. A shorter one fits more names."""


def marks(features: Features, initials: str) -> list[int]:
    """Hashes of the middle initials, affiliations and nearest associates, padded with zeros.

    Two namesakes' pages may share a whole topic, but seldom one of these.
    """
    claims = unpack_claims(features.packed_facts)
    named = [value.lower() for kind, value, _ in claims if kind in (AFFILIATION, ASSOCIATE)]
    hashes = [xxh32_intdigest(each.encode()) | 1 for each in [initials, *named][:MARKS] if each]
    return hashes + [0] * (MARKS - len(hashes))


def cues_with_associates(features: Features) -> bytes:
    """A document's packed cues, with more for those whom a record lists, such as co-authors."""
    claims = unpack_claims(features.packed_facts)
    listed = [value for kind, value, weight in claims if kind == ASSOCIATE and weight == CERTAIN]
    if not listed:
        return features.packed_cues
    worths = dict(pair for name in listed[:_MOST] for pair in _terms(name))
    own, added = features.cues, np.zeros(len(worths), CUE)
    added["term"], added["idf"] = list(worths), _RAREST_IDF / IDF_UNIT
    scale = _WEIGHT * (math.hypot(*own["weight"].tolist()) or 1) / math.sqrt(len(worths) or 1)
    weights = np.concatenate([own["weight"], scale * np.array(list(worths.values()))])
    cues = np.concatenate([own, added])
    cues["weight"] = weights * (254 / weights.max(initial=1e-9)) + 1
    cues = cues[np.argsort(-weights, kind="stable")[:MAX_CUES]]
    return cues[np.unique(cues["term"], return_index=True)[1]].tobytes()


@lru_cache(maxsize=2**14)
def _terms(written: str) -> tuple[tuple[int, float], ...]:
    """A term for the name in any order, one for it with an initial, and one for it in any script.

    Each is worth less, the more people it fits.
    """
    name = normalise_name(written)
    words = [romanised(word) for word in name.replace(".", " ").split()]
    if not any(words):
        return ()
    rarity = max(1 - math.log1p(bearers(name)) / (2 * _RAREST_IDF), 0.3) ** 2
    key = spelling_key(name)
    worths = {
        f"{words[0][:1]}. {words[-1]}": rarity**2,
        key: rarity * min((len(key) - 1) / _FULL_KEY, 1) ** 2,
        " ".join(sorted({words[0], words[-1]})): rarity * (len(words[0]) > 1),
    }
    return tuple((xxh32_intdigest(text.encode()), w) for text, w in worths.items() if w > 0)
