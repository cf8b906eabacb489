"""`namedis tune`: fit the threshold and the confidence of `linked` to a labelled corpus."""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from namedis.background.model import Model
from namedis.evaluation.calibrating import at_stage, calibrate, examples_of, held_out, measured
from namedis.evaluation.corpus import Corpus
from namedis.evaluation.measures import Scores, mean
from namedis.evaluation.scoring import Extracted, extract_corpus
from namedis.evaluation.trials import Trial, trials_of
from namedis.evaluation.tuning import Tuning, merit, tune
from namedis.methods.linked import LinkedSettings
from namedis.private_file import private_file
from namedis.registry import make_method
from namedis.settings import Settings
from stream.cli.eval import confidence_line
from stream.cli.listing import columns
from stream.cli.options.inputs import add_corpus_options, read_options
from stream.cli.options.methods import add_settings_option, chosen_settings
from stream.cli.reporting import Problems, track, warn
from stream.errors import Failure, WrongUsage
from stream.readers.labelled import read_corpus


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", metavar="CORPUS", help="a labelled corpus, as for `eval`")
    add("--output", type=Path, metavar="FILE", help="the settings file; default standard output")
    add(
        "--precision",
        type=float,
        default=0.5,
        metavar="WEIGHT",
        help="the weight of precision against recall, between 0 and 1; default 0.5",
    )
    add("--folds", type=int, default=5, metavar="N", help="folds of names; default 5")
    add_settings_option(parser)
    add_corpus_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if not 0 < arguments.precision < 1:
        raise WrongUsage("--precision must be between 0 and 1, such as 0.8 to favour precision.")
    if arguments.folds < 2:
        raise WrongUsage("--folds must be at least 2.")
    settings, problems = chosen_settings(arguments), Problems()
    options = read_options(arguments)
    corpus = read_corpus(arguments.corpus, arguments.annotation, options, problems.report)
    features = extract_corpus(corpus, track)
    trials = trials_of(corpus, features, Model.counted(features), settings.linked)
    if not trials:
        raise Failure(f"No labelled name in {arguments.corpus} has a document with text.")
    tuning = tune(trials, settings.linked, arguments.precision, arguments.folds)
    _report(trials, settings.linked, tuning, arguments.precision)
    tuned = _calibrated(
        replace(settings, linked=tuning.settings), corpus, features, arguments.folds
    )
    _write(tuned.to_toml(), arguments.output)
    return problems.status()


def _calibrated(settings: Settings, corpus: Corpus, features: Extracted, folds: int) -> Settings:
    """The settings with `linked`'s confidence fitted to the clusters that they give."""
    start, method = settings.confidence.linked, make_method("linked", settings)
    examples = examples_of(corpus, features, method)
    after = at_stage(examples, refitted=True)
    print(confidence_line("Confidence as given", measured([(after, start)])), file=sys.stderr)
    refitted = held_out(after, start, folds)
    print(confidence_line("Confidence tuned, on names held out", refitted), file=sys.stderr)
    fitted = calibrate(examples, start)
    return replace(settings, confidence=replace(settings.confidence, linked=fitted))


def _report(
    trials: Sequence[Trial], start: LinkedSettings, tuning: Tuning, precision: float
) -> None:
    runs = {
        "As given": [trial.scores(start) for trial in trials],
        "Tuned, on the names fitted": [trial.scores(tuning.settings) for trial in trials],
        "Tuned, on names held out": [held.scores for held in tuning.held_out],
    }
    rows = [[label, *_cells(scores, precision)] for label, scores in runs.items() if scores]
    header = ("Settings", "B³ P", "B³ R", f"B³ F({precision:g})")
    print(*columns(header, rows), sep="\n", file=sys.stderr)
    if not tuning.held_out:
        warn("One name cannot be cross-validated.")


def _cells(scores: Sequence[Scores], precision: float) -> list[str]:
    average, f = mean(scores), fmean(merit(each, precision) for each in scores)
    return [f"{value:.3f}" for value in (average.bcubed_precision, average.bcubed_recall, f)]


def _write(text: str, path: Path | None) -> None:
    if path is None:
        print(text, end="")
        return
    try:
        with private_file(path, 0o644) as file:
            file.write(text.encode())
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
