import pytest

from namedis import Document
from namedis.names.finder import find_mentions
from namedis.pages.copies import Fingerprints, is_copy, lookup_keys
from namedis.pages.layout import lay_out
from namedis.pages.reading import read_page

ARTICLE = [
    "The Verna glacier lost four metres of ice last summer, the most since records began in 1921.",
    "Radar surveys led by Ilka Brandvold of the Alpine Survey show a thin and broken tongue.",
    "Boreholes near the icefall gave a thickness of ninety metres, against a hundred a decade ago.",
    "The retreat has exposed bedrock and a new lake, which the valley council watches for floods.",
    "Brandvold expects the lower basin to be free of ice within the lifetime of her students.",
    "Hikers will find the path to the hut rerouted along the eastern moraine until the autumn.",
]
TEMPLATE = (
    "<p>Records for Ilka Brandvold are gathered from public sources and checked every month."
    + "".join(
        f"<p>Section {number} of this listing may hold addresses, relatives and court files {word}."
        for number, word in enumerate(["today", "locally", "abroad", "online", "since", "again"])
    )
)
SHORT = "<h1>Ilka Brandvold</h1><p>Glaciologist."


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def printed(url="", **fields):
    page = read_page(Document("Ilka Brandvold", id="1", url=url, **fields))
    layout = lay_out(page, ("", ""))
    return Fingerprints(page, url, layout).of(find_mentions(layout, "ilka brandvold").places)


def copies(a, b):
    assert len(a) <= 64
    assert is_copy(a, b) == is_copy(b, a)
    assert not is_copy(a, b) or set(lookup_keys(a)) & set(lookup_keys(b))
    return is_copy(a, b)


@pytest.mark.parametrize(
    "url",
    [
        "http://www.ice.test/staff/17/",
        "https://ice.test/staff/17?utm_source=mail&fbclid=x#top",
        "https://m.ice.test:443/staff/17/index.html",
        "https://web.archive.org/web/2020/https://ice.test/staff/17",
    ],
)
def test_one_address_in_two_spellings_is_one_page(url):
    assert copies(printed("https://ice.test/staff/17", html=SHORT), printed(url, html=SHORT))


def test_a_canonical_link_names_the_original_unless_it_is_the_home_page():
    def linked(url, canonical):
        return printed(url, html=f'<link rel="canonical" href="{canonical}">{SHORT}')

    original = printed("https://ice.test/staff/17", html=SHORT)
    assert copies(original, linked("https://ice.test/people?n=17", "/staff/17"))
    assert not copies(linked("https://ice.test/1", "/"), linked("https://ice.test/2", "/"))
    assert not copies(
        linked("https://ice.test/p?n=1", "/p"), linked("https://ice.test/p?n=2", "/p")
    )


def test_an_article_is_a_copy_in_other_furniture_and_with_its_end_cut():
    original = printed("https://wire.test/1", html="<h1>Record melt</h1>" + paragraphs(ARTICLE))
    framed = f"<div>Valley Post</div><h2>Ice in retreat</h2>{paragraphs(ARTICLE[:-1])}<p>Weather"
    assert copies(original, printed("https://post.example/ice", html=framed))
    assert copies(
        original, printed("https://wire.test/print/1", html=paragraphs(ARTICLE) + "Print")
    )
    assert copies(original, printed(text="\n\n".join(ARTICLE)))


def test_an_article_that_quotes_a_paragraph_is_no_copy():
    other = [ARTICLE[1], *(" ".join(reversed(text.split())) for text in ARTICLE)]
    assert not copies(
        printed("https://wire.test/1", html=paragraphs(ARTICLE)),
        printed("https://post.example/2", html=paragraphs(other)),
    )


@pytest.mark.parametrize("site", ["people.test", "mirror.example"])
@pytest.mark.parametrize(
    "entry",
    [
        "<h1>Ilka Brandvold</h1><table><tr><td>Age<td>{}<tr><td>Lives in<td>{}</table>" + TEMPLATE,
        TEMPLATE + "<p>Our files say that Ilka Brandvold is {} years old and has a home in {}.",
    ],
    ids=["table", "sentence"],
)
def test_entries_of_a_directory_are_not_copies(entry, site):
    first = printed("https://people.test/1", html=entry.format(45, "Ljubljana"))
    assert not copies(first, printed(f"https://{site}/2", html=entry.format(71, "Maribor")))


@pytest.mark.parametrize("field", ["snippet", "text"])
def test_short_texts_are_not_copies(field):
    said = {field: "View the profile of Ilka Brandvold, and join to see who you know in common."}
    assert not copies(printed("https://net.test/1", **said), printed("https://net.test/2", **said))


def test_one_address_with_other_content_is_no_copy_and_nor_is_an_older_document():
    first = printed("https://news.test/today", html=paragraphs(ARTICLE))
    assert not copies(first, printed("https://news.test/today", html=TEMPLATE))
    assert not copies(b"", b"")
    assert not copies(first, b"")
