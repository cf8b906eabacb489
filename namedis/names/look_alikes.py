"""Words that spell a name and yet do not mention its bearer.

They may be ordinary words, a street or a prize, the father in a child's name, or a woman's name
that is also a man's genitive, as Валентина Жарковина is.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from namedis.names.coincidence import is_coincidence, rarity_of
from namedis.names.distance import word_closeness
from namedis.names.given import is_arabic, is_given_name, other_names
from namedis.names.name_words import Surname
from namedis.names.page_words import COMMA, HYPHEN, UNCOMMON, Mention, PageWords
from namedis.names.pattern import Reading
from namedis.names.romanising import script_of
from namedis.names.spelling import spelling
from namedis.names.words import CHILD_OF, TITLES, listed
from namedis.text.lexicon import STOP, UNLISTED

_DOUBTFUL = 0.75
"""Under this closeness, random Arabic words give nine hits for each true pair of spellings."""
_MOST_TITLES = 4
_NAMED_BEFORE, _NAMED_BETWEEN, _NAMED_AFTER = (
    frozenset(map(spelling, listed("titles", f"named after, {where}")))
    for where in ("before", "between", "after")
)
_IN_A_STREET = TITLES | {"de", "du", "del", "do", "docteur", "doutor"}
_SON_OF = ("bin", "ibn", "bint", "binti", "بن", "ابن", "بنت")
_REACH = 20_000
"""Characters on either side of the first doubtful mention that are read."""
_FEMININE_VERB = re.compile(
    r"(?:, [^,.]{1,80},)?(?: [а-яіїє]+[ео])? [а-яіїє]+(?:ла(?:сь|ся)?|[ае]на)\b"
)
_SHE_SAID = re.compile(
    "(?:заяви|сказа|сообщи|отмети|добави|поясни|объясни|подчеркну|ответи|написа|уточни|повідоми"
    "|розпові|зазначи|дода|наголоси|відпові)ла"
)
"""Verbs that take no person as their object, so the name after one is its subject."""
_SHE = re.compile(r"\b(?:[Оо]на|[Вв]она)\b")
_HE = re.compile(r"\b(?:[Оо]н|[Вв]ін|[Ее]го|[Йй]ого)\b")
_OF_A_MAN = {"", "й", "ом", "ем", "єм", "ым", "им", "ові"}
_OF_A_WOMAN = {"ой", "ої", "ій", "ою", "ей", "єю"}


def are_plain_words(
    words: PageWords, reading: Reading, given: range, surname: Surname, closeness: float
) -> bool:
    """Whether the two are ordinary words: "the mark price", or any in a script with no capitals."""
    places = (given.start, surname.last)
    if not words.has_case(surname.last):
        whole = words.run_together(surname.first, surname.last + 1)
        return is_coincidence(
            words.run_together(given.start, given.stop), whole, closeness, reading.known
        )
    if not any(words.written(p).islower() and words.gap(p - 1) != HYPHEN for p in places):
        return False
    rarities = [words.rarities[place] for place in places]
    ordinary = STOP in rarities or max(rarities) < UNCOMMON
    return closeness < 1 or (ordinary and not words.is_lower_case)


def is_by_chance(words: PageWords, mention: Mention) -> bool:
    """Whether a doubtful form is made of ordinary words, in a script with no capitals."""
    ends = map(words.written, (mention.first, mention.last))
    return mention.closeness < _DOUBTFUL and max(map(rarity_of, ends)) < UNLISTED


def is_father(words: PageWords, reading: Reading, given: int) -> bool:
    """Whether the name is the end of a child's: Ali bin Hasan al-Ubaidi, Ali Hasan al-Ubaidi."""
    if not words.joined(given - 1):
        return False
    before = words.spelt(given - 1)
    if before in _SON_OF or before in CHILD_OF or words.is_child_of(given - 1):
        return True
    if before in listed("given_names", "often left out") or before in ("said", "محمد"):
        return False
    if before.isascii():
        return reading.romanised and is_arabic(before) and words.is_proper(given - 1)
    # An adjective or an office before a name has the article, which few given names have.
    unlisted = reading.romanised and rarity_of(before) == UNLISTED and "ال" not in before[:3]
    known = is_given_name(before) and before not in ("علي", "امين", "امير", "الله")
    return script_of(before) == "arabic" and (known or unlisted)


def are_two_entries(words: PageWords, given: int, first: int, last: int) -> bool:
    """Whether "Ruiz, Maria" ends one line of a list, and "Novak, Ivo" opens the next."""
    if "\n" not in words.text[words.ends[given] : words.starts[first]]:
        return False
    return words.gap(given - 1) == words.gap(last) == COMMA and words.is_proper(given - 1)


def is_named_after(words: PageWords, first: int, last: int) -> bool:
    """Whether the words are the name of a street, a building or a prize."""
    return _has_head_after(words, last) or _has_head_before(words, first)


def _has_head_after(words: PageWords, last: int) -> bool:
    """Sarah Jones Road, Sarah Jones High School."""
    if last + 1 >= words.count or words.between(last) not in (" ", "-"):
        return False
    for place in range(last + 1, last + 2 + 2 * (words.spelt(last + 1) in _NAMED_BETWEEN)):
        if not (words.joined(place - 1) and words.text[words.starts[place]].isupper()):
            return False
        if (word := words.spelt(place)) in _NAMED_AFTER:
            # "Sarah Jones University of Ulm" has lost a comma.
            goes_on = words.joined(place) and words.spelt(place + 1) in ("of", "to")
            return not (goes_on and word in ("university", "college", "school", "way"))
    return False


def _has_head_before(words: PageWords, first: int) -> bool:
    """Avenida João Silva, ul. Prof. Jana Nowaka."""
    before = first - 1
    while before > max(first - _MOST_TITLES, 0) and words.spelt(before) in _IN_A_STREET:
        before -= 1
    if before < 0 or words.between(before) not in (" ", ". ", "."):
        return False
    word = words.spelt(before)
    if word == "via":
        return words.layout.language == "it" or (before > 0 and words.spelt(before - 1) == "in")
    # The short ones are ordinary words without a full stop, and the others end a sentence with it.
    shortened = len(word) < 3 or word in ("вул", "avda")
    return word in _NAMED_BEFORE and words.dotted(before) == shortened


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
