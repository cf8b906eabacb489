"""Choose the mentions near which a fact may stand, from the page's word hashes alone."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.evidence.facts.lexicon import lexicon
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.text.tokens import tokenise

_LABEL = 4
_CUES = {
    **dict.fromkeys(("born", "died", "job_label", "org_label", "register"), _LABEL),
    **dict.fromkeys(("job", "institution", "institution_noun", "legal_form"), 3),
    **dict.fromkeys(("homonym", "plural", "org", "firm", "unit", "lives", "place_label"), 1),
}
"""How strongly a word of each class suggests a fact. A label does so even far from the name."""
_YEAR = 2
_SLOT_BITS = 18
_SHIFT = np.uint32(32 - _SLOT_BITS)
# More mentions or a longer reach found few more facts on labelled pages, and cost time on all.
_WEIGHED, _READ, _LEAST = 24, 6, 2
_LEAD, _NEAR, _SENTENCE, _FAR, _PAST_CUE = 4, 10, 24, 46, 7
"""In words."""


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
    spans, places = mentions.spans[:_WEIGHED].tolist(), mentions.places[:_WEIGHED].tolist()
    full = set(mentions.full[:_WEIGHED].tolist() or places)
    following = [*(first for first, _ in spans[1:]), layout.words]
    cues = _table().take(layout.tokens.terms[: spans[-1][1] + _FAR] >> _SHIFT).tobytes()
    scored: dict[bytes, tuple[int, Stretch]] = {}
    for place, (first, end), next_first in zip(places, spans, following, strict=True):
        # What follows the next mention is read with that one.
        after = cues[end : min(end + _FAR, next_first)].rstrip(b"\0")
        near = cues[max(first - _LEAD, 0) : end] + after[:_NEAR]
        is_full, labels = place in full, after.count(_LABEL)
        score = sum(near) + sum(cues[max(first - 1, 0) : first])
        if is_full:
            score = 2 * (score + sum(after[_NEAR:]) // 4 + labels) + 100 * (not scored)
        if score >= _LEAST and (is_full or scored):
            reach = len(after) if labels or not scored else len(after[:_SENTENCE].rstrip(b"\0"))
            stop = max(min(end + reach + _PAST_CUE, next_first + 1, layout.words), end)
            scored.setdefault(near + after, (-score, Stretch(first, end, stop, is_full)))
    return sorted(stretch for _, stretch in sorted(scored.values())[:_READ])


@cache
def _table() -> NDArray[np.uint8]:
    table = np.zeros(1 << _SLOT_BITS, np.uint8)
    table[tokenise(" ".join(map(str, range(1000, 2100)))).terms >> _SHIFT] = _YEAR
    for name, strength in sorted(_CUES.items(), key=lambda item: item[1]):
        # Of "editor-in-chief" only "editor" is a cue. Initials such as "b." are too common.
        words = (word.partition("-")[0] for word, of in lexicon().classes.items() if of == name)
        tokens = tokenise(" ".join(words))
        table[tokens.terms[tokens.ends - tokens.starts > 1] >> _SHIFT] = strength
    return table
