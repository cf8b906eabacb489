import json
from pathlib import Path

from stream.cli.main import main

ROOT = Path(__file__).parents[2]
COMMAND = "namedis cluster examples/feed.jsonl --watches examples/customers.csv"


def test_only_the_articles_about_a_customer_are_matches_and_each_has_evidence(monkeypatch, capsys):
    assert COMMAND in (ROOT / "README.md").read_text()
    monkeypatch.chdir(ROOT)
    assert main([*COMMAND.split()[1:], "--format", "alerts"]) == 0
    alerts = map(json.loads, capsys.readouterr().out.splitlines())
    matches = [each for each in alerts if each["confidence"] >= 0.5]
    assert [(each["watch"], each["url"].rpartition("/")[2]) for each in matches] == [
        ("crm-17", "verna-melt"),
        ("crm-18", "heart-test"),
    ]
    assert main(COMMAND.split()[1:]) == 0
    text = capsys.readouterr().out
    assert "occupation: glaciologist" in text
    assert "led the trial" in text
