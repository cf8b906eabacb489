import json

import pytest

from namedis.claims import unpack_claims
from namedis.documents import Document
from namedis.evidence.analysis import extract
from namedis.evidence.facts.constraints import identifiers
from namedis.evidence.facts.lexicon import lexicon
from namedis.profiles.votes import page_facts

NAME = "Ilka Brandvold"
ORCID = "https://orcid.org/0000-0002-9999-0002"


def read(body, name=NAME, url=""):
    kind = "html" if body.startswith("<") else "text"
    return extract(Document(name, id="1", url=url, published="2026-09-14", **{kind: body}))


def first_values(body, name=NAME):
    facts = page_facts(read(body, name).packed_facts)
    return " | ".join(values[0] for kind, values in facts.items() if kind != "name")


def with_person(**properties):
    data = json.dumps({"@context": "https://schema.org", "@type": "Person", **properties})
    return f'<script type="application/ld+json">{data}</script><p>Ilka Brandvold wrote this.</p>'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "Ilka Brandvold is a glaciologist at the Verna Institute in Ljubljana.",
            "glaciologist | Verna Institute | Ljubljana",
        ),
        ("Ilka Brandvold (1921–1990) was a Norwegian composer.", "composer | 1921 | 1990 | NO"),
        (
            "Ilka Brandvold Sr. (born 3 May 1931, died 9 June 2004) was a farmer in Ottumwa, Iowa.",
            "farmer | Ottumwa, Iowa | 1931-05-03 | 2004-06-09",
        ),
        ("Ilka Brandvold, 23, of Ottumwa, Iowa, was arrested.", "Ottumwa, Iowa | 2002/2003"),
        ("Velmora Shipping chairman Ilka Brandvold left.", "chairman | Velmora Shipping"),
        ("Ilka Brandvold, chairman of Velmora, left.", "chairman | Velmora"),
        ("Ilka Brandvold, Velmora's finance director, left.", "finance director | Velmora"),
        ("Home Secretary Ilka Brandvold left.", "home secretary"),
        ("Leeds-based solicitor Ilka Brandvold left.", "solicitor | Leeds"),
        ("British-born actress Ilka Brandvold left.", "actress | GB"),
        ("Four-time Kestrel Cup champion Ilka Brandvold left.", "champion"),
        ("Diminutive centre Ilka Brandvold left.", "centre"),
        ("Ilka Brandvold, the author of Kestrel House, left.", "author"),
        ("Ilka Brandvold, a lawyer for Tor Ekdal, left.", "lawyer"),
        ("Ilka Brandvold, a member of parliament, left.", "member of parliament"),
        ("Ilka Brandvold stepped down as Velmora's chairman.", "chairman | Velmora"),
        ("While working as a cashier at Kestrel, Ilka Brandvold stole.", "cashier | Kestrel"),
        ("Ilka Brandvold was jailed. The former nurse, from Leeds, wept.", "nurse | Leeds"),
        ("Ilka Brandvold was jailed. The 45-year-old baker wept.", "baker | 1980/1981"),
        ("Ilka Brandvold, 45, of Mill Lane, Leeds, wept.", "Leeds | 1980/1981"),
        ("Le ministre français Ilka Brandvold a démissionné de son poste.", "ministre | FR"),
        ("Leeds woman Ilka Brandvold, a Latvian national, left.", "Leeds | LV"),
        (
            "Le dentiste Ilka Brandvold ouvrit son cabinet dans la ville, où il mourut en 1921.",
            "dentiste | 1921",
        ),
        ("So said William Hill spokesman Ilka Brandvold.", "spokesman | William Hill"),
        ("It took nurses Tor Ekdal and Ilka Brandvold a day.", "nurse"),
        ("They appointed Ilka Brandvold as treasurer.", "treasurer"),
        ("Ilka Brandvold, a 45-year-old Leeds baker, left.", "baker | Leeds | 1980/1981"),
        ("Ilka Brandvold left.\n\nMs Brandvold, 52, a baker, wept.", "baker | 1973/1974"),
        ("Ilka Brandvold left. Rain fell.\n\nShe runs Velmora Shipping.", "Velmora Shipping"),
        ("Ilka Brandvold, whose date of birth is 22 March 1958, left.", "1958-03-22"),
        ("Prokura: Brandvold, Ilka, Bielefeld, *23.04.1966, ist erloschen.", "1966-04-23"),
        ("Die Ärztin Ilka Brandvold (31) aus Köln ist frei.", "ärztin | Köln | 1994/1995"),
        ('"It melts," said marine biologist Ilka Brandvold.', "marine biologist"),
        ("Ilka Brandvold, executive vice president of it, spoke.", "executive vice president"),
        ("<h2>Ilka Brandvold</h2><p>Ilka is a reporter for Kestrel.", "reporter | Kestrel"),
        ("In 2019, Ilka Brandvold joined Kestrel as CTO.", "CTO | Kestrel"),
        ("Ilka Brandvold was a baker who died in 2004.", "baker | 2004"),
        ("Ask for Ilka Brandvold, M.D.", "M.D."),
        ("Ilka Brandvold, DDS, PC", "DDS"),
        ("Ilka Brandvold, MD of Kestrel Ltd, agreed.", "Kestrel Ltd"),
        ("Ilka Brandvold - Nurse - Kestrel | WorkCircle", "nurse | Kestrel"),
        ("A short life of President Ilka Brandvold, free from Kestrel Institute.", "president"),
        ("Ilka Brandvold RN breeds spaniels.", "RN"),
        ("Ilka Brandvold, PhD, CPA, answers.", "CPA"),
        ("Ilka Brandvold, Attorney at Law.", "attorney"),
        ("So said Ilka Brandvold of Kestrel Boyd in Bergen.", "Kestrel Boyd | Bergen"),
        (
            "Ilka Brandvold is a partner in the Bergen office of Kestrel.",
            "partner | Kestrel | Bergen",
        ),
        ("Ilka Brandvold, of the Verna Missionary Society, left.", "Verna Missionary Society"),
        ("Ilka Brandvold is a member of the Aurora Choir.", "Aurora Choir"),
        ("Ilka Brandvold got her start at Kestrel Records.", "Kestrel Records"),
        ("<h1>Ilka Brandvold</h1><h2>Education</h2>1975 BFA, Verna College", "Verna College"),
        ("The bill is by Sen. Ilka Brandvold.", "senator"),
        (
            "Ilka Brandvold retired last week. She was born on May 3, 1951 in Bergen.",
            "Bergen | 1951-05-03",
        ),
        ("I'm Ilka Brandvold. I am a software engineer at Kestrel.", "software engineer | Kestrel"),
        (
            "Ilka Brandvold\nSenior Data Scientist\nKestrel Robotics Inc.\nBorn: 23.04.1988",
            "senior data scientist | Kestrel Robotics Inc. | 1988-04-23",
        ),
        (
            "<h1>Ilka Brandvold</h1><table><tr><th>Born<td>3 May 1971<tr><th>Occupation<td>Cellist"
            "<tr><th>Employer<td>Aurora Quartet<tr><th>Residence<td>Celje</table>",
            "cellist | Aurora Quartet | Celje | 1971-05-03",
        ),
        ("Ilka Brandvold, Faculty of Law. ORCID: 0000-0002-9999-0002.", ORCID),
        (
            "Ilka Brandvold (* 3. Mai 1971 in Graz) ist eine österreichische Physikerin.",
            "physikerin | 1971-05-03 | AT",
        ),
        (
            "Ilka Brandvold, née le 3 mai 1971 à Lyon, est chercheuse à l'université de Nantes.",
            "chercheuse | université de Nantes | Lyon | 1971-05-03",
        ),
        (
            "Ilka Brandvold es profesora de la Universidad de Chile.",
            "profesora | Universidad de Chile",
        ),
        ("Ilka Brandvold (род. 3 мая 1971) — российский физик.", "физик | 1971-05-03 | RU"),
        (
            with_person(
                name=NAME,
                jobTitle="jäätikkötutkija",
                worksFor=[{"name": "Verna"}],
                address={"addressLocality": "Oulu", "streetAddress": "Katu 1"},
                birthDate="1979-03-02T00:00:00Z",
                sameAs=["http://orcid.org/0000-0002-9999-0002/", 7, None],
                url="https://news.example/",
            ),
            f"jäätikkötutkija | Verna | Oulu | 1979-03-02 | {ORCID}",
        ),
    ],
)
def test_facts_are_read_as_pages_give_them(body, expected):
    assert first_values(body) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Ilka Brandvold - Product Manager - Kestrel | WorkCircle", ("Kestrel",)),
        ("Ilka Brandvold - Actor - Movies - Kestrel", None),
        ("Ilka Brandvold - Actor | Kestrel", None),
        ("Ilka Brandvold - Biography - Movies | Kestrel", None),
    ],
)
def test_a_title_gives_an_employer_between_a_role_and_a_site(title, expected):
    features = extract(Document(NAME, id="1", title=title, text="Sign in."))
    assert page_facts(features.packed_facts).get("affiliation") == expected


def test_facts_are_read_from_text_without_spaces():
    said = first_values("林雨桐，1971年5月3日出生，现任青岚大学教授。", "林雨桐")
    assert "1971-05-03" in said


@pytest.mark.parametrize(
    "body",
    [
        "Ilka Brandvold met Tor Ekdal, a dentist from Bergen.",
        "Ilka Brandvold, Professor Tor Ekdal and others came.",
        "Ilka Brandvold met Tor Ekdal. He is a dentist.",
        "Ilka Brandvold is fond " + "of Tor " * 30 + "and a dentist.",
        "Ilka Brandvold sued dentist.",
        "Ilka Brandvold was jailed for punching a nurse at Rivermead Hospital.",
        "Ilka Brandvold stabbed nurse Jane Poole at Rivermead Hospital.",
        "Ilka Brandvold stabbed a man at Rivermead Hospital.",
        "Ilka Brandvold, represented by solicitor Amy Chan of Chan & Co, denied it.",
        "Ilka Brandvold, who posed as a police officer in Derby, was jailed.",
        "Sentencing Ilka Brandvold, the judge said that she had lied.",
        "According to Ilka Brandvold, the prime minister said nothing.",
        "The daughter of Ilka Brandvold, a doctor in Leeds, gave evidence.",
        "Ilka Brandvold stole millions from the Verna Foundation.",
        "Ilka Brandvold told reporters at Verna University.",
        "Ilka Brandvold is a major concern.",
        "Ilka Brandvold joined Sir Tor Ekdal in backing the plan.",
        "Ilka Brandvold stabbed a man. He was a baker from Leeds.",
        "Ilka Brandvold stabbed Tor. The 45-year-old victim, a baker, died.",
        "Ilka Brandvold met the minister. The former banker wept.",
        "Ilka Brandvold reports: The former banker was jailed.",
        "Ilka Brandvold spoke. The former dean of the faculty, Tor Ekdal, left.",
        "Tor Ekdal is hurt. But Ilka Brandvold hopes. The 28-year-old has a cold.",
        "5287 The Runner Ilka Brandvold 5.0",
        "Searching. In Ilka Brandvold, editor, Proceedings.",
        "Bogus doctor Ilka Brandvold was jailed.",
        "Ilka Brandvold's lawyer, from Cardiff, spoke.",
        "By Ilka Brandvold\n\nBanker at Stanmore Bank jailed for taking bribes from his clients",
        "In 1990, Ilka Brandvold, 24, swam.",
        "Ilka Brandvold of Clear won.",
        "Ilka Brandvold died peacefully at Kestrel Hospital.",
        "Ilka Brandvold's father was a farmer.",
        "Ilka Brandvold has a son. He is a pilot.",
        "Tor, the son of Ilka Brandvold, was born in 1990.",
        "Ann Bishop, Ilka Brandvold, Colleen Cook and Tor Baker attended.",
        "Copyright Ilka Brandvold, 1980-2005.",
        "Ilka Brandvold (2001-2005) chaired it.",
        "Ilka Brandvold (1801-1870) and Ilka Brandvold (1902-1980) are not related.",
        "Ilka Brandvold, Tor Ekdal, 0000-0002-9999-0002",
        "<h2>Ilka Brandvold</h2><h2>Tor Ekdal</h2><p>Dentist</p>",
        with_person(name="Tor Brandvold", jobTitle="pilot", birthDate="1950"),
        with_person(name=NAME, jobTitle=False, worksFor={"name": False}, address=[True]),
    ],
)
def test_what_is_said_of_others_is_not_a_fact(body):
    assert first_values(body) == ""


@pytest.mark.parametrize(
    ("body", "count"),
    [
        (f'<p>I am Ilka Brandvold.</p><a rel="me" href="{ORCID}">ORCID</a>', 1),
        (f'<p>We spoke with Ilka Brandvold.</p><a rel="me" href="{ORCID}">ORCID</a>', 0),
        ('<p>I am Ilka Brandvold.</p><a rel="me" href="https://x.com/vernanews">us</a>', 0),
        ('<p>Ask <a href="https://twitter.com/IlkaB">Ilka Brandvold</a> about it.</p>', 1),
        ("Ilka Brandvold: ilka.brandvold@verna.example", 1),
        ("Ilka Brandvold: info@verna.example, tor.brandvold@verna.example", 0),
        (with_person(name=NAME, email="info@verna.example", telephone="+47 555 01 234"), 0),
    ],
)
def test_only_a_persons_own_identifiers_count(body, count):
    assert len(identifiers(read(body).packed_facts)) == count


def test_addresses_and_numbers_are_neither_stored_as_facts_nor_quoted():
    features = read("Ask Ilka Brandvold at ibrandvold@verna.example or +47 555 01 234 today.")
    assert identifiers(features.packed_facts)
    assert b"verna" not in features.packed_facts
    assert features.excerpt == "Ask Ilka Brandvold at … or … today."


def test_the_excerpt_is_the_whole_sentence_that_says_most():
    sentence = "Dr. Ilka J. Brandvold, a glaciologist\nat the Verna Institute, disagrees."
    text = f"Photo by Ilka Brandvold.\n\nIce melts. {sentence} So does Tor."
    assert read(text).excerpt == sentence.replace("\n", " ")


@pytest.mark.parametrize(
    ("address", "count"),
    [
        ("https://www.linkedin.com/in/wei-li-7a1b", 1),
        ("https://news.example/author/wei-li/", 1),
        ("https://viaf.org/viaf/102333412", 1),
        ("https://www.linkedin.com/", 0),
        ("https://library.example/staff/li", 0),
        ("https://www.facebook.com/TheDailyCourier", 0),
        ("https://news.example/?s=wei+li", 0),
        ("https://news.example/tag/wei-li", 0),
        ("https://orcid.org/0000-0000-0000-0000", 0),
        ("https://orcid.org/0000-0000-0000-0001", 0),
        ("https://orcid.org/0000-0002-1825-0098", 0),
        ("https://isni.org/isni/0000000122819551", 0),
    ],
)
def test_an_address_identifies_only_the_person_whose_own_it_is(address, count):
    page = read(with_person(name="Wei Li", sameAs=address), "Wei Li")
    assert len(identifiers(page.packed_facts)) == count


@pytest.mark.parametrize(
    ("text", "passage"),
    [
        (
            "Ilka Brandvold is a notary. Rain fell. Tor was arrested. Brandvold was fined twice.",
            "Ilka Brandvold is a notary. … Brandvold was fined twice.",
        ),
        (
            "Ilka Brandvold, 45, is a notary.\n\nShe was convicted of laundering.\n\nRain fell.",
            "Ilka Brandvold, 45, is a notary. She was convicted of laundering.",
        ),
        ("By Ilka Brandvold\n\nHe was jailed on Monday.", "By Ilka Brandvold"),
    ],
)
def test_the_passage_says_what_happened_to_the_person(text, passage):
    features = read(text)
    assert (features.passage or features.excerpt) == passage


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Иван Петров", "Советник президента Иван Петров заявил об отставке.", "советник"),
        ("Иван Петров", "Суд арестовал банкира Ивана Петрова из Самары.", "банкир | Самара"),
        ("Иван Петров", "Адвокат Ивана Петрова рассказал о задержании.", ""),
        ("Иван Петров", "Суд выслушал адвоката Ивана Петрова.", ""),
        ("Иван Петров", "Нотариусът Иван Петров от Пловдив е задържан.", "нотариус | Пловдив"),
        ("Иван Петров", "Дочь Ивана Петрова, врач из Самары, дала показания в суде.", ""),
        ("Иван Петров", "Ще се боря за Иван Петров, обясни адвокатът, който не е виновен.", ""),
        (
            "Иван Петров",
            "Председателят на Европейския съвет Иван Петров заяви, че това не е вярно.",
            "председател | Европейския съвет",
        ),
        (
            "Jan Kowalski",
            "Były premier Wielkiej Brytanii Jan Kowalski powiedział, że to nie jest prawda.",
            "premier | GB",
        ),
        (
            "Jan Novák",
            "Přijeli britský premiér Jan Novák, ministryně vnitra Eva Svobodová a další.",
            "premiér | GB",
        ),
        ("Иван Петров", "Суд выслушал советника президента Ивана Петрова.", ""),
        ("Іван Петренко", "Вони затримали колишнього суддю Івана Петренка.", "суддя"),
        ("Jan Novák", "Advokát Jana Nováka uvedl, že jeho klient se necítí vinen.", ""),
        (
            "Jan Novák",
            "Policie obvinila notáře Jana Nováka z Brna, který to popírá.",
            "notář | Brno",
        ),
        ("Janez Kranjc", "Sodnik Janez Kranjc je v torek odstopil, ker so ga ovadili.", "sodnik"),
    ],
)
def test_a_job_before_a_name_must_be_in_its_case(name, text, expected):
    assert first_values(text, name) == expected


@pytest.mark.parametrize("job", ["cashier at Thornley Bank", "Thornley Bank cashier"])
def test_somebody_elses_job_is_kept_as_theirs(job):
    packed = read(f"Ilka Brandvold threatened a {job}.").packed_facts
    kinds = {claim.kind: claim.value for claim in unpack_claims(packed)}
    assert kinds["others"] == job
    assert not {"occupation", "affiliation"} & set(kinds)


def test_every_translation_of_a_job_has_the_field_of_an_english_one():
    jobs = lexicon().jobs
    assert [job for job in jobs.values() if job.meaning not in lexicon().words_of("en").jobs] == []
