"""Fuzz the readers and the name finder: `python -m tests.fuzz.readers -max_total_time=600`.

It needs `pip install atheris`, and is not part of the suite. An input's first byte chooses what
kind of file the rest is read as. A failing input is saved as `crash-*`; pass that to run it again.
"""

import io
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["namedis", "stream"]):
    from namedis import Rejected
    from namedis.evidence.analysis import extract
    from stream.readers.entries import Problem, ReadOptions
    from stream.readers.formats import read_file
    from stream.readers.messages import Interpreter
    from tests.namedis.pages.files import docx, pdf
    from tests.namedis.pages.test_properties import PIECES
    from tests.stream.readers.test_fuzzing import SEEDS

OPTIONS = ReadOptions(names=("Maria Novak", "Ana Ruiz", "李明"))
PAGE = """<html lang=en><title>Ana Ruiz</title><link rel=canonical href="/a">
<script type="application/ld+json">{"@type": "Person", "name": "Ana Ruiz", "jobTitle": ["baker"],
"datePublished": "2024-03-09", "articleBody": "<p>Dr. Ruiz, A. J."}</script><nav>Home</nav>
<main><h1>Page not found</h1><p itemscope itemtype="https://schema.org/Person">
<b itemprop=name>A</b>na Ruiz (born 1971) and 李明. We use cookies. <a href="http://a.test/">x</a></p>"""
FILES = SEEDS | {
    "page.html": PAGE.encode(),
    "soup.html": PIECES.encode(errors="replace"),
    "page.txt": PAGE.encode("utf-16"),
    "a.pdf": pdf(["Ana Ruiz"]),
    "a.docx": docx(["Ana Ruiz"]),
}
INTERPRETER = Interpreter(OPTIONS)


def read(data):
    file = list(FILES)[int.from_bytes(data[:1]) % len(FILES)]
    for entry in read_file(file, io.BytesIO(data[1:]), OPTIONS):
        for message in INTERPRETER(entry):
            if isinstance(message, Problem):
                assert message.reason != "internal_error", message
            elif hasattr(message.incoming, "html"):
                with suppress(Rejected):
                    extract(message.incoming)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        for number, (file, content) in enumerate(FILES.items()):
            Path(corpus, file).write_bytes(bytes([number]) + content)
        given = [word for word in sys.argv[1:] if not word.startswith("-")]
        atheris.Setup(sys.argv if given else [*sys.argv, corpus], read)
        atheris.Fuzz()
