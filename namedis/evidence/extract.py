"""From a document to its features for its own name, with no state and no model."""

from namedis.documents import Document
from namedis.evidence.analysis import Analysis
from namedis.evidence.features import Features


def extract(document: Document) -> Features:
    """Read a page. Raises `Rejected` if it has no text.

    >>> page = extract(Document("Maria Novak", id="1", text="Novak, M. surveys glaciers."))
    >>> page.keywords
    ('glaciers', 'surveys')
    """
    return Analysis(document).describe(document.name)
