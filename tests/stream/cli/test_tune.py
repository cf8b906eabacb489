import json
import random

import pytest

from namedis.settings import Settings
from stream.cli.main import main


@pytest.fixture
def corpus(tmp_path):
    """Namesakes who share more words than the default threshold allows for."""
    chance, lines = random.Random(0), []
    for name in ("Ines Tavares", "Odile Brandt", "Ravi Kestrel"):
        for number in range(18):
            own = [f"{name[0]}{number % 3}z{chance.randrange(24)}" for _ in range(8)]
            shared = [f"{name[0]}y{chance.randrange(14)}" for _ in range(3)]
            text = " ".join([name, *own, *shared])
            lines.append({"name": name, "id": str(number), "text": text, "person": number % 3})
    path = tmp_path / "labelled.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return str(path)


def evaluated(capsys, *words):
    capsys.readouterr()
    assert main(["eval", "--json", *words]) == 0
    return json.loads(capsys.readouterr().out)["mean"]


def test_tuned_settings_score_better_in_the_real_pipeline(corpus, tmp_path, capsys):
    file = str(tmp_path / "settings.toml")
    assert main(["tune", corpus, "--output", file]) == 0
    assert "held out" in capsys.readouterr().err
    assert Settings.read(file).confidence.linked != Settings().confidence.linked
    tuned = evaluated(capsys, corpus, "--settings", file)
    assert tuned["bcubed_f"] > evaluated(capsys, corpus)["bcubed_f"] + 0.05


def test_more_weight_on_precision_gives_a_higher_threshold(corpus, capsys):
    thresholds = []
    for weight in ("0.05", "0.95"):
        assert main(["tune", corpus, "--precision", weight]) == 0
        thresholds.append(Settings.from_toml(capsys.readouterr().out).linked.threshold)
    assert thresholds[0] < thresholds[1]


@pytest.mark.parametrize("flags", [["--precision", "80"], ["--folds", "1"]])
def test_a_value_out_of_range_is_wrong_usage(corpus, capsys, flags):
    assert main(["tune", corpus, *flags]) == 2
    assert flags[0] in capsys.readouterr().err
