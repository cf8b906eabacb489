"""A program that turns PDF and Word files into text. `attachments.py` runs it, and explains why.

It reads files from standard input and answers each on standard output. Every message is led by its
length. An answer is any number of texts, then `DONE` and what kept it from reading the file
to its end, if anything.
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

MAX_CHARACTERS = 2_000_000
"""As `reading.MAX_CHARACTERS`."""
MAX_CPU_SECONDS = 1.2
MAX_MEMORY_BYTES = 768 << 20
TEXT, DONE = b"T", b"D"

_WORD_ORDER = ("header", "document", "footnotes", "endnotes", "footer")
_WORD_PARTS = re.compile(rf"word/({'|'.join(_WORD_ORDER)})\d*\.xml")
_WORD_STYLES = "word/styles.xml"
_WORD_MARKS = {"t": "", "br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_UNREAD = {"Fallback", "rt", "moveFrom", "del", "pPr"}
"""A text box's copy for old versions of Word, ruby's reading, tracked changes, and tab stops."""


class UnreadableAttachment(Exception):
    """Says what the file is, to follow "The body is"."""


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(4) + message)
    pipe.flush()


def _pdf_pages(content: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            for number in range(len(pdf)):
                with closing(pdf[number]) as page:
                    yield _paragraphs(page.get_textpage().get_text_range()[: MAX_CHARACTERS + 1])
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (
            pypdfium2.raw.FPDF_ERR_PASSWORD,
            pypdfium2.raw.FPDF_ERR_SECURITY,
        )
        raise UnreadableAttachment(
            f"{'an encrypted' if locked else 'a damaged'} PDF file"
        ) from None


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
        names = archive.namelist()
        parts = sorted(filter(None, map(_WORD_PARTS.fullmatch, names)), key=_reading_order)
        if not any(part[1] == "document" for part in parts):
            raise UnreadableAttachment("a ZIP or Office file that is not a Word document")
        hidden = _hidden_styles(archive) if _WORD_STYLES in names else set()
        for part in parts:
            with archive.open(part[0]) as xml:
                yield from _word_part(xml, hidden)


def _reading_order(part: re.Match[str]) -> tuple[int, str]:
    return _WORD_ORDER.index(part[1]), part[0]


def _hidden_styles(archive: zipfile.ZipFile) -> set[str]:
    with archive.open(_WORD_STYLES) as xml:
        styles = ElementTree.parse(xml).iterfind("{*}style")
    return {
        _attribute(style, "styleId")
        for style in styles
        if any(map(_is_on, style.iterfind("{*}rPr/{*}vanish")))
    }


def _word_part(xml: IO[bytes], hidden_styles: set[str]) -> Iterator[str]:
    """A text box's paragraphs stand inside another paragraph, and come out before it."""
    path: list[str] = [""]
    paragraphs: list[list[str]] = [[]]
    hiding = [False]
    """For each paragraph and run that is open, whether its text is hidden."""
    for event, element in ElementTree.iterparse(xml, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if event == "start":
            path.append(tag)
            paragraphs += [[]] if tag == "p" else ()
            hiding += [hiding[-1]] if tag in ("p", "r") else ()
            continue
        path.pop()
        if tag == "vanish" and path[-2:] == ["r", "rPr"]:
            hiding[-1] = _is_on(element)
        elif tag in ("pStyle", "rStyle") and path[-2] in ("p", "r"):
            hiding[-1] |= _attribute(element, "val") in hidden_styles
        elif tag in _WORD_MARKS and not hiding[-1] and _UNREAD.isdisjoint(path):
            paragraphs[-1].append((element.text or "") if tag == "t" else _WORD_MARKS[tag])
        if tag in ("p", "r"):
            hiding.pop()
        if tag == "p":
            yield "".join(paragraphs.pop()) + "\f"
        element.clear()


def _attribute(element: ElementTree.Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")


def _is_on(switch: ElementTree.Element) -> bool:
    return _attribute(switch, "val") not in ("0", "false", "off")


def _answer(content: bytes, pipe: IO[bytes]) -> str:
    is_word, room = content.startswith(b"PK"), MAX_CHARACTERS
    try:
        for text in _word_paragraphs(content) if is_word else _pdf_pages(content):
            if text.strip():
                send(pipe, TEXT + text[:room].encode(errors="replace"))
                room -= len(text)
            if room < 0:
                return "a file that is too long"
    except UnreadableAttachment as error:
        return str(error)
    except Exception:  # Damaged input has the parsers raise errors of many types.
        return f"a damaged {'ZIP or Word' if is_word else 'PDF'} file"
    empty = room == MAX_CHARACTERS
    return f"a {'Word' if is_word else 'PDF'} file with no text, such as a scan" if empty else ""


def _serve() -> None:
    """Windows has neither limit, so there only the parent's limit on waiting holds."""
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # The limit may be lower already, and macOS has none.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    while size := int.from_bytes(sys.stdin.buffer.read(4)):
        content = sys.stdin.buffer.read(size)
        if sys.platform != "win32":
            # The signal has no handler, so it ends the process even inside native code.
            signal.setitimer(signal.ITIMER_PROF, MAX_CPU_SECONDS)
        send(sys.stdout.buffer, DONE + _answer(content, sys.stdout.buffer).encode())


if __name__ == "__main__":
    _serve()
