"""A short seeded soak on replicated servers. `test_crashes` covers every place of a crash."""

from tests.faults.rig import Shape
from tests.faults.soak import soak


def test_nothing_is_lost_or_doubled_through_every_kind_of_fault(tmp_path):
    result = soak(tmp_path, Shape(names=12, session=3, at_once=5), documents=600, faults=7, timed=0)

    assert result.problems == []
    assert len(result.faults) == 15
    assert result.figures["documents"] >= 600 and result.figures["rejections"]
