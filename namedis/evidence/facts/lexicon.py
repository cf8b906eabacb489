"""The word lists in `words/`: the class of each word, and what each word for a job means."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from anyascii import anyascii

from namedis.dates import MONTHS

ANY_FIELD = "any"
"""The field of posts such as "director", which people of every calling hold."""

_WORD = re.compile(r"\w+(?:[-'’]\w+)*\.?")
_VOWELS = tuple("aeiouyíěаеиоуыяіιος")
_BEFORE_AN_OBJECT = ("of", "for", "at", "in", "and")
_SHARED_CLASSES = ("job", "homonym", "institution", "institution_noun")
"""What a `local` language lends to pages in other languages."""


class Job(NamedTuple):
    """A word for an occupation."""

    word: str
    """Without inflection, and with an abbreviation written out."""
    meaning: str
    """The same for synonyms and translations."""
    field: str


@dataclass(slots=True)
class WordList:
    """Words in lower case. Where a word is listed twice, the first listing holds."""

    classes: dict[str, str] = field(default_factory=dict)
    jobs: dict[str, Job] = field(default_factory=dict)
    capitalised: dict[str, str] = field(default_factory=dict)
    """The class that a word has with a capital, where that is another: "Los", "Centre"."""

    def add(self, word: str, name: str, job: Job | None = None) -> None:
        for spelling in (word, word[:-1]) if len(word) > 2 and word[-1] == "." else (word,):
            if self.classes.setdefault(spelling, name) == name and job:
                self.jobs.setdefault(spelling, job)


class Lexicon:
    """All the languages. `classes` and `jobs` serve on a page in any of them."""

    def __init__(self, sources: dict[str, dict[str, Any]]) -> None:
        self.sources, english = sources, sources["en"]
        self.synonyms: dict[str, str] = {}
        self.jobs: dict[str, Job] = {}
        self._lists: dict[str, WordList] = {}
        shared = WordList(jobs=self.jobs)
        for code, source in sources.items():
            words = self._lists[code] = self._listed(source)
            for word, name in words.classes.items():
                if not source.get("local") or name in _SHARED_CLASSES:
                    if word in words.capitalised and word not in shared.classes:
                        shared.capitalised[word] = words.capitalised[word]
                    shared.add(word, name, words.jobs.get(word))
        for month in MONTHS:
            shared.add(month, "month")
        self.classes, self.capitalised = shared.classes, shared.capitalised
        self.groups = {key: frozenset(words.split()) for key, words in english["groups"].items()}
        self.everyday = self.groups["everyday"]
        self.abstract_endings = tuple(english["abstract_endings"].split())
        self._job_endings = tuple(english["job_endings"].split())
        self.telling_endings = self.abstract_endings + self._job_endings
        self._compounds = _inverted(english["compounds"])
        self.general = {job: self.jobs[job].field for job in self.groups["general"]}
        self.general["author"] = "writing"
        self.alongside: dict[str, str] = english["alongside"]
        self._credentials = _inverted(english["credentials"])
        self._spheres = _inverted(english["spheres"])
        self.nationalities = dict(each.split("=") for each in english["nationalities"].split())
        self._stems = dict(each.split("=") for each in english["nationality_stems"].split())

    def source(self, language: str) -> dict[str, Any]:
        """A language's file, which is empty if there is none."""
        return self.sources.get("zh" if language == "ja" else language, {})

    @cache  # noqa: B019
    def words_of(self, language: str) -> WordList:
        """A language's own words, with every case of its jobs."""
        source, words = self.source(language), self._lists.get(language, WordList())
        bases = [(word, words.classes[word], job) for word, job in words.jobs.items()]
        for heading in ("inflections", "obliques"):
            endings = source.get(heading, "").split()
            for word, name, job in bases:
                for form in _inflected(word, endings):
                    words.add(form, "oblique" if heading == "obliques" else name, job)
        return words

    def job(self, word: str) -> Job | None:
        """The job that a word in lower case names, be it listed, a compound or like "virologist".

        >>> lexicon().job("doctor").meaning, lexicon().job("co-founder").meaning
        ('physician', 'founder')
        """
        if known := self.jobs.get(word):
            return known
        if "-" in word and self.classes.get(last := word.rpartition("-")[2]) == "job":
            return self.jobs[last]._replace(word=word)
        return Job(word, word, "academia") if word.endswith(self._job_endings) else None

    @lru_cache(maxsize=4096)  # noqa: B019
    def job_of(self, occupation: str) -> Job | None:
        """The job that a whole title names, in any language. A post takes its modifiers' field.

        >>> [lexicon().job_of(title)[1:] for title in ("notaio", "football manager", "M.D.")]
        [('notary', 'law'), ('manager', 'sport'), ('physician', 'medicine')]
        >>> lexicon().job_of("member of parliament").field
        'politics'
        """
        words = _WORD.findall(self.written_out(occupation[:200]).lower())
        words = [word if word in self.classes else word.rstrip(".") for word in words]
        telling = [word for word in words if self.classes.get(word) not in ("of", "article")]
        for pair in pairwise(telling):
            if compound := self._compounds.get("_".join(pair)):
                return self.jobs[compound]
        jobs: list[Job] = []
        for word in words:
            if jobs and self.classes.get(word) in _BEFORE_AN_OBJECT:
                break
            jobs += filter(None, [self.job(word)])
        if not jobs:
            return None
        job = next((each for each in reversed(jobs) if each.field != ANY_FIELD), jobs[-1])
        spheres = (self._spheres[word] for word in words if word in self._spheres)
        if job.field == ANY_FIELD:
            return job._replace(field=next(spheres, job.field))
        return job

    def nationality(self, word: str, language: str) -> str:
        """The code of the country whose adjective a word is, or "".

        >>> lexicon().nationality("Welsh", "en"), lexicon().nationality("британский", "ru")
        ('GB', 'GB')
        """
        if language == "en":
            return self.nationalities.get(word.lower(), "") if word[:1].isupper() else ""
        plain = anyascii(word).lower().replace("'", "")
        stems = (self._stems.get(plain[:-cut] if cut else plain) for cut in range(7))
        return next(filter(None, stems), "")

    def compound(self, occupation: str) -> bool:
        """Whether a title's words only together name a job, as "estate agent" does."""
        words = occupation.lower().split()
        return "_".join(word for word in words if word != "of") in self._compounds

    def credential(self, letters: str) -> str:
        """The job that letters after a name stand for, or "".

        >>> lexicon().credential("D.D.S."), lexicon().credential("PhD")
        ('dentist', '')
        """
        return self._credentials.get(letters.replace(".", "").lower(), "")

    def written_out(self, occupation: str) -> str:
        """An occupation as it is, or the job that it stands for if it is a credential."""
        return self.credential(occupation) or occupation

    def _listed(self, source: dict[str, Any]) -> WordList:
        words = WordList()
        for job_field, entries in source.get("jobs", {}).items():
            for entry in entries.split():
                self._add_job(words, entry, job_field, source)
        for name, entries in source.get("classes", {}).items():
            for word, _, meaning in (entry.partition("=") for entry in entries.split()):
                words.add(word, name)
                if words.classes[word] == "homonym" and name == "org":
                    words.capitalised[word] = name
                if meaning:
                    self.synonyms[word.rstrip(".")] = meaning
        for name, entries in source.get("particles", {}).items():
            for word in entries.split():
                words.add(word, name)
                words.capitalised[word] = "word"
        for word in words.jobs.copy() if source.get("plurals") else ():
            if words.classes[word] == "job" and word == words.jobs[word].word:
                words.add(word + source["plurals"], "plural", words.jobs[word])
        return words

    def _add_job(self, words: WordList, entry: str, job_field: str, source: dict[str, Any]) -> None:
        written, _, meaning = entry.partition("=")
        word = written.rstrip("*")
        job = Job(meaning if word.endswith(".") else word, meaning or word, job_field)
        if known := self.jobs.get(meaning) or words.jobs.get(meaning):
            job = job._replace(meaning=known.meaning, field=known.field)
        name = "job" if word == written else "homonym"
        words.add(word, name, job)
        for form in _inflected(word, source.get("feminines", "").split()):
            words.add(form, name, Job(form, job.meaning, job.field))


def _inflected(word: str, endings: list[str]) -> list[str]:
    """A plain ending goes after a consonant. One written "y>ies" replaces the word's own."""
    forms = []
    for ending in endings:
        old, _, new = ending.rpartition(">")
        if word.endswith(old) if old else not word.endswith(_VOWELS):
            forms.append(word.removesuffix(old) + new)
    return forms


def _inverted(table: dict[str, str]) -> dict[str, str]:
    return {word: key for key, words in table.items() for word in words.split()}


@cache
def lexicon() -> Lexicon:
    """English comes first, so that no other language takes a word from it."""
    folder = files(__package__).joinpath("words")
    paths = sorted(folder.iterdir(), key=lambda path: (path.name != "en.toml", path.name))
    return Lexicon({path.name[:-5]: tomllib.loads(path.read_text("utf-8")) for path in paths})
