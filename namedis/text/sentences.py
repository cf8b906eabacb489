"""Where sentences end."""

import re
from collections.abc import Iterator
from itertools import pairwise

_BOUNDARY = re.compile(r"""[.!?…\f\v。！？।؟](?:(?<=[.!?…])["”’»)]?\s+(?![\d(\s])|(?<![.!?…]))""")
_ABBREVIATIONS = frozenset(
    """mr mrs ms mx dr drs prof hon rev revd fr gen col maj capt lt sgt adm gov sen rep jr sr esq
    st mt ft no vs co corp inc ltd bros dept univ approx abt ca ed ph
    jan feb aug sept oct nov dec
    mme mlle sra srta dra dott sig avv ing dipl mag med dhr mevr mgr inż doc hab ul im św tzw np
    bzw geb gest nr str проф акад ген им ул св дж""".split()  # noqa: SIM905
)
"""After these a sentence usually goes on, though a capital follows."""
_LONGEST_ABBREVIATION = 8


def sentence_ends(text: str, start: int = 0, end: int | None = None) -> Iterator[int]:
    """The offset after each sentence that ends in a span of the text. A block's end is one too.

    >>> list(sentence_ends("Dr. M. Novak left. She is 54.\\fIce"))
    [19, 30]
    """
    for boundary in _BOUNDARY.finditer(text, start, len(text) if end is None else end):
        mark, after = boundary[0], boundary.end()
        if (
            len(mark) == 1
            or "\f" in mark
            or "\v" in mark
            or (
                not text[after : after + 1].islower()
                and not _is_abbreviated(text, boundary.start())
            )
        ):
            yield after


def sentences(text: str) -> list[str]:
    """The text cut into sentences, each with the space that follows it.

    >>> sentences("Ice melts. Why? 冰川融化。是的")
    ['Ice melts. ', 'Why? ', '冰川融化。', '是的']
    """
    bounds = dict.fromkeys([0, *sentence_ends(text), len(text)])
    return [text[start:end] for start, end in pairwise(bounds)]


def sentence_around(text: str, offset: int, before: int, after: int) -> tuple[int, int]:
    """The span of the sentence that holds an offset, cut at so many characters on each side."""
    earliest, latest = max(offset - before, 0), min(offset + after, len(text))
    earliest = max(earliest, text.rfind("\f", earliest, offset) + 1)
    start = max(sentence_ends(text, earliest, offset + 1), default=earliest)
    return min(start, offset), next(sentence_ends(text, offset, latest), latest)


def _is_abbreviated(text: str, mark: int) -> bool:
    """Whether the mark is the full stop of an initial or an abbreviation."""
    if text[mark] != ".":
        return False
    before = text[max(mark - _LONGEST_ABBREVIATION, 0) : mark + 1].split()[-1]
    word = before[:-1].lstrip("(").rpartition(".")[2]
    return (len(word) == 1 and word.isalpha()) or word.lower() in _ABBREVIATIONS
