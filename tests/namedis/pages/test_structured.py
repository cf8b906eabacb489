import json

import pytest

from namedis import Document
from namedis.claims import unpack_claims
from namedis.evidence.analysis import extract
from namedis.pages.page import BLOCK, Hyperlink
from namedis.pages.reading import read_page

STORY = "Ilka Brandvold measures the Verna glacier and its moraines with radar."


def read(html):
    return read_page(Document("", url="https://www.ice.test/news/1", html=html))


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    "html",
    [
        f'<meta name="description" content="{STORY}">',
        f"<META CONTENT='{STORY}' PROPERTY=og:description /><noscript>Enable JavaScript</noscript>",
        json_ld({"@graph": [{"@type": "WebSite", "description": "News"}, {"articleBody": STORY}]}),
        json_ld([{"@type": "NewsArticle", "articleBody": f"<p>{STORY}</p>"}]),
        json_ld({"articleBody": STORY}) + "<title>Sign in</title><p>Log in to continue.",
        json_ld({"description": STORY, "articleBody": STORY}) + f"<p>{STORY}",
        f'<script type="application/ld+json">//<![CDATA[\n{{"description": "{STORY}\n"}};</script>',
    ],
)
def test_structured_data_is_text_and_is_not_repeated(html):
    assert read(html).body == STORY


def test_an_article_of_which_a_paywall_shows_the_start_is_read_whole():
    article = f"{STORY} The survey began in spring."
    assert read(json_ld({"articleBody": article}) + f"<p>{STORY}").body.endswith("in spring.")


def test_a_page_says_its_address_date_and_title():
    page = read(
        """<html lang="sl"><link href="/news/ice?a=1&amp;b=2" rel="canonical">
        <meta property="og:title" content="Ice &amp; snow">
        <meta property="article:published_time" content="2024-03-09T08:00:00+01:00"><p>Text"""
    )
    assert page.canonical == "https://www.ice.test/news/ice?a=1&b=2"
    assert (page.published, page.title) == ("2024-03-09T08:00:00+01:00", "Ice & snow")


@pytest.mark.parametrize(
    ("written", "date"), [("2024/03/09", "2024-03-09"), ("0001-01-01", ""), ("Saturday", "")]
)
def test_a_date_is_iso_8601_or_left_out(written, date):
    assert read(json_ld({"datePublished": written}) + "Text").published == date


def test_persons_are_read_from_json_ld_and_microdata():
    person = {"@type": "Person", "name": "Ana Ruiz", "worksFor": {"name": "Verna Institute"}}
    page = read(
        json_ld({"@type": "ProfilePage", "mainEntity": person})
        + """<div itemscope itemtype="https://schema.org/Person">
        <p itemprop="worksFor" itemscope><b itemprop="name">Alpine Survey</b></p>
        <h1 itemprop="name">Ilka <i>Brandvold</i></h1><meta itemprop="birthDate" content="1971">
        </div><p itemprop="jobTitle">Editor</p>"""
    )
    marked = {"worksFor": {"name": "Alpine Survey"}, "name": "Ilka Brandvold", "birthDate": "1971"}
    assert page.persons == (person, {"@type": "Person", **marked})
    assert page.body.split(BLOCK)[-1] == "Ana Ruiz, Verna Institute"


def test_links_are_the_pages_own_and_those_of_its_content_that_may_be_a_persons():
    page = read(
        f"""<p>{STORY} <a href="mailto:ib@ice.test">Mail</a> <a href="https://ice.test/">Us</a>
        <a class=x href='https://orcid.org/0000-0002-9999-0002'><b>ORCID</b></a>
        <a href="https://post.example/2024/03/story.html">Story</a></p>
        <footer><a href="https://social.example/ice">Follow us on this network</a>
        <a rel="noopener me" href="https://ilka.example/">Home page</a></footer>"""
    )
    assert page.links == (
        Hyperlink("https://ilka.example/", "me", "Home page"),
        Hyperlink("mailto:ib@ice.test", "", "Mail"),
        Hyperlink("https://orcid.org/0000-0002-9999-0002", "", "ORCID"),
    )


def facts(html):
    page = extract(Document("Ilka Vorneth", id="1", html=f"<p>Ice melts.{html}"))
    return {value for kind, value, weight in unpack_claims(page.packed_facts) if kind != "name"}


def test_microdata_gives_a_person_nothing_of_an_item_inside():
    person = 'itemscope itemtype="https://schema.org/Person"'
    html = f"""<div {person}><b itemprop=name>Ilka Vorneth</b>
        <div {person}><meta itemprop=name content=Pavo><meta itemprop=jobTitle content=baker></div>
        <div itemprop=worksFor itemscope><meta itemprop=roleName content=glaciologist>
          <i itemprop=worksFor itemscope><meta itemprop=name content="Verna Institute"></i></div>
        </div>"""
    assert facts(html) == {"glaciologist", "Verna Institute"}


@pytest.mark.parametrize(
    "employer",
    [
        {"@id": "_:b0"},
        "_:b0",
        {"@id": "https://verna.test/#org"},
        [{"@id": "_:lost"}, {"@type": "EmployeeRole", "worksFor": {"@id": "_:b0"}}],
    ],
)
def test_json_ld_is_followed_through_references_and_roles(employer):
    role = {"@type": "Role", "roleName": "glaciologist"}
    graph = [
        {"@id": "#ilka", "@type": "Person", "name": "Ilka Vorneth", "knows": {"@id": "#ilka"}},
        {"@id": "#ilka", "worksFor": employer, "hasOccupation": role},
        {"@id": "_:b0", "name": "Verna Institute", "employee": ["#ilka"] * 10},
        {"@id": "https://verna.test/#org", "schema:name": "Verna Institute"},
    ]
    script = f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'
    assert facts(script) == {"glaciologist", "Verna Institute"}
