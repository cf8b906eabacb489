"""Which of a name's clusters is the person in a short description?"""

from namedis.watches.assessment import Match, assess
from namedis.watches.findings import Evidence
from namedis.watches.query import Description, Query, prepare
from namedis.watches.ranking import match

__all__ = ["Description", "Evidence", "Match", "Query", "assess", "match", "prepare"]
