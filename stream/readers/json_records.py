"""JSON Lines, and JSON of any layout: an array, or objects one after another."""

import re
from collections.abc import Iterator

from namedis.text.possessive import compile_possessive
from stream.messages.decoding import MAX_MESSAGE_BYTES, too_large
from stream.readers.entries import Entry, Problem
from stream.readers.lines import Lines

_STRING = r'"(?:[^"\\]++|\\.)*+'
_TO_BRACE = compile_possessive(rf'(?:[^"{{}}]++|{_STRING}")*+(?:([{{}}])|({_STRING}))?', re.DOTALL)
_SEPARATORS = re.compile(r"[\s,\[\]\x1a\x1e]*+")
_INDENT = re.compile(r"[ \t]*+\{")


def read_json_lines(label: str, lines: Lines) -> Iterator[Entry | Problem]:
    """One record a line."""
    for number, line in lines:
        if line is None:
            yield Problem.of(f"{label}:{number}", too_large())
        elif line := line.strip().removesuffix("\x1a"):
            yield Entry(f"{label}:{number}", line.encode())


def read_json(label: str, lines: Lines) -> Iterator[Entry | Problem]:
    """Each outermost object. They are found by their braces, so that a bad one spoils no other."""
    cutter = _Cutter(label)
    for piece in lines.pieces():
        yield from cutter.feed(piece, lines.number, lines.ended)
    yield from cutter.finish()


class _Cutter:
    def __init__(self, label: str) -> None:
        self._label = label
        self._parts: list[str] = []
        self._depth = self._size = self._line = self._stray_line = 0
        self._opening = ""
        """How the open record's line begins, if the record begins it."""
        self._carry = ""
        """Reopens a string that was cut with its line."""

    def feed(self, piece: str, number: int, ended: bool) -> Iterator[Entry | Problem]:
        if self._opening and piece.startswith(self._opening):
            yield from self.finish()  # The last record lacks a brace, and this is the next.
        elif self._opening and piece.startswith(self._opening[:-1] + '"'):
            self._opening = ""  # Nothing is indented, so a nested object looks like the next.
        text, place, kept = self._carry + piece, 0, len(self._carry)
        self._carry = ""
        while place < len(text):
            if not self._depth:
                start = text.find("{", place)
                end = len(text) if start < 0 else start
                if not _SEPARATORS.fullmatch(text, place, end):
                    yield from self._stray(number)
                if start < 0:
                    return
                indent = None if place else _INDENT.match(text)
                self._line, self._opening = number, indent[0] if indent else ""
                place = kept = start
            found = _TO_BRACE.match(text, place)
            assert found
            if not found[1]:
                self._carry = '"' + text[found.end() :] if found[2] and not ended else ""
                break
            place = found.end()
            self._depth += 1 if found[1] == "{" else -1
            if not self._depth:
                self._keep(text[kept:place])
                yield from self.finish()
        if self._depth:
            self._keep(text[kept:])

    def finish(self) -> Iterator[Entry | Problem]:
        """Hand over the open record, whole or not."""
        origin = f"{self._label}:{self._line}"
        if self._size > MAX_MESSAGE_BYTES:
            yield Problem.of(origin, too_large())
        elif self._size:
            yield Entry(origin, "".join(self._parts).encode())
        self._parts, self._opening, self._carry = [], "", ""
        self._depth = self._size = self._stray_line = 0

    def _keep(self, part: str) -> None:
        self._size += len(part)
        if self._size <= MAX_MESSAGE_BYTES:
            self._parts.append(part)

    def _stray(self, number: int) -> Iterator[Problem]:
        if not self._stray_line:
            self._stray_line = number
            detail = "There is something here that is not a JSON object."
            yield Problem(f"{self._label}:{number}", "not_an_object", detail)
