"""The corpora of the Web People Search campaigns of 2007 and 2009, read where they lie.

|         | 2007                                  | 2009                      |
|---------|---------------------------------------|---------------------------|
| Results | `description_files/NAME.xml`          | `metadata/NAME.xml`       |
| Pages   | `web_pages/NAME/raw/RANK/index.html`  | `web_pages/NAME/RANK.html`|
| Truth   | `truth_files/[WHOSE/]NAME.clust.xml`  | `gold_standard/NAME.xml`  |
"""

import html
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from namedis.documents import Document
from namedis.evaluation.corpus import Corpus, CorpusError, LabelledName
from namedis.evaluation.files import ARCHIVES, Skip, read_files
from namedis.names.normal import checked_name

_RESULTS = {"description_files", "metadata"}
_TRUTH = {"truth_files", "gold_standard"}
_Files = dict[PurePosixPath, bytes]


def is_weps(path: Path) -> bool:
    """Whether this is an archive, or a folder with WePS results in it or just below it."""
    if not path.is_dir():
        return path.name.lower().endswith(ARCHIVES)
    places = [f"{depth}{folder}/*.xml" for depth in ("", "*/", "*/*/") for folder in _RESULTS]
    return any(any(path.glob(place)) for place in places)


def _refuse(error: CorpusError) -> None:
    raise error


def read_weps(
    path: str | Path, annotation: str | None = None, truth: bool = True, skip: Skip = _refuse
) -> Corpus:
    """Read a folder or an archive. A result's rank is its id, since URLs repeat.

    `annotation` is a folder under `truth_files`; the default is the official one. Without
    `truth`, no labels are read. Given `skip`, a damaged file costs only its own page or name.
    """
    path = Path(path)
    files = read_files(path, lambda file: file.suffix == ".xml" or bool(_page_key(file)), skip)
    listings = sorted(file for file in files if file.parent.name in _RESULTS)
    if not listings:
        raise CorpusError(
            f"{path}: not a WePS corpus, having no description_files or metadata folder. "
            "Other archives must be unpacked first."
        )
    pages = {key: content for file, content in files.items() if (key := _page_key(file))}
    golds = _annotation(path, files, annotation) if truth else {}
    names = []
    for file in listings:
        gold = golds.get(_stem(file))
        try:
            with _blaming(path, file):
                name, documents = _results(_xml(files[file]), _stem(file), pages)
            with _blaming(path, gold or file):
                names.append(_labelled(name, documents, _xml(files[gold]) if gold else Element("")))
        except CorpusError as error:
            skip(error)
    return Corpus(tuple(names))


@contextmanager
def _blaming(path: Path, file: PurePosixPath) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, ElementTree.ParseError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise CorpusError(f"{path}: {file} is not as WePS writes it: {cause}") from error


def _xml(content: bytes) -> Element:
    return ElementTree.fromstring(content.lstrip())


def _stem(file: PurePosixPath) -> str:
    return file.name.casefold().removesuffix(".xml").removesuffix(".clust")


def _page_key(file: PurePosixPath) -> tuple[str, int] | None:
    match file.parts:
        case [*_, "web_pages", name, "raw", rank, "index.html"] if rank.isdecimal():
            return name.casefold(), int(rank)
        case [*_, "web_pages", name, _] if file.stem.isdecimal():
            return name.casefold(), int(file.stem)
    return None


def _annotation(path: Path, files: _Files, chosen: str | None) -> dict[str, PurePosixPath]:
    found: dict[str, dict[str, PurePosixPath]] = defaultdict(dict)
    for file in files:
        if _TRUTH.intersection(file.parts[-3:-1]):
            found[file.parent.name][_stem(file)] = file
    if chosen is None:
        official = [whose for whose in found if whose in _TRUTH or "official" in whose]
        if official or len(found) < 2:
            return {
                stem: file for whose in official or found for stem, file in found[whose].items()
            }
    elif chosen in found:
        return found[chosen]
    raise CorpusError(f"{path}: choose an annotation among: {', '.join(sorted(found)) or 'none'}.")


def _results(
    root: Element, stem: str, pages: dict[tuple[str, int], bytes]
) -> tuple[str, list[Document]]:
    # The 2007 files have each result's title and snippet the wrong way round.
    swapped = "search_string" in root.attrib
    name = root.attrib["search_string" if swapped else "searchString"].strip('" ')
    checked_name(name)
    documents = []
    for result in root.iter("doc"):
        if result.get("inWepsCorpus") == "no":
            continue
        rank = int(result.attrib["rank"])
        title, snippet = result.get("title", ""), result.findtext("snippet", "")
        if swapped:
            title, snippet = snippet, title
        documents.append(
            Document(
                name,
                id=str(rank),
                url=result.get("url", ""),
                rank=rank,
                # The search engine's own escapes survive the XML's.
                title=html.unescape(title).strip(),
                snippet=html.unescape(snippet).strip(),
                html=pages.get((stem, rank), ""),
            )
        )
    return name, sorted(documents, key=lambda document: document.rank or 0)


def _labelled(name: str, documents: list[Document], truth: Element) -> LabelledName:
    known = {document.id for document in documents}

    def ids(group: Element) -> frozenset[str]:
        return frozenset(str(int(doc.attrib["rank"])) for doc in group.iter("doc")) & known

    discarded = frozenset[str]().union(*map(ids, truth.iter("discarded")))
    people = (ids(entity) - discarded for entity in truth.iter("entity"))
    return LabelledName(name, tuple(documents), tuple(filter(None, people)), discarded)
