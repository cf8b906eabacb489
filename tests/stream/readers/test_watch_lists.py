import json
from datetime import date
from pathlib import Path

import pytest
from openpyxl import Workbook

from namedis.clusters.inputs import Watch
from stream.errors import Failure
from stream.messages.mapping import FieldMapping
from stream.readers.list_files import MAP_TARGETS
from stream.readers.watch_lists import read_watch_list

FORMATS = Path(__file__).parents[2] / "cases/formats"
OLEG, SAMIRA = "oleg petrovich brezhatov", "samira tarabishy"


def watches_in(path, spec=None):
    items = list(read_watch_list(str(path), None, spec and FieldMapping.parse(spec, MAP_TARGETS)))
    watches = [item for item in items if isinstance(item, Watch)]
    return watches, [item for item in items if not isinstance(item, Watch)]


def births(watch):
    return watch.facts.get("born") or tuple(filter(None, [watch.born]))


@pytest.fixture
def read(tmp_path):
    def read(text, name="list.csv", encoding="utf-8", spec=None):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return watches_in(tmp_path / name, spec)

    return read


def assert_is_maria(found):
    (watch,), problems = found
    assert (watch.id, watch.names, problems) == ("007", ("maria novak", "maria ruiz"), [])
    assert watch.born == "1971-07-25"
    assert watch.facts == {"occupation": ("cellist",), "identifier": ("m@a.example",)}


@pytest.mark.parametrize(
    "text",
    [
        'id,names,job,born,identifiers\n007,"Novak, Maria; Maria Ruiz",cellist,'
        "1971-07-25,m@a.example",
        "Customers\r\n\r\nCustomer No.;Title;First Name;Surname;Maiden name;Job;DOB;E-mail\r\n"
        "007;Mrs.;María;Novák;Ruiz;cellist;25.07.1971;m@a.example\r\n;;;;;;;\r\n",
        "id\tname\tprofession\tborn\temail\n007\tMaria Novak\tcellist\t7/25/1971 0:00\t\n"
        "007\tMaria Ruiz\t\tNA\tm@a.example\n",
        "id,names,occupation,born,identifiers\n007,\"['Maria Novak', 'Maria Ruiz']\","
        "cellist,25-Jul-1971,['m@a.example']",
        "Kundennummer;Name;Vorname;Geburtsname;Beruf;Geburtsdatum;E-Mail\n"
        "007;Novak;Maria;Ruiz;cellist;25. Juli 1971;m@a.example\n",
        '{"id": "007", "names": ["Maria Novak", "Maria Ruiz"], "born": "1971/07/25", '
        '"facts": {"occupation": "cellist", "identifier": ["m@a.example"]}}',
        "BEGIN:VCARD\r\nVERSION:2.1\r\nUID:007\r\nFN:Dr. Maria Novak\r\nX-MAIDENNAME:Ruiz\r\n"
        "N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Nov=C3=A1k;Maria;;Dr.;\r\nTITLE:cel\r\n list\r\n"
        "BDAY:19710725\r\nitem1.EMAIL;TYPE=HOME:m@a.example\r\nEND:VCARD\r\n",
    ],
)
def test_a_list_is_read_as_people_save_it(read, text):
    assert_is_maria(read(text, "list"))
    assert_is_maria(read(text, "list", "utf-16"))


def test_every_sheet_of_a_workbook_is_read_with_its_numbers_and_dates(tmp_path):
    book = Workbook()
    book.active.append(["Exported on", date(2026, 1, 5)])
    for id, name in ((1017.0, "Ana Ruiz"), (1018, "Šárka Berg"), (2.0**60, "Ivo Kern")):
        sheet = book.create_sheet()
        for row in (["Clients"], [], ["Client ID", "Client", "DOB"], [id, name, date(1971, 2, 1)]):
            sheet.append(row)
    book.save(tmp_path / "list.xlsx")
    watches, (cover, rounded) = watches_in(tmp_path / "list.xlsx")
    assert [(each.id, each.names[0], each.born) for each in watches] == [
        ("1017", "ana ruiz", "1971-02-01"),
        ("1018", "sarka berg", "1971-02-01"),
    ]
    assert cover.warning
    assert "rounded" in rounded.detail
    book.active["XFD1048576"] = "far off"
    book.save(tmp_path / "list.xlsx")
    with pytest.raises(Failure, match="spans over"):
        watches_in(tmp_path / "list.xlsx")


@pytest.mark.parametrize(
    ("file", "his_names", "her_births", "firms"),
    [
        ("contacts.csv", (OLEG,), (), 0),
        ("contacts.vcf", (OLEG,), (), 0),
        ("entities.ftm.json", (OLEG, "aleh brazhatau"), ("1971", "1973"), 1),
        ("targets.simple.csv", (OLEG, "aleh brazhatau"), ("1971", "1973"), 1),
    ],
)
def test_an_export_gives_its_people_and_counts_its_firms(file, his_names, her_births, firms):
    (oleg, samira), problems = watches_in(FORMATS / file)
    assert (oleg.names, oleg.born) == (his_names, "1963-07-28")
    assert (samira.names, births(samira)) == ((SAMIRA,), her_births)
    assert all(problem.warning for problem in problems)
    assert sum("firms, or as no person: 1," in problem.detail for problem in problems) == firms


def test_a_crms_columns_become_facts():
    (watch,), problems = watches_in(FORMATS / "crm-export.csv")
    assert (watch.id, watch.born, problems) == ("003A", "1955-01-20", [])
    assert watch.facts == {
        "occupation": ("Chairman",),
        "affiliation": ("Velmora Shipping",),
        "place": ("Oslo",),
        "country": ("NO",),
    }


def test_an_uncertain_birth_loses_nobody(read):
    watches, problems = watches_in(FORMATS / "loose-dates.csv")
    assert (list(map(births, watches)), problems) == (
        [("1960/1966",), ("1971/1973",), ("1962",)],
        [],
    )
    watches, (problem,) = read("id,name,born\n1,Ana Ruiz,26139\n2,Ivo Berg,31/02/1971\n")
    assert (list(map(births, watches)), problem.warning) == ([(), ()], True)
    assert "list.csv:2: Values of born that could not be read, and were left out: 2" in str(problem)


def test_an_unclear_date_is_both_dates_unless_the_column_shows_its_order(read):
    rows = "id,name,born\n1,Ana Ruiz,01/02/1971\n"
    assert births(read(rows)[0][0]) == ("1971-02-01", "1971-01-02")
    assert births(read(rows + "2,Ivo Berg,25/02/1980\n")[0][0]) == ("1971-02-01",)
    assert births(read(rows + "2,Ivo Berg,02/25/1980\n")[0][0]) == ("1971-01-02",)


@pytest.mark.parametrize(
    "file", ["ofac-sdn.csv", "us-csl.csv", "un-consolidated.xml", "eu-fsf.csv", "uk-conlist.csv"]
)
def test_a_governments_own_layout_is_refused_and_never_half_read(file):
    with pytest.raises(Failure, match="OpenSanctions"):
        watches_in(FORMATS / file)


def test_a_list_with_no_ids_keeps_namesakes_apart_and_its_ids_through_an_edit(read):
    rows = "name,born,job\nAna Ruiz,1971,cellist\nAna Ruiz,1990,nurse\n"
    before, after = read(rows)[0], read(rows.replace("nurse", "midwife"))[0]
    assert len({watch.id for watch in before}) == 2
    assert [watch.id for watch in before] == [watch.id for watch in after]


def test_firms_are_told_by_their_type_or_their_legal_form(read):
    watches, (problem,) = read(
        "id,name,type,company\n1,Velmora,Company,\n2,Kestrel Marine Ltd.,,\n3,,,Norvale\n"
        "4,Ana Sa,Individual,Norvale Ltd\n5,Ivo Ag,,\n"
    )
    assert [watch.id for watch in watches] == ["4", "5"]
    assert "firms, or as no person: 3," in problem.detail


def test_too_many_aliases_are_cut_and_the_person_is_kept(read):
    aliases = [f"Ana {letter}oberg" for letter in "bcdfghjklmnpqrstvwxzaeiou"]
    entity = {
        "id": "a",
        "schema": "Person",
        "caption": "Ana Ruiz",
        "properties": {"alias": aliases},
    }
    (watch,), (problem,) = read(json.dumps(entity), "a.json")
    assert (watch.names[0], len(watch.names), problem.warning) == ("ana ruiz", 20, True)


def test_a_mapping_names_the_other_columns_and_the_rest_are_reported(read):
    rows = "Acct,Holder,Branch,Balance\n1017.0,Ana Ruiz,Oslo,3\n"
    (watch,), (problem,) = read(rows, spec="id=Acct,name=holder,facts.place=Branch")
    assert (watch.id, watch.names, watch.facts) == ("1017", ("ana ruiz",), {"place": ("Oslo",)})
    assert problem.detail.endswith(": Balance.")
    with pytest.raises(Failure, match="'town', which is not in the header"):
        read(rows, spec="name=Holder,place=Town")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",Ana Ruiz,", "has no id"),
        ("1,,", "at least one name"),
        ("1.23457E+15,Ana Ruiz,", "rounded"),
        ("2,Ana Ruiz,1950", "also another person's"),
    ],
)
def test_a_bad_row_is_named_and_costs_no_other(read, row, cause):
    watches, (problem,) = read(f"id,name,born\n2,Ivo Berg,1980\n{row}\n")
    assert [watch.id for watch in watches] == ["2"]
    assert (cause in problem.detail, problem.origin[-2:], problem.warning) == (True, ":3", False)


def test_a_bad_record_or_card_costs_no_other(read):
    watches, (problem,) = read('{"id": 1, "name": "Ana Ruiz"}\n{"op": "forget"}', "a.jsonl")
    assert (len(watches), problem.reason) == (1, "unknown_op")
    watches, (problem,) = read(
        "BEGIN:VCARD\nFN:Ivo\nBEGIN:VCARD\nFN:Ana Ruiz\nEND:VCARD\n", "a.vcf"
    )
    assert (len(watches), problem.reason) == (1, "invalid_row")


@pytest.mark.parametrize(
    ("text", "cause"), [("who,born\nAna Ruiz,1971", "--map name="), ("PK\3\4 xl/a", "damaged")]
)
def test_a_file_that_is_no_list_says_why(read, text, cause):
    with pytest.raises(Failure, match=cause):
        read(text)
