"""Tell a correction of a watch from the reuse of its id for somebody else."""

import re
from difflib import SequenceMatcher

from namedis.clusters.inputs import Watch
from namedis.dates import differ
from namedis.names.comparison import closeness

_TYPO = 0.85
"""Names that are this alike, letter for letter, are one name and its misspelling."""


def is_another_person(old: Watch, new: Watch) -> bool:
    """Whether a watch's id has been given to somebody else, rather than its details corrected.

    Under a like name, that takes a contradicting birth date or identifier and nothing else in
    common. A name may change in part, as on marriage, if some detail stays, and wholly if all do.

    >>> ice = Watch("7", ("maria novak",), "glaciologist", "1971")
    >>> is_another_person(ice, Watch("7", ("maria kovac",), "glaciologist"))
    False
    >>> is_another_person(ice, Watch("7", ("maria novak",), "cellist", "1990"))
    True
    """
    if old == new or set(old.identifiers) & set(new.identifiers):
        return False
    before, after = _details(old), _details(new)
    pairs = [(one, other) for one in old.names for other in new.names]
    if any(SequenceMatcher(None, *pair).ratio() >= _TYPO or closeness(*pair) for pair in pairs):
        births = [(one, other) for one in _births(old) for other in _births(new)]
        reborn = bool(births) and all(differ(*pair) for pair in births)
        contradicts = reborn or bool(old.identifiers and new.identifiers)
        return contradicts and bool(_words(old) and _words(new)) and not before & after
    if any(set(one.split()) & set(other.split()) for one, other in pairs):
        return bool(before and after) and 2 * len(before & after) < min(len(before), len(after))
    return len(before) < 2 or before != after


def _births(watch: Watch) -> tuple[str, ...]:
    return tuple(filter(None, (watch.born, *watch.facts.get("born", ()))))


def _words(watch: Watch) -> set[str]:
    facts = (each for kind, values in watch.facts.items() if kind != "born" for each in values)
    return set(re.findall(r"\w{3,}", " ".join((watch.description, *facts)).casefold()))


def _details(watch: Watch) -> set[str]:
    return {*_words(watch), *_births(watch)}
