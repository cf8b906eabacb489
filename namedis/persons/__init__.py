"""One person under several names: which clusters of different names share a `person` id.

`index` finds the names worth comparing, `portraits` sums up their clusters, `joins` weighs pairs of
those, and `resolver` forms the persons. `reading` shows one.
"""

from namedis.clusters.explain import Join
from namedis.persons.reading import Person

__all__ = ["Join", "Person"]
