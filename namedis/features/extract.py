"""From a document to its features, with no state and no model."""

import re
from urllib.parse import unquote

import numpy as np
import orjson
import xxhash
from numpy.typing import NDArray

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.features.cues import pack_cues
from namedis.features.passages import count_entries, excerpt
from namedis.features.phrases import capitalised_pairs, pack_people
from namedis.features.record import MAX_CUES, Features, pack_bag
from namedis.features.views import Blend, Views, blended, count_views, general_idf
from namedis.features.vocabulary import Vocabulary, collect, weightiest
from namedis.names.clipping import clip
from namedis.names.finder import find_mentions
from namedis.pages.layout import Layout, lay_out
from namedis.pages.page import Page
from namedis.pages.reading import read_page
from namedis.text.characters import DIGIT
from namedis.text.lexicon import FURNITURE, STOP
from namedis.text.surrogates import well_formed

EXTRACTOR_VERSION = 2

_BLEND = Blend()
_BAG_TERMS = (100, 200, 800)
"""The most frequent terms that are kept of the close window, the wide one and the whole text."""
_KEYWORDS, _PHRASES = 12, 6
_SPELT_CUES, _SPELT_FREQUENT = 48, 16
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
    """The features of a page for the document's name. One page can serve several names."""
    page = clip(page, document.name)
    url = well_formed(document.url[:2048])
    site, path = _address(url)
    layout = _laid_out(page, (site, path))
    mentions, pairs = find_mentions(layout, document.name), capitalised_pairs(layout)
    vocabulary = collect(layout.tokens, (layout.rarities != STOP).nonzero()[0], pairs)
    views = count_views(layout, mentions, vocabulary)
    # Every page has the name, so its words are no evidence.
    idf = general_idf(layout, vocabulary)
    idf[mentions.own[vocabulary.firsts] | mentions.own[vocabulary.lasts]] = 0
    weights = blended(layout, vocabulary, views, idf, blend)
    best = weightiest(weights, MAX_CUES)
    counts = _bag_counts(layout, vocabulary, views)
    spelt = np.concatenate([best[:_SPELT_CUES], weightiest(counts[2], _SPELT_FREQUENT)])
    spelt = np.bincount(spelt).nonzero()[0]
    keywords, phrases = _telling(layout, vocabulary, best)
    return Features(
        id=well_formed(document.id),
        url=url,
        site=site,
        rank=None if document.rank is None else max(min(document.rank, _MAX_RANK), -_MAX_RANK),
        title=well_formed(" ".join(page.title.split())[:120]),
        excerpt=well_formed(excerpt(layout, mentions)),
        digest=xxhash.xxh3_64_intdigest(f"{url}\n{layout.tokens.text}".encode(errors="replace")),
        middle=mentions.middle,
        entries=count_entries(layout, mentions),
        packed_bags=(
            _bag(vocabulary, counts, 0),
            _bag(vocabulary, counts, 1),
            _bag(vocabulary, counts, 2),
        ),
        packed_cues=pack_cues(layout, vocabulary, mentions, weights, idf, best),
        packed_people=pack_people(layout, *pairs),
        packed_keywords=well_formed(" ".join(keywords).lower()),
        packed_phrases=well_formed("\n".join(phrases)),
        spelt_terms=vocabulary.terms[spelt].astype("<u4").tobytes(),
        spellings=well_formed("\n".join(vocabulary.spell(spelt)).lower()),
        extractor=EXTRACTOR_VERSION,
        published=document.published or page.published,
        meta=orjson.dumps(document.meta) if document.meta else b"",
    )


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


def _bag_counts(layout: Layout, vocabulary: Vocabulary, views: Views) -> NDArray[np.float64]:
    """The word counts of the three contexts. A page with no prose at all is taken whole."""
    whole = views.prose if views.prose.any() else views.page
    return np.array([views.close, views.wide, whole]) * (
        vocabulary.single & (vocabulary.firsts < layout.words)
    )


def _bag(vocabulary: Vocabulary, counts: NDArray[np.float64], level: int) -> bytes:
    kept = (counts[level] > 0).nonzero()[0]
    if len(kept) > _BAG_TERMS[level]:
        kept = np.sort(weightiest(counts[level], _BAG_TERMS[level]))
    return pack_bag(vocabulary.terms[kept], counts[level][kept])


def _telling(
    layout: Layout, vocabulary: Vocabulary, best: NDArray[np.intp]
) -> tuple[list[str], list[str]]:
    """The words and the phrases that are fit for a profile: no numbers, letters or furniture."""
    tokens, firsts = layout.tokens, vocabulary.firsts[best]
    fit = np.maximum(layout.rarities[firsts], layout.rarities[vocabulary.lasts[best]]) > FURNITURE
    fit &= firsts < layout.words
    fit &= (tokens.kinds[tokens.starts[firsts]] != DIGIT) & (layout.lengths[firsts] > 1)
    single = vocabulary.single[best]
    words, phrases = best[fit & single][:_KEYWORDS], best[fit & ~single][:_PHRASES]
    spelt = vocabulary.spell(np.concatenate([words, phrases]))
    return spelt[: len(words)], spelt[len(words) :]
