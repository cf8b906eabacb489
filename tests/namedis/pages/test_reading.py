import random

import pytest

from namedis import Document
from namedis.pages.page import BLOCK
from namedis.pages.reading import read_page


def blocks(html):
    return body(html=html).body.split(BLOCK)


def body(**fields):
    return read_page(Document("Maria Novak", id="1", **fields))


def test_block_tags_part_the_text_and_inline_tags_do_not():
    html = "<UL><li>one <a href=x>two</a><li>three<br>four</UL><td>five</td>1 < 2 &amp; 3"
    assert blocks(html) == ["one two", "three\nfour", "five", "1 < 2 & 3"]


@pytest.mark.parametrize(
    "markup",
    [
        "<script>if (a<b) x='<p>hidden</p>'</script>",
        '<SCRIPT src="a.js?q="><!-- hidden //--></SCRIPT >',
        "<style>p > a {hidden}</style>",
        "<!-- <p>hidden</p> <img src=x-->",
        '<div class="[&>p]:hidden" onclick=\'a => "<b>hidden"\'>',
        '<script src="x.js"/>',
        "<style>hidden</style\n<b>",
        "<div>" * 100_000,
        "<p " + " ".join(f"a{number}" for number in range(200_000)) + ">",
    ],
    ids=lambda markup: markup[:20],
)
def test_markup_never_shows_and_never_hides_what_follows(markup):
    assert blocks(f"<p>before</p>{markup}<p>after") == ["before", "after"]


def test_a_title_that_is_never_closed_does_not_swallow_the_page():
    page = body(html="<title>Staff<body><p>Maria Novak")
    assert (page.title, page.body) == ("Staff", "Maria Novak")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Élodie étudie les glaciers près de Genève.", "cp1252"),
        ("Мария Новак изучает ледники.", "koi8-r"),
        ("山田太郎は氷河を研究している。", "shift_jis"),
        ("Élodie étudie les glaciers.", "utf-16"),
    ],
)
def test_legacy_encodings_give_the_same_text(text, encoding):
    assert body(html=f'<meta charset="{encoding}"><p>{text}'.encode(encoding)).body.strip() == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Šárka Nováková zkoumá ledovce a přednáší v Českých Budějovicích.", "cp1250"),
        ("Мария Новак изучает ледники и читает лекции в Томске.", "cp1251"),
        ("山田太郎は氷河を研究している。", "shift_jis"),
    ],
)
def test_an_undeclared_encoding_is_guessed_however_much_markup_comes_first(text, encoding):
    html = f"<script>{'var a = 1;' * 120_000}</script><p>{text}".encode(encoding)
    assert body(html=html).body == text


@pytest.mark.parametrize(
    ("start", "named"),
    [
        (b"{\\rtf1", "an RTF file"),
        (b"\x89PNG\r\n\x1a\n", "a PNG image"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00", "a JPEG image"),
        (b"unknown", "binary data"),
    ],
)
def test_a_binary_body_is_named_however_it_was_decoded(start, named):
    raw = start + random.Random(0).randbytes(2000)
    for page in (
        body(title="CV", html=raw),
        body(title="CV", html=raw.decode("latin-1")),
        body(title="CV", text=raw.decode(errors="replace")),
    ):
        assert (page.body, page.unreadable) == ("", named)


@pytest.mark.parametrize(
    "html",
    [
        "山田<ruby>太郎<rp>(</rp><rt><b>た</b> ろう</rt><rp>)</rp></ruby>です",
        "<ruby><rb>山<rt>やま<rb>田<rt>だ</ruby>太郎です",
    ],
)
def test_the_reading_above_a_name_does_not_part_it(html):
    assert body(html=html).body == "山田太郎です"


def test_plain_text_loses_the_markup_that_a_feed_left_in_it():
    text = "<p>Siobh&aacute;n O&#8217;Rourkey</p>&lt;p&gt;AT&T &notes; 1 < 2 <i@a.test>&lt;/p&gt;"
    page = body(title="Vet Ren&amp;eacute;e", snippet="<b>Gareth</b> <em>Pumphrey</em>", text=text)
    assert (page.title, page.snippet) == ("Vet Renée", "Gareth Pumphrey")
    assert page.body.split() == "Siobhán O’Rourkey AT&T &notes; 1 < 2 <i@a.test>".split()  # noqa: SIM905


@pytest.mark.parametrize(
    "teaser",
    [
        "<p><strong>READ MORE:</strong> <a href=/x>David Smith grows record marrow</a></p>",
        "<p>► Lesen Sie auch: David Smith erntet einen Kürbis</p>",
        "<h3>Related</h3><li><a href=/x>David Smith wins</a><li><a href=/y>Ana Ruiz too</a>",
        "<p>Читайте также:<p><a href=/x>Дэвид Смит вырастил тыкву</a>",
    ],
)
def test_a_teaser_for_another_article_is_dropped(teaser):
    own = ["Sam Reddy was banned.", "Related charges: fraud.", "See also:", "He will appeal."]
    html = f"<p>{own[0]}</p>{teaser}<p>{'<p>'.join(own[1:])}"
    assert body(html=html).body == "\f".join(own)


def test_a_page_of_too_many_tags_is_marked_as_cut():
    assert body(html="<p>Ice" + "<b>" * 260_000).cut
