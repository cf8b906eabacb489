"""A description's words as the hashed terms by which pages are stored."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from namedis.evidence.facts.lexicon import Job, lexicon
from namedis.profiles.wording import Wording
from namedis.text.lexicon import STOP, rarity
from namedis.text.stems import stems
from namedis.text.tokens import term_hash, tokenise

_COMMON, _RARE = 75, 125
"""The rarities between which a word goes from saying nothing to saying all that one word can."""
_AGENT = re.compile(r"(\w{3,}?)(?:ologist|ician|ist|ian|eer|er|or)")
_OF_THE_TRADE = "ology ological ics ic ical istry ry ery y ing eering ure o al a"
"""Endings that turn the root of "cellist", "baker" or "dentist" into a word for their work."""
_RELATED = 0.7


@dataclass(frozen=True, slots=True)
class Word:
    """`telling` is from 0, for the commonest words, to 1."""

    text: str
    telling: float

    def terms(self, language: str) -> tuple[tuple[int, float], ...]:
        """The terms that stand for the word in pages of a language, and how surely each does."""
        return _terms(self.text.lower(), language)

    def strength(self, wording: Wording) -> float:
        """How closely the word, in any of its forms, goes with the name in a cluster."""
        terms = self.terms(wording.language)
        return max(sureness * wording.strength(term) for term, sureness in terms)


@lru_cache(maxsize=1024)
def words_of(text: str, excluded: frozenset[int] = frozenset()) -> tuple[Word, ...]:
    """A text's words, without stop words, single letters and the excluded terms."""
    tokens = tokenise(text)
    rarities = rarity(tokens.terms)
    tellings = np.clip((rarities.astype(float) - _COMMON) / (_RARE - _COMMON), 0.05, 1).tolist()
    kept = (rarities != STOP) & (tokens.ends - tokens.starts > 1)
    return tuple(
        Word(tokens.text[tokens.starts[place] : tokens.ends[place]], tellings[place])
        for place in kept.nonzero()[0].tolist()
        if int(tokens.terms[place]) not in excluded
    )


@lru_cache(maxsize=4096)
def _terms(word: str, language: str) -> tuple[tuple[int, float], ...]:
    forms = {word: 1.0, stems([word], language)[0]: 1.0}
    if len(word) > 4 and word.isascii():
        forms.setdefault(word[:-1] if word.endswith("s") else f"{word}s", _RELATED)
    if job := lexicon().job(word):
        forms = _job_forms(job) | forms
    return tuple((term_hash(form), sureness) for form, sureness in forms.items())


def _job_forms(job: Job) -> dict[str, float]:
    root = _AGENT.fullmatch(job.meaning)
    related = [root[1] + ending for ending in _OF_THE_TRADE.split()] if root else []
    return dict.fromkeys(related, _RELATED) | dict.fromkeys(_synonyms().get(job.meaning, ()), 1.0)


@cache
def _synonyms() -> dict[str, set[str]]:
    synonyms: dict[str, set[str]] = {}
    for job in lexicon().jobs.values():
        if job.word.isalpha() and len(tokenise(job.word)) == 1:
            synonyms.setdefault(job.meaning, set()).add(job.word)
    return synonyms
