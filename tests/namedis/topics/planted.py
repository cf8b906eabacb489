"""Pages drawn from known topics."""

from itertools import product

import numpy as np

from namedis import Document
from namedis.evidence.analysis import extract

NAME = "maria novak"
_SYLLABLES = [c + v for c in "bdgkmprtvz" for v in "aeiou"]
WORDS = [f"{first}{second}xo" for first, second in product(_SYLLABLES, repeat=2)]


def vocabulary(topic):
    return WORDS[40 * (topic + 1) : 40 * (topic + 2)]


def document(number, topic, length=120, name=NAME, **fields):
    """Four words in five are the topic's own, and the rest are common to all."""
    random = np.random.default_rng([number, topic])
    own = random.choice(vocabulary(topic), length * 4 // 5)
    words = " ".join(random.permutation([*own, *random.choice(WORDS[:40], length // 5)]))
    return Document(name, id=str(number), text=f"{name.title()} {words}", **fields)


def pages(topics, each=8):
    """Features by number. A page's topic is its number modulo `topics`."""
    return {number: extract(document(number, number % topics)) for number in range(topics * each)}
