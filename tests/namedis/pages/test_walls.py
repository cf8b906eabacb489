import pytest

from namedis import Document, Rejected
from namedis.pages.reading import read_page

TEASERS = "<p>Valley Council votes to rebuild the Old Mill bridge before the winter floods." * 8
WALLS = [
    (
        "Just a moment...",
        "<h1>news.test</h1><p>Verifying you are human. This may take a few seconds.",
    ),
    ("Access Denied", "You don't have permission to access this page. Reference #18.2f4d"),
    ("", "<p>Our systems have detected unusual traffic from your computer network."),
    ("Valley Post", "<h1>Oops! That page can’t be found.</h1><p>Maybe try a search?"),
    ("404 | Valley Post", "<p>This trail has gone cold. Head back to base camp."),
    ("Page not found - Valley Post", f"<p>The page you requested has been moved.{TEASERS}"),
    ("Valley Post", "<h1>404</h1><p>We looked everywhere, but there is nothing here."),
    ("Sign in | Network", "<form><label>Email</label><input type=password>Forgot password?</form>"),
    ("Network", "<p>Sign in to view Ilka Brandvold’s full profile<p>Email or phone<p>Password"),
    ("Members", "<form>Members only<p>Your number<input><p>Your PIN<input type='password'></form>"),
    ("App", "<noscript>You need to enable JavaScript to run this app.</noscript><div id=a></div>"),
    ("Valley Post", "<div role=dialog>We use cookies.<button>Accept all</button></div>"),
    ("Post", "<a href=/>Valley Post</a><h2>We can't find that story</h2><p>The link may be wrong."),
    ("Tagesblatt", "<h1>Diese Seite gibt es nicht</h1><p>Die Seite wurde verschoben."),
    ("Seite nicht gefunden", "<p>Die von Ihnen gesuchte Seite gibt es leider nicht mehr."),
    (
        "Le Courrier",
        "<h1>Oups !</h1><p>La page que vous recherchez n’existe pas ou a été déplacée.",
    ),
    ("Error 404", "<p>Lo sentimos, no podemos encontrar lo que buscas."),
    ("Вести", "<h1>Страница не найдена</h1><p>Возможно, она была удалена или перемещена."),
    ("安全验证", "<p>请完成下方验证后继续访问。"),
    ("", "<p>お探しのページは見つかりませんでした。移動または削除された可能性があります。"),
    ("", "<p>요청하신 페이지를 찾을 수 없습니다. 주소를 다시 확인해 주세요."),
    ("", "<p>عذرا، الصفحة التي تبحث عنها غير موجودة."),
]
ARTICLES = [
    ("Page not found", "Ilka Brandvold has written a history of the broken link."),
    ("Access Denied", "A novel by Ilka Brandvold, in which a librarian fights a paywall."),
    ("Page not found: how links rot", "The archivist Ilka Brandvold counts dead links."),
    (
        "Are you a robot?",
        "Ilka Brandvold designs tests that verify you are human, and breaks them.",
    ),
    ("", "“Sorry, the page you requested was not found” is all that Ilka Brandvold got."),
    ("", "Ilka Brandvold explains why the page not found error haunts the web."),
    ("", "Ilka Brandvold, glaciologist. Sign in to view the full profile."),
    ("", "The body of Ilka Brandvold was not found."),
    ("", "brandvold's password was stolen"),
    ("", "Something went wrong. Please try again later. Ilka Brandvold is a glaciologist."),
    ("", "Илка Брандволд объясняет, почему ошибка 404 встречается всё чаще."),
    ("", "安全专家李明表示，验证码和密码已经不能保护用户。"),
    ("", "The glaciologist could not reach the site of the survey."),
    ("Error", "Ilka Brandvold, Ana Ruiz. Journal of Measurement, 2004."),
]


def read(title, html, **fields):
    return read_page(Document("", id="1", html=f"<title>{title}</title>{html}", **fields))


@pytest.mark.parametrize(("title", "html"), WALLS)
def test_a_wall_is_rejected_or_gives_way_to_the_crawlers_snippet(title, html):
    with pytest.raises(Rejected) as raised:
        read(title, html)
    assert raised.value.reason == "no_content"
    page = read(title, html, snippet="Ilka Brandvold, glaciologist")
    assert (page.title, page.snippet, page.body) == ("", "Ilka Brandvold, glaciologist", "")


@pytest.mark.parametrize(("title", "text"), ARTICLES)
def test_an_article_about_such_things_is_read(title, text):
    assert read(title, f"<p>{text}").body == text
    assert read_page(Document("", id="1", title=title, text=text)).body == text


def test_a_frameset_keeps_its_title():
    html = "<frameset><noframes>This page uses frames, but your browser does not support them."
    assert read("Ilka Brandvold, cellist", html).title == "Ilka Brandvold, cellist"


@pytest.mark.parametrize("field", ["text", "snippet"])
def test_a_crawlers_title_that_is_the_walls_own_is_no_content(field):
    said = {field: "Sorry, we could not find the page you were looking for."}
    with pytest.raises(Rejected, match="error page"):
        read_page(Document("", id="1", title="Page not found", **said))
