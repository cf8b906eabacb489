"""The word lists in `data`: titles, suffixes, particles, given names and case endings."""

import re
from functools import cache
from importlib.resources import files

_HEADING = re.compile(r"^\[(.*)\]$", re.MULTILINE)
_COMMENT = re.compile(r"^#.*$", re.MULTILINE)


@cache
def sections(file: str) -> dict[str, str]:
    """The text under each `[heading]` of a data file, without its comments."""
    text = files(__package__).joinpath("data", f"{file}.txt").read_text(encoding="utf-8")
    _, *pieces = _HEADING.split(_COMMENT.sub("", text))
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


@cache
def listed(file: str, heading: str) -> frozenset[str]:
    """The words of one section."""
    return frozenset(sections(file)[heading].split())


@cache
def eastern_surnames() -> dict[str, list[tuple[str, ...]]]:
    """For a Chinese or Korean surname in any spelling, its rows: own script first, then Latin."""
    text = sections("surnames")["korean"] + sections("surnames")["chinese"]
    rows: dict[str, list[tuple[str, ...]]] = {}
    for row in map(str.split, re.split("[;\n]", text)):
        for surname in row:
            rows.setdefault(surname, []).append(tuple(row))
    return rows


GENERATIONS = listed("suffixes", "generations")
CREDENTIALS = listed("suffixes", "credentials")
SUFFIXES = GENERATIONS | CREDENTIALS
SUFFIXES_LIKE_INITIALS = listed("suffixes", "initials")
SUFFIXES_LIKE_NAMES = listed("suffixes", "names")
HONORIFICS = listed("titles", "honorifics")
TITLES = HONORIFICS | listed("titles", "offices")
PARTICLES = listed("titles", "particles")
PATRONYMIC_ENDINGS = tuple(listed("titles", "patronymic endings"))
CHILD_OF = listed("titles", "child of")
CONJUNCTIONS = listed("titles", "conjunctions")
SURNAME_PREFIXES = tuple(sorted(listed("titles", "surname prefixes")))
