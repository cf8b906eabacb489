"""One described person, as the parts that pages may bear out.

Each claim of a description is a `Part`. A part has one or more words, and a word is found if a
dossier has any of its keys: its own term, a root, or the job or place that it means.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from namedis import claims
from namedis.claims import Claim
from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.evidence.facts.spellings import initials, meanings
from namedis.names.comparison import closeness, compatible, spelling_key
from namedis.names.forms import form_of
from namedis.perplexity.coldstart import bearers
from namedis.places import find_place
from namedis.text.lexicon import STOP, rarity
from namedis.text.tokens import term_hash
from namedis.watches import clues
from namedis.watches.clues import EMPLOYER, EXACT, JOB, PLACE, WORD, key, term_key, words_in
from namedis.watches.descriptions import Description, described_claims
from namedis.watches.odds import WEIGHTS
from namedis.watches.subjects import ARTS, BUSINESS, POLITICS, PUBLIC, fields, glossary, subject_of

_COMMON, _RARE = 75, 125
"""The rarities between which a word goes from saying nothing to saying all that one word can."""
_LEAST_TELLING = 0.05
_LEAST_WORTH = 0.5
"""What a job or a town counts that is as common as "manager" or London, if a rare one counts 1."""
_POST = 0.7
"""What a post such as "director" counts beside a calling."""
_BY_ROOT, _BY_INITIALS, _BY_FIELD = 0.8, 0.8, 0.5
_TOWN_SIZES = (5.5, 7)
"""The logarithms of the populations between which a town comes to count least."""
_MERELY_NAMED = 0.6
_TOWN_ENDINGS = ("a", "e", "u", "ia", "ie", "iu", "er")
"""Of its cases and its adjective, as in "z Radomia" and "Kasseler"."""
_GOES_UNSAID, _OF_ARTISTS = 0.1, 0.4
_REPORTING = ("journalist", "columnist", "commentator", "broadcaster", "presenter", "anchor")
"""The jobs of those who are named in articles about any subject."""
_MAX_WORDS = 8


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
        self.bearers = bearers(name, self.countries), bearers(name)
        """In the person's countries, and anywhere."""
        fuller = (other for other in description.names if other != name and compatible(name, other))
        self.full_name = max((name, *fuller), key=lambda each: len(form_of(each)))
        """The one of the person's names that says most of a middle name or a suffix."""
        self.fields, self.allied_fields, self.subjects = _work(self)
        self.expected_employer, self.is_everyday = _expected_employer(self), _is_everyday(self)
        self.nbytes = 2_500 + sum(400 + 800 * len(part.words) for part in self.parts)
        """With the person's rows in a roster."""

    def values(self, kind: str) -> list[str]:
        return [claim.value for claim in self.claims if claim.kind == kind]

    def telling_keys(self) -> dict[int, float]:
        """Roughly what each key adds to the log odds, to find the clusters worth comparing."""
        worths = {
            key: WEIGHTS[part.signal] * part.worth * word.telling / len(part.words)
            for part in self.parts
            for word in part.words
            for key in word.keys
        }
        births = (clues.keys_of_claim(claims.BORN, each) for each in self.values(claims.BORN))
        return worths | dict.fromkeys(chain.from_iterable(births), WEIGHTS["date"])


def _parts(claim: Claim, own: frozenset[int]) -> Iterator[Part]:
    kind, value, _ = claim
    if kind in (claims.IDENTIFIER, claims.EMAIL, claims.TELEPHONE):
        yield _whole(claim, "identifier", 1, {key(EXACT, value): 1})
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
    heads = [word for word in phrase.words if lexicon().job(word.text.lower())]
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
    qualifiers = tuple(word for word in phrase.words if word not in heads)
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
    for word in phrase.words:
        for each, sure in (word.keys | keys).items():
            word.keys[each] = sure * (1 if clues.kind_of(each) == PLACE else _MERELY_NAMED)
    worth = float(np.interp(np.log10(place.population or 1e7), _TOWN_SIZES, (1, _LEAST_WORTH)))
    return phrase._replace(worth=worth)


def _whole(claim: Claim, signal: str, worth: float, keys: dict[int, float]) -> Part:
    return Part(claim, signal, worth, (Word("", 1, keys),))


def _phrase(claim: Claim, signal: str, kinds: Sequence[int], own: frozenset[int]) -> Part:
    words = _words(claim.value, kinds, own)
    return Part(claim, signal, min(sum(word.telling for word in words), 1), words)


def _words(text: str, kinds: Sequence[int], own: frozenset[int]) -> tuple[Word, ...]:
    """The words that matter, without the person's own name."""
    written, classes = words_in(text)[:_MAX_WORDS], lexicon().classes
    rarities = rarity(np.array([term for _, term in written], np.uint32)).tolist()
    words = []
    for (word, term), rare in zip(written, rarities, strict=True):
        idle = rare == STOP or len(word) < 2 or classes.get(word.lower()) == "legal_form"
        if not idle and term not in own:
            keys = {key(kind, root): _BY_ROOT for kind in kinds for root in clues.roots_of(word)}
            keys |= {term_key(kind, term): 1.0 for kind in kinds}
            telling = min(max((rare - _COMMON) / (_RARE - _COMMON), _LEAST_TELLING), 1)
            words.append(Word(word, telling, keys))
    return tuple(words)


def _work(person: Sought) -> tuple[set[str], set[str], set[str]]:
    """The person's fields of work, those that do not conflict with them, and their subjects."""
    titles, employers = person.values(claims.OCCUPATION), person.values(claims.AFFILIATION)
    jobs = [job for job in map(lexicon().job_of, titles) if job]
    own = {job.field for job in jobs} - {ANY_FIELD}
    qualifiers = (title.rpartition(" ")[0] for title in titles if not lexicon().compound(title))
    subjects = glossary("en").subjects_in(" ".join([*qualifiers, *employers]))
    has_portfolio = "religion" not in subjects and any(job.meaning == "minister" for job in jobs)
    if subjects and not subjects & {POLITICS, BUSINESS} and not has_portfolio:
        # Churches, schools and clubs borrow the titles of the state.
        own.discard(POLITICS)
    if employers and jobs and not own and not subjects:
        subjects = {BUSINESS}
    own = own or {field for field in fields() if subject_of(field) in subjects}
    subjects |= set(filter(None, map(subject_of, own)))
    if any(job.meaning in _REPORTING for job in jobs):
        subjects |= {*PUBLIC}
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
    kinds = {job.meaning if job else "" for job in jobs}
    is_public = person.subjects & {*PUBLIC} - {BUSINESS}
    return kinds == {"coach"} or (bool(kinds) and kinds <= lexicon().everyday and not is_public)
