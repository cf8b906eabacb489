"""Messages about invented people whose pages are plainly alike or unlike, under any method."""

from contextlib import contextmanager

from tests.namedis.clusters.world import NAME, VOCABULARY, page
from tests.stream.deployment import Deployment

AWKWARD_NAME = "a/../b?c=1&d#e%2f {x} [red]<img src=x onerror=alert(1)> 李"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(1)> [bold]x[/oops] \x1b[2J\x9b\u202e"
DESCRIBED, GLACIOLOGIST = "ines brandvold", "glaciologist, Verna Institute, Ljubljana"
_LIVES = {
    "glacier": "(born 7 July 1971) is a glaciologist at the Verna Institute in Ljubljana",
    "cello": "(born 2 May 1990) is a cellist with the Aurin Quartet in Vienna",
}


def message(id, *topics, name=NAME, **fields):
    text = page(id, *topics, name=name).text
    url = f"https://{id}.example/about"
    return {"name": name, "id": id, "url": url, "title": id, "text": text, **fields}


def namesakes(name=NAME):
    """Three pages about one person, two about another, and one about a third."""
    topics = {"glacier": 3, "cello": 2, "pastry": 1}
    return [message(f"{t}{n}", t, name=name) for t, count in topics.items() for n in range(count)]


def biography(id, topic, name=DESCRIBED, **fields):
    """A page that states facts."""
    text = f"{name.title()} {_LIVES[topic]}. She is known for {VOCABULARY[topic]}."
    return message(id, name=name, text=text, **fields)


def described(name=DESCRIBED):
    """Two pages each about a glaciologist and a cellist."""
    return [
        biography(f"{topic}{n}", topic, name, published=f"202{n}-03-01", meta={"batch": n})
        for topic in _LIVES
        for n in range(2)
    ]


def doubtful(*names):
    """A page under each of these spellings, with too little in common to be sure."""
    pairs = zip(names, VOCABULARY, strict=False)
    return [message(f"lone-{topic}", topic, name=name) for name, topic in pairs]


def awkward():
    """Text that would act, if it were not kept as text."""
    urls = {f"one/{MARKUP}": "javascript:alert(1)", "two": " data:text/html,x", "web": None}
    return [
        message("web", "rowing", name=AWKWARD_NAME, title=MARKUP, snippet=MARKUP)
        | {"id": id}
        | ({"url": url} if url else {})
        for id, url in urls.items()
    ]


def judgement(op, *ids, name=NAME, by="ana"):
    return {"op": op, "name": name, "ids": ids, "by": by}


@contextmanager
def populated(servers, folder):
    """A deployment with a worker, which has applied the messages above."""
    with Deployment(servers, folder) as deployment:
        deployment.send([*namesakes(), *described(), *awkward()])
        deployment.worker("--partitions", 2).wait_for("assigning [0, 1]")
        deployment.settle()
        yield deployment
