"""What each verdict means, in a sentence for a person who asks why."""

from namedis.methods.interface import ALSO, COPY, LINKED, SHARED_IDENTIFIER, WEAK
from namedis.methods.linked.verdicts import (
    FACT,
    LIST_PAGE,
    MIDDLE_NAME,
    NAME_FORM,
    OCCUPATION,
    UNSUPPORTED,
)

OVERRULED = "overruled"
"""The verdict that is shown for an accepted link whose ends a judgement holds apart."""

MEANINGS = {
    LINKED: "The pages are alike enough to be about one person.",
    COPY: "One page is a copy of the other.",
    SHARED_IDENTIFIER: "Both pages give one personal identifier.",
    WEAK: "The score is under the threshold.",
    ALSO: "The page lists several namesakes. It speaks of this one too, but lives with another.",
    OVERRULED: "The link was accepted, but a judgement holds the two people apart.",
    UNSUPPORTED: "The score passes the threshold, but too few other links support it.",
    MIDDLE_NAME: "The name has different middle initials on the two sides.",
    NAME_FORM: "The name is written in forms that cannot be one person's.",
    FACT: "The facts on the two sides cannot be one person's.",
    OCCUPATION: "The two sides give different occupations, and too little else joins them.",
    LIST_PAGE: "The other page lists several namesakes, and lives with another of them.",
}
CONFLICTS = frozenset({MIDDLE_NAME, NAME_FORM, FACT})
"""The verdicts whose cause a comparison can name."""
