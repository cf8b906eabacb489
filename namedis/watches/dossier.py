"""What pages say of their person, as numbered clues that can be added up and looked up at once.

A `Trace` holds the clues of one page, and a `Dossier` the sum of any number of traces. The sums
are whole numbers, so a dossier is the same in whatever order its pages came and went.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh32_intdigest

from namedis import claims
from namedis.claims import Claim, unpack_claims
from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.evidence.facts.spellings import initials, value_key
from namedis.evidence.features import MAX_CUES, Features
from namedis.names.comparison import spelling_key
from namedis.places import country_code, find_place
from namedis.text.romanising import romanised
from namedis.text.tokens import pair_terms, tokenise
from namedis.watches.subjects import CRIME, LAW, SUBJECTS, glossary, subject_of

WORD, JOB, EMPLOYER, PLACE, COUNTRY, EXACT = KINDS = range(6)
"""The kinds of clue. A `WORD` only stands near the name; the next three are said of the person."""
FORM, YEAR, CLOSENESS = "form", "year", "closeness"
"""What a trace notes besides dates and identifiers."""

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
_CHANCE = 0.35
"""Among n pages a word stands near the name by chance about n to this power times as often."""
_RIVALS = 6
"""A claim counts in full if it has one part in so many of the claims of its kind."""
_ROOT = 6
_KIND_BITS = 3
_KINDS_OF_CLAIMS = {claims.OCCUPATION: JOB, claims.AFFILIATION: EMPLOYER, claims.PLACE: PLACE}


class Clue(NamedTuple):
    """A key, how surely a page gives it, and the page's words for it."""

    key: int
    strength: int
    quote: str


class Trace(NamedTuple):
    """One page's clues."""

    keys: NDArray[np.int64]
    """In rising order."""
    strengths: NDArray[np.uint8]
    totals: NDArray[np.int32]
    """The strength of each of `KINDS`, then of each of `SUBJECTS`, then of each of `fields()`."""
    notes: tuple[Claim, ...]

    @property
    def nbytes(self) -> int:
        return 700 + 9 * len(self.keys) + 150 * len(self.notes)

    def strength(self, keys: NDArray[np.int64]) -> NDArray[np.integer]:
        """How surely this page gives each key."""
        return _looked_up(keys, self.keys, self.strengths)


class Dossier:
    """The summed traces of a cluster, or the trace of one page."""

    def __init__(self, traces: Iterable[Trace] = ()) -> None:
        self._keys, self._sums = np.zeros(1, np.int64), np.ones(1, np.int32)
        self._totals = np.zeros(len(KINDS) + len(SUBJECTS) + len(fields()), np.int64)
        self._notes: Counter[tuple[str, str]] = Counter()
        self.change(list(traces), [])

    @property
    def nbytes(self) -> int:
        return 900 + 12 * len(self._keys) + 150 * len(self._notes)

    def change(self, added: list[Trace], removed: list[Trace]) -> None:
        """Count some pages, and stop counting others."""
        signed = [*((each, 1) for each in added), *((each, -1) for each in removed)]
        keys = np.concatenate([self._keys, *(each.keys for each, _ in signed)])
        sums = np.concatenate([self._sums, *(np.int32(s) * each.strengths for each, s in signed)])
        order = keys.argsort(kind="stable")
        keys = keys[order]
        firsts = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))
        sums = np.add.reduceat(sums[order], firsts, dtype=np.int32)
        self._keys, self._sums = keys[firsts[sums > 0]], sums[sums > 0]
        for each, sign in signed:
            self._totals += sign * each.totals
            for kind, value, weight in each.notes:
                self._notes[kind, value] += sign * weight
        if removed:
            self._notes = +self._notes
        totals = self._totals / FULL
        self.totals = totals[: len(KINDS)]
        """For `WORD` the number of pages, and for the other kinds the number of certain claims."""
        self.subjects = totals[len(KINDS) : len(KINDS) + len(SUBJECTS)]
        self.fields = totals[len(KINDS) + len(SUBJECTS) :]
        field = fields()[self.fields.argmax()] if self.fields.any() else ""
        self.calling = subject_of(field) or field
        """The broad field of the jobs that the pages state most, if they state any."""
        divisors = np.maximum(self.totals / _RIVALS, 1)
        divisors[[WORD, COUNTRY]], divisors[EXACT] = max(totals[WORD], 1) ** _CHANCE, 1
        self._units = (1 / FULL / divisors).astype(np.float32)

    def strength(self, keys: NDArray[np.int64]) -> NDArray[np.float32]:
        """How surely the pages give each key, from 0 to 1."""
        sums = _looked_up(keys, self._keys, self._sums)
        found: NDArray[np.float32] = np.minimum(sums * self._units[kind_of(keys)], 1)
        return found

    def prevalence(self, keys: NDArray[np.int64]) -> NDArray[np.float32]:
        """As `strength`, but only a key that a fair share of the pages give reaches 1.

        A word that merely stands near the name on the only page is not prevalent at all.
        """
        unit = _RIVALS / FULL / max(self.totals[WORD], _RIVALS)
        sums = _looked_up(keys, self._keys, self._sums)
        found: NDArray[np.float32] = np.minimum(sums * np.float32(unit), 1)
        found[kind_of(keys) == WORD] *= self.totals[WORD] > 1
        return found

    def noted(self, kind: str) -> dict[str, int]:
        """The values of a kind of note with their summed weights, the weightiest first."""
        found = sorted((-n, value) for (each, value), n in self._notes.items() if each == kind)
        return {value: -weight for weight, value in found}


def key(kind: int, text: str) -> int:
    """The key of a value that is compared whole."""
    return xxh32_intdigest(text.encode(errors="replace")) << _KIND_BITS | kind


def term_key(kind: int, term: int) -> int:
    """The key of a word, or of a pair of words, by its term."""
    return term << _KIND_BITS | kind


def kind_of(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    return keys & (1 << _KIND_BITS) - 1


@lru_cache(maxsize=2**14)
def root_of(word: str) -> str:
    """What a long word keeps in its other cases and scripts, or "" for a short one.

    >>> root_of("Газпрома") == root_of("Gazprom"), root_of("Bank")
    (True, '')
    """
    root = romanised(word).replace("c", "k")[:_ROOT]
    return f"~{root}" if len(root) == _ROOT and root.isalpha() else ""


def words_in(text: str) -> list[tuple[str, int]]:
    """Each word of a text, with its term."""
    tokens = tokenise(text)
    spans = zip(tokens.starts.tolist(), tokens.ends.tolist(), tokens.terms.tolist(), strict=True)
    return [(tokens.text[start:end], term) for start, end, term in spans]


def pairs_in(words: list[tuple[str, int]]) -> list[int]:
    """The term of each two words in a row."""
    terms = np.array([term for _, term in words], np.uint32)
    pairs: list[int] = pair_terms(terms[:-1], terms[1:]).tolist()
    return pairs


@cache
def fields() -> tuple[str, ...]:
    """The fields of work that jobs belong to."""
    return tuple(sorted({job.field for job in lexicon().jobs.values()} - {ANY_FIELD}))


def trace(page: Features) -> Trace:
    """A page's clues. A list of namesakes has none, since nobody can tell whose they are."""
    totals = np.zeros(len(KINDS) + len(SUBJECTS) + len(fields()), np.int32)
    if is_list(page):
        return Trace(np.zeros(1, np.int64), np.zeros(1, np.uint8), totals, ())
    said = unpack_claims(page.packed_facts)
    strongest = _unspelt(page, said)
    subjects, countries = _subjects(page)
    named = [Clue(key(COUNTRY, code), strength, "") for code, strength in countries.items()]
    for each, strength, _ in (*named, *clues(page)):
        if strength > strongest.get(each, 0):
            strongest[each] = strength
    totals[WORD] = FULL
    scale = FULL / max(subjects.total(), _ENOUGH_SUBJECT)
    for subject, strength in subjects.items():
        totals[len(KINDS) + SUBJECTS.index(subject)] = strength * scale
    for kind, value, weight in filter(is_sure, said):
        if kind in _KINDS_OF_CLAIMS:
            totals[_KINDS_OF_CLAIMS[kind]] += _strength(weight)
        if field := field_of(kind, value):
            totals[len(KINDS) + len(SUBJECTS) + fields().index(field)] += _strength(weight)
    keys = np.fromiter(strongest, np.int64, len(strongest))
    strengths, order = np.fromiter(strongest.values(), np.uint8, len(keys)), keys.argsort()
    return Trace(keys[order], strengths[order], totals, tuple(notes(page)))


def is_sure(claim: Claim) -> bool:
    """Whether a claim may count against a match. A doubtful one only counts for it."""
    return claim.weight >= claims.MIN_WEIGHT


def is_list(page: Features) -> bool:
    """Whether a page lists namesakes. A long one may well open two passages with one person."""
    return page.entries > (2 if len(page.cues) == MAX_CUES else 1)


def field_of(kind: str, value: str) -> str:
    """The field of work of an occupation, or "" for a post and for any other claim."""
    job = lexicon().job_of(value) if kind == claims.OCCUPATION else None
    return job.field if job and job.field != ANY_FIELD else ""


def clues(page: Features) -> Iterator[Clue]:
    """The clues that can be quoted: the page's claims, and the words of its passage."""
    said = unpack_claims(page.packed_facts)
    for kind, value, weight in said:
        yield from (Clue(each, _strength(weight), value) for each in _keys_of_claim(kind, value))
    for phrase in filter(None, page.phrases):
        yield from (Clue(each, _NAMED_PLACE, phrase) for each in _country_keys(phrase))
    if not page.packed_bags[0]:
        return
    disowned, words = _disowned(said), words_in(f"{page.excerpt} {page.passage}")
    for (word, term), pair in zip(words, [*pairs_in(words), 0], strict=False):
        if term not in disowned:
            yield Clue(term_key(WORD, term), _IN_PASSAGE, word)
            yield Clue(term_key(WORD, pair), _IN_PASSAGE, "")
            yield from (Clue(each, _IN_PASSAGE, word) for each in _keys_of_word(word))


def notes(page: Features) -> Iterator[Claim]:
    """What is compared by value: dates, registered ids, and how the page writes the name.

    The `YEAR` is the earliest of the page's date, the person's death and, if the page says what
    their job was, the years in which it has them active.
    """
    said = unpack_claims(page.packed_facts)
    has_career = any(claim.kind == claims.OCCUPATION for claim in filter(is_sure, said))
    years = [page.published[:4]]
    for claim in said:
        if claim.kind in (claims.BORN, claims.DIED) or claims.register(claim.value):
            yield claim
        if claim.kind == claims.DIED or (claim.kind == claims.ACTIVE and has_career):
            years.append(claim.value[:4])
    if year := min(filter(None, years), default=""):
        yield Claim(YEAR, year)
    if page.form:
        yield Claim(FORM, page.form)
    if page.closeness:
        yield Claim(CLOSENESS, f"{page.closeness:.2f}")


def _looked_up(
    wanted: NDArray[np.int64], keys: NDArray[np.int64], values: NDArray[np.integer]
) -> NDArray[np.integer]:
    """The value of each wanted key, or 0. Every table holds the key 0, so that none is empty."""
    places = keys.searchsorted(wanted)
    found: NDArray[np.integer] = values.take(places, mode="clip")
    found[keys.take(places, mode="clip") != wanted] = 0
    return found


def _strength(weight: int) -> int:
    """A claim of the least weight that a profile shows is about as sure as a word of a passage."""
    return min(FULL, 20 + 10 * weight)


@lru_cache(maxsize=2**12)
def _keys_of_claim(kind: str, value: str) -> tuple[int, ...]:
    if kind in (claims.IDENTIFIER, claims.EMAIL, claims.TELEPHONE):
        return (key(EXACT, value),)
    if kind == claims.ASSOCIATE:
        return (key(EXACT, spelling_key(value)),)
    if kind == claims.COUNTRY:
        return (key(COUNTRY, value),)
    if kind not in _KINDS_OF_CLAIMS:
        return ()
    code, words = _KINDS_OF_CLAIMS[kind], words_in(value)
    keys = [key(code, value_key(kind, value))]
    keys += [term_key(code, term) for term in (*(term for _, term in words), *pairs_in(words))]
    keys += [key(code, root) for word, _ in words if (root := root_of(word))]
    if code == JOB and (job := lexicon().job_of(value)):
        keys.append(key(JOB, job.meaning))
        # A surgeon is a kind of physician, but a job as widespread as a nurse's is its own.
        if job.meaning in lexicon().general or job.meaning not in lexicon().everyday:
            keys.append(key(JOB, f"any {job.field}"))
    if code == EMPLOYER:
        keys.append(key(EMPLOYER, initials(value)))
    if code == PLACE and (place := find_place(value)):
        keys += [key(PLACE, place.name), key(COUNTRY, place.country)]
    return tuple(keys)


@lru_cache(maxsize=2**14)
def _keys_of_word(word: str) -> tuple[int, ...]:
    """A word's root, and the job or the place that it names in any language."""
    job = lexicon().job(word.lower())
    place = find_place(word) if word[0].isupper() and not job else None
    meanings = (root_of(word), job and job.meaning, place and place.name)
    return (*(key(WORD, meaning) for meaning in meanings if meaning), *_country_keys(word))


@lru_cache(maxsize=2**14)
def _country_keys(name: str) -> tuple[int, ...]:
    """The country that a proper name is, or is a large part of."""
    place = find_place(name) if name[0].isupper() else None
    if place and not 0 < place.population < _CITY:
        return (key(COUNTRY, place.country),)
    return (key(COUNTRY, country_code(name)),) if name in ("US", "UK", "UAE") else ()


def _disowned(said: list[Claim]) -> set[int]:
    """The terms of what the page says of somebody else."""
    return {term for c in said if c.kind == claims.OTHERS for _, term in words_in(c.value)}


def _unspelt(page: Features, said: list[Claim]) -> dict[int, int]:
    """The keys of the page's telling words and of those close to the name, with their strengths."""
    cues = page.cues
    keys = (cues["term"].astype(np.int64) << _KIND_BITS).tolist()
    strengths = (_LEAST_CUE + cues["weight"] * (_CUE_RANGE / 255)).astype(np.uint8).tolist()
    found = {0: 1, **dict(zip(keys, strengths, strict=True))}
    if page.packed_bags[0]:
        close = page.context(0).terms.astype(np.int64) << _KIND_BITS
        found |= dict.fromkeys(close.tolist(), _CLOSE)
    if page.published:
        # In an article the sentence decides whose a word is, and the next may be a stranger's.
        found = {each: min(strength, _ELSEWHERE) for each, strength in found.items()}
    for term in _disowned(said):
        found.pop(term_key(WORD, term), None)
    return found


def subject_words(page: Features) -> Iterator[tuple[str, int, str]]:
    """Each subject or country that a word of the page tells of, how surely, and the word."""
    listed = glossary(page.language)
    disowned = _disowned(unpack_claims(page.packed_facts))
    for level, strength in enumerate(_CONTEXTS):
        if page.packed_bags[level]:
            for place in listed.places(page.context(level).terms):
                if not disowned or listed.terms[place] not in disowned:
                    meaning = listed.meanings[place]
                    is_crime = meaning == LAW and page.published
                    yield CRIME if is_crime else meaning, strength, listed.words[place]


def _subjects(page: Features) -> tuple[Counter[str], Counter[str]]:
    subjects: Counter[str] = Counter()
    countries: Counter[str] = Counter()
    for meaning, strength, _ in subject_words(page):
        if meaning in SUBJECTS:
            subjects[meaning] += strength
        else:
            countries[meaning] = min(countries[meaning] + strength, FULL)
    return subjects, countries
