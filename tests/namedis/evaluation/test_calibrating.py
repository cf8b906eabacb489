import random

import pytest
from sklearn.metrics import roc_auc_score

from namedis.calibration import Calibration, Weights
from namedis.clusters.confidence import probability
from namedis.clusters.signals import Signals
from namedis.evaluation.calibrating import Example, calibrate
from namedis.evaluation.reliability import outcomes, reliability
from tests.namedis.clusters.test_review import CALIBRATION, named


def test_a_document_is_right_if_most_other_labelled_members_are_its_person():
    state = named("aaaaabbcc", {}).state
    people = [{"1", "2", "3"}, {"3", "4"}, {"6"}, {"7"}, {"8"}]
    assert dict(outcomes(state, people)) == {
        1: True,
        2: True,
        3: True,
        4: False,
        6: False,
        7: False,
    }


def test_the_auc_agrees_with_scikit_learn():
    chance = random.Random(0)
    given = [round(chance.random(), 1) for _ in range(200)]
    right = [chance.random() < each for each in given]
    assert reliability(given, right).auc == pytest.approx(roc_auc_score(right, given))


def drawn(count, truth):
    chance = random.Random(0)
    found = [
        Signals(True, *(chance.gauss(0, 1) for _ in Signals._fields[1:])) for _ in range(count)
    ]
    return [Example("n", each, chance.random() < probability(each, truth)) for each in found]


def test_many_labels_find_the_true_weights_and_few_leave_the_given_ones():
    truth = Calibration(CALIBRATION.online, Weights(*[-0.5] * len(Weights._fields)))
    many, few = (calibrate(drawn(count, truth), CALIBRATION) for count in (4000, 3))
    assert many.refitted == pytest.approx(truth.refitted, abs=0.2)
    assert few.refitted == pytest.approx(CALIBRATION.refitted, abs=0.5)
    assert many.online == CALIBRATION.online
