"""Tell namesakes apart: pages in, one cluster for each person out.

The names in `__all__` are the public interface. Every module below is private.
"""

from namedis.clustering.explain import Explanation
from namedis.clustering.updates import Update
from namedis.documents import Document
from namedis.engine import Cluster, Disambiguator
from namedis.errors import Rejected
from namedis.names.normal import normalise_name
from namedis.settings import Settings

__all__ = [
    "Cluster",
    "Disambiguator",
    "Document",
    "Explanation",
    "Rejected",
    "Settings",
    "Update",
    "normalise_name",
]
