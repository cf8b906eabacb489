"""The tagged words round the mentions of a name, which are all that is searched for facts."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice, takewhile
from typing import NamedTuple

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from namedis.evidence.facts.grammar import grammar
from namedis.evidence.facts.lexicon import lexicon
from namedis.evidence.facts.tags import Tagger, is_unspaced, tagger
from namedis.names.finder import Mentions
from namedis.pages.layout import Layout
from namedis.pages.page import BLOCK, Page
from namedis.text.folding import lowered
from namedis.text.possessive import compile_possessive
from namedis.text.tokens import term_hash, word_hashes

_LABEL, _JOB, _YEAR, _AGE = 4, 3, 2, 1
_CUES = {
    **dict.fromkeys(("born", "died", "job_label", "org_label", "register"), _LABEL),
    **dict.fromkeys(("job", "oblique", "institution", "institution_noun", "legal_form"), _JOB),
    **dict.fromkeys(("homonym", "plural", "org", "firm", "unit", "lives", "place_label"), 1),
    **dict.fromkeys(("works", "runs"), 1),
}
"""How strongly a word of each class suggests a fact. A label does so even far from the name."""
_PRONOUN, _GIVEN_NAME, _RELATIVE, _OBJECT, _THE, _FORMER = range(8, 14)
_ROLES = {"he": _PRONOUN, "self": _PRONOUN, "relative": _RELATIVE, "of": _OBJECT, "by": _OBJECT}
"""The codes of words that are no cue, but tell whom a later sentence is about."""
_STRENGTHS = bytes(code * (code <= _LABEL) for code in range(256))
_REFERRING = re.compile(b"[%c-%c]|%c(?=[%c%c])" % (_PRONOUN, _RELATIVE, _THE, _AGE, _FORMER))
_SLOT_BITS = 19
_SHIFT = np.uint32(32 - _SLOT_BITS)
# More mentions or a longer reach found few more facts on labelled pages, and cost time on all.
_WEIGHED, _READ, _PRONOUNS, _LEAST = 24, 5, 3, 2
_BEFORE, _LEAD, _NEAR, _SENTENCE, _FAR, _PAST_CUE, _REFERENCE = 9, 4, 10, 18, 46, 7, 250
_JUST_NAMED = 80
"""In tokens."""
_MAX_CHARACTERS = 700
_SURELY_ENGLISH = 60
"""A shorter text is taken for English whenever nothing tells its language."""
_PROFILE_TITLE = compile_possessive(r"(?:(?:(?! [-–—|] ).)++ [-–—] ){2}(?:(?! [-–—|] ).)++ \| .+")
"""A title such as "Name - Role - Employer | Site", whose second bar means "at"."""
_CASE_ENDING = re.compile(r"(?:[aeuyi]|[oe]m|[oe]y|o[vw]i)$")


class Window(NamedTuple):
    """Words and their tags. The whole mention is the one word at `at`."""

    words: list[str]
    tags: str
    tagger: Tagger
    at: int
    place: int
    """Of the mention's first token in the page."""
    full: bool
    """The mention has the given name."""
    pronoun: str = ""
    """What stands for the name, if anything: "She", "I", the given name alone, or "The"."""


_Stretch = tuple[int, int, int, bool]
"""A mention's first token, the one after it, the one at which reading stops, and `Window.full`."""


def windows(
    layout: Layout, mentions: Mentions, page: Page, name: str, strangers: Sequence[int] = ()
) -> Iterator[Window]:
    """The most promising mentions, and then the pronouns that stand for the person.

    `strangers` are the places at which other people are named, in order.
    """
    if not mentions.named:
        return
    unsure = layout.language == "en" and layout.words < _SURELY_ENGLISH
    tags = tagger("" if unsure else layout.language)
    cues = _Cues(layout, mentions, tags)
    tokens, lines = layout.tokens, not page.has_blocks
    for stretch in cues.stretches():
        if window := _at_mention(layout, mentions, page, tags, stretch, name):
            yield window
    for place in islice(cues.pronouns(strangers), _PRONOUNS):
        stop = min(place + _SENTENCE, layout.words)
        start = int(tokens.ends[place])
        end = min(int(tokens.ends[stop - 1]) + 1, start + _MAX_CHARACTERS)
        words = [BLOCK, "", *tags.words(tokens.text, start, end, lines)]
        tagged = tags[BLOCK] + tags.tags["name"][0] + tags.tag(words[2:])
        yield Window(
            words, tagged, tags, 1, place, False, tokens.text[tokens.starts[place] : start]
        )


def _at_mention(
    layout: Layout, mentions: Mentions, page: Page, tags: Tagger, stretch: _Stretch, name: str
) -> Window | None:
    (first, end, stop, full), lines = stretch, not page.has_blocks
    text, starts, ends = layout.tokens.text, layout.tokens.starts.data, layout.tokens.ends.data
    start, finish = starts[first], _finish(text, starts[first], ends[end - 1], mentions)
    if text[finish] == "-" and text[finish + 1].isupper():
        return None
    lead = max(first - _BEFORE, 0)
    opening = max(starts[lead], start - _MAX_CHARACTERS)
    closing = min(ends[stop - 1] + 2, finish + _MAX_CHARACTERS, *starts[stop : stop + 1])
    before = [BLOCK] * (not lead) + tags.words(text, opening, start, lines)
    after = tags.words(text, finish, closing, lines)
    if (written := text[start:finish]) not in mentions.written and end - first > 1:
        inside = tags.words(text, start, finish)
        titles = _titles(inside, mentions, tags)
        before, written = before + titles, " ".join(inside[len(titles) :])
        after = [*filter(_tells_a_job, inside[len(titles) + 2 :]), *after]
    while before and tags[before[-1]] in tags.tags["honorific"]:
        before.pop()
    if not layout.blocks[first] and _PROFILE_TITLE.fullmatch(page.title[:_MAX_CHARACTERS]):
        for bar in [place for place, word in enumerate(after) if word == BLOCK][1:2]:
            after[bar] = "at"
    tagged = tags.tag(before) + tags.tags["name"][0] + tags.tag(after)
    window = Window([*before, "", *after], tagged, tags, len(before), first, full)
    if tags.declined:
        tagged = _in_agreement(window, _is_declined(written, name))
    turn = grammar().values["turn"].search(tagged)
    return window._replace(tags=tagged[: turn.end()] if turn else tagged)


class _Cues:
    """What the hashes of a page's tokens suggest, which costs far less to learn than their tags."""

    def __init__(self, layout: Layout, mentions: Mentions, tags: Tagger) -> None:
        self._layout, self._mentions, self._tagger = layout, mentions, tags
        self._spans: list[list[int]] = mentions.spans[:_WEIGHED].tolist()
        self._following = [*(first for first, _ in self._spans[1:]), layout.words]
        terms = layout.tokens.terms[: min(self._spans[-1][1] + _REFERENCE, layout.words)]
        codes = _cue_table(self._tagger.language).take(terms >> _SHIFT)
        if mentions.written:
            codes[terms == term_hash(lowered(mentions.written[0].partition(" ")[0]))] = _GIVEN_NAME
        self._codes = codes.tobytes()
        self._strengths = self._codes.translate(_STRENGTHS)

    def stretches(self) -> list[_Stretch]:
        """The first mention in full and the most promising others, in the page's order."""
        cues, places = self._strengths, self._mentions.places[:_WEIGHED].tolist()
        full = set(self._mentions.full[:_WEIGHED].tolist() or places)
        prose = self._layout.prose.data
        scored: dict[bytes, tuple[int, _Stretch]] = {}
        for place, (first, end), limit in zip(places, self._spans, self._following, strict=True):
            # What follows the next mention is read with that one.
            after = cues[end : min(end + _FAR, limit)].rstrip(b"\0")
            near = cues[max(first - _LEAD, 0) : end] + after[:_NEAR]
            is_full, labels = place in full, after.count(_LABEL)
            score = sum(near) + sum(cues[max(first - 1, 0) : first]) + sum(after[:1])
            if is_full:
                # A name in a list, with no cue near it, has nothing to be read.
                leads = not scored and (after or score or prose[place])
                score = 2 * (score + sum(after[_NEAR:]) // 4 + labels) + 100 * bool(leads)
            if score >= _LEAST and (is_full or scored):
                reach = max(after.rfind(_LABEL) + 1, len(after[:_SENTENCE].rstrip(b"\0")))
                reach = max(reach + _PAST_CUE, 0 if scored else _NEAR + _LEAD)
                stop = max(min(end + reach, limit + 1, self._layout.words), end)
                scored.setdefault(near + after, (-score, (first, end, stop, is_full)))
        return sorted(stretch for _, stretch in sorted(scored.values())[:_READ])

    def pronouns(self, strangers: Sequence[int]) -> Iterator[int]:
        """The pronouns with a cue after them, up to where somebody else comes into the text."""
        codes = self._codes
        for (first, end), limit in zip(self._spans, self._following, strict=True):
            if first and codes[first - 1] == _OBJECT:
                continue
            at = bisect_left(strangers, end)
            limit = min(limit, end + _REFERENCE, *strangers[at : at + 1])
            for found in _REFERRING.finditer(codes, end, limit):
                if (code := found[0][0]) == _RELATIVE:
                    break
                place = found.start()
                cued = any(self._strengths[place + 1 : place + _NEAR])
                # "The former banker" may be anybody who was just named, or "the minister" she met.
                unsure = code == _THE and (
                    (at and strangers[at - 1] > first - _JUST_NAMED)
                    or (_JOB in codes[end:place] and self._layout.joined[end - 1])
                )
                if cued and not unsure and self._is_subject(place, code):
                    yield place

    def _is_subject(self, place: int, code: int) -> bool:
        """Whether a pronoun or a given name opens a clause, and is not the start of a name."""
        tokens, tags = self._layout.tokens, self._tagger.tags
        if self._layout.capital[place + 1] or self._layout.joined[place - 1]:
            return False
        word = tokens.text[tokens.starts[place] : tokens.ends[place]]
        if code == _THE:
            return word == "The" and tokens.text[tokens.starts[place] - 2] != ":"
        return code == _GIVEN_NAME or self._tagger[word] in tags["he"] + tags["self"]


@cache
def _cue_table(language: str) -> NDArray[np.uint8]:
    words = lexicon().words_of(language).classes
    if language != "en":
        words = lexicon().classes | words
    # Of "editor-in-chief" only "editor" is a cue. Initials such as "b." are too common.
    cues = {re.split("[-.]", word)[0]: _CUES[of] for word, of in words.items() if of in _CUES}
    cues = {word[:2] if is_unspaced(word) else word: n for word, n in cues.items() if word[1:]}
    own = lexicon().words_of(language or "en").classes
    cues |= {word: _ROLES[of] for word, of in own.items() if of in _ROLES and word.isalpha()}
    if language in ("en", ""):
        cues |= dict.fromkeys(lexicon().groups["somebody"], _RELATIVE)
        cues |= {"the": _THE, "former": _FORMER}
    cues |= dict.fromkeys(map(str, range(1000, 2100)), _YEAR)
    cues |= dict.fromkeys(map(str, range(16, 100)), _AGE)
    table = np.zeros(1 << _SLOT_BITS, np.uint8)
    table[word_hashes(list(cues)) >> _SHIFT] = list(cues.values())
    return table


def _finish(text: str, start: int, end: int, mentions: Mentions) -> int:
    """Where a mention's characters end: after the stop of "Jr.", or inside an unspaced word."""
    written = mentions.written[0] if mentions.written else ""
    if written and is_unspaced(text[start]) and text.startswith(written, start):
        return start + len(written)
    return end + (
        (text[end] == "." and text[end - 3 : end].lower() in (" jr", " sr"))
        or text[end - 2 : end + 1 : 2] in (" .", "..")
    )


def _titles(mention: list[str], mentions: Mentions, tags: Tagger) -> list[str]:
    """The titles that a mention opens with, since "Senator" is a fact too."""

    def is_title(word: str) -> bool:
        titular = grammar().values["title"].match(tags[word])
        return bool(titular) and not any(name.startswith(word) for name in mentions.written)

    return list(takewhile(is_title, mention[:-1]))


def _tells_a_job(suffix: str) -> bool:
    known = lexicon()
    return bool(known.credential(suffix)) or (suffix.isupper() and suffix.lower() in known.jobs)


def _is_declined(mention: str, name: str) -> bool:
    """Whether a mention's first word ends as another case does, and no word of the name does.

    >>> _is_declined("Анны Ивановой", "anna ivanova"), _is_declined("Сергей Шойгу", "sergey shoigu")
    (True, False)
    """

    def ending(word: str) -> str:
        found = _CASE_ENDING.search(anyascii(word).lower().replace("j", "i"))
        return found[0].replace("y", "i")[-2 if found[0][-1] == "m" else -1 :] if found else ""

    first = mention.partition(" ")[0]
    same = [word for word in name.split() if anyascii(word)[:1] == anyascii(first)[:1].lower()]
    return bool(ending(first)) and ending(first) not in map(ending, same or name.split())


def _in_agreement(window: Window, declined: bool) -> str:
    """The tags with only those jobs that are in the name's own case, in a language that has cases.

    In "адвокат Анны" the lawyer is Anna's, and in "советник президента Иван" Ivan is the adviser.
    Where both are declined, a job that serves somebody, or follows another job, is not taken.
    """
    tags, serving = window.tagger, lexicon().groups["serving"]
    job, oblique, other = tags.tags["job"], tags.tags["oblique"], tags.tags["word"]
    undeclined = lexicon().source(tags.language).get("undeclined", "").split()
    result = list(window.tags)
    for place, (word, tag) in enumerate(zip(window.words, window.tags, strict=True)):
        if tag in oblique:
            result[place] = tag = (job if declined else other)[oblique.index(tag)]
        if declined and tag in job:
            base = tags.job_word(word).lower()
            meaning = lexicon().job(base)
            plain = base == word.lower() and base not in undeclined
            governed = place > 0 and window.tags[place - 1] in job + oblique
            unsure = governed or (meaning and meaning.meaning in serving)
            if plain or (place < window.at and unsure):
                result[place] = tags.tags["relative"][0]
    return "".join(result)
