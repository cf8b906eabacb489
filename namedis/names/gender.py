"""Tell a woman's name from the genitive of a man's: Валентина Жарковина may be either."""

import re
from collections.abc import Iterable
from functools import lru_cache

from namedis.names.given import other_names
from namedis.names.grammar import Mention
from namedis.names.page_words import PageWords
from namedis.names.pattern import Reading
from namedis.names.sounds import word_closeness
from namedis.names.words import listed

_REACH = 20_000
"""Characters on either side of the first doubtful mention that are read."""
_FEMININE_VERB = re.compile(r"(?:, [^,.]{1,80},)?(?: [а-яіїє]+[ео])? [а-яіїє]+ла(?:сь|ся)?\b")
_SHE_SAID = re.compile(
    "(?:заяви|сказа|сообщи|отмети|добави|поясни|объясни|подчеркну|ответи|написа|уточни|повідоми"
    "|розпові|зазначи|дода|наголоси|відпові)ла"
)
"""Verbs that take no person as their object, so the name after one is its subject."""
_SHE = re.compile(r"\b(?:[Оо]на|[Вв]она)\b")
_HE = re.compile(r"\b(?:[Оо]н|[Вв]ін|[Ее]го|[Йй]ого)\b")
_OF_A_MAN = {"", "й", "ом", "ем", "єм", "ым", "им", "ові"}
_OF_A_WOMAN = {"ой", "ої", "ій", "ою", "ей", "єю"}


def may_be_a_woman(words: PageWords, reading: Reading, mention: Mention) -> bool:
    """Whether a mention of a man reads as a woman's name too."""
    if not mention.inflected or words.spelt(mention.given[-1])[-1] not in "ая":
        return False
    if reading.joined_given.endswith(("а", "я", "a")):
        return False
    endings = ("ова", "ева", "ина", "ко", "их")
    return words.spelt(mention.last).endswith(endings) and _has_feminine(reading.joined_given)


def is_a_woman(words: PageWords, reading: Reading, mentions: Iterable[Mention]) -> bool:
    """Whether the page's other cases of the name, or its verbs, show that it means a woman."""
    doubtful = [mention for mention in mentions if may_be_a_woman(words, reading, mention)]
    if not doubtful:
        return False
    start = words.starts[doubtful[0].first]
    text = words.text[max(start - _REACH, 0) : start + _REACH]
    given, surname = words.written(doubtful[0].given[-1]), words.written(doubtful[0].last)
    endings = set(re.findall(rf"\b{re.escape(given[:-1])}(\w*) {re.escape(surname[:-1])}", text))
    if surname[-1] in "аА":
        endings.update(re.findall(rf"\b{re.escape(surname[:-1])}(\w*)", text))
    if endings & _OF_A_MAN:
        return False
    about_her = len(_SHE.findall(text)) > len(_HE.findall(text))
    return bool(endings & _OF_A_WOMAN) or any(_acts(words, each, about_her) for each in doubtful)


def _acts(words: PageWords, mention: Mention, about_her: bool) -> bool:
    """Whether the name is the subject of a verb in the feminine."""
    before = words.written(mention.first - 1) if words.joined(mention.first - 1) else " "
    if _SHE_SAID.search(before):
        return True
    # After a feminine noun, as in "фирма Ивана Петрова получила", the verb is the noun's.
    subject = about_her or before[-1] not in "аяь"
    return subject and bool(_FEMININE_VERB.match(words.text, words.ends[mention.last]))


@lru_cache(maxsize=1024)
def _has_feminine(given: str) -> bool:
    names = listed("given_names", "with a feminine")
    spellings = (given, *other_names(given))
    return any(word_closeness(name, each) >= 0.9 for name in names for each in spellings)
