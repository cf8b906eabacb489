"""From a document to its features, with no state and no model."""

import re
from urllib.parse import unquote

import numpy as np
import orjson
import xxhash

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.facts.extract import read_facts
from namedis.features.counting import WordCounts
from namedis.features.cues import pack_cues
from namedis.features.evidence import weigh
from namedis.features.passages import count_entries, shortened
from namedis.features.phrases import capitalised_pairs, pack_people
from namedis.features.record import Features
from namedis.features.spelling import spell
from namedis.features.views import Blend
from namedis.features.wording import in_own_languages
from namedis.names.clipping import clip
from namedis.names.finder import find_mentions
from namedis.names.normal import normalise_name
from namedis.pages.copies import fingerprint
from namedis.pages.layout import Layout, lay_out
from namedis.pages.page import Page
from namedis.pages.reading import read_page
from namedis.text.folding import lowered
from namedis.text.surrogates import well_formed

EXTRACTOR_VERSION = 2

_BLEND = Blend()
_TITLE = 120
_MAX_RANK = 2**62
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*:)?//(?:[^/?#@]*@)?(?:www\d*\.)?([^/?#:\s]{1,253})(.{0,200})"
)


def extract(document: Document, blend: Blend = _BLEND) -> Features:
    """Read a page. Raises `Rejected` if it has no text.

    >>> page = extract(Document("Maria Novak", id="1", text="Novak, M. surveys glaciers."))
    >>> page.keywords
    ('glaciers', 'surveys')
    """
    return describe(document, read_page(document), blend)


def describe(document: Document, page: Page, blend: Blend = _BLEND) -> Features:
    """The features of a page for the normal form of the document's name.

    One page can serve several names.
    """
    name, url = normalise_name(document.name), well_formed(document.url[:2048])
    page, (site, path) = clip(page, name), _address(url)
    layout = _laid_out(page, (site, path))
    mentions = find_mentions(layout, name)
    evidence = weigh(in_own_languages(layout, mentions), blend)
    if evidence.layout is layout:
        counts = WordCounts.from_views(layout, evidence.vocabulary, evidence.views)
        pairs = evidence.pairs
    else:
        counts, pairs = WordCounts.of(layout, mentions), capitalised_pairs(layout)
    spelt, keywords, phrases = spell(evidence, counts)
    facts, excerpt = read_facts(page, layout, mentions, name, url)
    published = document.published or page.published
    meta = orjson.dumps(document.meta, option=orjson.OPT_SORT_KEYS) if document.meta else b""
    return Features(
        id=well_formed(document.id),
        url=url,
        site=site,
        rank=None if document.rank is None else max(min(document.rank, _MAX_RANK), -_MAX_RANK),
        title=well_formed(shortened(page.title, _TITLE)),
        excerpt=well_formed(excerpt),
        digest=_digest(f"{url}\n{published}\n{layout.tokens.text}", meta, facts),
        middle=mentions.middle,
        entries=count_entries(layout, mentions),
        packed_bags=counts.packed_bags(),
        packed_cues=pack_cues(evidence),
        packed_people=pack_people(layout, *pairs),
        packed_keywords=well_formed(" ".join(dict.fromkeys(keywords))),
        packed_phrases=well_formed("\n".join(dict.fromkeys(phrases))),
        spelt_terms=np.array(list(spelt), "<u4").tobytes(),
        spellings=well_formed(lowered("\n".join(spelt.values()))),
        extractor=EXTRACTOR_VERSION,
        published=published,
        meta=meta,
        language=layout.language,
        form=mentions.form,
        fingerprint=fingerprint(page, url, layout, mentions.places),
        packed_facts=facts,
    )


def _digest(text: str, *packed: bytes) -> int:
    """Seeded by the extractor's version, so that a page which an older one read counts as new."""
    content = b"\0".join([text.encode(errors="replace"), *packed])
    return xxhash.xxh3_64_intdigest(content, EXTRACTOR_VERSION)


def _address(url: str) -> tuple[str, str]:
    """A URL's host without "www.", and the start of its path, both in lower case."""
    parts = _ADDRESS.match(url.lower())
    return (parts[1], unquote(parts[2])) if parts else ("", "")


def _laid_out(page: Page, address: tuple[str, str]) -> Layout:
    layout = lay_out(page, address)
    if layout.words:
        return layout
    if page.unreadable:
        detail = f"The body is {page.unreadable}, and there is no title or snippet to use instead."
        raise Rejected("binary_body", detail)
    raise Rejected("no_text", "The document has no text in its title, snippet or body.")
