import csv
import io
import json
import os
import pty
import resource
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from stream import processes
from stream.cli.main import main
from stream.readers import extraction
from tests.namedis.persons.cast import MESSAGES
from tests.stream.readers.samples import json_lines

EXAMPLE = Path(__file__).parents[3] / "examples/people.jsonl"
PAGES = [
    {"name": "Ana Ruiz", "id": "a", "text": "Ana Ruiz breeds rare orchids in a Quito glasshouse."},
    {"name": "Ana Ruiz", "id": "b", "text": "Ana Ruiz plays the bassoon with an opera orchestra."},
    {"name": "Ruiz, Ana", "id": "c", "text": "Rare orchids fill the Quito glasshouse of Ana Ruiz."},
]


@pytest.fixture
def cluster(tmp_path, capsys):
    def run(records, *options):
        (tmp_path / "in.jsonl").write_text(json_lines(records), "utf-8")
        status = main(["cluster", str(tmp_path / "in.jsonl"), *map(str, options)])
        return status, *capsys.readouterr()

    return run


def people(output):
    clusters = {}
    for line in map(json.loads, output.splitlines()):
        assert list(line)[:5] == ["name", "id", "cluster", "person", "confidence"]
        clusters.setdefault(line["cluster"], []).append(line["id"])
    return sorted("".join(sorted(ids)) for ids in clusters.values())


def test_jsonl_gives_each_document_its_cluster_and_confidence(cluster):
    status, output, errors = cluster(PAGES, "--format=jsonl")
    assert (status, people(output), errors) == (0, ["ac", "b"], "")


def test_the_table_says_who_was_found(cluster):
    _, output, _ = cluster(PAGES)
    heading, _, first, second = output.splitlines()
    assert heading == "ana ruiz: 3 documents, 2 people"
    assert (first.split()[0], second.split()[0], second.split()[-1]) == ("2", "1", "b")


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([{"op": "same", "ids": ["a", "b"]}], ["abc"]),
        ([{"op": "different", "ids": ["a", "c"]}], ["a", "b", "c"]),
        ([{"op": "same", "ids": ["a", "b"]}, {"op": "unsure", "ids": ["b", "a"]}], ["ac", "b"]),
        ([{"op": "delete", "id": "a"}], ["b", "c"]),
        ([{"op": "forget"}], []),
    ],
)
def test_commands_in_the_input_take_effect(cluster, commands, expected):
    records = [*PAGES, *({"name": "Ana Ruiz", **command} for command in commands)]
    status, output, _ = cluster(records, "--format=jsonl")
    assert (status, people(output)) == (0, expected)


def test_what_is_rejected_at_any_stage_is_named_and_the_rest_clustered(cluster):
    bad = [{"rank": "x", "id": 1}, {"id": "empty"}, {"op": "same", "ids": ["a", "nowhere"]}]
    records = [*PAGES[:2], *({"name": "Ana Ruiz", **record} for record in bad), PAGES[2]]
    status, output, errors = cluster(records, "--format=jsonl")
    assert (status, people(output)) == (1, ["ac", "b"])
    found = [(line.split(":")[2], line.split()[-1]) for line in errors.splitlines()]
    assert found == [("3", "[invalid_field]"), ("4", "[no_text]"), ("5", "[unknown_document]")]


def test_a_settings_file_changes_the_result(cluster, tmp_path):
    settings = tmp_path / "one.toml"
    settings.write_text("[spc]\nmax_clusters = 1\n")
    _, output, _ = cluster(PAGES, "--format=jsonl", "--method=spc-cos", "--settings", settings)
    assert people(output) == ["abc"]


@pytest.mark.parametrize(
    "options",
    [["missing.csv"], ["--settings=missing"], ["--names=missing"], ["--report=no/a.html"]],
)
def test_a_wrong_path_is_wrong_usage_before_any_work(cluster, options):
    status, output, errors = cluster(PAGES, *options)
    assert (status, output, len(errors.splitlines())) == (2, "", 1)


def test_a_list_of_names_sorts_pages_that_have_none(cluster, tmp_path):
    (tmp_path / "names.txt").write_bytes("Ana Ruiz\r\n\r\nRuiz, Ana\r\nLi Na\r\n".encode("utf-16"))
    records = [{"id": 1, "text": "Li Na met Ana Ruiz at Quito"}, {"id": 2, "text": "Nobody else"}]
    _, output, _ = cluster(records, "--format=jsonl", "--names", tmp_path / "names.txt")
    found = [(line["name"], line["id"]) for line in map(json.loads, output.splitlines())]
    assert found == [("ana ruiz", "1"), ("li na", "1")]


def test_a_report_is_written(cluster, tmp_path):
    status, _, _ = cluster(PAGES, "--report", tmp_path / "people.html")
    assert status == 0
    assert "orchids" in (tmp_path / "people.html").read_text("utf-8")


def test_a_full_disk_gives_one_line_and_leaves_the_old_report(tmp_path):
    (report := tmp_path / "people.html").write_text("The old report")
    (pages := tmp_path / "in.jsonl").write_text(json_lines(PAGES), "utf-8")
    command = [sys.executable, "-B", "-m", "stream", "cluster", pages, "--report", report]

    def allow_small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    cut = subprocess.run(command, capture_output=True, preexec_fn=allow_small_files_only)
    assert (cut.returncode, cut.stderr.count(b"\n")) == (1, 1)
    assert report.read_text() == "The old report"
    assert len(list(tmp_path.iterdir())) == 2
    with Path("/dev/full").open("w") as full:
        lost = subprocess.run(command[:-2], stdout=full, stderr=subprocess.PIPE)
    assert (lost.returncode, lost.stderr) == (1, b"namedis: No space left on device.\n")


@pytest.mark.parametrize("form", ["table", "jsonl"])
def test_names_and_ids_stay_text_on_a_terminal(cluster, form):
    odd = "={a}:[red]\x1b[2J\x9b\u202e\nx"
    records = [{"name": odd, "id": odd, "title": odd}, {"name": odd, "op": "same", "ids": [odd, 1]}]
    _, output, errors = cluster(records, f"--format={form}")
    assert (output + errors).replace("\n", "").isprintable()
    if form == "jsonl":
        assert json.loads(output)["id"] == odd
    else:
        assert output.endswith("={a}:[red]\\x1b[2J\\x9b\\u202e\\nx\n")


def test_several_processes_give_the_result_of_one(cluster, monkeypatch):
    monkeypatch.setattr(processes, "BATCH_ITEMS", 3)
    monkeypatch.setattr(processes, "BATCHES_ALONE", 1)
    records = [json.loads(line) for line in EXAMPLE.read_text("utf-8").splitlines()]
    records[20:20] = [{"name": "A", "id": "empty"}, {**records[0], "op": "delete"}]
    alone = cluster(records, "--format=jsonl", "--jobs=1")
    # Only the first batch may be read here: the others must come from processes of their own.
    calls, read = [], extraction.Analysis
    monkeypatch.setattr(extraction, "Analysis", lambda page: calls.append(1) or read(page))
    assert cluster(records, "--format=jsonl", "--jobs=2") == alone
    assert (len(calls), len(alone[1].splitlines())) == (3, len(records) - 3)


def test_a_terminal_gets_a_bar_and_the_output_is_utf_8_in_any_locale():
    ours, theirs = pty.openpty()
    plain = {"TERM": "xterm", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    with subprocess.Popen(
        [sys.executable, "-m", "stream", "cluster", "-", "--format=jsonl"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | plain,
    ) as process:
        os.close(theirs)
        process.stdin.write(json_lines([{"name": "王伟", "id": 1, "text": "冰川"}]).encode())
        process.stdin.close()
        shown = b""
        with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while more := terminal.read(4096):
                shown += more
        assert json.loads(process.stdout.read())["name"] == "王伟"
    assert b"Clustering" in shown


def test_csv_has_the_records_of_jsonl_and_no_cell_that_a_spreadsheet_would_run(cluster):
    odd = {"id": '=HYPERLINK("x"),\n', "published": "2024-03-09", "meta": {"crawl": "é"}}
    pages = [PAGES[0] | odd, *PAGES[1:]]
    first, *others = csv.DictReader(io.StringIO(cluster(pages, "--format=csv")[1]))
    lines = list(map(json.loads, cluster(pages, "--format=jsonl")[1].splitlines()))
    assert (lines[0]["published"], lines[0]["meta"]) == (odd["published"], odd["meta"])
    assert first["id"].startswith("'=HYPERLINK")
    assert (first["published"], json.loads(first["meta"])) == (odd["published"], odd["meta"])
    assert [(row["id"], row["cluster"], row["confidence"]) for row in others] == [
        ("b", lines[1]["cluster"], ""),
        ("c", lines[2]["cluster"], str(lines[2]["confidence"])),
    ]


def test_watch_lines_route_the_documents_that_follow_and_people_lists_the_matches(cluster):
    watch = {"op": "watch", "id": "crm-1", "names": ["Ana Ruiz"], "description": "botanist, Quito"}
    botanist = "Ana Ruiz, a botanist from Quito, breeds rare orchids at the Quito glasshouse."
    feed = [
        {"id": "a", "text": botanist},
        {"id": "b", "text": PAGES[1]["text"]},
        {"id": "x", "text": "Ferry fares will rise."},
    ]
    status, output, errors = cluster([watch, *feed], "--format=people")
    found = list(map(json.loads, output.splitlines()))
    assert list(found[0]) == ["name", "cluster", "person", "documents", "profile", "watches"]
    assert [(each["documents"], len(each["watches"])) for each in found] == [(["a"], 1), (["b"], 0)]
    assert found[0]["profile"]["facts"]["occupation"] == [
        {"value": "botanist", "documents": 1, "source": "a"}
    ]
    assert (status, "1 document with no name mentioned no watched name" in errors) == (0, True)


def test_the_table_lists_a_person_once_with_their_other_names(cluster):
    output = cluster(MESSAGES)[1]
    headings = [line.split(":")[0] for line in output.splitlines() if line[:1].strip()]
    assert headings == ["ilka vorneth", "john smith", "джон смит"]
    assert "7 documents, 2 people" in output
    assert "i. vorneth, ilka brandvold, илка ворнет" in output
