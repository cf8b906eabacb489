"""Drop the blocks whose words show them to be furniture, however they are marked up."""

from namedis.pages.markup import LINK_RUN
from namedis.pages.page import BLOCK
from namedis.pages.phrases import find_phrases, listed, plain, unquoted

MAX_SEARCHED = 200_000
"""Characters of a body that are searched for notices and menus."""
_LONGEST_NOTICE = 1_500
_CHARACTERS_PER_PHRASE = 70
"""A notice has a listed phrase at least this often. Prose on the same topic has fewer."""
_CHARACTERS_PER_LABEL = 100


def without_notices(body: str) -> str:
    """The body without notices about cookies, subscriptions or scripts, and without menus.

    >>> without_notices("We use cookies to improve your experience.\\fAna Ruiz bakes cookies.")
    'Ana Ruiz bakes cookies.'
    """
    text = plain(body[:MAX_SEARCHED])
    suspects = [phrase.start for phrase in find_phrases(text, ("notices", "topics"))]
    spans = [span for span in _blocks_at(text, suspects) if is_notice(text[slice(*span)])]
    if LINK_RUN in text or "|" in text:
        spans += _menus(text)
    kept, place = [], 0
    for start, end in sorted(spans):
        kept.append(body[place:start])
        place = max(place, end + 1)
    return "".join([*kept, body[place:]]).replace(LINK_RUN, BLOCK).strip()


def is_notice(block: str) -> bool:
    """Whether a block of `plain` text is a site's notice to its visitors."""
    if len(block) > _LONGEST_NOTICE:
        return False
    phrases = {(kind, text) for kind, text, _ in find_phrases(unquoted(block))}
    kinds = {kind for kind, _ in phrases}
    if "notices" not in kinds and not {"topics", "appeals"} <= kinds:
        return False
    return len(block) <= _CHARACTERS_PER_PHRASE * len(phrases)


def _blocks_at(text: str, places: list[int]) -> list[tuple[int, int]]:
    """The start and end of each block that holds one of the places."""
    text, spans, end = text.replace(LINK_RUN, BLOCK) + BLOCK, [], 0
    for place in places:
        if place >= end:
            start, end = text.rfind(BLOCK, 0, place) + 1, text.find(BLOCK, place)
            spans.append((start, end))
    return spans


def _menus(text: str) -> list[tuple[int, int]]:
    """The runs of short links, or of items between bars, that have labels such as "Home"."""
    spans, start, labels = [], 0, listed("menu")
    for block in text.split(BLOCK):
        if LINK_RUN in block or " | " in block:
            items = block.replace(" | ", LINK_RUN).split(LINK_RUN)
            known = len(labels.intersection(items))
            if known > 1 and len(block) <= min(25 * len(items), _CHARACTERS_PER_LABEL * known):
                spans.append((start, start + len(block)))
        start += len(block) + 1
    return spans
