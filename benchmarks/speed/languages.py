"""`python -m benchmarks.speed.languages`: what each language costs in CPU time and memory.

One process imports the worker, and then meets the languages one by one. A page is 500 words drawn
by their frequencies.
"""

import random
import sys
import time
from importlib import import_module
from itertools import accumulate, islice

import psutil

from namedis import Document
from namedis.evidence.analysis import extract
from namedis.text import wordlists
from namedis.text.segmentation import UNSPACED_LANGUAGES

TEN = ("de", "ru", "zh", "ja", "ko", "th", "ar", "fr", "pl", "fi")
PAGES = 20


def pages(language: str) -> list[Document]:
    bands = list(islice(wordlists.bands("small", language), 600))
    words = [word for band in bands for word in band]
    weights = list(accumulate(10 ** (-n / 100) for n, band in enumerate(bands) for _ in band))
    chance, space = random.Random(0), "" if language in UNSPACED_LANGUAGES else " "
    texts = (space.join(chance.choices(words, cum_weights=weights, k=500)) for _ in range(PAGES))
    return [Document("Maria Novak", id="1", text=f"Maria Novak {text}") for text in texts]


def seconds(documents: list[Document]) -> float:
    start = time.process_time()
    for document in documents:
        extract(document)
    return (time.process_time() - start) / len(documents)


def main() -> None:
    import_module("stream.cli.worker")
    languages = sys.argv[1:] or TEN
    drawn = {language: pages(language) for language in ("en", *languages)}
    print("| Language | First page, ms | Later pages, ms | Process, MB |\n|---|---|---|---|")
    for language, documents in drawn.items():
        first, later = seconds(documents[:1]), seconds(documents[1:])
        memory = psutil.Process().memory_info().rss / 1e6
        print(f"| {language} | {first * 1e3:.0f} | {later * 1e3:.1f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
