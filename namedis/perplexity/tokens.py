"""The tokens of a name that bear on its perplexity."""

import re
from collections.abc import Collection
from functools import lru_cache

from namedis.names.parts import is_initial, name_parts
from namedis.names.words import GENERATIONS
from namedis.text.tokens import term_hash, tokenise

_PLAIN = re.compile("([a-z]{3,}) ([a-z]{2,})")


def name_tokens(name: str) -> tuple[str, ...]:
    """The given names and surnames of a normalised name.

    Titles, initials, particles and suffixes are left out: they do not make a name rarer as a
    middle name does.

    >>> name_tokens("dr. maria j. van novak, cpa"), name_tokens("al novak"), name_tokens("m. novak")
    (('maria', 'novak'), ('al', 'novak'), ('novak',))
    """
    # Most names are plain, and a register to import may have millions.
    if (plain := _PLAIN.fullmatch(name)) and plain[2] not in GENERATIONS:
        return plain.groups()
    parts = name_parts(name)
    words = (parts.given, *parts.middle, parts.surname)
    return tuple(word for word in words if not all(map(is_initial, filter(None, word.split("-")))))


@lru_cache(maxsize=2**14)
def token_hash(token: str) -> int:
    """The number under which a token is counted. Pages are split at hyphens and apostrophes.

    >>> token_hash("o'brien") == token_hash("Brien")
    True
    """
    return term_hash(max(re.split("[-']", token), key=len))


def token_hashes(tokens: Collection[str]) -> dict[str, int]:
    """`token_hash` of many tokens. Those that are sure to be one word are hashed in one call."""
    plain = [token for token in tokens if token.isascii() and token.isalpha()]
    hashes = dict(zip(plain, tokenise(" ".join(plain)).terms.tolist(), strict=True))
    return hashes | {token: token_hash(token) for token in tokens if token not in hashes}
