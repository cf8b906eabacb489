"""Described people as arrays, so that a page is compared with a thousand as quickly as with one.

Each claim of a description is a `Part`. A part has one or more words, and a word is found if a
dossier has any of its keys: its own term, its root, or the job or place that it means.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from namedis import claims
from namedis.claims import Claim
from namedis.dates import years
from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.evidence.facts.spellings import initials, meanings
from namedis.names.comparison import closeness, compatible, spelling_key
from namedis.names.forms import form_of
from namedis.perplexity.coldstart import bearers
from namedis.places import find_place
from namedis.text.lexicon import STOP, rarity
from namedis.text.tokens import term_hash
from namedis.watches.descriptions import Description, described_claims
from namedis.watches.dossier import (
    COUNTRY,
    EMPLOYER,
    EXACT,
    JOB,
    PLACE,
    WORD,
    fields,
    key,
    kind_of,
    pairs_in,
    root_of,
    term_key,
    words_in,
)
from namedis.watches.odds import SIGNALS
from namedis.watches.subjects import (
    ARTS,
    BUSINESS,
    POLITICS,
    PUBLIC,
    SUBJECTS,
    subject_of,
    subjects_in,
)

_COMMON, _RARE = 75, 125
"""The rarities between which a word goes from saying nothing to saying all that one word can."""
_LEAST_TELLING, _PAIR_TELLING = 0.05, 0.2
_LEAST_WORTH = 0.4
"""What a job or a town counts that is as common as "manager" or London, if a rare one counts 1."""
_POST = 0.5
"""What a post such as "director" counts beside a calling."""
_BY_ROOT, _BY_INITIALS, _BY_FIELD = 0.8, 0.8, 0.5
_TOWN_SIZES = (5.5, 7)
"""The logarithms of the populations between which a town comes to count least."""
_MERELY_NAMED = 0.6
_TOWN_ENDINGS = ("a", "e", "u", "ia", "ie", "iu", "er")
"""Of its cases and its adjective, as in "z Radomia" and "Kasseler"."""
_GOES_UNSAID, _OF_ARTISTS = 0.1, 0.4
_MAX_WORDS = 8
_PRESENT = 0.3
"""The strength from which a word of a phrase counts as wholly present."""


class Word(NamedTuple):
    """`keys` has how surely each key stands for the word. `telling` is 1 for the rarest words."""

    text: str
    telling: float
    keys: dict[int, float]


class Part(NamedTuple):
    """One claim, the signal that it adds to if it is found, and the most that it adds."""

    claim: Claim
    signal: str
    worth: float
    words: tuple[Word, ...]


class Sought:
    """One described person, under one name."""

    def __init__(self, description: Description, name: str) -> None:
        self.name = name
        self.claims = described_claims(description)
        own = frozenset(term for _, term in words_in(name))
        made = chain.from_iterable(_parts(claim, own) for claim in self.claims)
        self.parts = [part for part in made if part.words]
        sent = description.names or (name,)
        self.closeness = 1.0 if name in sent else max(closeness(each, name) for each in sent)
        """How closely the name that the documents are stored under spells one that was sent."""
        self.countries = self.values(claims.COUNTRY)
        self.bearers = bearers(name, self.countries)
        fuller = (other for other in description.names if other != name and compatible(name, other))
        self.full_name = max((name, *fuller), key=lambda each: len(form_of(each)))
        """The one of the person's names that says most of a middle name or a suffix."""
        self.fields, self.allied_fields, self.subjects = _work(self)

    @property
    def nbytes(self) -> int:
        return 2_000 + sum(300 + 600 * len(part.words) for part in self.parts)

    def values(self, kind: str) -> list[str]:
        return [claim.value for claim in self.claims if claim.kind == kind]


class Lives(NamedTuple):
    """A row for each date of birth, or of death, that somebody on a roster may have."""

    owners: NDArray[np.intp]
    values: list[str]
    first_years: NDArray[np.intp]
    last_years: NDArray[np.intp]


class Roster:
    """The people who are sought under one name."""

    def __init__(self, people: Sequence[Sought]) -> None:
        self.people = people
        parts = [(n, part) for n, person in enumerate(people) for part in person.parts]
        words = [word for _, part in parts for word in part.words]
        keys = np.array([each for word in words for each in word.keys], np.int64)
        self.keys, self._key_places = np.unique(keys, return_inverse=True)
        self._sureness = np.array([s for word in words for s in word.keys.values()], np.float32)
        self._word_starts = _starts([len(word.keys) for word in words])
        self._part_starts = _starts([len(part.words) for _, part in parts])
        self._shares = np.array([s for _, part in parts for s in _shares(part)], np.float32)
        self._worths = np.array([part.worth for _, part in parts], np.float32)
        slots = [n * len(SIGNALS) + SIGNALS.index(part.signal) for n, part in parts]
        self._slots = np.array(slots, np.intp)
        self.fields = _table([person.fields for person in people], fields())
        self.other_fields = 1 - _table([person.allied_fields for person in people], fields())
        self.other_fields *= self.fields.any(axis=1, keepdims=True)
        self.subjects = _table([person.subjects for person in people], SUBJECTS)
        self.has_work = self.subjects.any(axis=1) | self.fields.any(axis=1)
        self.employers = np.array([_expected_employer(person) for person in people])
        self.everyday = np.array([_is_everyday(person) for person in people])
        self.wanted = self.signals(np.ones(len(parts)))
        """The signals of pages that bore out every part."""
        self.bearers = np.array([person.bearers for person in people])
        self.closeness = np.array([person.closeness for person in people])
        self.lives = {kind: _lives(people, kind) for kind in (claims.BORN, claims.DIED)}

    @property
    def nbytes(self) -> int:
        return 3_000 + 400 * len(self.people) + 24 * len(self._sureness)

    @cached_property
    def full_names(self) -> dict[str, list[int]]:
        """The people who have each `Sought.full_name`."""
        found: dict[str, list[int]] = {}
        for n, person in enumerate(self.people):
            found.setdefault(person.full_name, []).append(n)
        return found

    @cached_property
    def registered(self) -> dict[str, list[int]]:
        """The people who have an id in each register."""
        found: dict[str, list[int]] = {}
        for n, person in enumerate(self.people):
            for register in filter(None, map(claims.register, person.values(claims.IDENTIFIER))):
                found.setdefault(register, []).append(n)
        return found

    def agreement(self, strengths: NDArray[np.float32]) -> NDArray[np.floating]:
        """How far each part is borne out, from 0 to 1, given the strength of each of `keys`.

        A phrase that lacks some of its words loses twice, so that one word of it is worth little.
        """
        if not len(self._slots):
            return np.zeros(0)
        words = np.maximum.reduceat(strengths[self._key_places] * self._sureness, self._word_starts)
        present = np.add.reduceat(np.minimum(words / _PRESENT, 1) * self._shares, self._part_starts)
        found: NDArray[np.floating] = present * np.add.reduceat(
            words * self._shares, self._part_starts
        )
        return found

    def signals(self, agreement: NDArray[np.floating]) -> NDArray[np.float64]:
        """A row for each person, with the summed worth of the parts that add to each signal."""
        size = len(self.people) * len(SIGNALS)
        sums = np.bincount(self._slots, agreement * self._worths, size).astype(float, copy=False)
        return sums.reshape(len(self.people), len(SIGNALS))


def _parts(claim: Claim, own: frozenset[int]) -> Iterator[Part]:
    kind, value, _ = claim
    if kind in (claims.IDENTIFIER, claims.EMAIL, claims.TELEPHONE):
        yield _whole(claim, "identifier", 1, {key(EXACT, value): 1})
    elif kind == claims.COUNTRY:
        yield _whole(claim, "country", 1, {key(COUNTRY, value): 1})
    elif kind == claims.OCCUPATION:
        yield from _of_occupation(claim, own)
    elif kind == claims.AFFILIATION:
        yield _phrase(claim, "employer", (EMPLOYER, WORD), own)
        if len(short := initials(value)) > 2 or value.isupper():
            # "MIT" may be given for the words that the page has, or be all that the page has.
            written = [term_key(kind, term_hash(short)) for kind in (EMPLOYER, WORD)]
            keys = [key(EMPLOYER, value.lower())] if not short else written
            yield _whole(claim, "employer", 1, dict.fromkeys(keys, _BY_INITIALS))
    elif kind == claims.PLACE:
        yield _of_place(claim, own)
    elif kind == claims.ASSOCIATE:
        yield _whole(claim, "employer", 1, {key(EXACT, spelling_key(value)): 2})
        yield _phrase(claim, "topic", (WORD,), own)
    elif kind == claims.TOPIC:
        yield _phrase(claim, "topic", (EMPLOYER, JOB, WORD), own)


def _of_occupation(claim: Claim, own: frozenset[int]) -> Iterator[Part]:
    """A known job is found by its meaning. The words that qualify it count as a topic."""
    job, phrase = lexicon().job_of(claim.value), _phrase(claim, "job", (JOB, WORD), own)
    if not job:
        yield phrase
        return
    written = [word for word in phrase.words if word.text]
    heads = [word for word in written if lexicon().job(word.text.lower())]
    keys = {key(kind, job.meaning): 1.0 for kind in (JOB, WORD)}
    if field := lexicon().general.get(job.meaning):
        # A cellist is a musician.
        keys[key(JOB, f"any {field}")] = _BY_FIELD
    else:
        # A page may call the cellist a musician, but a nurse is no physician.
        broader = {word for word, field in lexicon().general.items() if field == job.field}
        keys |= {key(JOB, word): _BY_FIELD for word in sorted(broader - lexicon().everyday)}
    keys |= heads[-1].keys if heads and len(meanings(claim.value)) == 1 else {}
    worth = max(_LEAST_WORTH, *(word.telling for word in _words(job.meaning, (), frozenset())), 0)
    yield _whole(claim, "job", worth * (_POST if job.field == ANY_FIELD else 1), keys)
    qualifiers = tuple(word for word in written if word not in heads)
    if qualifiers and not lexicon().compound(claim.value):
        yield Part(claim, "topic", min(sum(word.telling for word in qualifiers), 1), qualifiers)


def _of_place(claim: Claim, own: frozenset[int]) -> Part:
    """A name that no gazetteer has may as well be a firm's."""
    phrase = _phrase(claim, "place", (PLACE, EMPLOYER, WORD), own)
    if not (place := find_place(claim.value)):
        return phrase
    keys = {key(kind, place.name): 1.0 for kind in (PLACE, WORD)}
    if len(written := words_in(claim.value)) == 1 and written[0][0][-1] not in "aeiouy":
        keys |= {term_key(WORD, term_hash(written[0][0] + each)): 1.0 for each in _TOWN_ENDINGS}
    # A town that is merely named is as often a team, or where something happened.
    words = tuple(
        word._replace(keys={k: s * _stated(k) for k, s in (word.keys | keys).items()})
        for word in phrase.words
    )
    worth = float(np.interp(np.log10(place.population or 1e7), _TOWN_SIZES, (1, _LEAST_WORTH)))
    return phrase._replace(worth=worth, words=words)


def _stated(key: int) -> float:
    return 1.0 if kind_of(np.array(key)) == PLACE else _MERELY_NAMED


def _whole(claim: Claim, signal: str, worth: float, keys: dict[int, float]) -> Part:
    return Part(claim, signal, worth, (Word("", 1, keys),))


def _phrase(claim: Claim, signal: str, kinds: Sequence[int], own: frozenset[int]) -> Part:
    words = _words(claim.value, kinds, own)
    return Part(claim, signal, min(sum(word.telling for word in words), 1), words)


def _words(text: str, kinds: Sequence[int], own: frozenset[int]) -> tuple[Word, ...]:
    """The words that matter and the pairs of them in a row, without the person's own name."""
    written, classes = words_in(text)[:_MAX_WORDS], lexicon().classes
    rarities = rarity(np.array([term for _, term in written], np.uint32)).tolist()
    words: dict[int, Word] = {}
    for n, ((word, term), rare) in enumerate(zip(written, rarities, strict=True)):
        idle = rare == STOP or len(word) < 2 or classes.get(word.lower()) == "legal_form"
        if not idle and term not in own:
            keys = {key(kind, root): _BY_ROOT for kind in kinds if (root := root_of(word))}
            keys |= {term_key(kind, term): 1.0 for kind in kinds}
            telling = min(max((rare - _COMMON) / (_RARE - _COMMON), _LEAST_TELLING), 1)
            words[n] = Word(word, telling, keys)
    pairs = [
        Word("", _PAIR_TELLING, {term_key(kind, pair): 1.0 for kind in kinds})
        for n, pair in enumerate(pairs_in(written))
        if n in words and n + 1 in words
    ]
    return (*words.values(), *pairs)


def _work(person: Sought) -> tuple[set[str], set[str], set[str]]:
    """The person's fields of work, those that do not conflict with them, and their subjects."""
    titles, employers = person.values(claims.OCCUPATION), person.values(claims.AFFILIATION)
    jobs = [job for job in map(lexicon().job_of, titles) if job]
    own = {job.field for job in jobs} - {ANY_FIELD}
    qualifiers = (title.rpartition(" ")[0] for title in titles if not lexicon().compound(title))
    subjects = subjects_in(" ".join([*qualifiers, *employers]), "en")
    has_portfolio = "religion" not in subjects and any(job.meaning == "minister" for job in jobs)
    if subjects and not subjects & {POLITICS, BUSINESS} and not has_portfolio:
        # Churches, schools and clubs borrow the titles of the state.
        own.discard(POLITICS)
    if employers and jobs and not own and not subjects:
        subjects = {BUSINESS}
    own = own or {field for field in fields() if subject_of(field) in subjects}
    subjects |= set(filter(None, map(subject_of, own)))
    allied = {field for job in jobs for field in lexicon().alongside.get(job.meaning, "").split()}
    allied |= {field for field in fields() if subject_of(field) in subjects - {ARTS}}
    if BUSINESS in subjects and all(job.field == ANY_FIELD for job in jobs):
        allied |= set(lexicon().alongside["owner"].split())
    return own, own | allied, subjects


def _expected_employer(person: Sought) -> float:
    """How surely pages would name the employer.

    A ministry has many names and goes unsaid, and so does a firm that bears the person's own.
    Artists work for many.
    """
    if not (employers := " ".join(person.values(claims.AFFILIATION))):
        return 0.0
    surname = {term for _, term in words_in(person.name)[-1:]}
    is_own = any(term in surname for _, term in words_in(employers))
    is_state = person.subjects & {POLITICS, BUSINESS} == {POLITICS}
    return _GOES_UNSAID if is_own or is_state else _OF_ARTISTS if ARTS in person.subjects else 1.0


def _is_everyday(person: Sought) -> bool:
    """Whether the person's jobs are all such as very many people hold."""
    jobs = [lexicon().job_of(title) for title in person.values(claims.OCCUPATION)]
    common = (job and job.meaning in lexicon().everyday for job in jobs)
    return bool(jobs) and all(common) and not person.subjects & {*PUBLIC} - {BUSINESS}


def _shares(part: Part) -> list[float]:
    """A rare word is more of its phrase than a common one, but "Bank" is not "Theatre"."""
    total = sum(word.telling for word in part.words)
    return [(2 * word.telling / total + 1 / len(part.words)) / 3 for word in part.words]


def _starts(sizes: list[int]) -> NDArray[np.intp]:
    return np.array([0, *accumulate(sizes)][:-1], np.intp)


def _table(rows: list[set[str]], columns: Sequence[str]) -> NDArray[np.float64]:
    cells = [column in row for row in rows for column in columns]
    return np.array(cells, float).reshape(len(rows), len(columns))


def _lives(people: Sequence[Sought], kind: str) -> Lives:
    rows = [(n, value) for n, person in enumerate(people) for value in person.values(kind)]
    spans = np.array([years(value) for _, value in rows], np.intp).reshape(-1, 2)
    owners = np.array([n for n, _ in rows], np.intp)
    return Lives(owners, [value for _, value in rows], spans[:, 0], spans[:, 1])
