"""A seeded stream of small pages about invented people, with corrections and bad messages."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import orjson

from tests.faults.ledger import Ledger

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_ENGLISH = "is one of those who have been with the"
"""Bare syllables pass for a dozen languages, which every new worker would have to load."""
WINDOW = 60
MIX = {
    "new": 800,
    "again": 30,
    "changed": 40,
    "delete": 40,
    "revived": 15,
    "judgement": 60,
    "bad": 13,
    "forget": 1,
}
NAMELESS = {"article": 60, "rewritten": 20, "withdrawn": 10, "watch": 7, "unwatch": 3}
WATCHED_NAMES = 6
BAD = {
    "invalid_json": b'{"name": "Cut Short',
    "missing_name": b'{"op": "forget"}',
    "no_text": b'{"name": "Empty Page", "id": "1"}',
    "unknown_op": b'{"op": "rename", "name": "Empty Page"}',
}


@dataclass(frozen=True, slots=True)
class Message:
    key: bytes | None
    value: bytes
    rejected: str | None = None
    """The reason that the service must give."""


def _keyed_by_id(fields: dict) -> Message:
    return Message(fields["id"].encode(), orjson.dumps(fields))


class Workload:
    """Makes messages, and keeps in `ledgers` what they must come to.

    As in a crawl, names take turns: a few are busy throughout, and the rest pass through a window
    that moves on every hundred pages. One in eight gets only new pages, sent with no key.
    """

    def __init__(self, seed: int, names: int) -> None:
        self._random = Random(seed)
        self.ledgers: dict[str, Ledger] = {}
        while len(self.ledgers) < names:
            name = f"{self._word(2)} {self._word(3)}"
            self.ledgers[name] = Ledger(ordered=len(self.ledgers) % 8 != 3)
        self.documents = 0
        self._names = list(self.ledgers)
        self._people = {name: [self._person() for _ in range(4)] for name in self._names}
        self._everyday = [self._word(2) for _ in range(300)]
        self._seen: dict[str, list[str]] = {name: [] for name in self._names}
        self._pages: dict[str, Message] = {}
        self.may_repeat = True
        """Whether pages made now may be sent again unchanged."""
        self.articles = self.unmatched = 0
        self._watched: list[str] = []

    def first_watches(self) -> Iterator[Message]:
        """Names that get only articles. Those of different ids arrive in any order."""
        for number in range(WATCHED_NAMES):
            self._watched.append(name := f"{self._word(3)} {self._word(4)}")
            self.ledgers[name] = Ledger(ordered=False, watches={f"standing-{number}"})
            yield _keyed_by_id({"op": "watch", "id": f"standing-{number}", "names": [name]})

    def first_article(self) -> Iterator[Message]:
        """It stays, so that no order of the others empties a name."""
        yield self._mentioning("anchor", self._watched)

    def messages(self, documents: int) -> Iterator[Message]:
        """Go on until this many more distinct pages have been made."""
        goal = self.documents + documents
        while self.documents < goal:
            if self._watched and self._random.random() < 0.2:
                (kind,) = self._random.choices(list(NAMELESS), list(NAMELESS.values()))
                yield getattr(self, f"_{kind}")()
            name = self._name()
            (kind,) = self._random.choices(list(MIX), list(MIX.values()))
            if not self.ledgers[name].ordered or len(self._seen[name]) < 2:
                kind = "new"
            yield getattr(self, f"_{kind}")(name)

    def _name(self) -> str:
        if self._random.random() < 0.1:
            return self._random.choice(self._names[:4])
        place = self.documents // 100 + self._random.randrange(WINDOW)
        return self._names[place % len(self._names)]

    def _new(self, name: str) -> Message:
        self.documents += 1
        id = f"https://{self._word(2)}.example/{self.documents}"
        self._seen[name].append(id)
        return self._page(name, id)

    def _changed(self, name: str) -> Message:
        return self._page(name, self._recent(name))

    def _again(self, name: str) -> Message:
        return self._resend(name, self._recent(name))

    def _revived(self, name: str) -> Message:
        gone = [id for id in self._seen[name][-30:] if id not in self.ledgers[name].titles]
        return self._resend(name, self._random.choice(gone)) if gone else self._again(name)

    def _delete(self, name: str) -> Message:
        id = self._recent(name)
        self.ledgers[name].delete(id)
        return self._message(name, {"op": "delete", self._random.choice(["id", "url"]): id})

    def _forget(self, name: str) -> Message:
        self.ledgers[name].forget()
        return self._message(name, {"op": "forget"})

    def _judgement(self, name: str) -> Message:
        judged = [id for pair in list(self.ledgers[name].judgements)[-3:] for id in pair]
        ids = self._random.sample(sorted({*judged, *self._seen[name][-2:]}), 2)
        (verdict,) = self._random.choices(["same", "different", "unsure"], [4, 4, 1])
        reason = self.ledgers[name].judge(verdict, *ids)
        return self._message(name, {"op": verdict, "ids": ids, "by": "workload"}, reason)

    def _bad(self, _: str) -> Message:
        reason = self._random.choice(list(BAD))
        return Message(None, BAD[reason], reason)

    def _article(self) -> Message:
        self.articles += 1
        return self._rewritten(0)

    def _rewritten(self, ago: int = 5) -> Message:
        id = f"article-{self.articles - self._random.randint(0, ago)}"
        return self._mentioning(id, self._random.sample(self._watched, self._random.randrange(4)))

    def _withdrawn(self) -> Message:
        id = f"article-{self.articles - self._random.randint(0, 5)}"
        for name in self._watched:
            self.ledgers[name].delete(id)
        return _keyed_by_id({"op": "delete", "id": id})

    def _mentioning(self, id: str, names: list[str]) -> Message:
        title, words = self._word(6), " ".join(self._random.sample(self._everyday, 12))
        for name in self._watched:
            self.ledgers[name].document(id, title) if name in names else self.ledgers[name].delete(
                id
            )
        self.unmatched += not names
        text = "".join(f"{name.title()} was there. " for name in names) + f"It {_ENGLISH} {words}"
        return _keyed_by_id({"id": id, "title": title, "text": text})

    def _watch(self, count: int = 2) -> Message:
        id, names = f"watch-{self._random.randrange(4)}", self._random.sample(self._names, count)
        for name in self._names:
            self.ledgers[name].watches.discard(id)
        for name in names:
            self.ledgers[name].watches.add(id)
        return _keyed_by_id({"op": "watch" if names else "unwatch", "id": id, "names": names})

    def _unwatch(self) -> Message:
        return self._watch(0)

    def _page(self, name: str, id: str) -> Message:
        own = self._random.sample(self._random.choice(self._people[name]), 9)
        words = " ".join(own + self._random.sample(self._everyday, 6))
        text = f"{name.title()} {_ENGLISH} {words}."
        self._pages[id] = self._message(name, {"url": id, "title": self._word(6), "text": text})
        message = self._resend(name, id)
        if not self.may_repeat:
            del self._pages[id]
        return message

    def _resend(self, name: str, id: str) -> Message:
        if id not in self._pages:
            return self._page(name, id)
        self.ledgers[name].document(id, orjson.loads(self._pages[id].value)["title"])
        return self._pages[id]

    def _message(self, name: str, fields: dict, rejected: str | None = None) -> Message:
        key = name.encode() if self.ledgers[name].ordered else None
        return Message(key, orjson.dumps({"name": name.title(), **fields}), rejected)

    def _recent(self, name: str) -> str:
        """Close to its page in the stream, so that one replay is likely to hold both."""
        return self._random.choice(self._seen[name][-8:])

    def _person(self) -> list[str]:
        return [self._word(4) for _ in range(16)]

    def _word(self, syllables: int) -> str:
        return "".join(self._random.choices(SYLLABLES, k=syllables))
