import pickle

import msgspec
import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xxhash import xxh3_64_intdigest

from namedis import Document, Rejected
from namedis.evidence.analysis import Analysis, extract
from namedis.evidence.features import Features
from namedis.in_memory import InMemoryClusterer
from namedis.pages.reading import MAX_CHARACTERS
from namedis.registry import make_method
from namedis.text.tokens import term_hash
from stream.messages.incoming import parse

PROSE = (
    "Maria Novak surveys the Verna Glacier with Anders Lindqvist, and drills the glacier for cores."
)


def features(name="Maria Novak", **fields):
    return extract(Document(name, id="1", **fields))


def counts(bag):
    return dict(zip(bag.terms.tolist(), bag.counts.tolist(), strict=True))


def test_the_bag_has_the_title_and_long_blocks_without_stop_words():
    bag = counts(
        features(html=f"<title>Staff</title><li>Vacancies<p>{PROSE}", url="//a.org/firn").bag
    )
    assert (bag[term_hash("glacier")], bag[term_hash("staff")]) == (2, 1)
    assert not bag.keys() & {term_hash("the"), term_hash("vacancies"), term_hash("firn")}


@pytest.mark.parametrize(
    ("name", "mention"),
    [
        *(("Maria Novak", form) for form in ("MARIA NOVÁK", "Maria J. Novak", "Novak, Maria")),
        *(("Maria Novak", form) for form in ("Novak, M.", "M. J. Novak", "Dr Novak", "said Novak")),
        ("Novak, Maria, Jr.", "Maria Novak"),
        ("Ana Ruiz-Soler", "Ana Ruiz-Soler"),
        ("Иван Петров", "с Иваном Петровым"),
        ("محمد حداد", "قال ومحمد حداد"),
        ("张伟", "教授张伟认为"),
        ("山田 太郎", "教授の山田太郎は"),
        ("김민준", "김민준은"),
    ],
)
def test_the_close_context_is_the_words_around_a_mention(name, mention):
    close = counts(features(name, text=f"cello {'and ' * 30}{mention} glacier").context(0))
    assert term_hash("glacier") in close
    assert term_hash("cello") not in close


def test_a_relative_is_not_a_mention():
    close = counts(features(text=f"Ivo Novak cello {'and ' * 30}Maria Novak glacier").context(0))
    assert term_hash("cello") not in close


def test_a_page_describes_its_person():
    page = features(
        html=f"<li>Contact<p>Welcome home. Since 2014 {PROSE}", url="http://www.A.org/x"
    )
    assert page.site == "a.org"
    assert page.excerpt == f"Since 2014 {PROSE}"
    assert {"verna", "glacier"} <= set(page.keywords)
    assert not set(page.keywords) & {"maria", "novak", "2014", "contact"}
    assert "Verna Glacier" in page.phrases
    assert term_hash("anders") << 32 | term_hash("lindqvist") in page.people.tolist()
    assert page.spell([term_hash("glacier"), 7]) == {term_hash("glacier"): "glacier"}


def test_the_digest_follows_the_content_and_not_the_rank_or_encoding():
    digest = features(html=PROSE, rank=1).digest
    assert features(html=PROSE.encode("utf-16"), rank=10**30).digest == digest
    assert features(html=PROSE + " More.").digest != digest


@pytest.mark.parametrize("change", [{"published": "2020-01-02"}, {"meta": {"crawl": 7}}], ids=str)
def test_a_page_sent_again_with_a_new_date_or_meta_replaces_the_stored_one(change):
    memory = InMemoryClusterer(make_method("linked"))
    for fields in ({}, change):
        memory.apply("maria novak", features(text=PROSE, **fields))
    (stored,) = memory.names["maria novak"].state.documents.values()
    assert stored == features(text=PROSE, **change)


def test_a_page_that_the_first_extractor_read_has_another_digest():
    assert features(text="Maria Novak").digest != xxh3_64_intdigest(b"\n \f\fMaria Novak\f\f  ")


@pytest.mark.parametrize("name", ["NOVÁK, María", '"Maria  Novak"'])
def test_the_library_and_the_service_extract_the_same_features(name):
    text = f"{'Other words. ' * 4000} María Novák drills the firn."
    _, received = parse(orjson.dumps({"name": name, "id": "1", "text": text}), 0)
    assert extract(received) == features(name, text=text) == features("maria novak", text=text)
    assert "firn" in extract(received).keywords


@pytest.mark.parametrize("text", ["the", "и не", "的", "Maria Novak"])
def test_a_page_of_stop_words_or_the_name_alone_has_no_cues(text):
    assert not len(features(text=text).cues)


def test_a_cut_title_ends_at_a_word():
    assert features(title="glacier " * 30).title == "glacier " * 14 + "glacier…"


def test_a_binary_body_gives_way_to_the_snippet_or_is_rejected_by_name():
    unread = features(html=b"%PDF-1.4 endobj", snippet=PROSE)
    assert unread == msgspec.structs.replace(features(snippet=PROSE), unread=True)
    with pytest.raises(Rejected, match="PDF"):
        features(html=b"%PDF-1.4 endobj")


def test_a_url_is_not_text():
    with pytest.raises(Rejected, match="no text"):
        features(html="<script>x</script>", url="https://example.org/glacier")


@pytest.mark.parametrize("text", ["a" * 2**23, " ".join(f"W{n}x" for n in range(10**5))], ids=len)
def test_features_are_small_whatever_the_page(text):
    assert len(features(text=text, title=text, snippet=text, url=text).pack()) < 12_000


PIECES = ["Maria", "Novak", "M.", " ", "the", "\f", "\n", "\0", "<p>", "<", "张", "ß", "\ud800"]
TEXTS = st.lists(
    st.sampled_from([*PIECES, " | ", "\u2028", "ﷺ", "İ", "7", "の", "ก", "่", "ж"]), max_size=12
).map("".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS, st.sampled_from(["html", "text"]))
def test_any_text_beside_a_snippet_is_read_and_survives_packing(name, title, body, path, field):
    page = features(name, title=title, snippet="firn", url=f"//a.org/{path}", **{field: body})
    assert Features.unpack(page.pack()) == page
    assert page.spell([term_hash("firn")]) == {term_hash("firn"): "firn"}


@pytest.mark.parametrize(
    "filler",
    ["The ice is thin. ", "The ice is thin. " * 3_000, "Ледники тают в горах. ", "冰川正在融化。"],
    ids=["short", "long", "stemmed", "segmented"],
)
def test_names_that_share_a_page_get_the_features_that_each_gets_alone(filler):
    names = ["Maria Novak", "José Núñez", "张伟", "Ana Ruiz"]
    text = f"Maria Novak, cellist. Ana Ruiz, baker. {filler * 3} José Núñez, diver. 张伟是医生。"
    together = list(map(Analysis(Document("", id="1", text=text)).describe, names))
    for page, alone in zip(together, (features(name, text=text) for name in names), strict=True):
        assert page.bag == page.context(1) == alone.context(1)
        spelt = {"spellings": page.spellings, "spelt_terms": page.spelt_terms}
        assert page == msgspec.structs.replace(alone, packed_bags=page.packed_bags, **spelt)
    assert len({each.packed_cues for each in together}) == len(names)


def test_the_mention_is_the_name_as_the_page_first_writes_it_in_full():
    text = "Dr Novak spoke. NOVÁK, Maria sings. Maria Novak bakes, and Maria Novak skis."
    assert features(text=text).mention == "NOVÁK, Maria"


@pytest.mark.parametrize("written", ["José Núñez", "(Jose A. NUNEZ)", "Nunez, Jose", "Хосе Нуньес"])
def test_a_long_page_keeps_its_start_and_the_passage_about_the_name_but_not_its_relatives(written):
    filler = "Ivo Núñez and Ana Nunez, bakers. " * 2_000
    text = f"Firn. {filler}{written}, diver. {filler} Moraine."
    page = features("José Núñez", text=text)
    assert {"firn", "diver", "moraine"} & set(page.keywords) == {"firn", "diver"}
    assert not page.cut


@pytest.mark.parametrize(
    ("early", "late"),
    [("Ilka Vorneth", "I. Vorneth"), ("Ilka Vorneth Stadium", "Илка Ворнет")],
)
def test_a_long_page_keeps_a_late_mention_in_another_form_than_an_early_one(early, late):
    filler = "The ice is thin. " * 3_000
    page = features("Ilka Vorneth", text=f"See {early}. {filler}{late}, diver. {filler}")
    assert "diver" in page.keywords


def test_empty_blocks_do_not_use_up_the_start_of_a_long_page():
    assert "moraine" in features(text="Firn.\n\n" + " \n\n" * 30_000 + "Moraine.").keywords


def test_each_keyword_and_phrase_can_be_spelt_from_its_term_and_is_stored_once():
    page = features(text="Maria Novak maps glaciers for the Verna Institute.")
    spelt = set(page.spell(page.cues["term"]).values())
    assert spelt >= {"glaciers", "verna", "verna institute"}
    assert "glaciers" not in page.spellings


@pytest.mark.parametrize("filler", ["The ice is thin. ", "ﷺ "])
def test_a_page_past_the_limit_is_marked_as_cut(filler):
    page = Analysis(Document(id="1", text=filler * (MAX_CHARACTERS // 16)))
    assert page.cut
    assert len(page.page.body) == MAX_CHARACTERS


@pytest.mark.parametrize(
    "html",
    ["<h1>Access denied</h1>Please verify you are a human.", "<script>check()</script>", b"%PDF-1"],
)
def test_a_body_that_could_not_be_read_is_known_as_unread_beside_the_crawlers_title(html):
    assert features(title="Maria Novak maps a glacier", html=html).unread
    assert not features(title="Maria Novak maps a glacier").unread
    assert not features(title="Maria Novak maps a glacier", html=PROSE).unread


def test_another_process_gets_the_page_without_its_markup():
    analysis = Analysis(Document(id="1", html=f"<p>{PROSE}<!-- {'x' * 9000} -->"))
    described, sent = analysis.describe("Maria Novak"), pickle.dumps(analysis)
    assert len(sent) < 2_000
    assert pickle.loads(sent).describe("Maria Novak") == described


def test_a_word_counts_up_to_255_times_and_spoils_no_other_count():
    page = features(text=f"Maria Novak surveys {'and ' * 70}{'moraine ' * 600}")
    assert counts(page.bag)[term_hash("moraine")] == 255
    assert counts(page.context(1)).keys() & {term_hash("moraine")} == set()
    assert set(page.keywords) == {"surveys", "moraine"}


def test_only_a_mention_in_a_sentence_favours_the_words_beside_it():
    def glacier_against_cello(mention):
        cues = features(text=f"{mention}\n\n{'The cello is played by many of them. ' * 300}").cues
        weights = dict(zip(cues["term"].tolist(), cues["weight"].tolist(), strict=True))
        return weights[term_hash("glacier")] / weights[term_hash("cello")]

    in_sentence = glacier_against_cello("Maria Novak is at the Glacier")
    assert in_sentence > 1.5 * glacier_against_cello("Maria Novak Is At The Glacier")
