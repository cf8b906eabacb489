import pytest

from namedis.clusters.inputs import Watch
from stream.errors import Failure
from stream.readers.watch_lists import read_watch_list

MARIA = Watch("007", ("maria novak", "maria ruiz"), "cellist, Oslo", "1971-07-25", ("m@a.example",))


@pytest.fixture
def read(tmp_path):
    def read(text, name="list.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        items = list(read_watch_list(str(tmp_path / name)))
        watches = [item for item in items if isinstance(item, Watch)]
        return watches, [str(item) for item in items if not isinstance(item, Watch)]

    return read


@pytest.mark.parametrize(
    "text",
    [
        'id,names,description,born,identifiers\n007,"Novak, Maria; Maria Ruiz","cellist, Oslo",'
        "1971-07-25,m@a.example",
        "Customers\r\n\r\nCustomer No.;First Name;Surname;Maiden name;Job;City;DOB;E-mail\r\n"
        "007;María;Novák;Ruiz;cellist;Oslo;25.07.1971;m@a.example\r\n;;;;;;;\r\n",
        "id\tname\tdescription\tborn\temail\n007\tMaria Novak\tcellist, Oslo\t7/25/1971 0:00\t\n"
        "007\tMaria Ruiz\t\tNA\tm@a.example\n",
        "id,names,description,born,identifiers\n007,\"['Maria Novak', 'Maria Ruiz']\","
        "\"cellist, Oslo\",25-Jul-1971,['m@a.example']",
    ],
)
def test_a_table_is_read_as_people_save_it(read, text):
    assert read(text) == read(text, encoding="utf-16") == ([MARIA], [])


def test_json_lines_are_watch_messages_with_or_without_their_op(read):
    line = (
        '"id": "007", "names": ["Maria Novak", "Maria Ruiz"], "description": "cellist, Oslo", '
        '"born": "1971-07-25", "identifiers": ["m@a.example"]}\n'
    )
    watches, (problem,) = read(
        "{" + line + '{"op": "watch", ' + line + '{"op": "forget"}', "a.jsonl"
    )
    assert watches == [MARIA]
    assert "a.jsonl:3: This is not a watch" in problem


def test_an_unclear_date_is_read_only_if_the_column_shows_its_order(read):
    rows = "id,name,born\n1,Ana Ruiz,01/02/1971\n"
    watches, (problem,) = read(rows + "2,Ivo Berg,1980\n")
    assert [watch.id for watch in watches] == ["2"]
    assert "list.csv:2" in problem
    assert "write 1971-02-01 or 1971-01-02" in problem
    assert read(rows + "2,Ivo Berg,25/02/1980\n")[0][0].born == "1971-02-01"
    assert read(rows + "2,Ivo Berg,02/25/1980\n")[0][0].born == "1971-01-02"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",Ana Ruiz,", "needs the field id"),
        ("1,,", "at least one name"),
        ("1,Ana Ruiz,26139", "'26139'"),
        ("1,Ana Ruiz,25/07/71", "'25/07/71'"),
        ("1,Ana Ruiz,31/02/1971", "'31/02/1971'"),
        ("2,Ana Ruiz,1950", "comes again with other details"),
    ],
)
def test_a_bad_row_is_named_and_costs_no_other(read, row, cause):
    watches, (problem,) = read(f"id,name,born\n2,Ivo Berg,1980\n{row}\n")
    assert [watch.id for watch in watches] == ["2"]
    assert cause in problem.replace('"', "'")


def test_columns_that_are_not_read_are_named(read):
    assert "not read: Balance" in read("id,name,Balance\n1,Ana Ruiz,3\n")[1][0]


@pytest.mark.parametrize(
    ("text", "cause"), [("name,born\nAna Ruiz,1971", "columns id"), ("PK\3\4 xl/a", "Excel")]
)
def test_a_file_that_is_no_list_says_why(read, text, cause):
    with pytest.raises(Failure, match=cause):
        read(text)
