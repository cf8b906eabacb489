"""`python -m benchmarks.accuracy.confidence [METHOD]`: fit a calibration, and test it.

Each corpus is measured under the calibration that the other corpora give. The last line is the
calibration from all of them, which is near the method's default in `namedis/calibration.py`.
"""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.accuracy.corpora import FILES, read_bed
from namedis.calibration import Calibration, Calibrations, Weights
from namedis.evaluation.calibrating import Example, at_stage, calibrate, examples_of, measured
from namedis.evaluation.corpus import Corpus, LabelledName
from namedis.names.normal import normalise_name
from namedis.registry import DEFAULT_METHOD, make_method

RECORDS = "Records"
"""Measured but not fitted to: one name makes half of its errors, and would set the weights."""
PLSA_STEP = 5
"""PLSA is slow, so it gets one name in five."""


def fitted(corpora: Mapping[str, list[Example]], method: str, without: str = "") -> Calibration:
    """The fit starts near zero, and takes from the defaults only which signals are used."""
    start = (Weights(*(1e-9 * bool(each) for each in own)) for own in Calibrations().of(method))
    kept = [each for label in corpora if label not in (without, RECORDS) for each in corpora[label]]
    return calibrate(kept, Calibration(*start))


def report(corpora: Mapping[str, list[Example]], method: str) -> None:
    parts = {label: (corpora[label], fitted(corpora, method, label)) for label in corpora}
    rows = {label: [part] for label, part in parts.items()} | {"All": list(parts.values())}
    rows["All but the records"] = [part for label, part in parts.items() if label != RECORDS]
    print("| Left out | Error | AUC | Error, online | AUC, online |\n|---|---|---|---|---|")
    for label, row in rows.items():
        print(f"| {label} | {_cells(row, refitted=True)} | {_cells(row, refitted=False)} |")
    print(*(f"Weights{tuple(weights)}" for weights in fitted(corpora, method)), sep=", ")


def _cells(parts: Sequence[tuple[list[Example], Calibration]], refitted: bool) -> str:
    found = measured([(at_stage(examples, refitted), weights) for examples, weights in parts])
    values = (found.calibration_error, found.auc)
    return " | ".join("–" if value is None else f"{value:.3f}" for value in values)


def _normal(labelled: LabelledName) -> str:
    return normalise_name(labelled.name)


def main(method: str = DEFAULT_METHOD) -> None:
    corpora: dict[str, list[Example]] = {}
    for label in FILES:
        bed = read_bed(Path(os.environ["NAMEDIS_CORPORA"]), label)
        # The two Russian corpora are left out together.
        examples = corpora.setdefault(label.partition(",")[0], [])
        names = bed.corpus.names[:: PLSA_STEP if method == "plsa" else 1]
        features = {name: bed.features[name] for name in map(_normal, names)}
        examples += examples_of(Corpus(names), features, make_method(method))
    report(corpora, method)


if __name__ == "__main__":
    main(*sys.argv[1:])
