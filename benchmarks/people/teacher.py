"""Label the people of the BBC's news with spaCy: `python teacher.py CORPUS LABELS`.

It needs spaCy and `en_core_web_lg` (MIT), and nothing of namedis, so any Python may run it.
"""

import json
import lzma
import sys
import time
from pathlib import Path

import spacy


def main(corpus: Path, labels: Path) -> None:
    recogniser = spacy.load("en_core_web_lg", enable=["ner"])
    with lzma.open(corpus) as lines, labels.open("w", encoding="utf-8") as output:
        for article in map(json.loads, lines):
            started = time.process_time()
            entities = recogniser(article["text"]).ents
            row = {
                "id": article["id"],
                "seconds": time.process_time() - started,
                "entities": [(each.start_char, each.end_char, each.label_) for each in entities],
            }
            print(json.dumps(row), file=output)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
