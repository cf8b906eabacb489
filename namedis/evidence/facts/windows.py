"""The tagged words round the mentions of a name, which are all that is searched for facts."""

import re
from collections.abc import Iterator
from functools import cache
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
from namedis.text.possessive import compile_possessive
from namedis.text.tokens import word_hashes

_LABEL, _YEAR, _AGE = 4, 2, 1
_CUES = {
    **dict.fromkeys(("born", "died", "job_label", "org_label", "register"), _LABEL),
    **dict.fromkeys(("job", "oblique", "institution", "institution_noun", "legal_form"), 3),
    **dict.fromkeys(("homonym", "plural", "org", "firm", "unit", "lives", "place_label"), 1),
}
"""How strongly a word of each class suggests a fact. A label does so even far from the name."""
_SLOT_BITS = 20
_SHIFT = np.uint32(32 - _SLOT_BITS)
# More mentions or a longer reach found few more facts on labelled pages, and cost time on all.
_WEIGHED, _READ, _LEAST = 24, 6, 2
_BEFORE, _LEAD, _NEAR, _SENTENCE, _FAR, _PAST_CUE = 10, 4, 10, 24, 46, 8
"""In tokens."""
_MAX_CHARACTERS = 700
_SURELY_ENGLISH = 60
"""A shorter text is taken for English whenever nothing tells its language."""
_PROFILE_TITLE = compile_possessive(r"(?:(?:(?! [-–—|] ).)++ [-–—] ){2}(?:(?! [-–—|] ).)++ \| .+")
"""A title such as "Name - Role - Employer | Site"."""
_TITLES = ("honorific", "job", "homonym", "oblique", "modifier", "grade")
_CASE_ENDING = re.compile(r"(?:[aeuyi]|[oe]m|[oe]y|o[vw]i)$")


class Window(NamedTuple):
    """Words and their tags. The whole mention is the one word at `at`."""

    words: list[str]
    tags: str
    at: int
    place: int
    """Of the mention's first token in the page."""
    full: bool
    """The mention has the given name."""


def page_tagger(layout: Layout) -> Tagger:
    unsure = layout.language == "en" and layout.words < _SURELY_ENGLISH
    return tagger("" if unsure else layout.language)


def windows(layout: Layout, mentions: Mentions, page: Page, name: str) -> Iterator[Window]:
    """The first mention in full and the most promising others, in the page's order."""
    tokens, tags, lines = layout.tokens, page_tagger(layout), not page.has_blocks
    text, starts, ends = tokens.text, tokens.starts.data, tokens.ends.data
    given = mentions.written[0].partition(" ")[0] if mentions.written else ""
    for first, end, stop, full in _stretches(layout, mentions, tags.language):
        start, finish = starts[first], _finish(text, starts[first], ends[end - 1], mentions)
        if text[finish] == "-" and text[finish + 1].isupper():
            continue
        lead = max(first - _BEFORE, 0)
        while starts[lead] < start - _MAX_CHARACTERS:
            lead += 1
        while stop > end and ends[stop - 1] > finish + _MAX_CHARACTERS:
            stop -= 1
        closing = max(min(starts[stop] if stop < len(starts) else 0, ends[stop - 1] + 3), finish)
        closing = closing if stop < len(starts) else ends[stop - 1] + 2
        before = [BLOCK] * (not lead) + tags.words(tokens, lead, first, starts[lead], start, lines)
        after = tags.words(tokens, end, stop, finish, closing, lines)
        if (written := text[start:finish]) not in mentions.written:
            inside = tags.words(tokens, first, end, start, finish)
            titles = _titles(inside, mentions, tags)
            before, written = before + titles, " ".join(inside[len(titles) :])
            after = [word for word in inside[2:] if lexicon().credential(word)] + after
        while before and tags[before[-1]] in tags.tags["honorific"]:
            before.pop()
        if not layout.blocks[first] and _PROFILE_TITLE.fullmatch(page.title[:_MAX_CHARACTERS]):
            _join_employer(after)
        tagged = tags.tag(before) + tags.tags["name"][0] + tags.tag(_with_pronouns(after, given))
        window = Window([*before, "", *after], tagged, len(before), first, full)
        if "obliques" in lexicon().source(tags.language):
            window = _in_agreement(window, _is_declined(written, name), tags)
        if story := grammar().values["story"].search(window.tags):
            window = window._replace(tags=window.tags[: story.end()])
        yield window


def _stretches(
    layout: Layout, mentions: Mentions, language: str
) -> list[tuple[int, int, int, bool]]:
    """For each mention to read: its first token, the one after it, where to stop, and if in full.

    They are chosen by the hashes of the words near them, which costs far less than tagging.
    """
    if not mentions.named:
        return []
    spans, places = mentions.spans[:_WEIGHED].tolist(), mentions.places[:_WEIGHED].tolist()
    full = set(mentions.full[:_WEIGHED].tolist() or places)
    following = [*(first for first, _ in spans[1:]), layout.words]
    terms, table = layout.tokens.terms[: spans[-1][1] + _FAR], _cue_table(language)
    cues = table.take(terms >> _SHIFT).tobytes()
    scored: dict[bytes, tuple[int, tuple[int, int, int, bool]]] = {}
    for place, (first, end), next_first in zip(places, spans, following, strict=True):
        # What follows the next mention is read with that one.
        after = cues[end : min(end + _FAR, next_first)].rstrip(b"\0")
        near = cues[max(first - _LEAD, 0) : end] + after[:_NEAR]
        is_full, labels = place in full, after.count(_LABEL)
        score = sum(near) + sum(cues[max(first - 1, 0) : first]) + sum(after[:1])
        if is_full:
            score = 2 * (score + sum(after[_NEAR:]) // 4 + labels) + 100 * (not scored)
        if score >= _LEAST and (is_full or scored):
            reach = len(after) if labels or not scored else len(after[:_SENTENCE].rstrip(b"\0"))
            reach = max(reach + _PAST_CUE, _NEAR + _LEAD)
            stop = max(min(end + reach, next_first + 1, layout.words), end)
            scored.setdefault(near + after, (-score, (first, end, stop, is_full)))
    return sorted(stretch for _, stretch in sorted(scored.values())[:_READ])


@cache
def _cue_table(language: str) -> NDArray[np.uint8]:
    words = lexicon().words_of(language).classes
    if language != "en":
        words = lexicon().classes | words
    # Of "editor-in-chief" only "editor" is a cue. Initials such as "b." are too common.
    cues = {re.split("[-.]", word)[0]: _CUES[of] for word, of in words.items() if of in _CUES}
    cues |= dict.fromkeys(map(str, range(1000, 2100)), _YEAR)
    cues |= dict.fromkeys(map(str, range(16, 100)), _AGE)
    cues = {word[:2] if is_unspaced(word) else word: n for word, n in cues.items() if word[1:]}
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
    wanted, titles = "".join(tags.tags[name] for name in _TITLES), []
    for word in mention[:-1]:
        if tags[word] not in wanted or any(name.startswith(word) for name in mentions.written):
            break
        titles.append(word)
    return titles


def _join_employer(words: list[str]) -> None:
    """Read the bar between a title's second and third parts as "at"."""
    for place in [place for place, word in enumerate(words) if word == BLOCK][1:2]:
        words[place] = "at"


def _with_pronouns(words: list[str], given: str) -> list[str]:
    """A given name that goes on alone, as in "Ilka is a cellist", serves as a pronoun."""
    if given not in words:
        return words
    pairs = zip(words, [*words[1:], "X"], strict=True)
    return ["He" if word == given and after.islower() else word for word, after in pairs]


def _is_declined(mention: str, name: str) -> bool:
    """Whether a mention's first word ends as another case does, and no word of the name does.

    >>> _is_declined("Анны Ивановой", "anna ivanova"), _is_declined("Сергей Шойгу", "sergey shoigu")
    (True, False)
    """

    def ending(word: str) -> str:
        found = _CASE_ENDING.search(anyascii(word).lower().replace("j", "i"))
        return found[0].replace("y", "i")[-2 if found[0][-1] == "m" else -1 :] if found else ""

    written = ending(mention.partition(" ")[0])
    return bool(written) and written not in map(ending, name.split())


def _in_agreement(window: Window, declined: bool, tags: Tagger) -> Window:
    """Keep the jobs that are in the name's own case, in a language that has cases.

    In "адвокат Анны" the lawyer is Anna's, and in "советник президента Иван" Ivan is the adviser.
    Where both are declined, a job that serves somebody may be either, and is not taken.
    """
    job, oblique, other = tags.tags["job"], tags.tags["oblique"], tags.tags["word"]
    undeclined = lexicon().source(tags.language).get("undeclined", "").split()
    result = list(window.tags)
    for place, (word, tag) in enumerate(zip(window.words, window.tags, strict=True)):
        if tag in oblique:
            result[place] = tag = (job if declined else other)[oblique.index(tag)]
        if declined and place < window.at and tag in job:
            base = tags.job_word(word).lower()
            meaning = lexicon().job(base)
            plain = base == word.lower() and base not in undeclined
            if plain or (meaning and meaning.meaning in lexicon().serving):
                result[place] = tags.tags["relative"][0]
    return window._replace(tags="".join(result))
