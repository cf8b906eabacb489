"""Tell a site's furniture from a page's content by the page's structure.

Navigation, dialogs and the like are dropped whole. In a margin, such as a sidebar or all that is
outside `<main>`, only links are dropped: an infobox or an author's biography may stand there.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files

import numpy as np
from ahocorasick_rs import BytesAhoCorasick
from numpy.typing import NDArray

from namedis.pages.markup import Pieces
from namedis.pages.tags import Flags, Places, Tags, name_hash, name_table

_KINDS = ("plain", "margin", "prompt", "footer", "furniture", "overlay", "content", "main")
"""What an element can be, as words/elements.toml explains. Of two signs, the later kind wins."""
_PLAIN, _MARGIN, _PROMPT, _FOOTER, _FURNITURE, _OVERLAY, _CONTENT, _MAIN = range(len(_KINDS))

_CONTAINERS = name_table("div section aside header footer form ul ol p table")
_CONTROLS = name_table("button input")
_MAX_CONTAINERS = 10_000
_LABEL = re.compile(rb"""=(?:\0|(?:(?<=class=)|(?<=\sid=))(?:"[^"\0]*+|'[^'\0]*+|[^\s\0]*+))""")
_ROLE = re.compile(rb"""role=["']?(\w+)""")
_ONLY_LETTERS = bytes(byte if bytes([byte]).isalpha() or not byte else 32 for byte in range(256))
_ARTICLE, _HEADING = name_hash("article"), name_hash("h")
_SHORTEST_FURNITURE = 6
"""Bytes of text. The labels of an element with less are not worth reading."""
_LONGEST_NOTICE = 800
"""Bytes of prose. An element with more, and with most of the page's, is the page's content."""


def find_furniture(tags: Tags, pieces: Pieces) -> Flags:
    """For each tag, whether the text after it is furniture."""
    kinds = _kinds(tags, pieces)
    elements = kinds.nonzero()[0]
    if not len(elements):
        return np.zeros(len(kinds), bool)
    kinds = kinds[elements]
    # An article's own footer says who wrote it.
    kinds[(kinds == _FOOTER) & tags.inside(tags.opening(_ARTICLE))[elements]] = _MARGIN
    if (prompts := kinds == _PROMPT).any():
        kinds[prompts] = np.where(_are_offers(tags, elements[prompts], pieces), _FURNITURE, _MARGIN)
    headlines, mains = find_headlines(tags), elements[kinds == _MAIN]
    overlays = tags.inside(elements[(kinds == _OVERLAY) & ~_hold(tags, elements, mains)])
    prose = pieces.sizes * ~(pieces.in_links | overlays)
    kinds[_wrap_page(tags, elements, prose, np.sort(np.concatenate([headlines, mains])))] = _PLAIN
    furniture = overlays | tags.inside(elements[(kinds == _FOOTER) | (kinds == _FURNITURE)])
    margin, in_main = tags.inside(elements[kinds == _MARGIN]), tags.inside(mains)
    prose *= ~furniture
    if 2 * prose[in_main].sum() > prose.sum():
        margin |= ~in_main
    margin &= ~tags.inside(np.concatenate([headlines, elements[kinds == _CONTENT]]))
    dropped: Flags = furniture | (margin & pieces.in_links)
    return dropped


def _wrap_page(tags: Tags, elements: Places, prose: Places, landmarks: Places) -> Flags:
    """Whether each element wraps the page's content, as <div class="with-sidebar"> may."""
    own, whole = tags.sums(prose)[elements], prose.sum()
    weighty = (own > _LONGEST_NOTICE) | (own == whole) | _hold(tags, elements, landmarks)
    wraps: Flags = (2 * own > whole) & weighty
    return wraps


def _are_offers(tags: Tags, elements: Places, pieces: Pieces) -> Flags:
    """Whether each element is short and has something to press. Else it may hold paid text."""
    controls = (_CONTROLS.take(tags.names) | pieces.in_links).nonzero()[0]
    short: Flags = tags.sums(pieces.sizes)[elements] <= _LONGEST_NOTICE
    return short & _hold(tags, elements, controls)


def _hold(tags: Tags, elements: Places, others: Places) -> Flags:
    """Whether each element has one of the others inside it."""
    holds: Flags = others.searchsorted(tags.partners[elements]) > others.searchsorted(elements)
    return holds


def find_headlines(tags: Tags) -> Places:
    """The `<h1>` tags."""
    headings = tags.opening(_HEADING)
    levels = np.frombuffer(tags.html, np.uint8).take(tags.starts[headings] + len("<h"))
    headlines: Places = headings[levels == ord("1")]
    return headlines


def _kinds(tags: Tags, pieces: Pieces) -> NDArray[np.uint8]:
    """What each start tag's name, class, id and role say of its element."""
    by_name, automaton, by_label = _signs()
    sizes = tags.sums(pieces.sizes)
    kinds: NDArray[np.uint8] = by_name.take(tags.names) * (sizes > 0)
    labelled = (sizes >= _SHORTEST_FURNITURE) & (tags.ends - tags.starts >= len("<p id=ad>"))
    containers = (_CONTAINERS.take(tags.names) & labelled).nonzero()[0][:_MAX_CONTAINERS]
    # The labels of all containers are searched at once, with a zero byte after those of each.
    written = b"\0=\0".join([*tags.sources(containers), b""]).lower()
    labels = b" ".join(_LABEL.findall(_ROLE.sub(b'class="role \\1"', written)))
    labels = labels.translate(_ONLY_LETTERS)
    if found := automaton.find_matches_as_indexes(labels, overlapping=True):
        signs, places, _ = np.array(found).T
        owners = (np.frombuffer(labels, np.uint8) == 0).nonzero()[0].searchsorted(places)
        np.maximum.at(kinds, containers[owners], by_label[signs])
    return kinds


@cache
def _signs() -> tuple[NDArray[np.uint8], BytesAhoCorasick, NDArray[np.uint8]]:
    """The kind of each tag name; a search for the known labels, and the kind of each."""
    by_name, labels = np.zeros(1 << 16, np.uint8), {}
    listed = tomllib.loads(files(__package__).joinpath("words/elements.toml").read_text("utf-8"))
    for kind, signs in listed.items():
        by_name[name_table(signs["tags"])] = _KINDS.index(kind)
        for label in signs["labels"].split():
            pattern = f" {label} ".replace("-", " ").replace(" *", "").replace("* ", "")
            labels[pattern.encode()] = _KINDS.index(kind)
    return by_name, BytesAhoCorasick(list(labels)), np.array([*labels.values()], np.uint8)
