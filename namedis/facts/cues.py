"""Choose the mentions near which a fact may stand, from the page's word hashes alone."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.facts.lexicon import lexicon
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.text.tokens import tokenise

_CUES = {
    **dict.fromkeys(("job", "born", "died", "job_label", "org_label", "register"), 3),
    **dict.fromkeys(("institution", "institution_noun", "legal_form", "firm"), 2),
    **dict.fromkeys(("homonym", "plural", "org", "unit", "lives", "place_label"), 1),
}
"""How strongly a word of each class suggests a fact."""
_SLOT_BITS = 20
# More mentions or a longer reach found few more facts on labelled pages, and cost time on all.
_WEIGHED, _READ = 24, 6
_OFFSETS = np.array([*range(-4, 0), *range(46)])
_NEARNESS = np.where(_OFFSETS < 12, 4, 1).astype(np.uint8)
_NEAR_SPAN, _PAST_CUE = 8, 7


class Stretch(NamedTuple):
    """A mention's first word, the word after it, and the word at which reading stops."""

    first: int
    end: int
    stop: int
    full: bool


def stretches(layout: Layout, mentions: Mentions) -> list[Stretch]:
    """The first mention in full and the most promising others, in the page's order."""
    if not mentions.named:
        return []
    spans = mentions.spans[:_WEIGHED]
    around = layout.tokens.terms.take(spans[:, 1:] + _OFFSETS, mode="clip")
    cues = _table().take(around >> np.uint32(32 - _SLOT_BITS)) * _NEARNESS
    firsts, ends = spans.T.tolist()
    full = set(mentions.full[:_WEIGHED].tolist())
    scored = []
    seen: set[bytes] = set()
    rows = zip(
        mentions.places.tolist(), firsts, ends, [*firsts[1:], layout.words], cues, strict=False
    )
    for place, first, end, following, row in rows:
        # What follows the next mention is read with that one.
        said = row.tobytes()[: 4 + max(following - end, 0)].rstrip(b"\0")
        is_full = place in full or not full
        score = sum(said) * (1 + is_full) + 1000 * (is_full and not seen)
        if (is_full or (seen and any(said[:16]))) and score and said not in seen:
            seen.add(said)
            reach = max(len(said) - 4 + _PAST_CUE, _NEAR_SPAN)
            stop = max(min(end + reach, following + 1, layout.words), end)
            scored.append((-score, Stretch(first, end, stop, is_full)))
    return sorted(stretch for _, stretch in sorted(scored)[:_READ])


@cache
def _table() -> NDArray[np.uint8]:
    table = np.zeros(1 << _SLOT_BITS, np.uint8)
    table[tokenise(" ".join(map(str, range(1000, 2100)))).terms >> (32 - _SLOT_BITS)] = 2
    for name, strength in sorted(_CUES.items(), key=lambda item: item[1]):
        # Of "editor-in-chief" only "editor" is a cue. Initials such as "b." are too common.
        words = (word.partition("-")[0] for word, of in lexicon().classes.items() if of == name)
        tokens = tokenise(" ".join(words))
        table[tokens.terms[tokens.ends - tokens.starts > 1] >> (32 - _SLOT_BITS)] = strength
    return table
