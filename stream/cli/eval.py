"""`namedis eval`: cluster a labelled corpus and score it."""

import argparse
import sys
from dataclasses import asdict
from typing import Any

from namedis.evaluation.measures import Scores
from namedis.evaluation.reliability import Reliability
from namedis.evaluation.scoring import CorpusScores, score_corpus
from stream.cli.listing import columns, counted, json_line
from stream.cli.options.inputs import add_corpus_options, read_options
from stream.cli.options.methods import add_method_options, chosen_method
from stream.cli.reporting import Problems, track, warn
from stream.readers.labelled import read_corpus

_COUNTS = {
    "documents": "Documents",
    "labelled": "Labelled",
    "people": "People",
    "clusters": "Found",
}
_MEASURES = {
    "purity": "Purity",
    "inverse_purity": "Inverse",
    "f_05": "F(0.5)",
    "bcubed_precision": "B³ P",
    "bcubed_recall": "B³ R",
    "bcubed_f": "B³ F",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        metavar="CORPUS",
        help="a WePS folder or archive, or any input of `cluster` with the field `person`",
    )
    add_method_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_corpus_options(parser)


def run(arguments: argparse.Namespace) -> int:
    method, problems = chosen_method(arguments), Problems()
    options = read_options(arguments)
    corpus = read_corpus(arguments.corpus, arguments.annotation, options, problems.report)
    report = score_corpus(corpus, method, arguments.refit, track=track)
    if unreadable := sum(result.unreadable for result in report.names):
        warn(f"No text in {counted(unreadable, 'document')}; each is scored as a cluster of one.")
    if unlabelled := len(corpus.names) - len(report.names):
        warn(f"No labels for {counted(unlabelled, 'name')}, left out of the mean.")
    if arguments.json:
        print(json_line({"method": arguments.method, "refit": arguments.refit, **_object(report)}))
    else:
        print(*columns(("Name", *_COUNTS.values(), *_MEASURES.values()), _rows(report)), sep="\n")
        print(confidence_line("Confidence", report.confidence), file=sys.stderr)
    return problems.status()


def confidence_line(label: str, found: Reliability) -> str:
    """How reliable the confidences were, as one sentence."""
    if found.calibration_error is None:
        return f"{label}: not measured, since no two labelled documents share a cluster."
    auc = (
        "no AUC, since all are right or all wrong" if found.auc is None else f"AUC {found.auc:.3f}"
    )
    documents = counted(found.documents, "document")
    return f"{label}: calibration error {found.calibration_error:.3f}, {auc} ({documents})."


def _object(report: CorpusScores) -> dict[str, Any]:
    names = [asdict(result) for result in report.names]
    for name in names:
        name |= name.pop("scores")
    return {"names": names, "mean": report.mean, "confidence": report.confidence}


def _rows(report: CorpusScores) -> list[list[str]]:
    rows = [
        [result.name, *(f"{getattr(result, count):,}" for count in _COUNTS), *_cells(result.scores)]
        for result in report.names
    ]
    return [*rows, ["Mean", *("" for _ in _COUNTS), *_cells(report.mean)]]


def _cells(scores: Scores) -> list[str]:
    return [f"{getattr(scores, measure):.3f}" for measure in _MEASURES]
