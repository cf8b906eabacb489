"""A seeded stream of small pages about invented people, with corrections and bad messages."""

from collections.abc import Iterator, Sequence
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
    "story": 6,
    "refusal": 5,
    "bad": 13,
    "forget": 1,
}
NAMELESS = {
    "article": 60,
    "rewritten": 20,
    "listed": 8,
    "withdrawn": 10,
    "overtaking": 6,
    "twinned": 4,
    "wall": 2,
    "decision": 8,
    "watch": 7,
    "unwatch": 3,
}
WATCHED = ("margaret hollowby", "peter asquill", "susan trevellick", "david okenshaw")
DISCOVERED = ("helen brackwater", "george penhallow", "laura whitlocke")
TWINS = ("robert quillane", "bob quillane")
"""Both are watched, and one mention reaches both."""
CALLING = "a glaciologist"
"""Of every standing watch, and of everybody in an article, so that each raises an alert."""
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
        self.for_first_release = False
        """That release has no refusals and passes no judgement on, so it gets no such stories.

        A page that it has read would count as changed if it came again, so none is repeated.
        """
        self.articles = self.unmatched = 0
        self._mentioned: list[str] = []
        self.decisions: dict[str, list[str]] = {}
        """By watch, the notes of the decisions on its alert for the first article."""

    def first_watches(self) -> Iterator[Message]:
        """Names that get only articles. Those of different ids arrive in any order."""
        self._mentioned = [*WATCHED, *DISCOVERED]
        self.ledgers |= {name: Ledger(ordered=False) for name in (*self._mentioned, *TWINS)}
        for number, names in enumerate([TWINS, *([name] for name in WATCHED)]):
            for name in names:
                self.ledgers[name].watches.add(f"standing-{number}")
            watch = {"id": f"standing-{number}", "names": names, "description": CALLING}
            yield _keyed_by_id({"op": "watch", **watch})
        self.ledgers[self._names[1]].watches.add("judged")
        yield _keyed_by_id({"op": "watch", "id": "judged", "names": [self._names[1]]})

    def first_articles(self) -> Iterator[Message]:
        """They stay, so that no order of the others empties a name."""
        yield self._mentioning("anchor", self._mentioned)
        yield self._about_the_twins("twins")

    def messages(self, documents: int) -> Iterator[Message]:
        """Go on until this many more distinct pages have been made."""
        goal = self.documents + documents
        while self.documents < goal:
            if self._mentioned and self._random.random() < 0.2:
                (kind,) = self._random.choices(list(NAMELESS), list(NAMELESS.values()))
                made = getattr(self, f"_{kind}")()
                yield from [made] if isinstance(made, Message) else made
            name = self._name()
            (kind,) = self._random.choices(list(MIX), list(MIX.values()))
            if not self.ledgers[name].ordered or len(self._seen[name]) < 2:
                kind = "new"
            if self.for_first_release and kind in ("story", "refusal"):
                kind = "new"
            made = getattr(self, f"_{kind}")(name)
            yield from [made] if isinstance(made, Message) else made

    def _name(self) -> str:
        if self._random.random() < 0.1:
            return self._random.choice(self._names[:4])
        place = self.documents // 100 + self._random.randrange(WINDOW)
        return self._names[place % len(self._names)]

    def _new(self, name: str) -> Message:
        self._seen[name].append(id := self._address())
        return self._page(name, id)

    def _address(self) -> str:
        self.documents += 1
        return f"https://{self._word(2)}.example/{self.documents}"

    def _changed(self, name: str) -> Message:
        return self._page(name, self._recent(name))

    def _again(self, name: str) -> Message:
        return self._resend(name, self._recent(name))

    def _revived(self, name: str) -> Message:
        gone = [id for id in self._seen[name][-30:] if id not in self.ledgers[name].titles]
        return self._resend(name, self._random.choice(gone)) if gone else self._again(name)

    def _delete(self, name: str) -> Message:
        if self.for_first_release and len(self.ledgers[name].titles) == 1:
            # That release went on counting the arrivals of a name that a delete had emptied.
            return self._new(name)
        id = self._recent(name)
        self.ledgers[name].delete(id)
        return self._message(name, {"op": "delete", self._random.choice(["id", "url"]): id})

    def _forget(self, name: str) -> Message:
        self.ledgers[name].forget()
        return self._message(name, {"op": "forget"})

    def _judgement(self, name: str) -> Message:
        """A name gets only one verdict, so that no inherited judgement can contradict it."""
        ledger = self.ledgers[name]
        judged = [id for pair in list(ledger.judgements)[-3:] for id in pair]
        ids = sorted(self._random.sample(sorted({*judged, *self._seen[name][-2:]}), 2))
        withdraw = self._random.random() < 0.15 and tuple(ids) not in ledger.passed
        return self._judge(name, "unsure" if withdraw else self._verdict(name), *ids)

    def _judge(self, name: str, verdict: str, *ids: str) -> Message:
        reason = self.ledgers[name].judge(verdict, *ids)
        return self._message(name, {"op": verdict, "ids": ids, "by": "workload"}, reason)

    def _verdict(self, name: str) -> str:
        return ("same", "different")[self._names.index(name) % 2]

    def _story(self, name: str) -> Iterator[Message]:
        """Two new people are judged, and then the judged pages go."""
        ledger, verdict = self.ledgers[name], self._verdict(name)
        words = self._person(), self._person()
        first, second = ([self._address() for _ in range(3)] for _ in words)
        for ids, own in zip((first, second), words, strict=True):
            yield from (self._page(name, id, own) for id in ids)
        on_watch = verdict == "different" and "judged" in ledger.watches
        if on_watch:
            for op, id in (("same", first[0]), ("different", second[0])):
                yield self._message(name, {"op": op, "watch": "judged", "ids": [id]})
        else:
            yield self._judge(name, verdict, first[0], second[0])
        ledger.bonds[first[2], second[2]] = verdict
        if verdict == "same":
            yield self._judge(name, "same", second[0], second[1])
            yield self._judge(name, "different", first[0], second[1])
        else:
            yield self._page(name, self._address(), words[0][:8] + words[1][:8])
        if on_watch:
            yield self._message(name, {"op": "same", "ids": [first[0], second[0]]}, "contradiction")
        ledger.delete(first[0])
        yield self._message(name, {"op": "delete", "id": first[0]})
        yield self._page(name, second[0], self._person())

    def _refusal(self, name: str) -> Iterator[Message]:
        """A page is removed for good, and comes again at other addresses."""
        yield (sent := self._page(name, id := self._address(), self._person()))
        self.ledgers[name].delete(id)
        yield self._message(name, {"op": "forget", "ids": [id], "refuse": True})
        page = orjson.loads(sent.value)
        yield self._message(name, page | {"url": f"{id}/mirror"}, "refused")
        changed = {"url": f"{id}?utm_source=rss", "text": f"{name.title()} {_ENGLISH} rest."}
        yield self._message(name, page | changed, "refused")

    def _bad(self, _: str) -> Message:
        reason = self._random.choice(list(BAD))
        return Message(None, BAD[reason], reason)

    def _article(self) -> Message:
        self.articles += 1
        return self._rewritten(0)

    def _rewritten(self, ago: int = 5, listed: bool = False) -> Message:
        names = self._random.sample(self._mentioned, self._random.randrange(4))
        return self._mentioning(self._recent_article(ago), names, listed)

    def _listed(self) -> Message:
        return self._rewritten(listed=True)

    def _withdrawn(self) -> Message:
        id = self._recent_article(5)
        for name in self._mentioned:
            self.ledgers[name].delete(id)
        which = self._random.choice([{"id": id}, {"url": f"https://news.example/{id}"}])
        return Message(id.encode(), orjson.dumps({"op": "delete", **which}))

    def _overtaking(self) -> Message:
        """A delete under one name, with no header, close behind its article in one partition."""
        id, name = self._recent_article(0), self._random.choice(self._mentioned)
        self.ledgers[name].delete(id)
        return _keyed_by_id({"op": "delete", "name": name, "id": id})

    def _twinned(self) -> Iterator[Message]:
        """A removal under either name reaches both."""
        yield self._about_the_twins(id := f"twins-{self._word(6)}")
        for name in TWINS:
            self.ledgers[name].delete(id)
        removal = self._random.choice([{"op": "delete"}, {"op": "forget", "ids": [id]}])
        yield _keyed_by_id(removal | {"name": self._random.choice(TWINS), "id": id})

    def _decision(self) -> Message:
        watch, note = f"standing-{self._random.randint(1, len(WATCHED))}", self._word(6)
        self.decisions.setdefault(watch, []).append(note)
        decision = self._random.choice(["confirmed", "dismissed", "open"])
        fields = {"watch": watch, "document": "anchor", "decision": decision, "note": note}
        return Message(watch.encode(), orjson.dumps({"op": "decide", **fields}))

    def _wall(self) -> Message:
        wall = {"id": "anchor", "title": "News", "text": "Access denied. Verify you are a human."}
        return Message(b"anchor", orjson.dumps(wall), "no_content")

    def _recent_article(self, ago: int) -> str:
        return f"article-{self.articles - self._random.randint(0, ago)}"

    def _about_the_twins(self, id: str) -> Message:
        article = self._news(id, TWINS[:1])
        for name in TWINS:
            self.ledgers[name].document(id, article["title"])
        return _keyed_by_id(article)

    def _mentioning(self, id: str, names: list[str], listed: bool = False) -> Message:
        article = self._news(id, names)
        for name in self._mentioned:
            if name in names:
                self.ledgers[name].document(id, article["title"])
            else:
                self.ledgers[name].delete(id)
        self.unmatched += not names
        return _keyed_by_id(article | ({"names": names} if listed else {}))

    def _news(self, id: str, names: Sequence[str]) -> dict:
        words = " ".join(self._random.sample(self._everyday, 12))
        people = (f"Dr {name.title()}, {CALLING}," for name in names)
        said = "".join(f"The court heard that {person} was there. " for person in people)
        text = f"{said}It {_ENGLISH} {words}"
        return {"id": id, "url": f"https://news.example/{id}", "title": self._word(6), "text": text}

    def _watch(self, count: int = 2) -> Message:
        id, names = f"watch-{self._random.randrange(4)}", self._random.sample(self._names, count)
        for name in self._names:
            self.ledgers[name].watches.discard(id)
        for name in names:
            self.ledgers[name].watches.add(id)
        return _keyed_by_id({"op": "watch" if names else "unwatch", "id": id, "names": names})

    def _unwatch(self) -> Message:
        return self._watch(0)

    def _page(self, name: str, id: str, person: list[str] | None = None) -> Message:
        """With a `person`, the page has all of those words and no others, so its links are sure."""
        own = self._random.sample(self._random.choice(self._people[name]), 9)
        own += self._random.sample(self._everyday, 6)
        words = " ".join(self._random.sample(person, len(person)) if person else own)
        text = f"{name.title()} {_ENGLISH} {words}."
        self._pages[id] = self._message(name, {"url": id, "title": self._word(6), "text": text})
        message = self._resend(name, id)
        if self.for_first_release:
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
