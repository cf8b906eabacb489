import math

import pytest

from namedis import Disambiguator, Settings
from namedis.calibration import Weights

FIRST_RELEASE = """
[linked]
threshold = 0.038
perplexity = 0.12
support = 0.55
prior_documents = 500.0
chaining = false
boilerplate = true
lists = true
middle_names = true

[spc]
cosine_threshold = 0.1
log_odds_threshold = 0.1
smoothing = 0.5
max_clusters = 0
context = "whole"
cosine_step = 0.0
log_odds_step = 0.0

[plsa]
topics = 0
min_gain = 0.001
max_topics = 50
starts = 10
steps = 100
trial_steps = 10
min_step_gain = 0.001
held_out = 0.1
cooling = 0.9
seed = 0
max_documents = 500
max_terms = 2000
stored_terms = 150
odds_threshold = 1.0
context = "whole"
odds_step = 0.0
"""


def test_a_written_file_reads_back_also_as_windows_saves_it(tmp_path):
    settings = Settings.from_toml("[linked]\nthreshold = 0.25")
    path = tmp_path / "settings.toml"
    path.write_text(settings.to_toml(), encoding="utf-8-sig", newline="\r\n")
    assert Settings.read(path) == settings != Settings()


def test_a_file_with_every_setting_of_the_first_release_opens():
    settings = Settings.from_toml(FIRST_RELEASE)
    assert (settings.linked.threshold, settings.confidence) == (0.038, Settings().confidence)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[linkd]", "no setting linkd"),
        ("[linked]\nthreshold = 'high'", "linked.threshold"),
        ("[linked]\nthreshold = -1", "threshold"),
        ("[confidence]\nlinked = [1, 2]", "confidence.linked"),
        (f"[confidence]\nplsa = {[[math.nan] * len(Weights._fields)] * 2}", "confidence.plsa"),
        ("[linked", "Expected"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        Settings.from_toml(text)


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(ValueError, match="linked, spc-cos"):
        Disambiguator("kmeans")
