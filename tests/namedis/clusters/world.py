"""Invented people whose pages are plainly alike or unlike, and a consumer of updates."""

import orjson

from namedis import Document

NAME = "maria novak"
VOCABULARY = {
    "glacier": "glacier moraine crevasse meltwater serac firn icefall ablation cirque bergschrund",
    "cello": "cello quartet sonata concerto vibrato pizzicato rondo scherzo cadenza luthier",
    "pastry": "pastry croissant brioche ganache meringue praline strudel marzipan eclair fondant",
    "rowing": "rowing regatta sculling coxswain oarlock ergometer boathouse rigger skiff gunwale",
}


def page(id, *topics, name=NAME, **fields):
    words = " ".join(VOCABULARY[topic] for topic in topics)
    return Document(name, id=id, text=f"{name.title()} is known for {words}.", **fields)


def partition(people, name=NAME):
    return sorted(sorted(cluster.documents) for cluster in people.clusters(name))


def wire(update):
    return orjson.loads(orjson.dumps(update.message()))


class Consumer:
    """Applies updates as the contract says, and checks all that the contract promises."""

    def __init__(self):
        self.clusters = {}
        self.watches = {}
        self.position = (1, 0)
        self.ended = set()

    def apply(self, updates):
        for message in map(wire, updates):
            epoch, version = self.position
            expected = (epoch, version + 1) if message["epoch"] == epoch else (message["epoch"], 1)
            assert (message["epoch"], message["version"]) == expected
            self.position = expected
            if message.get("reset"):
                self.ended = self.ended | set(self.clusters) if message["epoch"] == epoch else set()
                self.clusters = {}
            self._apply(message["clusters"])

    def _apply(self, entries):
        known = set(self.clusters)
        for entry in entries:
            assert entry["id"] not in self.ended
            assert (entry["event"] in ("created", "split")) == (entry["id"] not in known)
            for id in entry["removed"]:
                self.clusters[entry["id"]].remove(id)
        for entry in entries:
            assert not any(held.intersection(entry["added"]) for held in self.clusters.values())
            self.clusters.setdefault(entry["id"], set()).update(entry["added"])
            assert len(self.clusters[entry["id"]]) == entry["size"]
            assert list(entry.get("confidence", ())) == entry["added"]
            self.watches[entry["id"]] = entry.get("watches", [])
        for entry in entries:
            assert (entry["event"] in ("merged", "retired")) == (entry["size"] == 0)
            if not entry["size"]:
                del self.clusters[entry["id"]]
                self.ended.add(entry["id"])
