"""What a name refuses after an erasure: every document, or those of one person.

A person's documents are known again by hashes of their ids and URLs, and of their content.
Nothing else of the person is kept, so a page that is new in all three ways is accepted.
"""

from collections.abc import Container

from xxhash import xxh3_64_hexdigest

from namedis.errors import Rejected
from namedis.evidence.features import Features

EVERYTHING = "*"


def document_hashes(features: Features) -> set[str]:
    """What stands for a refused document."""
    parts = (features.id.encode(), features.url.encode(), features.fingerprint)
    return {xxh3_64_hexdigest(part) for part in parts if part}


def check_not_refused(features: Features, refusals: Container[str]) -> None:
    """Raises `Rejected`."""
    if EVERYTHING in refusals:
        raise Rejected("refused", "The name is refused, until `namedis allow` ends that.")
    if refusals and any(each in refusals for each in document_hashes(features)):
        raise Rejected("refused", "The document is about a person who was forgotten and refused.")
