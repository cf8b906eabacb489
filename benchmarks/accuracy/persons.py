"""B³ of `person` on the Slavic news, sent with no names. `--fit` prints the evidence's weights.

The weights were chosen on two of the four topics, and the other two are scored apart.
"""

import os
import sys
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce
from scipy.optimize import minimize

from benchmarks.accuracy.corpora import read_bed
from benchmarks.accuracy.slavic import records
from benchmarks.accuracy.tables import print_table
from namedis import Document
from namedis.evaluation.measures import Scores, mean, score
from namedis.evaluation.scoring import score_corpus
from namedis.evidence.analysis import Analysis
from namedis.in_memory import InMemoryClusterer
from namedis.names.normal import normalise_name
from namedis.persons.joins import pair
from namedis.persons.portraits import Portrait
from namedis.registry import make_method
from namedis.routing import Nameless

FITTED_TOPICS = ("brexit", "asia_bibi")
NAMESAKES = ("Snippets", "Citations", "English, renamed", "Russian, renamed")
_PAIRS_A_PERSON = 6


class Found(NamedTuple):
    """A person in an article, whose mention overlaps a labelled one."""

    name: str
    id: str
    cluster: str
    person: str
    label: str


def discovered(folder: Path) -> InMemoryClusterer:
    memory = InMemoryClusterer(make_method("linked"), discover=True)
    for article in records(folder / "slavic-news"):
        memory.apply("", Nameless(Analysis(Document(id=article["id"], text=article["text"])), True))
    memory.refit()
    return memory


def labelled(folder: Path, memory: InMemoryClusterer) -> list[Found]:
    """Each pair of article and labelled person once."""
    texts = {each["id"]: each["text"] for each in records(folder / "slavic-news")}
    mentions = {each["id"]: each["mentions"] for each in records(folder / "slavic-mentions")}
    found: dict[tuple[str, str], Found] = {}
    for name, live in sorted(memory.names.items()):
        for number, page in live.state.documents.items():
            start, cluster = texts[page.id].find(page.mention), live.state.clusters[number]
            for each in mentions[page.id] if page.mention and start >= 0 else ():
                if each["start"] < start + len(page.mention) and start < each["end"]:
                    row = Found(
                        name, page.id, cluster, live.state.person_of(cluster), each["person"]
                    )
                    found.setdefault((page.id, row.label), row)
                    break
    return list(found.values())


def rows(found: list[Found]) -> Iterator[list[str]]:
    groupings: dict[str, Callable[[Found], Hashable]] = {
        "`cluster`": lambda each: each.cluster,
        "The exact name": lambda each: each.name,
        "`person`": lambda each: each.person,
    }
    parts = [[each for each in found if _is_fitted(each.id) == fitted] for fitted in (True, False)]
    for label, key in groupings.items():
        cells = []
        for part in (*parts, found):
            gold = map_reduce(part, lambda each: each.label).values()
            cells.append(_cell(score(map_reduce(part, key).values(), gold)))
        yield [label, *cells]


def under_two_names(folder: Path, label: str) -> list[str]:
    """Namesakes whose pages are dealt out to two forms of their name, which invites wrong joins."""
    bed, memory = read_bed(folder, label), InMemoryClusterer(make_method("linked"))
    forms = {name: (name, " q. ".join(name.rsplit(" ", 1))) for name in bed.features}
    for name, pages in bed.features.items():
        for number, page in enumerate(pages):
            memory.apply(forms[name][number % 2], page)
    memory.refit()
    cells = []
    for joined in (False, True):
        scores = []
        for each in bed.corpus.names:
            states = [memory.live(form).state for form in forms[normalise_name(each.name)]]
            groups = {
                id: state.person_of(state.clusters[number]) if joined else state.clusters[number]
                for state in states
                for id, number in state.numbers.items()
            }
            scores.append(score(map_reduce(groups, groups.get).values(), each.people))
        cells.append(_cell(mean(scores)))
    return [label, *cells]


def with_no_names(folder: Path) -> list[str]:
    """The renamed English news, sent with its names and without. A page not found stands alone."""
    bed = read_bed(folder, "English, renamed")
    memory = InMemoryClusterer(make_method("linked"), discover=True)
    for document in (document for each in bed.corpus.names for document in each.documents):
        memory.apply("", Nameless(Analysis(replace(document, name="")), True))
    memory.refit()
    scores = []
    for each in bed.corpus.names:
        state = memory.live(normalise_name(each.name)).state
        people = {id: state.person_of(state.clusters[n]) for id, n in state.numbers.items()}
        scores.append(score(map_reduce(people, people.get).values(), each.people))
    named = score_corpus(bed.corpus, make_method("linked"), features=bed.features).mean
    return [_cell(named), _cell(mean(scores))]


def _cell(scores: Scores) -> str:
    return f"{scores.bcubed_f:.3f} ({scores.bcubed_precision:.3f}, {scores.bcubed_recall:.3f})"


def fit(memory: InMemoryClusterer, found: list[Found]) -> list[float]:
    """The log likelihood ratio of the cosines: one person's clusters against two people's."""
    resolver, random = memory.resolver(), Random(0)
    labels = map_reduce(
        (each for each in found if _is_fitted(each.id)),
        lambda each: resolver.holder(each.name, each.id),
        lambda each: each.label,
        lambda labels: Counter(labels).most_common(1)[0][0],
    )
    same: list[tuple[Portrait, Portrait]] = []
    for clusters in map_reduce(labels, labels.get).values():
        pairs = list(combinations(clusters, 2))
        same += random.sample(pairs, min(len(pairs), _PAIRS_A_PERSON))
    # Namesakes are seldom in one story, so strangers come from the two topics.
    sides = list(map_reduce(labels, lambda each: each.pages[0].id.partition("/")[0]).values())
    sides = sorted(sides, key=len)[-2:]
    drawn = ((random.choice(sides[0]), random.choice(sides[1])) for _ in same)
    others = [(first, second) for first, second in drawn if labels[first] != labels[second]]
    x = np.array([(1, *np.sqrt(pair(*each).cosines)) for each in (*same, *others)])
    y = np.repeat([1, -1], [len(same), len(others)])
    fitted = minimize(lambda w: np.logaddexp(0, -y * (x @ w)).sum() + 0.05 * w @ w, np.zeros(4))
    return [round(float(weight), 1) for weight in fitted.x]


def _is_fitted(id: str) -> bool:
    return id.partition("/")[0] in FITTED_TOPICS


def main() -> None:
    folder = Path(os.environ["NAMEDIS_CORPORA"])
    found = labelled(folder, memory := discovered(folder))
    print_table(
        ("B³ F (precision, recall)", "Fitted topics", "Topics left out", "All"), rows(found)
    )
    header = ("Under two names", "`cluster`", "`person`")
    print_table(header, (under_two_names(folder, label) for label in NAMESAKES))
    print_table(("English news, with names", "With discovery"), [with_no_names(folder)])
    if "--fit" in sys.argv:
        print(f"\nWith no evidence, and for each cosine: {fit(memory, found)}")


if __name__ == "__main__":
    main()
