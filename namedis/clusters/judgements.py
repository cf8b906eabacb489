"""A name's judgements, and the check that a new one agrees with them."""

from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import pairwise, product
from typing import Self

from xxhash import xxh3_64_hexdigest

from namedis.clusters.graph import path_to, reach
from namedis.clusters.inputs import Judgement, WatchJudgement
from namedis.clusters.records import Pair, Watching
from namedis.errors import Rejected

AnyJudgement = Judgement | WatchJudgement
_WORDS = {"same": "is the same as", "different": "is different from"}


class Contradiction(Rejected):
    """A judgement that cannot hold while others do. Withdraw one of `judgements` first."""

    def __init__(self, detail: str, judgements: Sequence[AnyJudgement] = ()) -> None:
        super().__init__("contradiction", detail)
        self.judgements = tuple(judgements)
        self.args = (detail, self.judgements)


def pair_of(first: str, second: str) -> Pair:
    """The key of a judgement on these two documents."""
    return (first, second) if first < second else (second, first)


def origin_of(*ids: str) -> str:
    """Stands for the documents of a judgement that was passed on, since their ids may be erased."""
    return xxh3_64_hexdigest("\0".join(sorted(ids)).encode())


class Judgements(Mapping[Pair, Judgement]):
    """The judgements on pairs of documents, as they are stored.

    Judgements on watches imply more: a page that is confirmed as the watched person and one that
    is dismissed are about different people. `in_force` and `on` include those.
    """

    def __init__(self, held: Mapping[Pair, Judgement], watches: Mapping[str, Watching]) -> None:
        """`watches` is not copied. Call `watches_changed` when its judgements change."""
        self._watches = watches
        self._by_pair: dict[Pair, Judgement] = {}
        self._by_document: dict[str, dict[str, Judgement]] = {}
        self._implied: dict[str, dict[str, Judgement]] | None = None
        self._on_watches: list[WatchJudgement] | None = None
        for pair, judgement in held.items():
            self.put(pair, judgement)

    def __getitem__(self, pair: Pair) -> Judgement:
        return self._by_pair[pair]

    def __iter__(self) -> Iterator[Pair]:
        return iter(self._by_pair)

    def __len__(self) -> int:
        return len(self._by_pair)

    def copy(self) -> Self:
        return type(self)(self, self._watches)

    def put(self, pair: Pair, judgement: Judgement | None) -> None:
        """Set or withdraw the judgement on a pair."""
        self._implied = None
        if judgement:
            self._by_pair[pair] = judgement
        else:
            del self._by_pair[pair]
        for one, other in (pair, pair[::-1]):
            if judgement:
                self._by_document.setdefault(one, {})[other] = judgement
            else:
                del self._by_document[one][other]

    def watches_changed(self) -> None:
        self._implied = self._on_watches = None

    def on_watches(self) -> list[WatchJudgement]:
        """The judgements on all watches, each watch's oldest first."""
        if self._on_watches is None:
            self._on_watches = [j for each in self._watches.values() for j in each.judgements]
        return self._on_watches

    def on(self, id: str) -> Mapping[str, Judgement]:
        """The judgements on a document, by the other document's id."""
        stored, implied = self._by_document.get(id, {}), self._implications().get(id)
        return implied | stored if implied else stored

    def implied(self) -> list[Judgement]:
        """A `different` for each confirmed and dismissed page of one watch."""
        found = self._implications().items()
        return [each for id, on in found for each in on.values() if id == each.ids[0]]

    def in_force(self) -> list[Judgement]:
        """All that the clusters must obey."""
        return [*self._by_pair.values(), *self.implied()]

    def made_on(self, pair: Pair) -> dict[Pair, Judgement]:
        """The judgement on a pair, and those that it has passed on to other pages."""
        origin, held = origin_of(*pair), self._by_pair.items()
        return {key: each for key, each in held if key == pair or each.origin == origin}

    def ended_by(self, new: Judgement) -> dict[Pair, Judgement]:
        """The judgements that a new one withdraws or reverses."""
        made = self.made_on(pair_of(*new.ids))
        return {pair: old for pair, old in made.items() if old.verdict != new.verdict}

    def check(self, new: AnyJudgement) -> None:
        """Raises `Contradiction` if a chain of others says the opposite."""
        if new.verdict == "unsure":
            return
        found = self._against(new) if isinstance(new, Judgement) else self._against_watch(new)
        if found:
            raise Contradiction(
                f"Judging this {new.verdict} contradicts earlier judgements: "
                f"{'; '.join(map(_in_words, found))}. Withdraw one of them first, with unsure.",
                found,
            )

    def allows(self, new: AnyJudgement) -> bool:
        """Whether `check` would pass."""
        try:
            self.check(new)
        except Contradiction:
            return False
        return True

    def _against(self, new: Judgement) -> list[AnyJudgement]:
        (first, second), ended = new.ids, self.ended_by(new)
        near = self._same_as(first, ended)
        if new.verdict == "different":
            return self._chain(path_to(second, near)) if second in near else []
        far = self._same_as(second, ended)
        for id in near:
            implied = self._implications().get(id, {})
            for other, judgement in sorted(self.on(id).items()):
                stands = other in implied or pair_of(id, other) not in ended
                if judgement.verdict == "different" and other in far and stands:
                    between = self._sources(implied.get(other, judgement))
                    tail = self._chain(path_to(other, far)[::-1])
                    return [*self._chain(path_to(id, near)), *between, *tail]
        return []

    def _against_watch(self, new: WatchJudgement) -> list[AnyJudgement]:
        near, origin = self._same_as(new.document), origin_of(new.document)
        for old in self._watches[new.watch].judgements:
            replaced = old.document == new.document or old.origin == origin
            if old.verdict != new.verdict and old.document in near and not replaced:
                return [*self._chain(path_to(old.document, near)), old]
        return []

    def _same_as(self, start: str, ignored: Container[Pair] = ()) -> dict[str, str]:
        def partners(id: str) -> list[str]:
            judged = sorted(self._by_document.get(id, {}).items())
            same = (other for other, each in judged if each.verdict == "same")
            return [other for other in same if pair_of(id, other) not in ignored]

        return reach(start, partners)

    def _chain(self, path: list[str]) -> list[AnyJudgement]:
        return [self._by_document[one][other] for one, other in pairwise(path)]

    def _sources(self, judgement: Judgement) -> list[AnyJudgement]:
        if not judgement.watch:
            return [judgement]
        on_watch = self._watches[judgement.watch].judgements
        return [each for each in on_watch if each.document in judgement.ids]

    def _implications(self) -> dict[str, dict[str, Judgement]]:
        if self._implied is None:
            self._implied = {}
            for watching in self._watches.values():
                for judgement in self._implied_by(watching.judgements):
                    for one, other in (judgement.ids, judgement.ids[::-1]):
                        self._implied.setdefault(one, {})[other] = judgement
        return self._implied

    def _implied_by(self, judged: Sequence[WatchJudgement]) -> Iterator[Judgement]:
        # Earlier releases let `same` join a confirmed page to a dismissed one. That stands.
        joined = {j.document: self._same_as(j.document) for j in judged if j.verdict == "same"}
        confirmed = [each for each in judged if each.verdict == "same"]
        for yes, no in product(confirmed, (each for each in judged if each.verdict != "same")):
            if no.document not in joined[yes.document]:
                last, ids = max(yes, no, key=lambda each: each.at), (yes.document, no.document)
                yield Judgement("different", ids, last.by, last.at, watch=last.watch)


def _in_words(judgement: AnyJudgement) -> str:
    words = _WORDS[judgement.verdict]
    if isinstance(judgement, WatchJudgement):
        return f"{judgement.document!r} {words} the watch {judgement.watch!r}"
    return f"{judgement.ids[0]!r} {words} {judgement.ids[1]!r}"
