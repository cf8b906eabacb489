"""The rows that are measured on real Kafka and Redis."""

import random
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, count, islice

import numpy as np

from benchmarks.speed.embedded import online
from benchmarks.speed.rows import Material, Row
from benchmarks.speed.service import Service, running
from benchmarks.speed.streams import invented_name, zipf_sizes
from namedis import Document, normalise_name
from stream.messages.fields import encode
from tests.stream.deployment import wait_until

_ROUNDS = 5
_CYCLE_SECONDS = 60
_ROOM_FOR_ALL = ("--cache-mb", "300")
"""`latency` measures names that are in memory, and `cache` those that are not."""


def workers(material: Material) -> Iterator[Row]:
    """The training pages through one worker, then through two."""
    rounds, wanted = [], material.size(_ROUNDS)
    for _ in range(wanted):
        with running() as service:
            empty = service.redis_memory()
            rounds.append((service.cost(material.pages), online(material.pages)))
            if len(rounds) == wanted:
                service.refit()
                used = (service.redis_memory() - empty) / len(material.pages) / 1000
                accepted = service.deployment.export()
    one, embedded = sorted(rounds, key=lambda pair: pair[0].cpu_ms / pair[1])[wanted // 2]
    ratios = ", ".join(f"{cost.cpu_ms / base:.2f}" for cost, base in rounds)
    detail = f"{one.cpu_ms:.2f} ms against {embedded:.2f} ms; the median of {ratios}"
    measure = "The workers' CPU per page, against embedded"
    yield Row(measure, one.cpu_ms / embedded, "×", detail, at_most=1.6)
    detail = "after a refit, with the topics and the shared model"
    yield Row("Redis memory per page", used, " kB", detail, at_most=10)
    with running() as service:
        pages = [
            page for page in material.pages if (normalise_name(page.name), page.id) in accepted
        ]
        random.Random(0).shuffle(pages)
        service.add_refit_worker(_CYCLE_SECONDS)
        yield _latency_row("Produce to update, pages", service, pages, one.per_second / 2)
    with running(workers=2) as service:
        two = service.cost(material.pages)
    detail = f"{two.per_second:.0f} pages a second against {one.per_second:.0f}"
    yield Row("Two workers against one", two.per_second / one.per_second, "×", detail)


def latency(material: Material) -> Iterator[Row]:
    """Zipf-sized names that grow to 9,000 or so. Each steady flow lasts one refit cycle."""
    seconds = material.size(_CYCLE_SECONDS)
    with _busy_names(material, *_ROOM_FOR_ALL) as (service, sizes):
        more = partial(_more, material, sizes, count(10**6, 10**6))
        service.cost(more(200))
        service.add_refit_worker(seconds)
        backlog = service.cost(more(100 * seconds))
        documents, cpu = more(100 * seconds), service.cpu()
        times = service.latencies(documents, 100).values()
        steady = (service.cpu() - cpu) * 1000 / len(times)
        measure = "A document's CPU at 100 a second, against a backlog"
        detail = f"{steady:.2f} ms against {backlog.cpu_ms:.2f} ms"
        yield Row(measure, steady / backlog.cpu_ms, "×", detail, at_most=1.5)
        half = backlog.per_second / 2
        times = service.latencies(more(int(half * seconds)), half).values()
        detail = f"at {half:.0f} documents a second, in {len(sizes)} names"
        for measure, share, bound in (("median", 50, 60), ("p99", 99, 250)):
            value = _percentile(times, share)
            yield Row(f"Produce to update at half load, {measure}", value, " ms", detail, bound)


def cache(material: Material) -> Iterator[Row]:
    """The same names and six of 9,000, which are more than the cache holds."""
    with _busy_names(material) as (service, sizes):
        large = dict.fromkeys(range(1001, 1007), material.size(9000))
        service.load(chain.from_iterable(material.streams.mixed({n: s}) for n, s in large.items()))
        more = partial(_more, material, sizes | large, count(10**6, 10**6))
        half = service.cost(more(material.size(3000))).per_second / 2
        measure = "Produce to update at half load, past the cache"
        yield _latency_row(measure, service, more(material.size(2000)), half)
        totals = service.deployment.store.directory.totals()
        detail = f"peak, over {totals.documents:,} documents in {len(sizes | large)} busy names"
        yield Row("A worker's memory", service.peak_memory(), " MB", detail, at_most=450)


@contextmanager
def _busy_names(material: Material, *options: str) -> Iterator[tuple[Service, dict[int, int]]]:
    sizes = zipf_sizes(material.size(6000), 200, first=1)
    with running(*options) as service:
        service.load(material.streams.mixed(sizes))
        service.refit()
        yield service, sizes


def _more(
    material: Material, sizes: dict[int, int], starts: Iterator[int], total: int
) -> list[Document]:
    """So many new documents, for names in proportion to their sizes."""
    start = next(starts)
    sources = {n: material.streams.name(n, size, start) for n, size in sizes.items()}
    turns = random.Random(start).choices(list(sizes), list(sizes.values()), k=total)
    return [next(sources[number]) for number in turns]


def watches(material: Material) -> Iterator[Row]:
    """Articles with no name, each about one of a hundred watched names."""
    many, sent = material.size(100_000), material.size(3000)

    def articles(start: int) -> Iterator[Document]:
        pages = (material.streams.single(start + n % 100, n) for n in range(sent))
        return (replace(page, name="", id=f"{start}-{n}") for n, page in enumerate(pages))

    with running() as service:
        service.watch(map(invented_name, range(100)))
        few = service.cost(articles(0)).per_second
        seconds = service.watch(map(invented_name, range(100, max(many, 200))))
        yield Row(f"{many:,} watches, until they route", seconds, " s", at_most=120)
        rate = service.cost(articles(100)).per_second
        measure = f"Throughput with {many:,} watched names, against 100"
        yield Row(measure, rate / few, "×", f"{rate:.0f} a second against {few:.0f}", at_least=0.5)
        memory = service.peak_memory()
        yield Row(f"A worker's memory, {many:,} watched names", memory, " MB", "peak", 600)


def names(material: Material) -> Iterator[Row]:
    """Documents for names at random, where nearly every one must first be loaded from Redis."""
    streams, many, sent = material.streams, material.size(100_000), material.size(10_000)

    def at_random(numbers: range) -> Iterator[Document]:
        chance = random.Random(numbers.start)
        return (streams.single(chance.choice(numbers), serial) for serial in range(1, sent))

    with running() as service:
        service.load(streams.single(number, 0) for number in range(many))
        few = service.cost(at_random(range(many, many + 100))).per_second
        rate = service.cost(at_random(range(many))).per_second
        detail = f"{rate:.0f} a second against {few:.0f}"
        yield Row(
            f"Throughput over {many:,} names, against 100", rate / few, "×", detail, at_least=0.5
        )
        yield Row(f"A worker's memory, {many:,} names", service.peak_memory(), " MB", "peak", 450)


def huge(material: Material) -> Iterator[Row]:
    """One name of 100,000, and how small names fare beside it."""
    small, large, window = (material.size(size) for size in (1000, 100_000, 1000))
    first, stream = material.streams.name(1, small), material.streams.name(0, large)
    of = f"Name of {large:,}"
    with running() as service:
        service.load(islice(first, small))
        base = service.cost(islice(first, window)).redis_bytes
        service.load(islice(stream, large))
        cost = service.cost(islice(stream, window))
        detail = f"{cost.redis_bytes / 1000:.1f} kB against {base / 1000:.1f} kB"
        measure = f"Bytes to Redis per document, name of {large:,} against {small:,}"
        yield Row(measure, cost.redis_bytes / base, "×", detail, at_most=2)
        measure = f"{of}: produce to update"
        yield _latency_row(measure, service, islice(stream, window), cost.per_second / 2)
        seconds, detail = _beside_small_names(service, material, service.refit, 10**6)
        yield Row(f"{of}: refit, until applied", seconds, " s", detail)
        yield Row(
            f"{of}: the worker's memory", service.peak_memory(), " MB", "peak, with the refit"
        )
        service.deployment.processes[0].stop()
        service.workers.clear()
        service.add_worker()

        def first_document() -> float:
            started, store = time.perf_counter(), service.deployment.store
            name = normalise_name(invented_name(0))
            revision = store.head(name).revision
            service.deployment.send([encode(next(stream))])
            wait_until(lambda: store.head(name).revision > revision, timeout=600)
            return time.perf_counter() - started

        seconds, detail = _beside_small_names(service, material, first_document, 2 * 10**6)
        yield Row(f"{of}: load after a rebalance", seconds, " s", detail)


def _beside_small_names(
    service: Service, material: Material, work: Callable[[], float], start: int
) -> tuple[float, str]:
    """Do slow work while other names get ten documents a second, and say how those fared."""
    others = [material.streams.single(10 + serial % 64, start + serial) for serial in range(6000)]
    worker = [process for process in service.deployment.processes if process.poll() is None][-1]
    joins, done = worker.log.count("Ready"), threading.Event()
    with ThreadPoolExecutor() as pool:
        measured = pool.submit(service.latencies, others, 10, done)
        time.sleep(3)
        try:
            seconds = work()
        finally:
            done.set()
    times = measured.result().values()
    return seconds, (
        f"other names: median {_percentile(times, 50):.0f} ms, longest {max(times) / 1000:.1f} s; "
        f"{worker.log.count('Ready') - joins} rebalances"
    )


def _latency_row(measure: str, service: Service, documents: Iterable[Document], rate: float) -> Row:
    times = service.latencies(documents, rate).values()
    detail = f"median; p99 {_percentile(times, 99):,.0f} ms, at {rate:.0f} a second"
    return Row(measure, _percentile(times, 50), " ms", detail)


def _percentile(values: Collection[float], share: float) -> float:
    return float(np.percentile(list(values), share))
