"""`python -m benchmarks.accuracy [PART...]`: print every measure of accuracy, or some parts."""

import os
import sys
import time
from pathlib import Path

from benchmarks.accuracy import (
    ablation,
    confidence,
    facts,
    linking,
    names,
    pages,
    persons,
    review,
    screening,
)

_OWN = {"linking": linking.run, "ablation": ablation.run}
_MODULES = {
    "pages": pages.main,
    "names": names.main,
    "facts": facts.main,
    "screening": screening.main,
    "confidence": confidence.main,
    "persons": persons.main,
    "review": review.main,
}
"""Each of these can also be run as `python -m benchmarks.accuracy.PART`."""


def main() -> None:
    known, folder = (*_OWN, *_MODULES), Path(os.environ.get("NAMEDIS_CORPORA", ""))
    parts = sys.argv[1:] or known
    if not set(parts) <= set(known):
        sys.exit(f"The parts are: {', '.join(known)}.")
    if not (folder / "weps1-train.tar.xz").exists():
        sys.exit("NAMEDIS_CORPORA must name the folder with the corpora of docs/accuracy.md.")
    del sys.argv[1:]
    for part in parts:
        print(f"\n## {part}", flush=True)
        if part in _OWN:
            _OWN[part](folder)
        else:
            _MODULES[part]()
    print(f"{time.process_time():.0f} s of CPU.", file=sys.stderr)


if __name__ == "__main__":
    main()
