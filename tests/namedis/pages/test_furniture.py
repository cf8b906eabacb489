import pytest

from namedis import Document
from namedis.pages.page import BLOCK
from namedis.pages.reading import read_page

STORY = "Ilka Brandvold measures the Verna glacier and its moraines with radar."
UNLISTED = "Mir benotze kleng Dateien, fir dës Säit besser ze maachen an Äre Besuch ze zielen. " * 3
NOTICES = [
    "This website stores cookies on your computer. They are used to improve your visit.",
    "With your agreement, we and our 842 partners process personal data such as identifiers.",
    "You have 2 free articles left this month. Become a member to keep reading.",
    "Get the best stories delivered to your inbox every morning. Sign up for the Daily Brief.",
    "You need to enable JavaScript to run this app.",
    "Wir und unsere Partner speichern Cookies auf Ihrem Gerät. Ihre Einwilligung ist freiwillig.",
    "Cet article est réservé aux abonnés. Il vous reste 80 % à lire.",
    "Utilizamos cookies propias y de terceros para mejorar nuestros servicios.",
    "Questo sito fa uso di cookie tecnici e di profilazione, anche di terze parti.",
    "Ta strona wykorzystuje pliki cookie. Możesz zmienić ustawienia przeglądarki.",
    "Продолжая работу с сайтом, вы соглашаетесь на обработку файлов cookie.",
    "Sitemizde deneyiminizi iyileştirmek için çerezler kullanılmaktadır.",
    "يستخدم هذا الموقع ملفات تعريف الارتباط لتحسين تجربتك.",
    "本网站使用Cookie来改善您的浏览体验。继续浏览即表示您同意。",
    "当サイトでは、利便性向上のためクッキーを使用しています。",
    "이 웹사이트는 더 나은 서비스를 위해 쿠키를 사용합니다.",
]


def blocks(html="", **fields):
    return read_page(Document("", id="1", html=html, **fields)).body.split(BLOCK)


@pytest.mark.parametrize(
    "furniture",
    [
        "<nav>{}</nav>",
        "<footer><p>{}</footer>",
        '<div role="dialog"><div><p>{}</div></div>',
        "<div role=dialog>{}</div>",
        "<DIV ID='CybotCookiebotDialog'>{}</DIV>",
        '<div class="cookies"><p>{}</p><button>OK</button></div>',
        '<div class="x_consent">{}</div>',
        '<section class="c-newsletterBox">{}</section>',
        '<div class="paywall">{}<button>Abo</button></div>',
        "<noscript>{}</noscript>",
    ],
)
def test_structure_shows_furniture_in_any_language(furniture):
    html = furniture.format(UNLISTED)
    assert blocks(f"{html}<div><p>{STORY}</p></div>{html}") == [STORY]


@pytest.mark.parametrize("notice", NOTICES)
def test_wording_shows_a_notice_in_any_markup(notice):
    assert blocks(f"<div>{notice}</div><p>{STORY}") == [STORY]
    assert blocks(text=f"{STORY}\n\n{notice}") == [STORY]


@pytest.mark.parametrize(
    "prose",
    [
        "Ilka Brandvold studies how sites use cookies, and why visitors consent to be tracked.",
        "Banners that say “we use cookies” or “accept all” mislead, says Ilka Brandvold.",
        "Ilka Brandvold bakes cookies, and edits the newsletter of the bakers' guild.",
        "Die Juristin Ilka Brandvold hält die Einwilligung in Cookies für unwirksam.",
    ],
)
def test_prose_about_the_same_things_is_kept(prose):
    assert blocks(f"<p>{prose}<p>{STORY}") == [prose, STORY]


def test_a_notice_is_cut_out_of_a_block_that_also_has_the_story():
    more = " The survey began in spring and covers the whole tongue of ice." * 12
    assert blocks(text=f"{STORY} Subscribe to our newsletter.") == [STORY]
    assert blocks(text=f"{NOTICES[0]} {STORY}{more}") == [STORY + more]


@pytest.mark.parametrize(
    "wrapper",
    [
        '<div class="has-sidebar no-ads">{}</div>',
        '<form id="aspnetForm">{}</form>',
        '<div class="cookie-banner-shown"><main>{}</main></div>',
        '<div class="post tag-newsletter category-consent">{}</div>',
        '<article><div class="paywall">{}</div></article>',
        "<noscript>{}</noscript>",
        "<nav>{}",
    ],
)
def test_an_element_that_holds_the_content_is_kept_whatever_it_is_called(wrapper):
    assert blocks(wrapper.format(f"<p>{STORY}</p>")) == [STORY]


def test_a_margin_loses_its_links_and_keeps_an_infobox_and_a_byline():
    html = f"""<div><a href="/a">Floods in the valley</a></div>
        <main><article><header><h1><a href="/">Ice</a></h1>
            <div class="byline"><a href="/i">Ivo Marsh</a></div></header><p>{STORY}</p>
        <aside class="infobox"><dl><dt>Employer<dd><a href="/v">Verna Institute</a></dl></aside>
        <aside><a href="/b">Ten best hikes</a><table><tr><th>Born</th> <td>1971</table></aside>
        <footer>Ivo Marsh reports on science.</footer></article></main>"""
    assert blocks(html) == [
        *("Ice", "Ivo Marsh", STORY, "Employer", "Verna Institute"),
        *("Born", "1971", "Ivo Marsh reports on science."),
    ]


def test_a_label_without_quotes_belongs_to_its_own_element():
    html = f"<div class=story>{STORY}</div><div class=footer>Printed in the valley</div><p>{STORY}"
    assert blocks(html) == [STORY, STORY]


def test_links_are_a_menu_by_their_labels_and_a_list_of_names_is_none():
    def links(*labels):
        return "".join(f"<div><a href=x>{label}</a></div>" for label in labels)

    html = f"{links('Startseite', 'Wetter', 'Impressum')}<p>{STORY}</p>{links('Ana Ruiz', 'Home')}"
    assert blocks(html) == [STORY, "Ana Ruiz", "Home"]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<span class=cap>I</span>lka Brand<wbr>vold", "Ilka Brandvold"),
        ("<b>Brand</b><b>vold</b>, <i>М</i>ария, <em>李</em>明", "Brandvold, Мария, 李明"),
        ("B<small>RANDVOLD</small> Brand<!-- x -->vold", "BRANDVOLD Brandvold"),
        ("<span>Ilka Brandvold</span><span>Glaciologist</span>", "Ilka Brandvold Glaciologist"),
        ("<span>Šárka Dvořecká</span><span>Člen</span>", "Šárka Dvořecká Člen"),
        (
            "<b>Born</b>1971 Brandvold<sup>a</sup> <a>ice</a><a>snow</a>",
            "Born 1971 Brandvold a ice snow",
        ),
    ],
)
def test_a_tag_inside_a_word_does_not_split_it_and_one_between_words_does(html, text):
    assert blocks(html) == [text]
