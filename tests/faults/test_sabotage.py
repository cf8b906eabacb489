"""The checker can fail: with one step of the protocol broken, the fault that it guards shows."""

import signal

import pytest

from tests.faults import checker, sabotage
from tests.faults.rig import Rig, Shape
from tests.stream.deployment import Deployment

SESSION = 3


@pytest.fixture
def sabotaged(servers, tmp_path):
    def rig(how):
        return Rig(deployment, Shape(names=3, partitions=1, session=SESSION, sabotage=how))

    with Deployment(servers, tmp_path) as deployment:
        yield rig


def kinds_of_problem(rig):
    deployment, ledgers = rig.deployment, rig.feeder.workload.ledgers
    consumer = checker.consume(deployment, ledgers)
    problems = [
        *checker.delivery_problems(deployment, rig.feeder, consumer),
        *checker.state_problems(deployment.store, ledgers, consumer),
    ]
    return {problem.split(":")[0] for problem in problems}


@pytest.mark.parametrize(
    ("how", "place", "shows"),
    [
        (sabotage.apply_replays, "forward.after", {"not once"}),
        (sabotage.ack_before_forwarding, "forward.before", {"not once", "documents differ"}),
        (sabotage.ignore_a_former_owners_outbox, "commit.after", {"version gap"}),
    ],
)
def test_a_killed_worker_shows_a_broken_step(sabotaged, how, place, shows):
    with sabotaged(how) as rig:
        rig.send(150)
        rig.trap(place, signal.SIGKILL, bait=lambda: rig.fleet.resize("worker", +1))
        rig.send(50)
        rig.deployment.settle()
        assert kinds_of_problem(rig) >= shows


def test_a_woken_worker_shows_a_commit_that_does_not_compare(sabotaged):
    with sabotaged(sabotage.commit_without_comparing) as rig:
        deployment = rig.deployment
        rig.send(30)
        place = "commit.before"
        pid = rig.trap(place, signal.SIGSTOP, bait=lambda: rig.fleet.resize("worker", +1))
        rig.fleet.resize("worker", +1)
        rig.send(120)
        deployment.settle()
        assert not kinds_of_problem(rig)

        rig.fleet.resize("worker", -2)
        frozen = rig.fleet.claim("worker", pid)
        rig.fleet.claim("worker").signal(signal.SIGKILL)
        rig.trap("publish.after", signal.SIGKILL, bait=lambda: frozen.signal(signal.SIGCONT))
        assert kinds_of_problem(rig) >= {"not once", "updates do not rebuild Redis"}
