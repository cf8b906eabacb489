"""From a document to its features, with no state and no model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np
import orjson
import xxhash

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evidence.counting import WordCounts
from namedis.evidence.cues import pack_cues
from namedis.evidence.facts.extract import read_facts
from namedis.evidence.features import Features
from namedis.evidence.passages import count_entries, shortened
from namedis.evidence.phrases import capitalised_pairs, pack_people
from namedis.evidence.spelling import spell
from namedis.evidence.views import Blend
from namedis.evidence.weighing import weigh
from namedis.evidence.wording import StemmedPage, segmented, stemmed
from namedis.names.clipping import MAX_BODY, Clipper
from namedis.names.finder import find_mentions
from namedis.names.normal import normalise_name
from namedis.pages.copies import fingerprint
from namedis.pages.layout import Layout, lay_out
from namedis.pages.page import Page
from namedis.pages.reading import nothing_left, read_page
from namedis.text.folding import lowered
from namedis.text.surrogates import well_formed

EXTRACTOR_VERSION = 2

_BLEND = Blend()
_TITLE = 120
_MAX_RANK = 2**62
_ADDRESS = re.compile(
    r"(?:[a-z][a-z0-9+.-]*:)?//(?:[^/?#@]*@)?(?:www\d*\.)?([^/?#:\s]{1,253})(.{0,200})"
)


class _Text(NamedTuple):
    """What is drawn from a page before any name is looked for."""

    url: str
    site: str
    layout: Layout
    stems: Layout


def extract(document: Document, blend: Blend = _BLEND) -> Features:
    """Read a page. Raises `Rejected` if it has no text.

    >>> page = extract(Document("Maria Novak", id="1", text="Novak, M. surveys glaciers."))
    >>> page.keywords
    ('glaciers', 'surveys')
    """
    return describe(document, read_page(document), blend)


def describe(document: Document, page: Page, blend: Blend = _BLEND) -> Features:
    """The features of a page for the normal form of the document's name."""
    return describe_each(document, page, [document.name], blend)[0]


def describe_each(
    document: Document, page: Page, names: Sequence[str], blend: Blend = _BLEND
) -> list[Features]:
    """The features for each of several names. Names that get the same text share its layout."""
    if not names:
        return []
    clipper, url = Clipper(page.body), well_formed(document.url[:2048])
    described, start = [], None
    for name in map(normalise_name, names):
        body = clipper.clip(name)
        if len(body) > MAX_BODY:
            text = _read_text(page, body, url)
        else:
            text = start = start or _read_text(page, body, url)
        described.append(_features(document, page, text, name, blend))
    return described


def _features(document: Document, page: Page, text: _Text, name: str, blend: Blend) -> Features:
    url, site, layout, stems = text
    mentions = find_mentions(layout, name)
    evidence = weigh(segmented(StemmedPage(stems, mentions, layout.tokens.terms)), blend)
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


def _read_text(page: Page, body: str, url: str) -> _Text:
    site, path = _address(url)
    layout = lay_out(replace(page, body=body), (site, path))
    if layout.words:
        return _Text(url, site, layout, stemmed(layout))
    if page.unreadable:
        raise nothing_left("binary_body", page.unreadable)
    raise Rejected("no_text", "The document has no text in its title, snippet or body.")
