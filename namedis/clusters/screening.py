"""Screen a name's documents and clusters against its watches, or against one description.

Nothing here knows of judgements, and nothing here changes a cluster.
"""

from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Watch
from namedis.watches import Description, Match, assess, prepare

LEAST_CONFIDENCE = 0.1
"""A watch that is less probable than this is not listed, and raises no alert."""
_ALWAYS_STALE = 8


def document_confidences(live: LiveName, number: int) -> dict[str, float]:
    """For each watch that a document may be about, the probability that it is."""
    return cluster_confidences(live, live.state.clusters[number])


def cluster_confidences(live: LiveName, cluster: str) -> dict[str, float]:
    """For each watch that a cluster may be, the probability that it is."""
    watches = live.state.watches.items()
    found = ((id, assess_cluster(live, cluster, each.watch).confidence) for id, each in watches)
    return {id: confidence for id, confidence in found if confidence >= LEAST_CONFIDENCE}


def assess_document(live: LiveName, number: int, watch: Watch) -> Match:
    """The probability that a document is about a watched person, with the evidence."""
    return assess_cluster(live, live.state.clusters[number], watch)


def assess_cluster(live: LiveName, cluster: str, watch: Watch) -> Match:
    """The probability that a cluster is a watched person, with the evidence."""
    return assess(live, cluster, prepare(described(watch), live.state.name))


def stale_documents(live: LiveName, cluster: str) -> list[int]:
    """The members to screen again now that a cluster has gained one.

    A document's confidence rests on its cluster too. A large cluster changes slowly, so its
    members are screened again only each time that it has grown by about a quarter.
    """
    size = len(members := live.state.members[cluster])
    step = 1 << max(size.bit_length() - 3, 0)
    return sorted(members) if size <= _ALWAYS_STALE or size % step == 0 else []


def described(watch: Watch) -> Description:
    """What a watch says of its person."""
    return Description(watch.description, watch.born, watch.identifiers, watch.facts)
