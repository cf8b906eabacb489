"""B³ F and precision of `linked` on every bed: refitted, online, and alone in a new deployment."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.accuracy.corpora import BEDS, Bed, read_bed
from benchmarks.accuracy.fitting import Curves, Fit, source, trials_alone
from benchmarks.accuracy.tables import print_table
from namedis.evaluation.measures import Scores, mean
from namedis.evaluation.scoring import score_corpus
from namedis.evaluation.trials import Trial
from namedis.methods.linked import Linked, LinkedSettings

_HEADER = ("B³ F (precision)", "Refitted", "Left out of the fit", "Online", "One name, refitted")
_FITTED_ALONE = ("Pages", "Citations", "Catalogue", "English, renamed")
_NOT_FITTED = ("Pages, plain", "Records, pasted", "Citations, fields")


def run(folder: Path) -> None:
    beds = {label: read_bed(folder, label) for label in BEDS}
    names = {label: bed.trials(LinkedSettings()) for label, bed in beds.items()}
    alone = {
        label: list(trials_alone(bed)) if bed.corpus.names[1:] else []
        for label, bed in beds.items()
    }
    fitted = {label: each for label, each in names.items() if label not in _NOT_FITTED}
    curves = Curves(fitted | {f"{label}, alone": alone[label] for label in _FITTED_ALONE})
    settings, weights = curves.fit()
    print(f"Fitted to all corpora: perplexity={settings.perplexity}, {weights}")

    def rows() -> Iterator[list[str]]:
        for label, bed in beds.items():
            held_out = curves.fit(without=source(label))
            columns = (
                list(map(Fit().scores, names[label])),
                list(map(held_out.scores, names[label])),
                [_online(bed)],
                list(map(Fit().scores, alone[label])),
            )
            yield [label, *map(_shown, columns)]

    print_table(_HEADER, rows())
    for how, fit in (("defaults", Fit()), ("left out", curves.fit(without="English"))):
        swallowed = [each for name in names["English, renamed"] for each in _swallowed(name, fit)]
        print(f"Minor people's pages with another's, {how}: {sum(swallowed)} of {len(swallowed)}")


def _swallowed(name: Trial, fit: Fit) -> Iterator[bool]:
    """For each page of a person with one or two, whether another has as many in its cluster."""
    for cluster in name.clusters(name.prior.threshold(*fit)):
        held = {person: len(person.intersection(cluster)) for person in name.people}
        for person, pages in held.items():
            outnumbered = any(count >= pages for other, count in held.items() if other != person)
            yield from [outnumbered] * (pages if len(person) <= 2 else 0)


def _online(bed: Bed) -> Scores:
    """Through the step that the workers run, under the deployment's model, with no refit."""
    return score_corpus(bed.corpus, Linked(), False, bed.features, bed.model).mean


def _shown(scores: Sequence[Scores]) -> str:
    if not scores:
        return ""
    return f"{mean(scores).bcubed_f:.3f} ({mean(scores).bcubed_precision:.2f})"
