"""Which of the wanted names a page mentions."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from resiliparse.parse.encoding import bytes_to_str, detect_encoding

from namedis.documents import Document
from namedis.names.normal import normalise_name
from namedis.names.parts import name_words
from namedis.pages.markup import html_text
from namedis.text.tokens import tokenise

MAX_SEARCHED = 2_000_000


class WantedNames:
    """Finds "Maria Novak", "Maria J. Novak" and "Novak, Maria", in any case, accented or not.

    >>> page = Document("", id="1", text="Chair: NOVÁK, Maria")
    >>> WantedNames(["Maria Novak", "Ana Ruiz"]).mentioned(page)
    ['Maria Novak']
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._by_surname: dict[int, list[tuple[str, list[int]]]] = defaultdict(list)
        for name in names:
            words = name_words(normalise_name(name))
            # A middle initial in the name is not required of the page.
            words = (*words[:1], *(word for word in words[1:-1] if len(word) > 2), *words[1:][-1:])
            if parts := tokenise(" ".join(words)).terms.tolist():
                self._by_surname[parts[-1]].append((name, parts))

    def mentioned(self, document: Document) -> list[str]:
        """The names that stand in the title, the snippet or the visible text."""
        terms = tokenise(_text(document)[:MAX_SEARCHED]).terms
        present = set(terms.tolist())
        return sorted(
            name
            for surname in self._by_surname.keys() & present
            for name, parts in self._by_surname[surname]
            if present.issuperset(parts) and _together(terms, parts)
        )


def _text(document: Document) -> str:
    html = document.html
    if isinstance(html, bytes):
        html = bytes_to_str(html, detect_encoding(html) or "utf-8")
    body = html_text(html) if html else (document.text,)
    return " ".join((document.title, document.snippet, *body))


def _together(terms: NDArray[np.uint32], parts: list[int]) -> bool:
    """Whether the parts follow the first with one word to spare, or the surname leads."""
    padded = np.pad(terms, len(parts))
    firsts = np.flatnonzero(terms == parts[0])[:100_000] + len(parts)
    windows = padded[firsts[:, None] + np.arange(-1, len(parts) + 1)]
    found = np.ones(len(firsts), bool)
    for part in parts[1:]:
        found &= (windows[:, 2:] == part).any(axis=1) | (windows[:, 0] == part)
    return bool(found.any())
