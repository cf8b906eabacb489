"""What a page says besides its terms, and how that keeps two clusters apart."""

from heapq import nlargest
from itertools import product
from typing import NamedTuple

from namedis.claims import ACTIVE
from namedis.evidence.facts.constraints import (
    SMALL_CLUSTER,
    Trait,
    claims,
    contradiction,
    identifiers,
)
from namedis.evidence.features import Features
from namedis.methods.linked.occupations import Occupations, Words, occupation_words
from namedis.methods.linked.settings import LinkedSettings
from namedis.methods.linked.verdicts import FACT, MIDDLE_NAME, NAME_FORM, Veto
from namedis.names.forms import conflict, middle_initials

_FORM = "form"
_MOST_FORMS = 4
_DIRECTORY_ENTRIES = 3


class Traits(NamedTuple):
    """The parts of one page that can force a link or forbid it."""

    is_list: bool = False
    """The page reads like a directory of the name's bearers."""
    form: str = ""
    claims: tuple[Trait, ...] = ()
    """The facts that another page could contradict, and the form of the name."""
    identifiers: tuple[int, ...] = ()
    fingerprint: bytes = b""
    occupations: Words = ()

    @classmethod
    def of(cls, features: Features, settings: LinkedSettings) -> "Traits":
        is_list = settings.lists and features.entries >= 2
        form = written_form(features, settings)
        said: tuple[Trait, ...] = ((_FORM, form),) if form else ()
        if not (facts := features.packed_facts):
            return cls(is_list, form, said, (), features.fingerprint)
        said, own = said + claims(facts), tuple(identifiers(facts))
        # A directory's identifiers are those of several namesakes.
        several = features.entries >= _DIRECTORY_ENTRIES and len(own) > 1
        occupations = () if is_list else occupation_words(facts)
        return cls(is_list, form, said, () if several else own, features.fingerprint, occupations)


class ClusterTraits:
    """The traits of a cluster's distinct pages, summed. It starts as that of one page."""

    __slots__ = ("claims", "lists", "occupations", "pages")

    def __init__(self, page: Traits) -> None:
        self.pages, self.lists = 1, int(page.is_list)
        self.claims = dict.fromkeys(page.claims, 1)
        """How many pages make each claim."""
        self.occupations = Occupations(page.occupations)

    def add(self, other: "ClusterTraits", sign: int = 1) -> None:
        """Count another cluster's pages in or, with a sign of -1, out."""
        self.pages += sign * other.pages
        self.lists += sign * other.lists
        self.occupations.add(other.occupations, sign)
        for claim, pages in other.claims.items():
            if total := self.claims.pop(claim, 0) + sign * pages:
                self.claims[claim] = total

    def agreement(self, other: "ClusterTraits") -> float:
        """The cosine of the occupations, plus one if the two make any claim alike."""
        alike = any(claim in other.claims for claim in self.claims if claim[0] != ACTIVE)
        return self.occupations.cosine(other.occupations) + alike

    def discount(self, other: "ClusterTraits") -> float:
        """What their occupations leave of the two clusters' affinity."""
        return self.occupations.discount(other.occupations)

    def veto(self, other: "ClusterTraits") -> Veto | None:
        """Why the two clusters cannot be one person."""
        if not (self.claims and other.claims):
            return None
        if phrase := contradiction(self.claims, self.pages, other.claims, other.pages):
            return Veto(FACT, phrase)
        vetoes = (form_veto(*pair) for pair in product(self._forms(), other._forms()))
        return min(filter(None, vetoes), default=None)

    def _forms(self) -> list[str]:
        """The forms of the name that enough pages give, and that the others do not outvote."""
        counts = [(count, value) for (kind, value), count in self.claims.items() if kind == _FORM]
        counts = nlargest(_MOST_FORMS, counts)
        least = 1 if self.pages <= SMALL_CLUSTER else max(2, self.pages // 20)
        return [
            form
            for count, form in counts
            if count >= least and count > sum(n for n, other in counts if conflict(form, other))
        ]


def written_form(features: Features, settings: LinkedSettings) -> str:
    """What a page adds to the name, if forms of the name are evidence."""
    return (features.form or features.middle) if settings.middle_names else ""


def form_veto(first: str, second: str) -> Veto | None:
    """Why two forms of the name cannot be one person's."""
    if not (first and second and (phrase := conflict(first, second))):
        return None
    middles = middle_initials(first), middle_initials(second)
    return Veto(MIDDLE_NAME if conflict(*middles) else NAME_FORM, phrase)
