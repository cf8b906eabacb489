"""Messages about invented people whose pages are plainly alike or unlike."""

from tests.namedis.clusters.world import NAME, VOCABULARY


def page(id, *topics, name=NAME, **fields):
    words = " ".join(VOCABULARY[topic] for topic in topics or ["glacier"])
    return {"name": name, "id": str(id), "text": f"{name.title()} is known for {words}.", **fields}


def command(op, name=NAME, **fields):
    return {"op": op, "name": name, **fields}
