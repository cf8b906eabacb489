"""Loads of large names give way to a backlog and to each other, but not for ever."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from stream.worker import batching
from stream.worker.batching import LoadTurns


def load(gate, until=None):
    with gate.turn():
        if until:
            until.wait(60)


@pytest.fixture
def patient(monkeypatch):
    """After a load that makes the next one willing to wait for ten minutes."""
    monkeypatch.setattr(batching, "_PATIENCE", 10**6)
    monkeypatch.setattr(batching, "_LONGEST_WAIT_SECONDS", 600)
    gate = LoadTurns()
    with gate.turn():
        time.sleep(0.001)
    return gate


def test_a_load_waits_until_the_loop_has_caught_up(patient):
    patient.note_backlog(True)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(load, patient)
        assert not wait([waiting], 0.1).done
        patient.note_backlog(False)
        assert wait([waiting], 60).done


def test_a_load_waits_for_another_and_for_the_backlog_that_it_leaves(patient):
    patient.note_backlog(False)
    with ThreadPoolExecutor() as pool:
        with patient.turn():
            waiting = pool.submit(load, patient)
            patient.note_backlog(False)
            assert not wait([waiting], 0.1).done
        assert not wait([waiting], 0.1).done
        patient.note_backlog(False)
        assert wait([waiting], 60).done


def test_neither_an_endless_backlog_nor_an_endless_load_starves_a_load():
    gate, end = LoadTurns(), threading.Event()
    load(gate)
    gate.note_backlog(True)
    with ThreadPoolExecutor() as pool:
        endless = pool.submit(load, gate, end)
        assert wait([pool.submit(load, gate)], 30).done
        assert not endless.done()
        end.set()
