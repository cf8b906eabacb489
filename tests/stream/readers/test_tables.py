import pytest

from namedis.clusters.inputs import Delete
from stream.messages.mapping import FieldMapping
from tests.stream.readers.samples import DOCUMENTS, places, read, table

HEADER, *ROWS = table().splitlines()


@pytest.mark.parametrize(
    "lines",
    [
        ["Search results, by name", 'Exported "today', ",,,", HEADER, *ROWS],
        ["sep=,", HEADER, *ROWS],
        ["Title,,,", HEADER, *ROWS],
        [HEADER.upper(), *ROWS],
        [' Name , "ID",Rank , Text:', *ROWS],
        [HEADER, ROWS[0], ",,,", "", *ROWS[1:], ",,,"],
        [HEADER, ROWS[0], HEADER, *ROWS[1:]],
        [f",{line},," for line in (HEADER, *ROWS)],
        [f"{HEADER},notes", *ROWS],
    ],
)
def test_what_spreadsheets_put_around_a_table_changes_nothing(tmp_path, lines):
    assert read(tmp_path / "a.csv", "\r\n".join(lines)) == (DOCUMENTS, [])


def test_a_cell_may_hold_lines_and_a_whole_page(tmp_path):
    html = "<p>a,\r\n" + "b" * 300_000
    content = f'name,id,html\nA,1,"{html}"\n,2,x\n'
    (document,), problems = read(tmp_path / "a.csv", content)
    assert (document.html, places(problems)) == (html, [("4", "missing_name")])


@pytest.mark.parametrize("bad", ['A,9,9,"open', 'A,9,9,"closed" late', "A,9,9,one,too many"])
@pytest.mark.parametrize("place", range(4))
def test_a_bad_row_is_named_and_costs_no_other(tmp_path, bad, place):
    lines = [HEADER, *ROWS[:place], bad, *ROWS[place:]]
    documents, problems = read(tmp_path / "a.csv", "\n".join(lines))
    assert (documents, places(problems)) == (DOCUMENTS, [(str(place + 2), "invalid_row")])


def test_tsv_written_without_quoting_keeps_its_quotes(tmp_path):
    content = 'name\ttitle\tid\nA\t"Ana" at work\t1\nA\t"Open\t2\nA\t\t3\n'
    documents, problems = read(tmp_path / "a.tsv", content)
    assert [document.title for document in documents] == ['"Ana" at work', '"Open', ""]
    assert not problems


@pytest.mark.parametrize("none", ["NA", "NULL", "NaN", "#N/A", "\\N"])
def test_a_mark_for_no_value_is_no_id(tmp_path, none):
    content = f"name,id,url,rank\nA,{none},u1,{none}\nA,{none},u2,2\n"
    documents, _ = read(tmp_path / "a.csv", content)
    assert [(document.id, document.rank) for document in documents] == [("u1", None), ("u2", 2)]


def test_an_id_that_a_spreadsheet_has_rounded_is_refused(tmp_path):
    _, (problem,) = read(tmp_path / "a.csv", "name,id,text\nA,1.23457E+15,x\n")
    assert "format the column as text" in problem.detail


@pytest.mark.parametrize("footer", ["Total,,1204,", "```"])
def test_a_footer_is_no_document(tmp_path, footer):
    documents, problems = read(tmp_path / "a.csv", table() + footer)
    assert (documents, places(problems)) == (DOCUMENTS, [("5", "no_text")])


def test_two_columns_of_one_name_are_refused(tmp_path):
    documents, (problem,) = read(tmp_path / "a.csv", "name,text,Text\nA,b,c\n")
    assert (documents, problem.detail) == ([], "The header on line 1 has two columns called text.")


def test_columns_can_be_mapped_in_any_case(tmp_path):
    mapping = FieldMapping.parse("name=full name,text=Page.Text")
    content = "\n".join(["Full Name,id,rank,page.text", *ROWS])
    assert read(tmp_path / "a.csv", content, mapping=mapping) == (DOCUMENTS, [])


def test_a_lone_column_of_text_needs_only_a_name(tmp_path):
    documents, _ = read(tmp_path / "a.csv", 'Snippet\n"a, b"\nc\n', names=("A",))
    assert [document.snippet for document in documents] == ["a, b", "c"]


def test_a_row_can_be_a_command(tmp_path):
    assert read(tmp_path / "a.csv", "op,name,id\nDelete,A,7\n") == ([Delete(id="7")], [])
