"""One analysis of a page, which routing, cues, facts and passages all read."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import orjson
import xxhash
from msgspec import structs
from numpy.typing import NDArray

from namedis.documents import Document
from namedis.errors import Rejected
from namedis.evidence.counting import WordCounts, spell
from namedis.evidence.facts.extract import gather_facts
from namedis.evidence.features import EXTRACTOR_VERSION, Features
from namedis.evidence.passages import MAX_BODY, clipped, count_entries, shortened
from namedis.evidence.vocabulary import Vocabulary, collect, words_at
from namedis.evidence.weighing import Blend, PageTerms, WeighedTerms, mark_words, weigh
from namedis.evidence.wording import segmented, stemmed
from namedis.names.finder import Mentions, find_mentions
from namedis.names.normal import normalise_name
from namedis.names.people import NamedPerson, gather_people, pack_people
from namedis.names.recogniser import Runs, find_runs, recognise
from namedis.pages.copies import Fingerprints
from namedis.pages.layout import Layout, lay_out
from namedis.pages.page import Page
from namedis.pages.reading import read_page
from namedis.text.folding import well_formed
from namedis.text.lexicon import STOP
from namedis.text.segmentation import UNSPACED_LANGUAGES
from namedis.urls import host_and_path

_BLEND = Blend()
_TITLE = 120
_MAX_RANK = 2**62
_ALL_RUNS, _NEAREST_RUNS = 100, 40
"""Capitalised words in runs. Of 100 news articles, 98 have no more than the first number."""


class Analysis:
    """A page that is read and tokenised once, however many names it reaches.

    Raises `Rejected` if the document has no text. Each part is worked out when it is first needed.

    >>> analysis = Analysis(Document(id="1", text="Maria Novak sings with Ivo Ruiz, a cellist."))
    >>> [person.name for person in analysis.people]
    ['Maria Novak', 'Ivo Ruiz']
    >>> analysis.describe("Novak, Maria").mention
    'Maria Novak'
    """

    def __init__(self, document: Document, page: Page | None = None) -> None:
        self.document = document
        self.page = page or read_page(document)
        self._url = well_formed(document.url[:2048])
        self._mentions: dict[str, Mentions] = {}

    def __reduce__(self) -> tuple[type["Analysis"], tuple[Document, Page]]:
        """Another process gets the page's text alone, which is far smaller than its arrays."""
        return Analysis, (replace(self.document, html="", text=""), self.page)

    @property
    def unread(self) -> str:
        """What the body is, if it could not be read and the title and snippet stand in for it."""
        return self.page.unreadable

    @property
    def cut(self) -> bool:
        """Whether the page is longer than what is read."""
        return self.page.cut

    @cached_property
    def layout(self) -> Layout:
        """The words of the whole page, with their blocks, sentences and languages."""
        layout = lay_out(self.page, host_and_path(self._url))
        if layout.words:
            return layout
        raise Rejected("no_text", "The document has no text in its title, snippet or body.")

    @cached_property
    def people(self) -> tuple[NamedPerson, ...]:
        """Everybody whom the page names in two words or more."""
        return gather_people(self.layout, recognise(self.layout, self._runs))

    def mentions(self, name: str) -> Mentions:
        """Where a name is in `layout`."""
        name = normalise_name(name)
        if name not in self._mentions:
            self._mentions[name] = find_mentions(self.layout, name)
        return self._mentions[name]

    def describe(self, name: str, blend: Blend = _BLEND) -> Features:
        """What is kept of the page for one name."""
        name = normalise_name(name)
        if len(self.page.body) <= MAX_BODY:
            return self._features(name, blend)
        page = structs.replace(self.page, body=clipped(self.layout, self.mentions(name)))
        return Analysis(self.document, page)._features(name, blend)

    @cached_property
    def _stems(self) -> Layout:
        return stemmed(self.layout)

    @cached_property
    def _terms(self) -> PageTerms:
        return PageTerms(self._stems, self.layout.tokens.terms)

    @cached_property
    def _written_words(self) -> Vocabulary:
        """Neither stemmed nor segmented."""
        tokens = self.layout.tokens
        return collect(tokens, words_at(tokens.terms, (self.layout.rarities != STOP).nonzero()[0]))

    @cached_property
    def _fingerprints(self) -> Fingerprints:
        return Fingerprints(self.page, self._url, self.layout)

    @cached_property
    def _runs(self) -> Runs:
        return find_runs(self.layout)

    @cached_property
    def _packed_people(self) -> bytes:
        return pack_people(self.layout, self.people)

    def _people_near(self, mentions: Mentions) -> tuple[tuple[NamedPerson, ...], bytes]:
        """The people, also packed. Of a page that is full of capitals, only those near the name."""
        if len(self._runs.places) <= _ALL_RUNS:
            return self.people, self._packed_people
        runs = self._runs.nearest(mentions.places, _NEAREST_RUNS)
        people = gather_people(self.layout, recognise(self.layout, runs), alone=False)
        return people, pack_people(self.layout, people)

    def _weighed(self, mentions: Mentions, marks: NDArray[np.bool_], blend: Blend) -> WeighedTerms:
        if self.layout.languages.keys().isdisjoint(UNSPACED_LANGUAGES):
            return weigh(self._terms, mentions, marks, blend)
        # Where a text is cut into words depends on where the name is.
        layout, mentions, written = segmented(self._stems, mentions, self.layout.tokens.terms)
        return weigh(PageTerms(layout, written), mentions, mark_words(layout, mentions), blend)

    def _features(self, name: str, blend: Blend) -> Features:
        document, page, url, layout = self.document, self.page, self._url, self.layout
        mentions = self.mentions(name)
        marks = mark_words(layout, mentions)
        evidence = self._weighed(mentions, marks, blend)
        vocabulary, marked = evidence.terms.vocabulary, evidence.counts
        if evidence.terms.layout is not layout:
            vocabulary = self._written_words
            marked = vocabulary.count(marks)
        counts = WordCounts.of(layout, vocabulary, marked, shared=not document.name)
        spelling = spell(evidence, counts, shared=not document.name)
        people, packed_people = self._people_near(mentions)
        facts, excerpt, passage = gather_facts(document, page, layout, mentions, name, people)
        published = document.published or page.published
        meta = orjson.dumps(document.meta, option=orjson.OPT_SORT_KEYS) if document.meta else b""
        return Features(
            id=well_formed(document.id),
            url=url,
            site=host_and_path(url)[0],
            rank=None if document.rank is None else max(min(document.rank, _MAX_RANK), -_MAX_RANK),
            title=well_formed(shortened(page.title, _TITLE)),
            excerpt=excerpt,
            digest=_digest(f"{url}\n{published}\n{layout.tokens.text}", meta, facts),
            middle=mentions.middle,
            entries=count_entries(layout, mentions),
            packed_bags=counts.packed_bags(),
            packed_cues=evidence.packed_cues(),
            packed_people=packed_people,
            packed_keywords=spelling.keywords,
            packed_phrases=spelling.phrases,
            spelt_terms=spelling.terms,
            spellings=spelling.others,
            extractor=EXTRACTOR_VERSION,
            published=published,
            meta=meta,
            language=layout.language,
            form=mentions.form,
            fingerprint=self._fingerprints.of(mentions.places),
            packed_facts=facts,
            mention=well_formed(shortened(mentions.first, _TITLE)),
            unread=bool(self.unread),
            cut=self.cut,
            closeness=mentions.closeness,
            passage=passage,
        )


def extract(document: Document) -> Features:
    """Read a page. Raises `Rejected` if it has no text.

    >>> page = extract(Document("Maria Novak", id="1", text="Novak, M. surveys glaciers."))
    >>> page.keywords
    ('glaciers', 'surveys')
    """
    return Analysis(document).describe(document.name)


def _digest(text: str, *packed: bytes) -> int:
    """Seeded by the extractor's version, so that a page which an older one read counts as new."""
    content = b"\0".join([text.encode(errors="replace"), *packed])
    return xxhash.xxh3_64_intdigest(content, EXTRACTOR_VERSION)
