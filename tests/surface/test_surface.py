"""A program that was written against a release keeps working."""

from pathlib import Path

import pytest

from tests.surface.describe import public_objects, reachable_classes, statements

RELEASES = sorted(Path(__file__).parent.glob("release_*.txt"))
REQUIRED = "required: "


@pytest.fixture(scope="module")
def present():
    return statements()


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    return set(request.param.read_text().splitlines())


def test_all_that_was_released_is_still_there(released, present):
    assert len(released) > 1000
    assert {each for each in released - present if not each.startswith(REQUIRED)} == set()


def test_nothing_that_was_released_needs_a_further_argument(released, present):
    subjects = {each: each.removeprefix(REQUIRED) for each in present - released}
    assert [
        each
        for each, subject in subjects.items()
        if each.startswith(REQUIRED)
        and subject.replace(" argument", "").rpartition(" ")[0] in released
    ] == []


def test_every_class_that_users_receive_can_be_imported():
    unexported = reachable_classes() - set(public_objects().values())
    # `Settings.confidence` is fitted by `tune`, and opaque to programs.
    assert {kind.__module__ for kind in unexported} == {"namedis.calibration"}
