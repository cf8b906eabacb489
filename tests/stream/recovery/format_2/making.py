"""How the files here were made: by the last release of format 2, with its own tests' rig.

PYTHONPATH=THAT_RELEASE python -P tests/stream/recovery/format_2/making.py
"""

import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import orjson

from namedis import Disambiguator, Document
from tests.servers import provide_servers
from tests.stream.deployment import Deployment
from tests.stream.recovery.dump import dump
from tests.stream.recovery.site import Site

FOLDER = Path(__file__).parent
ICE = "{} is a glaciologist at the Verna Institute. She surveys moraines, firn and {}."
CELLO = "{} is a cellist in the Aurora Quartet. She plays sonatas, fugues and {}."
PAGES = [
    ("Ilka Vorneth", "ice-1", ICE),
    ("Ilka Vorneth", "cello-1", CELLO),
    ("Vorneth, Ilka, 1921-1990", "ice-1", ICE),
    ("Vorneth, Ilka, 1921-1990", "ice-2", ICE),
    ("Vorneth, Ilka, 1921-1990", "ice-3", ICE),
    ("Ilka Vorneth, author", "cello-2", CELLO),
    ("P.J. Drenk", "cello-3", CELLO),
    ("P.J. Drenk", "ice-4", ICE),
    ("Ada Quill", "ice-5", ICE),
    ("Ada Quill", "cello-4", CELLO),
]
WATCHES = {
    "crm-1": ["P.J. Drenk", "Ada Quill"],
    "crm-2": ["Robert Tern", "Bob Tern"],
    "crm-3": ["T.W. Marsh"],
}
STORY = "Robert Tern, a plumber, is bankrupt, said Ada Quill and P.J. Drenk at the {} hearing."
REFUSED = "E.F. Gone"


def page(name, id, text):
    return {"name": name, "id": id, "url": f"https://www.example.org/{id}", "text": text}


def pages():
    return [page(name, id, text.format(name.split(", 1")[0], id)) for name, id, text in PAGES]


def story(id):
    return page("", id, STORY.format(id))


def save_library():
    people = Disambiguator()
    for id, names in WATCHES.items():
        people.watch(id, names, "glaciologist, Verna Institute")
    for each in (*pages(), story("first")):
        people.add(Document(**each))
    people.different("Vorneth, Ilka, 1921-1990", "ice-2", "ice-3", by="ana")
    people.same("P.J. Drenk", "cello-3", watch="crm-1", by="ben")
    people.forget("T.W. Marsh", refuse=True)
    people.refit()
    people.save(FOLDER / "library.state")
    return {
        name: {id: each.id for each in people.clusters(name) for id in each.documents}
        for name in people.names()
    }


def save_servers(deployment):
    site, about = Site(deployment, partitions=2), {"description": "glaciologist, Verna Institute"}
    judged = {"op": "different", "name": "Vorneth, Ilka, 1921-1990", "ids": ["ice-2", "ice-3"]}
    confirmed = {"op": "same", "name": "P.J. Drenk", "ids": ["cello-3"], "watch": "crm-1"}
    for messages in (
        [{"op": "watch", "id": id, "names": names, **about} for id, names in WATCHES.items()],
        [*pages(), story("first"), b"not JSON"],
        [judged | {"by": "ana"}, confirmed | {"by": "ben"}],
        [{"op": "forget", "name": name, "refuse": True} for name in (REFUSED, "T.W. Marsh")],
    ):
        deployment.send(messages)
        site.work()
    site.refit()
    assert site.run("perplexity", "P.J. Drenk", "--pin", "high").status == 0
    assert site.run("backup", FOLDER / "state.backup").status == 0
    clusters = site.clusters()

    # The workers stop with a story on its second hop, and a page and a watch on their first.
    worker = deployment.loop()
    deployment.send([story("second")])
    while not deployment.store.routes.get(["second"])[0]:
        worker.loop.tick()
    late = page("P.J. Drenk", "ice-6", ICE.format("P.J. Drenk", "seracs"))
    deployment.send([late, {"op": "watch", "id": "crm-4", "names": ["Vorneth, I.M."]}], key=b"one")
    while len([each for each in deployment.records("work") if b"crm-4" in each.value]) < 1:
        worker.loop.poll()
        worker.loop.publish(worker.loop._reader.read())
    assert site.clusters() == clusters
    topics = {
        kind: [(each.partition, each.key, each.value) for each in deployment.records(kind)]
        for kind in ("documents", "work", "clusters", "rejected")
    }
    state = {"redis": dump(deployment.redis, deployment.settings.prefix), "topics": topics}
    (FOLDER / "servers.msgpack.gz").write_bytes(gzip.compress(msgspec.msgpack.encode(state)))
    return clusters


if __name__ == "__main__":
    with (
        provide_servers() as servers,
        TemporaryDirectory() as folder,
        Deployment(servers, Path(folder)) as made,
    ):
        expected = {"library": save_library(), "servers": save_servers(made)}
    options = orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE
    (FOLDER / "clusters.json").write_bytes(orjson.dumps(expected, option=options))
