"""Tell namesakes apart: pages in, one cluster for each person out.

The names in `__all__` are the public interface. Every module below is private.
"""

from namedis.clusters.explain import Explanation, Join, Reason
from namedis.clusters.inputs import Judgement
from namedis.clusters.updates import ClusterChange, Update, WatchMatch
from namedis.documents import Document
from namedis.engine import Disambiguator
from namedis.errors import Rejected
from namedis.methods.interface import Comparison
from namedis.methods.linked import LinkedSettings
from namedis.methods.plsa import PlsaSettings
from namedis.methods.spc import SpcSettings
from namedis.names.normal import normalise_name
from namedis.persons import Person
from namedis.profiles.profile import Profile, Representative
from namedis.profiles.votes import Fact
from namedis.results import Cluster
from namedis.settings import Settings
from namedis.watches.alerts import Alert
from namedis.watches.explanation import Evidence, Match

__all__ = [
    "Alert",
    "Cluster",
    "ClusterChange",
    "Comparison",
    "Disambiguator",
    "Document",
    "Evidence",
    "Explanation",
    "Fact",
    "Join",
    "Judgement",
    "LinkedSettings",
    "Match",
    "Person",
    "PlsaSettings",
    "Profile",
    "Reason",
    "Rejected",
    "Representative",
    "Settings",
    "SpcSettings",
    "Update",
    "WatchMatch",
    "normalise_name",
]
