import shutil
from functools import cache

import pytest

from namedis.documents import Document
from namedis.evaluation.corpus import Corpus, CorpusError, LabelledName
from namedis.evaluation.scoring import score_corpus
from namedis.evaluation.weps import is_weps, read_weps
from namedis.registry import make_method

GOLD = """<clustering><entity id="0"><doc rank="1"/><doc rank="2"/></entity>
<entity id="1"><doc rank="2"/></entity><discarded><doc rank="10"/></discarded></clustering>"""
PAGE = b"<p>caf\xe9"
EDITIONS = {
    2007: {
        "description_files/Ana_Ruiz.xml": """<corpus search_string="Ana Ruiz">
            <doc rank="1" url="u" title="She breeds orchids"><snippet>R&amp;amp;D</snippet></doc>
            <doc rank="10" url="u"/><doc rank="2" url="v"/></corpus>""",
        "web_pages/Ana_Ruiz/raw/002/index.html": PAGE,
        "truth_files/Ana_Ruiz.clust.xml": GOLD,
    },
    2009: {
        "test/metadata/ANA_RUIZ.xml": """<corpus searchString="&quot;Ana Ruiz&quot;">
            <doc rank="1" url="u" title="R&amp;D" inWepsCorpus="yes">
            <snippet>She breeds orchids</snippet></doc>
            <doc rank="2" url="v" inWepsCorpus="yes"/><doc rank="3" url="w" inWepsCorpus="no"/>
            <doc rank="10" url="u" inWepsCorpus="yes"/></corpus>""",
        "test/web_pages/ANA_RUIZ/002.html": PAGE,
        "test/gold_standard/ANA_RUIZ.xml": GOLD,
    },
}
EXPECTED = LabelledName(
    "Ana Ruiz",
    (
        Document("Ana Ruiz", id="1", url="u", rank=1, title="R&D", snippet="She breeds orchids"),
        Document("Ana Ruiz", id="2", url="v", rank=2, html=PAGE),
        Document("Ana Ruiz", id="10", url="u", rank=10),
    ),
    (frozenset("12"), frozenset("2")),
    frozenset(["10"]),
)


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.mark.parametrize("archive", [None, "zip", "gztar", "xztar"])
@pytest.mark.parametrize("edition", EDITIONS)
def test_both_editions_give_the_same_corpus_from_a_folder_or_an_archive(tmp_path, edition, archive):
    path = written(tmp_path / "weps", EDITIONS[edition])
    if archive:
        path = tmp_path / shutil.make_archive(str(path), archive, tmp_path, "weps")
    assert is_weps(path)
    assert read_weps(path).names == (EXPECTED,)


def test_the_official_annotation_is_the_default_and_another_can_be_chosen(tmp_path):
    files = dict(EDITIONS[2007])
    files["truth_files/official_annotation/Ana_Ruiz.clust.xml"] = files.pop(
        "truth_files/Ana_Ruiz.clust.xml"
    )
    files["truth_files/second/Ana_Ruiz.clust.xml"] = '<c><entity><doc rank="10"/></entity></c>'
    written(tmp_path, files)
    assert read_weps(tmp_path).names == (EXPECTED,)
    assert read_weps(tmp_path, "second").names[0].people == ({"10"},)
    with pytest.raises(CorpusError, match="official_annotation, second"):
        read_weps(tmp_path, "third")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("description_files/Ana_Ruiz.xml", "<corpus>", "line 1"),
        ("description_files/Ana_Ruiz.xml", "<corpus/>", "searchString"),
        ("truth_files/Ana_Ruiz.clust.xml", "<c><entity><doc/></entity></c>", "'rank' is missing"),
        ("web_pages/Ana_Ruiz/raw/002/index.html", bytes(9 << 20), "8 MiB"),
    ],
    ids=["xml", "name", "rank", "size"],
)
def test_a_damaged_file_is_named(tmp_path, file, content, cause):
    with pytest.raises(CorpusError, match=f"{file} .*{cause}"):
        read_weps(written(tmp_path, EDITIONS[2007] | {file: content}))


@cache
def real(path):
    return read_weps(path)


@pytest.mark.parametrize(("part", "names", "documents"), [("train", 37, 2569), ("test", 30, 2968)])
def test_the_real_corpora_are_read_whole(corpora, part, names, documents):
    corpus = real(corpora / f"weps1-{part}.tar.xz")
    found = [document for name in corpus.names for document in name.documents]
    assert (len(corpus.names), len(found)) == (names, documents)
    assert sum(len(each.snippet) for each in found) > 2 * sum(len(each.title) for each in found)


@pytest.mark.parametrize(("part", "floor"), [("train", 0.9), ("test", 0.76)])
def test_every_tenth_real_name_is_clustered_to_a_floor_of_b_cubed(corpora, part, floor):
    names = real(corpora / f"weps1-{part}.tar.xz").names[::10]
    assert score_corpus(Corpus(names), make_method("linked")).mean.bcubed_f >= floor
