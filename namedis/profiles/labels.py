"""A caption that tells a stranger who a cluster is: its leading facts, or a quoted headline."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from namedis.claims import AFFILIATION, BORN, COUNTRY, DIED, OCCUPATION, PLACE
from namedis.dates import years
from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.evidence.facts.spellings import value_key
from namedis.evidence.passages import shortened
from namedis.pages.layout import TITLE_BAR
from namedis.places import country_name
from namedis.profiles.votes import Fact, Votes

_SHOWN = (OCCUPATION, AFFILIATION, PLACE, COUNTRY, DIED)
_NOTHING_KNOWN = "only a name"
_VAGUE, _POST, _PART, _CALLING = range(1, 5)
"""How much a title tells: "star", "director", "winger" or "minister", and "cellist"."""
_FULLER = 4
"""A fuller title is shown in place of a part of it that up to this many times more pages give."""
_STRAY = 10
"""A value is left out if it has a tenth of the occupation's pages."""
_SEVERAL, _MANY = 8, 20
"""From so many pages on, two and then three must give a value, or it may be a namesake's."""
_QUOTED, _LEAD, _SENTENCE = 100, 35, 40
"""In characters: a quotation, the part of it before the name, and the shortest sentence."""
_WORD = re.compile(r"[^\W\d_]{2,}")


class Quotable(NamedTuple):
    """The parts of a page's `Features` from which a label may quote."""

    title: str
    excerpt: str
    mention: str
    site: str


def label(facts: Mapping[str, Sequence[Fact]], votes: Votes, quotation: Callable[[], str]) -> str:
    """The leading occupation, employer, place and years, and a quotation if they tell too little.

    A cluster may hold a namesake's page, and a person may have had several posts. So an employer
    or a place goes with an occupation only if a page gives them together, or many pages give it.
    """
    fewest = 1 + (votes.pages >= _SEVERAL) + (votes.pages >= _MANY)
    born = facts[BORN][0].value if BORN in facts else ""
    facts = {
        kind: [each for each in facts.get(kind, ()) if each.documents >= fewest] for kind in _SHOWN
    }
    jobs = facts[OCCUPATION]
    job, pages = _occupation(jobs) if jobs else "", max([0, *(each.documents for each in jobs)])
    titles = [(OCCUPATION, each.value) for each in jobs if _words(job) <= _words(each.value)]

    def leading(kind: str, least: float = 0) -> Fact:
        for fact in facts[kind]:
            many = not job or fact.documents >= max(pages / 3, 2)
            paired = (votes.together(title, (kind, fact.value)) for title in titles)
            if fact.documents >= max(pages / _STRAY, least) and (many or any(paired)):
                return fact
        return Fact("", 0, "")

    body = leading(AFFILIATION)
    employer = "" if body.value in job else _fullest(body, facts[AFFILIATION])
    # After an employer, a place reads as the employer's, so it needs nearly as many pages.
    place = leading(PLACE, body.documents * 2 / 3).value
    worth, country = _worth(job), leading(COUNTRY).value
    # A calling alone tells enough if it has several words, or if one page is all there is.
    tells = employer or place or (worth == _CALLING and (" " in job or votes.pages == 1))
    if job and country and not (employer or place):
        place, tells = (
            country_name(country),
            worth > _POST or value_key(OCCUPATION, job) == "president",
        )
    place = "" if place.partition(",")[0] in job + employer else place
    job = lexicon().written_out(job) if employer or worth > _VAGUE else ""
    life = _life(born, facts[DIED][0].value if facts[DIED] else "")
    caption = f"{', '.join(filter(None, (job, employer, place)))} {life}".strip()
    if job and (tells or life):
        return caption
    if not (quoted := quotation()):
        return caption or _NOTHING_KNOWN
    return f"{quoted} {life}".strip() if caption == life else f"{caption}: {quoted}"


def headline(pages: Sequence[Quotable], terms: Sequence[str]) -> str:
    """The most telling title or sentence in quotation marks, or "". Of equals, the first is taken.

    `terms` are the cluster's most telling words.
    """
    best, most = "", -math.inf
    for text, words, merit in chain.from_iterable(map(_quotations, pages)):
        if (merit := merit + min(len(words.intersection(terms)), 3)) > most:
            best, most = f"“{text}”", merit
    return best


def is_sentence(excerpt: str) -> bool:
    """Whether an excerpt is whole prose, unlike a search engine's snippet or a table's cells."""
    whole = excerpt.endswith(".") and "..." not in excerpt and " · " not in excerpt
    return whole and len(excerpt) >= _SENTENCE


@lru_cache(maxsize=128)
def _quotations(page: Quotable) -> list[tuple[str, frozenset[str], float]]:
    """The title without the site's name, and the excerpt from shortly before the person's.

    Each comes with its words and its merit. A good one names the person early, and is no list.
    """
    host, parts = page.site.replace("-", ""), TITLE_BAR.split(page.title)
    own = [part for part in parts if not host or "".join(part.lower().split())[:12] not in host]
    title, excerpt, place = " – ".join(own or parts), page.excerpt, page.excerpt.find(page.mention)
    if len(excerpt) > _QUOTED and place > _LEAD:
        excerpt = "…" + excerpt[excerpt.find(" ", min(place - _LEAD, len(excerpt) - _QUOTED)) + 1 :]
    name, found = _words(page.mention), []
    for whole in (title, excerpt):
        words = _words(text := shortened(whole, _QUOTED))
        if not (pieces := text.split()) or (words <= name and whole != title):
            continue
        reads = 2 if whole == title else min(6 * sum(map(str.islower, pieces)) / len(pieces), 3)
        named = reads >= 1 and not name.isdisjoint(words) and len(words - name) >= 3
        merit = 4 * named + reads + 2 * (pieces[0].lower() in name)
        merit += not lexicon().jobs.keys().isdisjoint(words - name)
        merit -= (text[0] == "…") + (text[-1] == "…") / 2 + text.count(",") / 2
        found.append((text, words - name, merit - 2 * (" · " in text or "..." in text)))
    return found


@lru_cache(maxsize=1024)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower()))


def _occupation(values: Sequence[Fact]) -> str:
    """A calling says more than a post, and "home affairs spokesman" more than "spokesman"."""

    def support(fact: Fact) -> int:
        # One page's word is not preferred to what several say.
        lone = fact.documents == 1 and values[0].documents > 2
        pages = sum(each.documents for each in values if _words(fact.value) <= _words(each.value))
        return 0 if lone else _worth(fact.value) * pages

    return _fullest(max(values, key=support), values) if values[1:] else values[0].value


def _fullest(fact: Fact, values: Sequence[Fact]) -> str:
    """For a value of one word, a longer one that holds it, if enough pages give that."""
    least = max(fact.documents / _FULLER, min(fact.documents, 2))
    fuller = (each for each in values if each.documents >= least and " " not in fact.value)
    return next((each for each in fuller if _words(fact.value) < _words(each.value)), fact).value


def _worth(occupation: str) -> int:
    groups, job = lexicon().groups, lexicon().job_of(occupation)
    if job is None or " " in occupation:
        return _CALLING
    if job.word in groups["vague"] or job.field == ANY_FIELD:
        return _VAGUE if job.word in groups["vague"] else _POST
    partial = job.meaning in groups["offices"] or job.meaning in groups["occasional"]
    return _PART if partial or job.field == "sport" else _CALLING


def _life(born: str, died: str) -> str:
    if born and died:
        return f"({_year(born)}–{_year(died)})"
    return f"(born {_year(born)})" if born else f"(died {_year(died)})" if died else ""


def _year(date: str) -> str:
    first, last = years(date)
    return str(first) if first == last else f"c. {(first + last) // 2}"
