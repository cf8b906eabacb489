"""Drop the blocks whose words show them to be furniture, however they are marked up."""

import re
from bisect import bisect
from itertools import compress, groupby, pairwise

from namedis.pages.markup import LINK_RUN
from namedis.pages.page import BLOCK
from namedis.pages.phrases import Phrase, find_phrases, has_proper_name, listed, plain, unquoted
from namedis.text.sentences import sentence_ends

MAX_SEARCHED = 200_000
"""Characters of a body that are searched for notices and menus."""
_MAX_SUSPECTS = 1_000
_LONGEST_NOTICE = 700
_REACH = 200
"""Characters from a topic to the appeal that goes with it."""
_CHARACTERS_PER_PHRASE = 70
"""A notice has a listed phrase at least this often. Prose on the same topic has fewer."""
_CHARACTERS_PER_LABEL = 100
_TEASER_OPENING = re.compile(r"(?:^|[\f\v\n])(\W{0,3})\Z")
_TEASER = re.compile(
    r" ?(?:[:：>»|–—]+ ?[^\s:][^\f\v\n]{0,200}"
    r"|[:：]?\f[^\f\v]{1,200}(?:\v[^\f\v]{1,200})+"
    r"|[:：] ?[\f\v\n][^\f\v\n]{0,200}[^\f\v\n.。])(?=[\f\v\n]|\Z)"
)
"""After a label: the rest of its line, a run of links, or one more line that is no sentence."""


def without_notices(body: str) -> str:
    """The body without notices about cookies, subscriptions or scripts, menus and teasers.

    >>> without_notices("We use cookies to improve your experience.\\fAna Ruiz bakes cookies.")
    'Ana Ruiz bakes cookies.'
    """
    text = plain(body[:MAX_SEARCHED])
    found = find_phrases(text, ("notices", "topics", "teasers"), overlapping=False)[:_MAX_SUSPECTS]
    suspects = [
        start
        for kind, _, start in found
        if kind == "notices" or (kind == "topics" and _has_appeal(text, start))
    ]
    edits = dict.fromkeys([*_menus(text), *_teasers(text, found)], "")
    for start, end in _blocks_at(text, suspects):
        if (left := _own_sentences(body[start:end])) != body[start:end]:
            edits.setdefault((start, end), left)
    kept, place = [], 0
    for (start, end), left in sorted(edits.items()):
        kept += [body[place:start], left] if start >= place else []
        place = max(place, end + (not left))
    return "".join([*kept, body[place:]]).replace(LINK_RUN, BLOCK).strip()


def has_notice(text: str) -> bool:
    """Whether a site says outright in the text that it uses cookies, needs scripts or the like."""
    return bool(find_phrases(plain(text[:MAX_SEARCHED]), ("notices",)))


def _has_appeal(text: str, place: int) -> bool:
    return bool(find_phrases(text[max(place - _REACH, 0) : place + _REACH], ("appeals",)))


def _own_sentences(block: str) -> str:
    """What is left of a block without the site's words to its visitors."""
    text = unquoted(plain(block))
    phrases = find_phrases(text)
    if not _is_notice(phrases, 0):
        return block
    ends = [*sentence_ends(block), len(block)]
    said: list[list[Phrase]] = [[] for _ in ends]
    for phrase in phrases:
        said[bisect(ends, phrase.start)].append(phrase)
    sentences = [block[start:end] for start, end in pairwise([0, *ends])]
    if _is_notice(phrases, len(block)):
        own = [_is_news(*pair) for pair in zip(sentences, said, strict=True)]
    else:
        own = _outside_notices(sentences, said)
    return "".join(compress(sentences, own)).rstrip()


def _is_notice(phrases: list[Phrase], length: int) -> bool:
    kinds, distinct = {one.kind for one in phrases}, {one.text for one in phrases}
    addressed = "notices" in kinds or {"topics", "appeals"} <= kinds
    return addressed and length <= _CHARACTERS_PER_PHRASE * len(distinct)


def _is_news(sentence: str, phrases: list[Phrase]) -> bool:
    return all(one.kind == "topics" for one in phrases) and has_proper_name(sentence)


def _outside_notices(sentences: list[str], said: list[list[Phrase]]) -> list[bool]:
    """In a long block, a notice is a run of sentences that all have listed phrases."""
    own = []
    for _, run in groupby(zip(sentences, said, strict=True), lambda pair: bool(pair[1])):
        pairs = list(run)
        phrases = [phrase for _, some in pairs for phrase in some]
        # Prose has a topic and an appeal by chance, so half the usual length is allowed.
        notice = _is_notice(phrases, 2 * sum(len(sentence) for sentence, _ in pairs))
        own += [not notice or _is_news(*pair) for pair in pairs]
    return own


def _blocks_at(text: str, places: list[int]) -> list[tuple[int, int]]:
    """The block that holds each of the places or, of a long one, the sentences around it."""
    text, spans, end = text.replace(LINK_RUN, BLOCK) + BLOCK, [], 0
    for place in places:
        if place >= end:
            start, end = max(text.rfind(BLOCK, end, place) + 1, end), text.find(BLOCK, place)
            before = text.rfind(". ", start, max(place - _LONGEST_NOTICE, 0))
            after = text.find(". ", place + _LONGEST_NOTICE, end)
            end = after + 1 if after >= 0 else end
            spans.append((before + 2 if before >= 0 else start, end))
    return spans


def _teasers(text: str, phrases: list[Phrase]) -> list[tuple[int, int]]:
    """The headlines of other articles: after "Read more:" in its block, or as links below it."""
    spans = []
    for kind, label, start in phrases:
        opening = (
            _TEASER_OPENING.search(text, max(start - 4, 0), start) if kind == "teasers" else None
        )
        if opening and (teaser := _TEASER.match(text, start + len(label))):
            spans.append((opening.start(1), teaser.end()))
    return spans


def _menus(text: str) -> list[tuple[int, int]]:
    """The runs of short links, or of items between bars, that have labels such as "Home"."""
    spans, end, labels = [], 0, listed("menu")
    runs = text.replace(" | ", LINK_RUN * 3) + BLOCK
    while (place := runs.find(LINK_RUN, end)) >= 0:
        start, end = runs.rfind(BLOCK, 0, place) + 1, runs.find(BLOCK, place)
        items = set(runs[start:end].split(LINK_RUN))
        known = len(labels & items)
        if known > 1 and end - start <= min(25 * len(items), _CHARACTERS_PER_LABEL * known):
            spans.append((start, end))
    return spans
