"""A caption that tells a stranger who a cluster is."""

from collections.abc import Mapping, Sequence

from namedis.clustering.updates import Fact
from namedis.facts.record import AFFILIATION, BORN, DIED, OCCUPATION, PLACE

_PARTS = 3


def label(facts: Mapping[str, Sequence[Fact]], words: Sequence[str]) -> str:
    """The leading facts, filled up with telling words where they are few.

    >>> said = {"occupation": "composer", "born": "1921-05-03", "died": "1990"}
    >>> label({kind: [Fact(value, 1, "a")] for kind, value in said.items()}, ["oboe"])
    'composer (1921–1990)'
    """
    first = {kind: values[0].value for kind, values in facts.items()}
    who = [first[kind] for kind in (OCCUPATION, AFFILIATION) if kind in first]
    where = [first[PLACE]] if PLACE in first and first[PLACE] not in "".join(who) else []
    life = _life(first.get(BORN, "")[:4], first.get(DIED, "")[:4])
    if not who or len(who + where) + bool(life) < 2:
        said = " ".join(who + where).casefold()
        who += [word for word in words if word not in said][: _PARTS - len(who + where)]
    return f"{', '.join(who + where)} {life}".strip()


def _life(born: str, died: str) -> str:
    if born and died:
        return f"({born}–{died})"
    return f"(born {born})" if born else f"(died {died})" if died else ""
