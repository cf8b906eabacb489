"""`python -m benchmarks.accuracy.confidence [METHOD]`: fit a calibration, and test it.

Each corpus is measured under the calibration that the other corpora give. The last line is the
calibration from all of them, which is the method's default in `namedis/calibration.py`.
"""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.accuracy.corpora import FILES, read_bed
from namedis.calibration import Calibration
from namedis.evaluation.calibrating import Example, calibrate, examples_of, measured
from namedis.registry import DEFAULT_METHOD, make_method

ZERO = Calibration(*[0.0] * len(Calibration._fields))
Stages = tuple[list[Example], list[Example]]
"""A corpus's examples before the refit and after it."""


def fitted(corpora: Mapping[str, Stages], without: str = "") -> Calibration:
    kept = [stages for label, stages in corpora.items() if label != without]
    return calibrate([each for stages in kept for stage in stages for each in stage], ZERO)


def report(corpora: Mapping[str, Stages]) -> None:
    weights = {label: fitted(corpora, without=label) for label in corpora}
    print("| Left out | Error | AUC | Error, online | AUC, online |\n|---|---|---|---|---|")
    for row, labels in [*((label, [label]) for label in corpora), ("All", list(corpora))]:
        cells = [
            _cells([(corpora[each][stage], weights[each]) for each in labels]) for stage in (1, 0)
        ]
        print(f"| {row} | {' | '.join(cells)} |")
    print(f"Calibration{tuple(fitted(corpora))}")


def _cells(parts: Sequence[tuple[list[Example], Calibration]]) -> str:
    found = measured(parts)
    return f"{found.calibration_error:.3f} | " + ("–" if found.auc is None else f"{found.auc:.2f}")


def main() -> None:
    method = make_method(sys.argv[1] if sys.argv[1:] else DEFAULT_METHOD)
    corpora: dict[str, Stages] = {}
    for label in FILES:
        bed = read_bed(Path(os.environ["NAMEDIS_CORPORA"]), label)
        # The two Russian corpora are left out together.
        before, after = corpora.setdefault(label.partition(",")[0], ([], []))
        online, refitted = examples_of(bed.corpus, bed.features, method)
        before += online
        after += refitted
    report(corpora)


if __name__ == "__main__":
    main()
