import html
import json

from hypothesis import example, given, seed
from hypothesis import strategies as st

from namedis import Document, Rejected
from namedis.evidence.analysis import extract
from namedis.pages.page import BLOCK
from namedis.pages.reading import read_page
from tests.namedis.pages.files import docx, pdf

PIECES = """< > </ <!-- --> <!> <? = " ' & &# &#12; &#1; &nbsp; \0 \x01 \ud800 é 李 İ Ana Ruiz 404
    <p> </p> <a> </a> <b> <br> <nav> </nav> <main> </main> <h1> </h1> <title> </title> <script>
    </script> <div </div> class=ad role="dialog" <meta name=description content=x <link <a please
    rel=canonical rel=me href=//[ href="http://a.test" itemtype="schema.org/Person" itemprop=name
    itemscope cookies password ."""
SOUP = st.lists(
    st.sampled_from([*PIECES.split(), *" \f\v"]) | st.text(max_size=3), max_size=40
).map("".join)
KEYS = [
    "@type",
    "@graph",
    "name",
    "articleBody",
    "datePublished",
    "jobTitle",
    "sameAs",
    "birthDate",
]
JSON = st.recursive(
    st.none()
    | st.integers()
    | st.sampled_from(["Person", "Ana Ruiz", "2024-13-01", "\ud800", "<"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)
WORDS = st.lists(st.text("xyzéж李<>&\"'", min_size=1, max_size=6), min_size=1, max_size=4)


def is_read_or_rejected(**fields):
    try:
        features = extract(Document("Ana Ruiz", id="1", url="https://a.test/", **fields))
    except Rejected as error:
        return error.reason in ("no_text", "no_content", "binary_body")
    return features.id == "1"


@seed(1)
@given(SOUP, st.sampled_from(["html", "text", "snippet", "title"]))
@example("&#" + "1" * 4400, "snippet")
def test_any_markup_is_read_or_rejected_with_a_reason(soup, field):
    assert is_read_or_rejected(**{field: soup})


@seed(2)
@given(JSON)
def test_json_ld_of_any_shape_is_read(value):
    data = json.dumps(
        [value, {"@type": "Person", "name": "Ana Ruiz"} | dict.fromkeys(KEYS[3:], value)]
    )
    assert is_read_or_rejected(html=f'<script type="application/ld+json">{data}</script>Ana Ruiz')


@seed(3)
@given(st.lists(WORDS, min_size=1, max_size=4), st.sampled_from(["p", "td", "li", "div a='>'"]))
def test_any_text_survives_its_markup(paragraphs, tag):
    texts = [" ".join(words) for words in paragraphs]
    markup = "".join(f"<{tag}>\n {html.escape(text)} <!-- <p>x -->" for text in texts)
    assert read_page(Document("", id="1", html=markup)).body.split(BLOCK) == texts


@seed(4)
@given(st.sampled_from([pdf(["Ana Ruiz"]), docx(["Ana Ruiz"])]), st.integers(0, 500), st.binary())
def test_a_damaged_file_is_read_or_rejected_with_a_reason(content, place, noise):
    assert is_read_or_rejected(html=content[:place] + noise + content[place + len(noise) :])
