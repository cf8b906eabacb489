"""Find the words of Chinese, Japanese, Korean and Thai, which spaces do not mark.

Of all the ways to cut a run of characters into listed words, the likeliest under their
frequencies is taken. Characters that are left over, as those of most names are, form one word.
A long word in Chinese characters also counts as its head, so that 洛阳市 matches 洛阳.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis.text.characters import DIGIT, classify, code_points
from namedis.text.dictionary import dictionary
from namedis.text.lexicon import FURNITURE, STOP, UNLISTED
from namedis.text.tokens import span_hashes
from namedis.text.wordlists import simplified

_LONGEST = {"zh": 7, "ja": 8, "ko": 5, "th": 12}
"""The characters of the longest word that is looked for."""
UNSPACED_LANGUAGES = _LONGEST.keys()
_UNKNOWN_CHARACTER = 200
"""The rarity of a character that no listed word accounts for."""
_RARE_HIRAGANA = 125
_CHINESE = range(0x3400, 0xA000)
_HIRAGANA = range(0x3040, 0x30A0)
_KATAKANA = range(0x30A0, 0x3100)


class Words(NamedTuple):
    """Spans of a text, in order."""

    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    terms: NDArray[np.uint32]
    rarities: NDArray[np.uint8]

    def at(self, chosen: NDArray[np.intp | np.bool_]) -> "Words":
        return Words(
            self.starts[chosen], self.ends[chosen], self.terms[chosen], self.rarities[chosen]
        )


def segment(text: str, inside: NDArray[np.bool_], language: str) -> list[Words]:
    """The words among the characters that are marked `inside`, and the heads of the long ones.

    The text's first and last characters must not be marked. A traditional Chinese word gets the
    term of its simplified form.
    """
    known, (*_, kinds, values) = dictionary(language), classify(text.translate(simplified()))
    starts, ends = _candidates(inside, _LONGEST[language])
    terms = span_hashes(values, starts, ends)
    costs = known.stem_rarities.get(terms, _UNKNOWN_CHARACTER)
    possible = (costs < _UNKNOWN_CHARACTER) | (ends - starts == 1)
    starts, ends, terms, ranks = starts[possible], ends[possible], terms[possible], inside.cumsum()
    path = np.array(_cheapest(ranks[starts - 1], ranks[ends - 1], costs[possible]))
    listed = Words(starts, ends, terms, known.rarities(terms, terms))
    codes = code_points(text)[starts]
    # Hiragana spells the grammar of a Japanese sentence.
    listed.rarities[_in(codes, _HIRAGANA) & (listed.rarities < _RARE_HIRAGANA)] = STOP
    # A character after a number is its unit, and no piece of a name.
    pieces = (ends - starts <= 1 + 2 * _in(codes, _KATAKANA)) & (kinds[starts - 1] != DIGIT)
    pieces &= listed.rarities > FURNITURE
    words = _with_pieces_joined(listed.at(path), pieces[path], values)
    return [words, _heads(listed, path[_in(codes[path], _CHINESE)])]


def _heads(listed: Words, chosen: NDArray[np.intp]) -> Words:
    """The longest listed beginning of each chosen word, if that is the commoner of the two."""
    lengths, rarities = listed.ends - listed.starts, listed.rarities
    long = chosen[lengths[chosen] > 2]
    # The candidates of one start come shortest first.
    return listed.at(long[(lengths[long - 1] > 1) & (rarities[long - 1] < rarities[long])] - 1)


def _candidates(
    inside: NDArray[np.bool_], longest: int
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Every span that stays within one run of characters, in order of its start."""
    places, gaps = inside.nonzero()[0], (~inside).nonzero()[0]
    room = gaps[gaps.searchsorted(places)] - places
    rows, extra = (np.arange(longest) < room[:, None]).nonzero()
    return places[rows], places[rows] + extra + 1


def _cheapest(
    starts: NDArray[np.intp], ends: NDArray[np.intp], costs: NDArray[np.uint32]
) -> list[int]:
    """The indexes of the spans that cover every position at the least total cost (Viterbi)."""
    size, origins = int(ends[-1]), starts.tolist()
    totals, lasts = [0] + [1 << 62] * size, [0] * (size + 1)
    for index, (start, end, cost) in enumerate(
        zip(origins, ends.tolist(), costs.tolist(), strict=True)
    ):
        if (total := totals[start] + cost) < totals[end]:
            totals[end], lasts[end] = total, index
    path = []
    while size:
        path.append(lasts[size])
        size = origins[lasts[size]]
    return path[::-1]


def _with_pieces_joined(
    words: Words, pieces: NDArray[np.bool_], values: NDArray[np.uint32]
) -> Words:
    """Make each run of pieces one unlisted word."""
    continues = pieces[1:] & pieces[:-1] & (words.starts[1:] == words.ends[:-1])
    firsts, lasts = np.append(True, ~continues), np.append(~continues, True)
    starts, ends = words.starts[firsts], words.ends[lasts]
    rarities = np.where(lasts[firsts], words.rarities[firsts], np.uint8(UNLISTED))
    return Words(starts, ends, span_hashes(values, starts, ends), rarities)


def _in(codes: NDArray[np.intp], block: range) -> NDArray[np.bool_]:
    return (codes >= block.start) & (codes < block.stop)
