"""A text file, line by line, in bounded memory."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO

from namedis.pages.decoding import to_text
from stream.messages.decoding import MAX_MESSAGE_BYTES
from stream.readers.entries import Problem

_PIECE = MAX_MESSAGE_BYTES + 2
_NOT_UTF8 = re.compile("[\udc80-\udcff]")


class Lines:
    """Lines with their ends, which may be LF, CRLF or CR. An overlong line comes in pieces."""

    def __init__(self, head: bytes, stream: IO[bytes], encoding: str | None) -> None:
        self.encoding = encoding if encoding and encoding != "utf-8" else json.detect_encoding(head)
        errors = "surrogateescape" if self.encoding.startswith("utf-8") else "replace"
        self._text = io.TextIOWrapper(stream, self.encoding, errors, newline="")
        self.head = head.decode(self.encoding, "replace").lstrip("\ufeff")
        self.number = 0
        """The line that was read last."""
        self.ended = True
        """Whether the last piece ended its line."""
        self._guessed = 0
        """The first line that is not UTF-8, which is taken as Windows-1252."""

    def pieces(self) -> Iterator[str]:
        while piece := self._text.readline(_PIECE):
            self.number += self.ended
            self.ended = len(piece) < _PIECE or piece[-1] in "\r\n"
            # Files that were joined have a byte-order mark at the start of each.
            piece = piece.lstrip("\ufeff")
            if not piece.isascii() and _NOT_UTF8.search(piece):
                piece = to_text(piece.encode(errors="surrogateescape"), "windows-1252")
                self._guessed = self._guessed or self.number
            yield piece

    def warnings(self, label: str, advice: str = "give --encoding") -> Iterator[Problem]:
        if self._guessed:
            detail = f"This line is not UTF-8, and was read as Windows-1252. If wrong, {advice}."
            yield Problem(f"{label}:{self._guessed}", "encoding", detail, warning=True)

    def __iter__(self) -> Iterator[tuple[int, str | None]]:
        """Each line with its number, or None for one past the size limit."""
        pieces = self.pieces()
        for piece in pieces:
            whole = self.ended
            while not self.ended and next(pieces, None) is not None:
                pass
            yield self.number, piece if whole else None
