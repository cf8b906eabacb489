"""The text between a page's tags, in blocks."""

import re

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from turbohtml import unescape

from namedis.pages.page import BLOCK
from namedis.pages.tags import Flags, Places, Tags, name_hash, name_table

LINK_RUN = "\v"
"""Stands in place of `BLOCK` between two blocks that are both all links."""

BLOCK_TAGS = name_table(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h header hr legend li main menu nav noscript ol option p pre
    section summary table td th tr ul"""
)
_IN_WORD_TAGS = name_table(
    "! a abbr acronym b bdi big em font i ins mark rb rp rt rtc ruby s small span strong u wbr"
)
_ANCHOR, _RUBY = name_hash("a"), name_hash("ruby")
_READINGS, _RUBY_PARTS = name_table("rp rt rtc"), name_table("rb rp rt rtc ruby")

# What lies between two pieces of text is described by these bits, in a byte that is below any text.
_OPEN, _CLOSE, _SPACE, _LINE, _BLOCK = 1, 2, 4, 8, 16
_SEAM = "\x01"
"""Tags with no space around them, which may or may not be inside a word."""
_TO_BITS = bytes(_SPACE if byte <= 32 else byte for byte in range(256))
_FROM_BITS = np.frombuffer(f" {_SEAM * 3}    {chr(10) * 8}{BLOCK * 16}".encode(), np.uint8)
_TAG_BITS = np.where(BLOCK_TAGS, _BLOCK, np.where(_IN_WORD_TAGS, _OPEN, _SPACE)).astype(np.uint8)
_TAG_BITS[name_hash("br")] = _LINE
_SEAM_BEFORE_WORD = re.compile(rf"{_SEAM}(?<=(\S).)(?=(\w))")


class Pieces(Struct, frozen=True, eq=False):
    """The text after each tag. Arrays other than `text` have an entry for each tag."""

    text: NDArray[np.uint8]
    """All the pieces, each led by a byte that stands for its tag."""
    lengths: Places
    sizes: Places
    """Bytes that are not white space."""
    blocks: Places
    """The number of the block that each piece is in."""
    in_links: Flags
    """The piece's block is nearly all links."""


def cut_pieces(tags: Tags) -> Pieces:
    """Gather the text between the tags."""
    firsts = tags.ends - 1
    lengths = np.concatenate([tags.starts[1:] - firsts[:-1], [1]])
    offsets = lengths.cumsum() - lengths
    places = (firsts - offsets).repeat(lengths) + np.arange(offsets[-1] + 1)
    gathered = np.frombuffer(tags.html, np.uint8).take(places).tobytes()
    text = np.frombuffer(
        bytearray(gathered.replace(b"&nbsp;", b"      ").translate(_TO_BITS)), np.uint8
    )
    bits = _TAG_BITS.take(tags.names)
    anchors = tags.names == _ANCHOR
    bits[(bits == _OPEN) & tags.closing] = _CLOSE
    # A link that follows the end of another element is another word.
    bits[1:][anchors[1:] & (bits[1:] == _OPEN) & (bits[:-1] == _CLOSE) & (lengths[:-1] == 1)] = (
        _SPACE
    )
    if len(tags.opening(_RUBY)):
        text[_in_readings(tags).repeat(lengths)] = _OPEN
    text[offsets] = bits
    sizes = np.add.reduceat(text > 32, offsets, dtype=np.intp)
    blocks = (bits == _BLOCK).cumsum()
    linked = tags.inside(tags.opening(_ANCHOR))
    in_links = np.bincount(blocks, sizes * np.where(linked, 1, -4)) > 0
    return Pieces(text, lengths, sizes, blocks, in_links[blocks])


def _in_readings(tags: Tags) -> Flags:
    """For each tag, whether the text after it is the small print that spells out ruby's base."""
    # The end tags of readings may be left out, so the last tag that could end one decides.
    deciding = (_RUBY_PARTS | BLOCK_TAGS).take(tags.names)
    last = np.maximum.accumulate(np.arange(len(deciding)) * deciding)
    readings: Flags = (_READINGS.take(tags.names) & ~tags.closing)[last]
    return readings


def join_pieces(pieces: Pieces, dropped: Flags) -> str:
    """The text that is not dropped, with `BLOCK` between blocks and a line feed for a `<br>`."""
    text = pieces.text.copy()
    if dropped.any():
        text[dropped.repeat(pieces.lengths) & (text > 32)] = _SPACE
    # Most runs of blanks are one space between two words, which is simply put back.
    blank = text < 32
    lone = (text[1:-1] == _SPACE) > (blank[:-2] | blank[2:])
    text[1:-1] += lone * np.uint8(ord(" ") - _SPACE)
    blank[1:-1] ^= lone
    first = blank.copy()
    first[1:] &= ~blank[:-1]
    runs = first.nonzero()[0]
    separators = _FROM_BITS.take(np.bitwise_or.reduceat(text * blank, runs))
    _mark_link_runs(separators, pieces, dropped)
    text[runs] = separators
    joined = unescape(text[first | ~blank].tobytes().decode(errors="replace"))
    return _SEAM_BEFORE_WORD.sub(_between, joined).replace(_SEAM, "").strip()


def _between(seam: re.Match[str]) -> str:
    """A space where tags separate two words, as a change to a capital or a digit shows."""
    before, after = seam.groups()
    new_word = after.isupper() and (before.islower() or before in ".,:;!?)")
    return " " if new_word or (before.isalnum() and (before.isdigit() or after.isdigit())) else ""


def _mark_link_runs(separators: NDArray[np.uint8], pieces: Pieces, dropped: Flags) -> None:
    kept = ((pieces.sizes > 0) & ~dropped).nonzero()[0]
    blocks, in_links = pieces.blocks[kept], pieces.in_links[kept]
    between = (in_links[1:] & in_links[:-1])[blocks[1:] != blocks[:-1]]
    inner = separators[1:-1]
    inner[(inner == ord(BLOCK)).nonzero()[0][between]] = ord(LINK_RUN)
