"""What one page says of its person, in a form that can be added up over a cluster.

A clue is the hashed key of a word or a claim, which a description either has or lacks. A `Note`
keeps its value, because it may also conflict with a description.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from namedis import claims
from namedis.claims import Claim, unpack_claims
from namedis.dates import years
from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.evidence.facts.spellings import initials, value_key
from namedis.evidence.features import MAX_CUES, Features
from namedis.names.comparison import spelling_key
from namedis.names.romanising import romanised
from namedis.places import country_code, find_place
from namedis.text.detection import ENGLISH
from namedis.text.tokens import tokenise
from namedis.watches.subjects import CRIME, LAW, SPORT, SUBJECTS, glossary

WORD, JOB, EMPLOYER, PLACE, EXACT, DISOWNED = 0, 1, 2, 3, 4, 7
"""The kinds of clue. A `WORD` only stands near the name; the next three are said of the person.
Any key `| DISOWNED` is the same word, said of somebody else."""
KINDS_OF_CLAIMS = {claims.OCCUPATION: JOB, claims.AFFILIATION: EMPLOYER, claims.PLACE: PLACE}
ARTICLE, WEB_PAGE = "article", "web page"
"""The values of the note `PAGE` for a document with a date, and for a long one without."""
PAGE, SUBJECT, COMPETITOR = "page", "subject", "competitor"
FORM, YEAR, CLOSENESS = "form", "year", "closeness"
"""The kinds of note, besides the kinds of claim."""

FULL = 100
"""The strength of a clue that is certain."""
_IN_PASSAGE, _CLOSE, _LEAST_CUE, _CUE_RANGE = 70, 45, 20, 20
_ELSEWHERE, _NAMED_PLACE = 22, 50
_CITY = 250_000
"""The name of a smaller town is too often a surname or a word to tell a country."""
_CONTEXTS = (50, 25, 15)
"""What a subject's word counts in the close window, the wide one and the whole text."""
_ENOUGH_SUBJECT = 250
"""A page whose subjects' words count less than this says that much less of its subject."""
_ROOT, _ENDING, _QUOTED_WORDS = 6, 3, 3
_KIND_BITS = 3
_Keys = TypeVar("_Keys", int, NDArray[np.int64])
_AT_ANY_AGE = ("coach", "manager", "director", "referee", "umpire", "golfer", "grandmaster")
"""The jobs in sport that outlast youth."""
_FORMER = re.compile(
    r"(?i)\b(?:former|retired|veteran|legend|ex\b|ehemalig|früher|ancien|anti[gq]|voormalig|oud-"
    r"|tidigare|eski\b|fost|by[łl]|býval|bivš|nekdan|бывш|экс|бивш|колишн|екс|πρώην)"
)


class Note(NamedTuple):
    """A value, how much it counts, and the page's words for it."""

    kind: str
    value: str
    weight: int
    quote: str


class Trace(NamedTuple):
    """One page's clues and notes, without their quotes."""

    keys: NDArray[np.int64]
    strengths: NDArray[np.uint8]
    notes: tuple[Claim, ...]

    @property
    def nbytes(self) -> int:
        return 500 + 9 * len(self.keys) + 100 * len(self.notes)


def trace(page: Features) -> Trace:
    """A list of namesakes leaves an empty trace, since nobody can tell whose its clues are."""
    # A long page may well open two passages with one person.
    if page.entries > (2 if len(page.cues) == MAX_CUES else 1):
        return Trace(np.zeros(0, np.int64), np.zeros(0, np.uint8), ())
    strongest = _unspelt(page) | dict.fromkeys(_passage_quotes(page), _IN_PASSAGE)
    said = unpack_claims(page.packed_facts)
    for kind, value, weight in sorted(said, key=lambda claim: claim.weight):
        strongest |= dict.fromkeys(keys_of_claim(kind, value, page.language), _strength(weight))
    keys = np.fromiter(strongest, np.int64, len(strongest))
    strengths = np.fromiter(strongest.values(), np.uint8, len(strongest))
    return Trace(keys, strengths, tuple(Claim(*note[:3]) for note in notes(page)))


def quotes(page: Features) -> dict[int, str]:
    """The page's words for those of its clues that come from its claims and its passage."""
    said = unpack_claims(page.packed_facts)
    claimed = {key: c.value for c in said for key in keys_of_claim(c.kind, c.value, page.language)}
    return _passage_quotes(page) | claimed


def notes(page: Features) -> Iterator[Note]:
    """A job is noted as its field of work. A doubtful job, employer or place is not noted.

    The `YEAR` is the earliest of the page's date, the person's death and, if the page says what
    their job was, the years in which it has them active.
    """
    undated = WEB_PAGE if len(page.cues) == MAX_CUES else ""
    yield Note(PAGE, ARTICLE if page.published else undated, FULL, "")
    said = unpack_claims(page.packed_facts)
    sure = [claim for claim in said if claim.weight >= claims.MIN_WEIGHT]
    for kind, value, weight in sure:
        job = lexicon().job_of(value) if kind == claims.OCCUPATION else None
        if kind in KINDS_OF_CLAIMS:
            yield Note(kind, job.field if job else ANY_FIELD, _strength(weight), value)
        competes = job and job.field == SPORT and job.meaning not in _AT_ANY_AGE
        if competes and page.published and not _FORMER.search(f"{page.excerpt} {page.passage}"):
            yield Note(COMPETITOR, "", _strength(weight), value)
    has_career = any(claim.kind == claims.OCCUPATION for claim in sure)
    dated = [page.published[:4]]
    for kind, value, weight in said:
        if kind in (claims.BORN, claims.DIED) or claims.register(value):
            yield Note(kind, value, weight, value)
        if kind == claims.OTHERS:
            yield Note(kind, "", weight, value)
        if kind == claims.DIED or (kind == claims.ACTIVE and has_career):
            dated.append(value[:4])
    if year := min(filter(None, dated), default=""):
        yield Note(YEAR, year, claims.CERTAIN, year)
    if page.form:
        yield Note(FORM, page.form, claims.CERTAIN, page.mention or page.form)
    if page.closeness:
        yield Note(CLOSENESS, f"{page.closeness:.2f}", claims.CERTAIN, "")
    yield from _subjects_and_countries(page)


def key(kind: int, text: str) -> int:
    """The key of a value that is compared whole."""
    return xxh32_intdigest(text.encode(errors="replace")) << _KIND_BITS | kind


def term_key(kind: int, term: int) -> int:
    """The key of a word, by its term."""
    return term << _KIND_BITS | kind


def kind_of(keys: _Keys) -> _Keys:
    return keys & (1 << _KIND_BITS) - 1


@lru_cache(maxsize=2**14)
def roots_of(word: str, language: str = "") -> tuple[str, ...]:
    """What a long word keeps in its other forms and scripts. A short one has no roots.

    In an English page a word may only lose an ending, since a microscope is not Microsoft. In other
    languages its start is enough. A description's word, which has no language, has both kinds.

    >>> def alike(given, found, language):
    ...     return not set(roots_of(given)).isdisjoint(roots_of(found, language))
    >>> alike("Gazprom", "Газпрома", "ru"), alike("Technology", "technologies", "en")
    (True, True)
    """
    letters = romanised(word).replace("c", "k")
    if len(letters) < _ROOT or not letters[:_ROOT].isalpha():
        return ()
    shortest = max(len(letters) - (_ENDING if language else _ENDING - 1), _ROOT)
    stems = tuple(f"={letters[:size]}" for size in range(shortest, len(letters) + 1))
    start = (f"~{letters[:_ROOT]}",)
    return stems if language == ENGLISH else start if language else start + stems


def words_in(text: str) -> list[tuple[str, int]]:
    """Each word of a text, with its term."""
    tokens = tokenise(text)
    spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), tokens.terms.tolist(), strict=True)
    return [(tokens.text[start:end], term) for start, end, term in spans]


@lru_cache(maxsize=2**12)
def keys_of_claim(kind: str, value: str, language: str = "") -> tuple[int, ...]:
    """The keys under which a page's claim is found."""
    if kind in (claims.IDENTIFIER, claims.EMAIL, claims.TELEPHONE):
        return (key(EXACT, value),)
    if kind == claims.ASSOCIATE:
        return (key(EXACT, spelling_key(value)),)
    if kind == claims.OTHERS:
        words = words_in(value)
        return tuple(each | DISOWNED for word in words for each in _keys_of_word(*word, language))
    if kind == claims.BORN:
        return tuple(key(EXACT, f"born {year}") for year in years(value))
    if kind not in KINDS_OF_CLAIMS:
        return ()
    code, words = KINDS_OF_CLAIMS[kind], words_in(value)
    keys = [key(code, value_key(kind, value))]
    keys += [term_key(code, term) for _, term in words]
    keys += [key(code, root) for word, _ in words for root in roots_of(word, language)]
    if code == JOB and (job := lexicon().job_of(value)):
        keys.append(key(JOB, job.meaning))
        # A surgeon is a kind of physician, but a job as widespread as a nurse's is its own.
        if job.meaning in lexicon().general or job.meaning not in lexicon().everyday:
            keys.append(key(JOB, f"any {job.field}"))
    if code == EMPLOYER:
        keys.append(key(EMPLOYER, initials(value)))
    if code == PLACE and (place := find_place(value)):
        keys.append(key(PLACE, place.name))
    return tuple(keys)


def _strength(weight: int) -> int:
    """A claim of the least weight that a profile shows is about as sure as a word of a passage."""
    return min(FULL, 20 + 10 * weight)


@lru_cache(maxsize=2**14)
def _keys_of_word(word: str, term: int, language: str) -> tuple[int, ...]:
    """A word's term and roots, and the job or the place that it names in any language."""
    job = lexicon().job(word.lower())
    place = find_place(word) if word[0].isupper() and not job else None
    meanings = (*roots_of(word, language), job and job.meaning, place and place.name)
    return (term_key(WORD, term), *(key(WORD, meaning) for meaning in meanings if meaning))


# A page is read for its clues and its notes, and a cluster's first pages for each of its alerts.
@lru_cache(maxsize=16)
def _passage(page: Features) -> list[tuple[str, int]]:
    return words_in(f"{page.excerpt} {page.passage}") if page.packed_bags[0] else []


@lru_cache(maxsize=16)
def _disowned(page: Features) -> set[int]:
    """The terms of what the page says of somebody else."""
    theirs = (c.value for c in unpack_claims(page.packed_facts) if c.kind == claims.OTHERS)
    return {term for value in theirs for _, term in words_in(value)}


def _passage_quotes(page: Features) -> dict[int, str]:
    disowned = _disowned(page)
    words = [each for each in _passage(page) if each[1] not in disowned]
    return {each: word for word, term in words for each in _keys_of_word(word, term, page.language)}


def _unspelt(page: Features) -> dict[int, int]:
    """The keys of the page's telling words and of those close to the name, with their strengths."""
    cues = page.cues
    keys = (cues["term"].astype(np.int64) << _KIND_BITS).tolist()
    strengths = (_LEAST_CUE + cues["weight"] * (_CUE_RANGE / 255)).astype(np.uint8).tolist()
    found = dict(zip(keys, strengths, strict=True))
    if page.packed_bags[0]:
        close = page.context(0).terms.astype(np.int64) << _KIND_BITS
        found |= dict.fromkeys(close.tolist(), _CLOSE)
    if page.published:
        # In an article the sentence decides whose a word is, and the next may be a stranger's.
        found = {each: min(strength, _ELSEWHERE) for each, strength in found.items()}
    for term in _disowned(page):
        found.pop(term_key(WORD, term), None)
    return found


def _subjects_and_countries(page: Features) -> Iterator[Note]:
    """A page's subjects share `FULL` between them. Each country may have as much."""
    listed, disowned = glossary(page.language), _disowned(page)
    weights: Counter[str] = Counter()
    words: dict[str, dict[str, None]] = {}
    for level, strength in enumerate(_CONTEXTS):
        for place in listed.places(page.context(level).terms) if page.packed_bags[level] else ():
            if not disowned or listed.terms[place] not in disowned:
                meaning = listed.meanings[place]
                meaning = CRIME if meaning == LAW and page.published else meaning
                weights[meaning] += strength
                words.setdefault(meaning, {})[listed.words[place]] = None
    for code, strength, name in _named_countries(page):
        if strength > weights[code]:
            weights[code], words[code] = strength, {name: None}
    scale = FULL / max(sum(weights[subject] for subject in SUBJECTS), _ENOUGH_SUBJECT)
    for meaning, weight in weights.items():
        quotes = list(words[meaning])[:_QUOTED_WORDS]
        if meaning in SUBJECTS:
            yield Note(SUBJECT, meaning, int(weight * scale), " … ".join(quotes))
        else:
            yield Note(claims.COUNTRY, meaning, min(weight, FULL), quotes[0])


def _named_countries(page: Features) -> Iterator[tuple[str, int, str]]:
    """Each country that the page's claims and proper names tell of, how surely, and the words."""
    for kind, value, weight in unpack_claims(page.packed_facts):
        if kind == claims.COUNTRY:
            yield value, _strength(weight), value
        elif kind == claims.PLACE and (place := find_place(value)):
            yield place.country, _strength(weight), value
    others = _disowned(page) | {term for _, term in words_in(page.mention)}
    names = dict.fromkeys(filter(None, page.phrases), _NAMED_PLACE)
    names |= {word: _IN_PASSAGE for word, term in _passage(page) if term not in others}
    for name, strength in names.items():
        if name[0].isupper() and (code := _country_of(name)):
            yield code, strength, name


@lru_cache(maxsize=2**14)
def _country_of(name: str) -> str:
    """The country that a proper name is, or is a large part of."""
    if name in ("US", "UK", "UAE"):
        return country_code(name)
    place = find_place(name)
    return place.country if place and not 0 < place.population < _CITY else ""
