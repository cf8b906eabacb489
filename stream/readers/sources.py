"""The inputs of a command: files, folders, corpora and standard input."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from namedis.evaluation.corpus import Corpus, CorpusError
from namedis.evaluation.weps import is_weps, read_weps
from stream.errors import WrongUsage
from stream.messages.decoding import Record
from stream.messages.fields import DOCUMENT_FIELDS
from stream.readers.entries import Entry, Problem, ReadOptions, cause
from stream.readers.formats import Foreign, NoNames, read_file

_WATCH = re.compile(rb'"op"\s*:\s*"\s*watch\s*"', re.IGNORECASE)
_LONGEST_WATCH = 1 << 16


def check_inputs(inputs: Sequence[str]) -> None:
    """Stop at a mistyped path, before any work is done or anything is sent."""
    for given in inputs:
        if given != "-" and not os.path.exists(given):  # noqa: PTH110 (Path takes "" as ".")
            raise WrongUsage(f"There is no file or folder {given!r}.")


def read_entries(inputs: Sequence[str], options: ReadOptions) -> Iterator[Entry | Problem]:
    """Every record of the inputs, in order. Nothing is read before it is asked for."""
    watched, has_watches = False, options.has_watches
    options = replace(options, has_watches=lambda: watched or has_watches())
    for given in inputs:
        for entry in _input(given, options):
            if isinstance(entry, Entry) and (watched := watched or _is_watch(entry.content)):
                yield replace(entry, watched=True)
            else:
                yield entry


def _input(given: str, options: ReadOptions) -> Iterator[Entry | Problem]:
    path = Path(given)
    if given == "-":
        return read_file("stdin", sys.stdin.buffer, options)
    if is_weps(path):
        return _corpus(path)
    return _folder(path, options) if path.is_dir() else _file(path, options)


def _is_watch(content: bytes | Record) -> bool:
    """Told before the record is decoded, which may happen later and in another process."""
    if not isinstance(content, bytes):
        return str(content.get("op")).lower() == "watch"
    return len(content) < _LONGEST_WATCH and bool(_WATCH.search(content))


def _file(path: Path, options: ReadOptions, in_folder: bool = False) -> Iterator[Entry | Problem]:
    label = _label(path)
    try:
        with path.open("rb") as source:
            yield from read_file(label, source, options, in_folder)
    except OSError as error:
        yield Problem(label, "unreadable", f"{cause(error)}.")


def _label(path: Path) -> str:
    # Escapes keep apart two file names that differ only in bytes that are not UTF-8.
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _folder(folder: Path, options: ReadOptions) -> Iterator[Entry | Problem]:
    passed: list[Path] = []
    errors: list[OSError] = []
    nameless: list[NoNames] = []
    paths = _walk(folder, errors)
    for path in paths:
        try:
            yield from _file(path, options, in_folder=True)
        except Foreign:
            passed.append(path)
        except NoNames as error:
            nameless.append(error)
    if nameless and len(nameless) + len(passed) == len(paths):
        raise nameless[0]
    if nameless:
        detail = f"Passed over {len(nameless):,} files of pages, which need --name or --names."
        yield Problem(_label(folder), "unreadable", detail)
    yield from (Problem(str(each.filename), "unreadable", f"{cause(each)}.") for each in errors)
    if len(passed) == len(paths):
        yield Problem(_label(folder), "unreadable", "The folder holds no file in a known format.")
    elif passed:
        detail = f"Passed over {len(passed):,} files in no known format, such as {passed[0].name}."
        yield Problem(_label(folder), "passed_over", detail, warning=True)


def _walk(folder: Path, errors: list[OSError]) -> list[Path]:
    """Files in natural order, without hidden ones or the parts of a page that a browser saved."""
    paths = []
    for parent, folders, files in os.walk(folder, onerror=errors.append):
        parts = {f"{Path(file).stem}_files" for file in files}
        folders[:] = [name for name in folders if name[0] != "." and name not in parts]
        paths += [Path(parent, file) for file in files if file[0] != "."]
    return sorted(filter(Path.is_file, paths), key=_natural)


def _natural(path: Path) -> tuple[str, Path]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix()), path


def _corpus(path: Path) -> Iterator[Entry | Problem]:
    errors: list[CorpusError] = []
    try:
        corpus = read_weps(path, truth=False, skip=errors.append)
    except CorpusError as error:
        corpus = Corpus(())
        errors.append(error)
    yield from (Problem.in_corpus(path, error) for error in errors)
    for labelled in corpus.names:
        for document in labelled.documents:
            record = {field: getattr(document, field, None) for field in DOCUMENT_FIELDS}
            yield Entry(f"{_label(path)}, {labelled.name}, rank {document.id}", record)
