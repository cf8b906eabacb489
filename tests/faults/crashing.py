"""Crash a worker's loop inside the test's own process, at any step of the protocol."""

from contextlib import closing, suppress

import pytest

from tests.faults import checker
from tests.faults.alerts import alert_problems
from tests.faults.feeder import Feeder
from tests.faults.launcher import WORKER_STEPS, note_publishing, trapped
from tests.faults.workload import Workload
from tests.stream.worker.stepping import SteppedWorker


class Crash(BaseException):
    """As with `kill -9`, nothing handles it, and the acks that were not committed are lost."""


class Crashes:
    """A workload, and one worker after another."""

    def __init__(self, deployment, names, partitions):
        self.deployment = deployment
        self.feeder = Feeder(deployment, Workload(1, names))
        deployment.work(partitions=partitions)

    def send(self, documents):
        self.feeder.send(documents)
        self.feeder.flush()

    def run_to(self, place, meanwhile=None):
        """Run a new worker, which crashes at `STEP.MOMENT`, or there calls `meanwhile` once."""
        step, sprung = place.partition(".")[0], []

        def spring(here):
            if here == place and not sprung:
                sprung.append(here)
                if not meanwhile:
                    raise Crash
                meanwhile()

        owner, method, counts = WORKER_STEPS[step]
        with (
            pytest.MonkeyPatch.context() as patch,
            closing(SteppedWorker(self.deployment)) as worker,
        ):
            note_publishing(patch.setattr)
            patch.setattr(owner, method, trapped(step, getattr(owner, method), counts, spring))
            with suppress(Crash):
                worker.catch_up()
        assert sprung, f"no worker came by {place}"

    def problems(self):
        deployment, workload = self.deployment, self.feeder.workload
        deployment.work()
        consumer = checker.consume(deployment, workload.ledgers)
        return [
            *checker.delivery_problems(deployment, self.feeder, consumer),
            *checker.state_problems(deployment.store, workload.ledgers, consumer),
            *alert_problems(deployment, workload),
        ]
