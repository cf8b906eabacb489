"""How long the console takes to answer with many alerts: `python -m benchmarks.speed.inbox`.

The alerts are written straight into a Redis of its own, with the worker's commands.
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator
from itertools import chain, product

from fastapi.testclient import TestClient
from more_itertools import chunked

from namedis.clusters.inputs import Decide, Watch
from namedis.inbox import Lead, Tally
from namedis.settings import Settings
from namedis.watches.alerts import Sighting
from stream.console.app import create_app
from stream.console.backend import Backend
from stream.servers.redis import connect_redis
from stream.settings import ServerSettings
from stream.store.alerts import lead_commands, tally_commands
from stream.store.changes import Command
from stream.store.deployment import Deployment, create_deployment
from stream.store.keys import Keys
from stream.store.lookup import term_entries
from stream.store.watches import watch_commands
from tests.servers import throwaway_stack

_PARTITIONS, _ALERTS_A_WATCH, _REPEATS = 16, 10, 20
_START, _SPAN = 1_780_000_000_000, 10**10
_WORDS = ["".join(each) for each in product(*[["ba", "de", "ki", "lo", "mu", "ra", "sa"]] * 3)]
_QUESTIONS = {
    "The open alerts": "alerts?decision=open",
    "The possible ones of a span of days": f"alerts?band=possible&until={_START + _SPAN // 2}",
    "One customer's": "alerts?watch=crm-7",
    "A customer by name": "watch-list?search=badeki+lomu",
    "Watches with something open": "watch-list?open=true&after=crm-5",
}


def _customer(keys: Keys, number: int, chance: random.Random) -> Iterator[Command]:
    id, name = f"crm-{number}", " ".join(chance.choices(_WORDS, k=2))
    yield from watch_commands(keys, id, Watch(id, (name,), "cellist, Vienna"))
    yield "HSET", keys.of_name(name, "watches"), (id, "{}")
    terms = [value for entry in term_entries(name) for value in (0, entry)]
    yield "ZADD", keys.of_partition(keys.partition(name), "watched_terms"), terms
    decided = chance.randint(0, _ALERTS_A_WATCH)
    for n in range(_ALERTS_A_WATCH):
        document, raised = f"d{n}", _START + chance.randrange(_SPAN)
        shown = ("c-1", "", "A headline", "2026-09-01", "", "", name, f"{name} plays.", (), ())
        seen = Sighting(name, document, chance.uniform(0.1, 0.99), *shown)
        history = (Decide(id, document, "dismissed", "ana", "", raised),) if n < decided else ()
        lead = Lead((seen,), "raised", 1, n + 1, raised, history)
        yield from lead_commands(keys, id, document, None, lead)
    yield from tally_commands(keys, id, Tally(1, _ALERTS_A_WATCH, _ALERTS_A_WATCH - decided))


def _fill(settings: ServerSettings, watches: int) -> None:
    client, keys = connect_redis(settings), Keys(settings.prefix, _PARTITIONS)
    client.config_set("appendonly", "no")
    create_deployment(
        client, keys.prefix, Deployment("linked", Settings().to_toml(), 1, _PARTITIONS)
    )
    chance = random.Random(1)
    commands = chain.from_iterable(_customer(keys, n, chance) for n in range(watches))
    for piece in chunked(commands, 10_000):
        pipeline = client.pipeline(transaction=False)
        for command, key, arguments in piece:
            pipeline.execute_command(command, key, *arguments)
        pipeline.execute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--watches", type=int, default=100_000, help="each has ten alerts")
    watches = parser.parse_args().watches
    with throwaway_stack() as stack:
        stack.redis.start()
        settings = ServerSettings(redis=stack.redis.url())
        _fill(settings, watches)
        http = TestClient(create_app(Backend(settings), ""), "http://localhost/api/")
        print("| Question | Rows | Median, ms | Slowest, ms |\n|---|---|---|---|")
        for question, path in _QUESTIONS.items():
            times = []
            for _ in range(_REPEATS):
                start = time.perf_counter()
                rows = http.get(path).json()["rows"]
                times.append(1000 * (time.perf_counter() - start))
            print(
                f"| {question} | {len(rows)} | {statistics.median(times):.0f} | {max(times):.0f} |"
            )


if __name__ == "__main__":
    main()
