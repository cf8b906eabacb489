"""Why a link that reaches the threshold may still be refused."""

from typing import NamedTuple

UNSUPPORTED = "unsupported"
"""Too few other links join the two clusters."""
MIDDLE_NAME = "middle name"
"""The pages, or their clusters, give the name different middle initials."""
NAME_FORM = "name form"
"""They spell out different given names, or add different suffixes such as Jr. and Sr."""
FACT = "fact"
"""The facts of the two clusters cannot be one person's."""
OCCUPATION = "occupation"
"""The two clusters call the person by different occupations, which lowers their affinity."""
LIST_PAGE = "list page"
"""The link is to a page that lists several namesakes, and lives with another of them."""

FAINT = 0.2
"""A link under this share of the threshold is neither counted nor shown."""
TELLING = 0.15
"""A link under this share of the best between two clusters is no second witness."""
_TELLING_DISCOUNT = 0.8
"""A discount for occupations below this is given as the reason for a refused link."""
CERTAIN = 1.0
"""The score that is recorded for a link to an original, or by a shared identifier."""

PHRASES = {
    UNSUPPORTED: "too few other links join their clusters",
    MIDDLE_NAME: "they give the name different middle initials",
    NAME_FORM: "they write the name in forms that cannot be one person's",
    FACT: "their facts cannot be one person's",
    OCCUPATION: "their clusters give the person different occupations",
    LIST_PAGE: "one of them lists several namesakes, and joins only one",
}


class Veto(NamedTuple):
    """A verdict, and a phrase that gives its cause."""

    verdict: str
    phrase: str


def refusal(discount: float) -> str:
    """The verdict of a link that reaches the threshold, has no veto, and is not accepted."""
    return OCCUPATION if discount < _TELLING_DISCOUNT else UNSUPPORTED
