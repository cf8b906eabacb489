"""A program that turns PDF and Word files into text. `attachments.py` runs it, and explains why.

It reads files from standard input and answers each on standard output. Every message is led by its
length. An answer is any number of texts, then `DONE` and what is wrong with the file, if anything.
It imports nothing of namedis, so that it starts quickly.
"""

import io
import re
import signal
import sys
import zipfile
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import IO
from xml.etree import ElementTree

MAX_PAGES = 50
MAX_CHARACTERS = 200_000
MAX_CPU_SECONDS = 1.2
MAX_MEMORY_BYTES = 768 << 20
TEXT, DONE = b"T", b"D"

_WORD_PARTS = re.compile(r"word/(?:header\d|document\d?|footnotes)\.xml")
_WORD_MARKS = {"p": "\f", "br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}


class Unreadable(Exception):
    """Says what the file is, to follow "The body is"."""


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(4) + message)
    pipe.flush()


def _pdf_pages(content: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            for number in range(min(len(pdf), MAX_PAGES)):
                with closing(pdf[number]) as page:
                    yield _paragraphs(page.get_textpage().get_text_range()[:MAX_CHARACTERS])
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (
            pypdfium2.raw.FPDF_ERR_PASSWORD,
            pypdfium2.raw.FPDF_ERR_SECURITY,
        )
        raise Unreadable(f"{'an encrypted' if locked else 'a damaged'} PDF file") from None


def _paragraphs(page: str) -> str:
    """Join a page's lines. One that is short, or that ends a sentence, ends its paragraph."""
    # PDFium marks a hyphen at the end of a line with one of these, and has joined the lines.
    lines = [line.strip() for line in re.sub("[\x02\ufffe]", "", page).splitlines()]
    widths = sorted(map(len, lines)) or [0]
    full = max(0.7 * widths[len(widths) * 3 // 4], 30)
    ends = [" " if len(line) >= full and line[-1] not in ".。" else "\f" for line in lines]
    return "".join(line + end for line, end in zip(lines, ends, strict=True))


def _word_paragraphs(content: bytes) -> Iterator[str]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = set(filter(_WORD_PARTS.fullmatch, archive.namelist()))
        if not any("document" in part for part in parts):
            raise Unreadable("a ZIP or Office file that is not a Word document")
        for part in sorted(parts, key=lambda part: ("header" not in part, part)):
            with archive.open(part) as xml:
                yield from _word_part(xml)


def _word_part(xml: IO[bytes]) -> Iterator[str]:
    pieces, repeated = [], False
    for event, element in ElementTree.iterparse(xml, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if tag == "Fallback":  # A text box is written a second time, for old versions of Word.
            repeated = event == "start"
        elif event == "end":
            if not repeated:
                pieces.append((element.text or "") if tag == "t" else _WORD_MARKS.get(tag, ""))
            element.clear()
            if tag == "p":
                yield "".join(pieces)[:MAX_CHARACTERS]
                pieces = []


def _answer(content: bytes, pipe: IO[bytes]) -> str:
    is_word, room = content.startswith(b"PK"), MAX_CHARACTERS
    try:
        for text in _word_paragraphs(content) if is_word else _pdf_pages(content):
            if text.strip():
                send(pipe, TEXT + text[:room].encode(errors="replace"))
                room -= len(text)
            if room <= 0:
                break
    except Unreadable as error:
        return str(error)
    except Exception:  # Damaged input has the parsers raise errors of many types.
        return f"a damaged {'ZIP or Word' if is_word else 'PDF'} file"
    return f"a {'Word' if is_word else 'PDF'} file with no text, such as a scan"


def _serve() -> None:
    import resource

    with suppress(ValueError, OSError):  # The limit may be lower already, and macOS has none.
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while size := int.from_bytes(sys.stdin.buffer.read(4)):
        content = sys.stdin.buffer.read(size)
        # The signal has no handler, so it ends the process even inside native code.
        signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)
        send(sys.stdout.buffer, DONE + _answer(content, sys.stdout.buffer).encode())


if __name__ == "__main__":
    _serve()
