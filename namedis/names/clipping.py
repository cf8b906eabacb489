"""Cut a long page down to its start and the passages about a name."""

from dataclasses import replace

from namedis.names.normal import normalise_name
from namedis.names.parts import name_words
from namedis.pages.page import BLOCK, Page

MAX_BODY = 40_000
"""Characters of a body that are read. Of the rest, only passages around the name are."""
_PASSAGES = 8
_LOOKS = 5_000
_PASSAGE_REACH = 1_000


def clip(page: Page, name: str) -> Page:
    """The page with no more of its body than is read for this name."""
    return replace(page, body=_clipped(page.body, name)) if len(page.body) > MAX_BODY else page


def _clipped(body: str, name: str) -> str:
    if len(body) > MAX_BODY:
        body = BLOCK.join(filter(None, map(str.strip, body.split(BLOCK))))
    if len(body) <= MAX_BODY:
        return body
    rest = body[MAX_BODY - _PASSAGE_REACH :]
    return BLOCK.join([body[:MAX_BODY], *_passages(rest, name)])


def _passages(text: str, name: str) -> list[str]:
    """The text around the name in a long list, where its entry is all that matters."""
    # "İ" alone grows when lowered, which would shift every position after it.
    lowered = text.replace("İ", "i").lower()
    words = name_words(normalise_name(name)) or ("",)
    ends = [_as_written(word, name, lowered) for word in (words[0], words[-1])]
    rarer, other = sorted(ends, key=lowered.count)
    passages: list[str] = []
    place = lowered.find(rarer)
    for _ in range(_LOOKS):
        if place < 0 or len(passages) == _PASSAGES:
            break
        if other in lowered[max(place - 40, 0) : place + 40]:
            passages.append(text[max(place - _PASSAGE_REACH, 0) : place + _PASSAGE_REACH])
            place += _PASSAGE_REACH
        place = lowered.find(rarer, place + 1)
    return passages


def _as_written(word: str, name: str, text: str) -> str:
    """A word of the normalised name, with its accents if the name and the text both have them."""
    written = (part.strip('",').lower() for part in name.split())
    return next((part for part in written if normalise_name(part) == word and part in text), word)
