"""The Chadwick Baseball Bureau's register: full names with their true numbers of bearers."""

import lzma
from collections import Counter
from pathlib import Path

from namedis.names.normal import normalise_name
from namedis.perplexity.tokens import name_tokens


def read_register(path: Path) -> Counter[str]:
    """The names of two tokens. Spellings that normalise to one name are added up."""
    bearers: Counter[str] = Counter()
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        next(lines)
        for line in lines:
            first, last, people = line.split("\t")
            bearers[normalise_name(f"{first} {last}")] += int(people)
    return Counter({name: n for name, n in bearers.items() if len(name_tokens(name)) == 2})
