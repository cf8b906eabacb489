"""The rows that need no servers. Times are CPU times, so a busy machine disturbs them little."""

import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

from more_itertools import chunked
from river.cluster import TextClust

from benchmarks.speed import plsa as plsa_race
from benchmarks.speed.floor import WORD, plain_text
from benchmarks.speed.rows import Material, Row
from benchmarks.speed.streams import invented_name
from namedis import Disambiguator, Document, Rejected, normalise_name
from namedis.clusters.caches import LiveName
from namedis.clusters.inputs import Judgement
from namedis.evidence.analysis import extract
from namedis.in_memory import InMemoryClusterer
from namedis.registry import DEFAULT_METHOD, make_method


def cpu_each(work: Callable[..., object], items: Iterable[object]) -> float:
    """Milliseconds of CPU for each item."""
    items = list(items)
    started = time.process_time()
    for item in items:
        work(item)
    return (time.process_time() - started) * 1000 / len(items)


def online(documents: list[Document]) -> float:
    """Milliseconds a document through the public library, its update and profile included."""
    return cpu_each(_adding(), documents)


def _adding() -> Callable[[Document], None]:
    people = Disambiguator()

    def add(document: Document) -> None:
        with suppress(Rejected):
            people.add(document)

    add(Document("Warm Up", id="1", text="Word lists are loaded once in the life of a process."))
    return add


def peer(material: Material) -> Iterator[Row]:
    texts = [Document(one.name, id=one.id, text=plain_text(one)) for one in material.pages]
    models: dict[str, TextClust] = {}

    def learn(document: Document) -> None:
        if document.name not in models:
            models[document.name] = TextClust(real_time_fading=False)
        models[document.name].learn_one(Counter(WORD.findall(document.text.lower())))

    # The two take turns, so that a drift in the host's speed meets both.
    sides, turns = (_adding(), learn), chunked(texts, 100)
    spent = [[cpu_each(side, turn) * len(turn) for side in sides] for turn in turns]
    ours, theirs = (sum(side) / len(texts) for side in zip(*spent, strict=True))
    detail = f"{1000 / ours:.0f} a second against {1000 / theirs:.0f}"
    yield Row("Documents a second, against `TextClust`", theirs / ours, "×", detail, at_least=5)


def growth(material: Material) -> Iterator[Row]:
    """A document's cost and a refit's, in three names of their own."""
    sizes = [material.size(size) for size in (1000, 10_000, 100_000)]
    (base, base_step, small), *larger = (_grown(material, size) for size in sizes)
    for size, (whole, step, refit), bound in zip(sizes[1:], larger, (2, 4), strict=True):
        detail = (
            f"{whole:.2f} ms against {base:.2f}; the step alone {step:.2f} against {base_step:.2f}"
        )
        measure = f"A document in a name of {size:,}, against {sizes[0]:,}"
        yield Row(measure, whole / base, "×", detail, at_most=bound)
        detail = f"{refit:.2f} s against {small:.2f} s"
        measure = f"Refit of a name of {size:,}, against {size // 10:,}"
        yield Row(measure, refit / small, "×", detail, at_most=20)
        small = refit


def _grown(material: Material, size: int) -> tuple[float, float, float]:
    """Milliseconds for a document, and for its step alone, around this size; a refit's seconds."""
    memory, name = InMemoryClusterer(make_method(DEFAULT_METHOD)), normalise_name(invented_name(0))
    stream, window = material.streams.name(0, size), min(material.size(1000), size)
    for document in islice(stream, size - window // 2):
        memory.apply(name, extract(document))
    features = []
    reading = cpu_each(lambda document: features.append(extract(document)), islice(stream, window))
    early, late = features[: window // 2], features[window // 2 :]
    step = cpu_each(lambda one: memory.apply(name, one), early)
    state = memory.names[name].state
    copy = InMemoryClusterer(memory.method)
    copy.names[name] = LiveName(type(state)(name, state.stored()))
    step = (step + cpu_each(lambda one: memory.apply(name, one), late)) / 2
    copy.recount()
    return reading + step, step, cpu_each(InMemoryClusterer.refit, [copy]) / 1000


def judgement(material: Material) -> Iterator[Row]:
    """The two names take turns, so that a drift in the host's speed meets both."""
    small, large = material.size(300), material.size(3000)
    names = [_judged_name(material, size) for size in (small, large)]
    rounds = [[cpu_each(apply, judgements) for apply, judgements in names] for _ in range(9)]
    base, cost = map(median, zip(*rounds, strict=True))
    measure, detail = f"A judgement in a name of {large:,}, against {small:,}", f"{cost:.2f} ms"
    yield Row(measure, cost / base, "×", f"{detail} against {base:.2f}", at_most=3)


def _judged_name(material: Material, size: int) -> tuple[Callable[..., object], list[Judgement]]:
    """A `same` between two clusters, a `different` within one, and the withdrawal of each."""
    memory, name = InMemoryClusterer(make_method(DEFAULT_METHOD)), invented_name(0).lower()
    for document in islice(material.streams.name(0, size), size):
        memory.apply(name, extract(document))
    memory.refit()
    state, chance, judgements = memory.names[name].state, random.Random(0), []
    for _ in range(100):
        first = chance.choice(list(state.ids))
        others = sorted(state.members[state.clusters[first]] - {first})
        second = chance.choice(others if others and chance.random() < 0.5 else list(state.ids))
        verdict = "different" if second in others else "same"
        if first != second:
            ids = (state.ids[first], state.ids[second])
            judgements += [Judgement(verdict, ids), Judgement("unsure", ids)]
    return partial(memory.apply, name), judgements


def plsa(material: Material) -> Iterator[Row]:
    titled = [name for name in material.corpus.names if all(one.title for one in name.documents)]
    largest = sorted(titled, key=lambda name: -len(name.documents))[:12]
    races = [plsa_race.measure([extract(one) for one in name.documents]) for name in largest]
    ours, theirs = (sum(race[side] for race in races) for side in ("plsa_seconds", "nmf_seconds"))
    detail = f"{ours:.1f} s against {theirs:.1f} s"
    yield Row("PLSA's time to NMF's objective", ours / theirs, "×", detail, at_most=0.5)


def startup(_: Material) -> Iterator[Row]:
    def seconds(*words: str) -> float:
        started = time.perf_counter()
        subprocess.run(words, check=True, capture_output=True)
        return time.perf_counter() - started

    program = str(Path(sys.executable).with_name("namedis"))
    runs = [(seconds(program, "--help"), seconds(sys.executable, "-c", "")) for _ in range(9)]
    ours, bare = map(median, zip(*runs, strict=True))
    yield Row("`namedis --help`", ours, " s", f"Python alone takes {bare:.3f} s", at_most=0.3)
