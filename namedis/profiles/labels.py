"""A caption that tells a stranger who a cluster is: its leading facts, or a quoted headline."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

from namedis.claims import AFFILIATION, BORN, COUNTRY, DIED, OCCUPATION, PLACE
from namedis.dates import years
from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.evidence.features import Features
from namedis.evidence.passages import shortened
from namedis.pages.layout import TITLE_BAR
from namedis.places import country_name
from namedis.profiles.votes import Fact

_NOTHING_KNOWN = "only a name"
_STRAY = 10
"""An employer or a country is left out if this many times more pages give the occupation."""
_CALLING = 3
"""A calling is shown in place of a post that up to this many times more pages give."""
_QUOTED, _LEAD = 100, 35
"""In characters: a quotation, and the part of it before the name."""
_TELLING_WORDS, _SENTENCE = 3, 40
_WORD = re.compile(r"[^\W\d_]{2,}")


def label(facts: Mapping[str, Sequence[Fact]], quotation: str) -> str:
    """The leading occupation, employer, place and years.

    A place alone or years alone tell too little, so there the quotation stands in.

    >>> said = {"occupation": "composer", "born": "1921-05-03", "died": "1990"}
    >>> label({kind: [Fact(value, 1, "a")] for kind, value in said.items()}, "")
    'composer (1921–1990)'
    """
    first = _leading(facts)
    who = [_occupation(facts[OCCUPATION])] if OCCUPATION in facts else []
    who += [first[AFFILIATION]] if AFFILIATION in first else []
    life = _life(first.get(BORN, ""), first.get(DIED, ""))
    if not (who or (life and PLACE in first)):
        return life if life and quotation == _NOTHING_KNOWN else f"{quotation} {life}".strip()
    if PLACE in first and first[PLACE].partition(",")[0] not in "".join(who):
        who.append(first[PLACE])
    elif COUNTRY in first and OCCUPATION in first and len(who) == 1:
        who.append(country_name(first[COUNTRY]))
    return f"{', '.join(who)} {life}".strip()


def headline(pages: Sequence[Features]) -> str:
    """A title or a sentence in quotation marks. Of equally good ones, the first is taken.

    Best is a title that names the person, then a whole sentence that does, then any other title.
    """
    titled = ""
    for page in pages:
        title, name = _own_title(page), set(_WORD.findall(page.mention.lower()))
        words = _WORD.findall(title.lower())
        if sum(word not in name for word in words) >= _TELLING_WORDS or not page.excerpt:
            if not name.isdisjoint(words):
                return _quoted(title)
            titled = titled or title
    naming = (page for page in pages if page.mention and page.mention in page.excerpt)
    sentences = (_from_the_name(page) for page in naming if is_sentence(page.excerpt))
    others = chain([titled], map(_from_the_name, pages), (page.title for page in pages))
    text = next(filter(None, chain(sentences, others)), "")
    return _quoted(text) if text else _NOTHING_KNOWN


def is_sentence(excerpt: str) -> bool:
    """Whether an excerpt is whole prose, unlike a search engine's snippet or a table's cells."""
    whole = excerpt.endswith(".") and "..." not in excerpt and " · " not in excerpt
    return whole and len(excerpt) >= _SENTENCE


def _leading(facts: Mapping[str, Sequence[Fact]]) -> dict[str, str]:
    """The first value of each kind, unless so few pages give it that it may be a namesake's."""
    pages = {kind: values[0].documents for kind, values in facts.items()}
    least = {
        AFFILIATION: pages.get(OCCUPATION, 0) / _STRAY,
        COUNTRY: pages.get(OCCUPATION, 0) / _STRAY,
        # After an employer, a place reads as the employer's.
        PLACE: min(pages.get(AFFILIATION, 0), 2),
    }
    return {kind: facts[kind][0].value for kind in pages if pages[kind] >= least.get(kind, 0)}


def _own_title(page: Features) -> str:
    """A title without the parts that are only the site's name."""
    host = page.site.replace("-", "")
    parts = TITLE_BAR.split(page.title)
    own = [part for part in parts if not host or "".join(part.lower().split())[:12] not in host]
    return " – ".join(own)


def _from_the_name(page: Features) -> str:
    """The excerpt, from shortly before the name if it is too long to quote whole."""
    text = page.excerpt
    if not set(_WORD.findall(text.lower())) - set(_WORD.findall(page.mention.lower())):
        return ""
    place = text.find(page.mention)
    if len(text) <= _QUOTED or place < _QUOTED - _LEAD:
        return text
    return "…" + text[text.find(" ", min(place - _LEAD, len(text) - _QUOTED)) + 1 :]


def _quoted(text: str) -> str:
    return f"“{shortened(text, _QUOTED)}”"


def _occupation(values: Sequence[Fact]) -> str:
    """A calling says more than a bare post such as "director", unless far fewer pages give it."""
    least = values[0].documents / _CALLING
    callings = [fact for fact in values if fact.documents >= least and not _is_post(fact.value)]
    best = max(callings, key=lambda fact: fact.documents, default=values[0])
    return lexicon().written_out(best.value)


def _is_post(occupation: str) -> bool:
    job = lexicon().job_of(occupation)
    bare = job is not None and " " not in occupation and job.meaning not in lexicon().general
    return bare and job is not None and job.field == ANY_FIELD


def _life(born: str, died: str) -> str:
    if born and died:
        return f"({_year(born)}–{_year(died)})"
    return f"(born {_year(born)})" if born else f"(died {_year(died)})" if died else ""


def _year(date: str) -> str:
    first, last = years(date)
    return str(first) if first == last else f"c. {(first + last) // 2}"
