import runpy
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_only_the_articles_about_a_customer_raise_an_alert_and_each_has_evidence(
    monkeypatch, capsys
):
    files = [str(EXAMPLES / name) for name in ("alerts.py", "customers.csv", "feed.jsonl")]
    monkeypatch.setattr(sys, "argv", files)
    runpy.run_path(files[0])
    lines = capsys.readouterr().out.splitlines()
    alerts, evidence = [line.split() for line in lines[::2]], lines[1::2]
    assert [(watch, url.rpartition("/")[2]) for watch, _, url in alerts] == [
        ("crm-17", "verna-melt"),
        ("crm-18", "heart-test"),
    ]
    assert "occupation: glaciologist" in evidence[0]
    assert "affiliation: St Brendan's Hospital" in evidence[1]
