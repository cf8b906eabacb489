import json

import pytest

from stream.cli.main import main
from tests.namedis.evaluation.test_weps import EDITIONS, written
from tests.stream.cli.test_cluster import EXAMPLE, PAGES
from tests.stream.readers.samples import json_lines, table


@pytest.fixture
def evaluate(tmp_path, capsys):
    def run(content, *options, file="in.jsonl"):
        (tmp_path / file).write_text(content, "utf-8")
        return main(["eval", str(tmp_path / file), *options]), *capsys.readouterr()

    return run


def labelled(*labels):
    return [page | {"person": label} for page, label in zip(PAGES, labels, strict=True)]


def test_each_name_is_scored_and_the_mean_is_over_names(evaluate):
    # The method finds {a, c} and {b}: right for one name, and split for the other.
    other = json_lines(labelled(1, 1, "1")).replace("Ruiz", "Soto")
    status, output, _ = evaluate(json_lines(labelled("x", "y", "x")) + other, "--json")
    report = json.loads(output)
    ruiz, soto = report["names"]
    assert (status, ruiz["name"], ruiz["bcubed_f"]) == (0, "ana ruiz", 1)
    assert (soto["people"], soto["clusters"], soto["bcubed_precision"]) == (1, 2, 1)
    assert soto["bcubed_recall"] == pytest.approx(5 / 9)
    assert report["mean"]["bcubed_f"] == pytest.approx((1 + 5 / 7) / 2)


def test_the_table_ends_with_the_mean(evaluate):
    _, output, _ = evaluate(json_lines(labelled("x", None, "x")))
    _, name, mean = map(str.split, output.splitlines())
    assert name == ["ana", "ruiz", "3", "2", "1", "1", *["1.000"] * 6]
    assert mean == ["Mean", *["1.000"] * 6]


def test_the_confidences_are_measured_against_the_labels(evaluate):
    found = {}
    for person in "xy":
        _, output, _ = evaluate(json_lines(labelled("x", "z", person)), "--json")
        found[person] = json.loads(output)["confidence"]
    right, wrong = found["x"], found["y"]
    assert (right["documents"], right["auc"]) == (2, None)
    assert right["calibration_error"] + wrong["calibration_error"] == pytest.approx(1)
    assert right["calibration_error"] < 0.5
    assert "calibration error" in evaluate(json_lines(labelled("x", "z", "x")))[2]


def test_a_page_about_two_people_is_a_list_or_two_rows(evaluate):
    rows = [*labelled("x", "y", "x"), PAGES[2] | {"person": "y"}]
    _, from_table, _ = evaluate(table(records=rows), "--json", file="in.csv")
    _, from_json, _ = evaluate(json_lines(labelled("x", "y", ["x", "y"])), "--json")
    assert from_table == from_json
    assert json.loads(from_json)["mean"]["inverse_purity"] == 0.75


def test_labels_can_come_from_another_field(evaluate):
    content = json_lines(labelled("x", "y", "x")).replace('"person"', '"who"')
    status, _, errors = evaluate(content)
    assert (status, "--map person=FIELD" in errors) == (1, True)
    assert evaluate(content, "--map=person=who")[0] == 0


def test_a_bad_record_is_named_and_the_rest_scored(evaluate):
    status, output, errors = evaluate(json_lines(labelled("x", {}, "x")), "--json")
    assert (status, json.loads(output)["names"][0]["documents"]) == (1, 2)
    assert "in.jsonl:2: The field person" in errors


def test_a_weps_corpus_is_scored_and_clustered(tmp_path, capsys):
    written(tmp_path, EDITIONS[2009])
    assert main(["eval", str(tmp_path), "--json", "--no-refit"]) == 0
    (name,) = json.loads(capsys.readouterr().out)["names"]
    assert (name["documents"], name["labelled"], name["unreadable"]) == (3, 2, 1)
    assert main(["cluster", str(tmp_path), "--format=jsonl"]) == 1
    output, errors = capsys.readouterr()
    assert [json.loads(line)["id"] for line in output.splitlines()] == ["1", "2"]
    assert "Ana Ruiz, rank 10: The document has no text" in errors


@pytest.mark.parametrize("command", ["cluster", "eval"])
def test_a_damaged_file_of_a_corpus_costs_only_its_name(tmp_path, capsys, command):
    written(tmp_path, EDITIONS[2009] | {"test/metadata/AL_SOTO.xml": "<corpus"})
    assert main([command, str(tmp_path)]) == 1
    output, errors = capsys.readouterr()
    assert "ana ruiz" in output
    assert "AL_SOTO.xml is not as WePS writes it" in errors


def test_the_bundled_example_is_a_labelled_corpus(capsys):
    assert main(["eval", str(EXAMPLE), "--json", "--no-refit"]) == 0
    names = json.loads(capsys.readouterr().out)["names"]
    assert [name["people"] for name in names] == [5, 4, 2, 1]
