import orjson
import pytest

from stream.cli.main import main
from stream.store.model import ModelStore
from tests.namedis.topics.planted import WORDS

RARE = "Tavish Wrenfield"


@pytest.fixture
def namedis(deployment, monkeypatch, capsys):
    """Run a command in this process, on the deployment, and parse its JSON."""
    for variable, value in deployment.settings.environment().items():
        monkeypatch.setenv(variable, value)

    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return orjson.loads(capsys.readouterr().out)

    return run


def written(path, lines):
    path.write_text("\n".join(lines))
    return path


def test_offline_it_shows_the_class_and_why(capsys):
    assert main(["perplexity", "Smith, John", "--offline"]) == 0
    first, _, _, _, john, smith, *_ = capsys.readouterr().out.splitlines()
    assert first.startswith("john smith: very high perplexity (the product")
    assert (john.split()[:3], smith.split()[:3]) == (["john", "first", "0"], ["smith", "last", "0"])


def test_a_name_stays_text_on_the_terminal(capsys):
    assert main(["perplexity", "ana\x1b[2J \u202elind", "--offline", "--pin", "low"]) == 0
    assert not {"\x1b", "\u202e"} & set(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--pin", "low"], 2, "need a NAME"),
        ([" "], 2, "name"),
        (["--import", "missing.csv"], 1, "No such file"),
        (["--import", "tokens.txt"], 1, "both a first and a last name"),
        (["--fit", "tokens.txt"], 1, "a column called people"),
        (["--fit", "few.txt"], 2, "needs 20 names"),
        (["--fit", "few.txt", "--confidence", "90"], 2, "between 0 and 1"),
        (["--fit", "few.txt", "--intervals", "1", "1", "2", "3"], 2, "rising"),
    ],
)
def test_a_mistake_is_named(words, status, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    written(tmp_path / "tokens.txt", ["Novak", "Okafor"])
    written(tmp_path / "few.txt", ["Maria Novak,3"])
    assert main(["perplexity", "--offline", *words]) == status
    assert cause in capsys.readouterr().err


def test_a_pin_is_published_and_withdrawn(namedis, deployment):
    namedis("perplexity", RARE, "--pin", "very-high")
    model = ModelStore(deployment.redis, deployment.settings.prefix).load()
    assert (model.version, model.census.estimate(RARE.lower()).rank) == (1, 4)
    assert namedis("perplexity")["pins"] == {RARE.lower(): "very high"}
    assert namedis("perplexity", RARE, "--offline")["class"] == "very low"
    assert namedis("perplexity", RARE, "--unpin")["class"] == "very low"


def test_imported_names_and_fitted_boundaries_are_used_until_reset(namedis, tmp_path):
    names = [name for word in WORDS[:30] for name in (f"Tavish {word}", f"{word} Wrenfield")]
    namedis("perplexity", "--import", written(tmp_path / "names.txt", names))
    assert namedis("perplexity", RARE)["class"] == "medium"
    sample = written(tmp_path / "sample.csv", [f"{name},1" for name in names])
    assert namedis("perplexity", "--fit", sample)["fit"]["classes"][0]["names"] == 60
    assert namedis("perplexity", RARE)["class"] == "very high"
    assert namedis("perplexity", RARE, "--reset", "boundaries")["class"] == "medium"
    assert "mean of its tokens" in namedis("perplexity", RARE, "--rule", "paper")["reason"]
    assert namedis("perplexity", RARE, "--reset", "imports")["class"] == "very low"


def test_sample_draws_from_each_stratum_of_the_live_names(namedis, deployment, capsys):
    sizes = {"John Smith": 6} | {f"{word} Wrenfield": 1 for word in WORDS[:5]}
    deployment.send(
        {"name": name, "id": str(n), "text": f"{name} plays the cello"}
        for name, size in sizes.items()
        for n in range(size)
    )
    deployment.work(method="spc-cos")
    rare, common = namedis("sample", "--size", 2)["strata"]
    assert (rare["class"], rare["population"], len(rare["names"])) == ("very low", 5, 2)
    assert rare["error"] == pytest.approx(0.6, abs=0.001)
    assert (common["frequency"], common["class"], common["error"]) == ("6-20", "very high", 0)
    assert common["names"] == [{"name": "john smith", "documents": 6, "people": 1}]
    assert main(["sample"]) == 0
    assert " ".join(capsys.readouterr().out.split()).endswith("john smith 6 very high 1")
