"""Which of a name's clusters is the person in a short description?"""

from namedis.matching.assessment import Match, assess
from namedis.matching.findings import Evidence
from namedis.matching.query import Description, Query, prepare
from namedis.matching.ranking import match

__all__ = ["Description", "Evidence", "Match", "Query", "assess", "match", "prepare"]
