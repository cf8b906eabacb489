"""The word lists of every language in `words/`, as one table."""

import tomllib
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

ANY_FIELD = "any"
"""The field of posts such as "director", which people of every calling hold."""


class Job(NamedTuple):
    """A word for an occupation."""

    word: str
    """Without inflection, and with an abbreviation written out."""
    meaning: str
    """The same for synonyms and translations."""
    field: str


@dataclass(slots=True)
class Lexicon:
    """Words are in lower case. Where two lists have one word, the first keeps it."""

    classes: dict[str, str] = field(default_factory=dict)
    particles: set[str] = field(default_factory=set)
    jobs: dict[str, Job] = field(default_factory=dict)
    months: dict[str, int] = field(default_factory=dict)
    synonyms: dict[str, str] = field(default_factory=dict)
    occasional: set[str] = field(default_factory=set)
    compounds: dict[str, str] = field(default_factory=dict)
    credentials: dict[str, str] = field(default_factory=dict)
    signs: dict[str, str] = field(default_factory=dict)
    general: dict[str, str] = field(default_factory=dict)
    alongside: dict[str, str] = field(default_factory=dict)
    abstract_endings: tuple[str, ...] = ()
    inflected_endings: tuple[str, ...] = ()
    job_endings: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    """How the words begin that tell of an arrest, a bankruptcy, an appointment or the like."""
    rules: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The rules that a language adds, by its code."""

    def job(self, word: str) -> Job | None:
        """The job that a word in lower case names, be it listed, a compound or like "virologist".

        >>> lexicon().job("doctor").meaning, lexicon().job("co-founder").meaning
        ('physician', 'founder')
        """
        if known := self.jobs.get(word):
            return known
        if "-" in word and self.classes.get(last := word.rpartition("-")[2]) == "job":
            return self.jobs[last]._replace(word=word)
        return Job(word, word, "academia") if word.endswith(self.job_endings) else None

    def compound(self, title: str) -> Job | None:
        """The job that a title's last two words mean together, such as "estate agent"."""
        return self.jobs.get(self.compounds.get(" ".join(title.lower().split()[-2:]), ""))

    def credential(self, letters: str) -> str:
        """The job that letters after a name stand for, or "".

        >>> lexicon().credential("D.D.S."), lexicon().credential("PhD")
        ('dentist', '')
        """
        return self.credentials.get(letters.replace(".", "").lower(), "")

    def written_out(self, occupation: str) -> str:
        """An occupation as it is, or the job that it stands for if it is a credential."""
        return self.credential(occupation) or occupation

    def add(self, code: str, language: dict[str, Any]) -> None:
        for number, spellings in enumerate(language.get("months", "").split(), start=1):
            for word in spellings.split(","):
                self.months.update(dict.fromkeys(self._list(word, "month"), number))
        for job_field, entries in language.get("jobs", {}).items():
            for entry in entries.split():
                self._add_job(entry, job_field, language)
        for name, words in language.get("classes", {}).items():
            for word, _, meaning in (entry.partition("=") for entry in words.split()):
                spellings = self._list(word, name)
                self.synonyms.update(dict.fromkeys(spellings if meaning else (), meaning))
        for name, words in language.get("particles", {}).items():
            for word in words.split():
                self.particles.update(self._list(word, name))
        self.occasional.update(language.get("occasional", "").split())
        self.compounds |= language.get("compounds", {})
        for job, letters in language.get("credentials", {}).items():
            self.credentials |= dict.fromkeys(letters.split(), job)
        for job, words in language.get("signs", {}).items():
            self.signs[job] = f"{self.signs.get(job, '')} {words}"
        self.general |= language.get("general", {})
        self.alongside |= language.get("alongside", {})
        self.abstract_endings += tuple(language.get("abstract_endings", "").split())
        self.inflected_endings += tuple(language.get("inflected_endings", "").split())
        self.job_endings += tuple(language.get("job_endings", "").split())
        self.events += tuple(root.replace("_", " ") for root in language.get("events", "").split())
        rules = {"after": language.get("after", {}), "before": language.get("before", {})}
        self.rules |= dict.fromkeys([code, *language.get("also_for", "").split()], rules)

    def _add_job(self, entry: str, job_field: str, language: dict[str, Any]) -> None:
        written, _, meaning = entry.partition("=")
        word = written.rstrip("*")
        job = Job(meaning if word.endswith(".") else word, meaning or word, job_field)
        if known := self.jobs.get(meaning):
            job = job._replace(meaning=known.meaning, field=known.field)
        name = "job" if word == written else "homonym"
        forms = [(word, name, job)]
        forms += [
            (_inflected(word, end), name, job) for end in language.get("inflections", "").split()
        ]
        for end in language.get("feminines", "").split():
            forms.append((word + end, name, job._replace(word=word + end)))
        if name == "job" and not word.endswith("."):
            forms += [(word + end, "plural", job) for end in language.get("plurals", "").split()]
        for form, name, job in forms:
            self.jobs.update(dict.fromkeys(self._list(form, name), job))

    def _list(self, word: str, name: str) -> list[str]:
        """Put a word in a class, and return those of its spellings that were in none before."""
        word = unicodedata.normalize("NFKC", word)
        spellings = {word, word.rstrip(".")} if len(word) > 2 else {word}
        new = [spelling for spelling in spellings if spelling not in self.classes]
        self.classes.update(dict.fromkeys(new, name))
        return new


def _inflected(word: str, ending: str) -> str:
    old, _, new = ending.rpartition(">")
    return word.removesuffix(old) + new if word.endswith(old) else word


@cache
def lexicon() -> Lexicon:
    """English comes first, so that no other language takes a word from it."""
    table = Lexicon()
    folder = files(__package__).joinpath("words")
    for path in sorted(folder.iterdir(), key=lambda path: (path.name != "en.toml", path.name)):
        table.add(path.name.removesuffix(".toml"), tomllib.loads(path.read_text(encoding="utf-8")))
    return table
