"""Word frequencies, read from the data files of `wordfreq` and, for Thai, `pythainlp`.

Importing either package and its dictionaries would take far more time and memory.
"""

import gzip
import math
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import msgpack

_SERBIAN_DIGRAPHS = {"lj": "љ", "nj": "њ", "dž": "џ"}
_SERBIAN_LETTERS = str.maketrans("abvgdđežzijklmnoprstćufhcčš", "абвгдђежзијклмнопрстћуфхцчш")


def languages(size: str) -> list[str]:
    """The languages for which `wordfreq` has a `small` or a `large` list."""
    files = sorted(_data("wordfreq", "data").glob(f"{size}_*"))
    return [path.name.partition(".")[0][len(size) + 1 :] for path in files]


def bands(size: str, language: str) -> Iterator[list[str]]:
    """The words of each frequency: those of the n-th band have 10 ** (-n / 100).

    Besides `languages`, there are `th`, and `sr` for Serbian in Cyrillic letters.
    """
    if language == "th":
        return iter(_thai_bands())
    if language == "sr":
        return map(_in_cyrillic, bands(size, "sh"))
    return _wordfreq_bands(size, language)


@cache
def simplified() -> dict[int, str]:
    """A table for `str.translate`, from traditional Chinese characters to simplified ones.

    >>> "洛陽".translate(simplified())
    '洛阳'
    """
    with gzip.open(_data("wordfreq", "data") / "_chinese_mapping.msgpack.gz") as stream:
        table: dict[int, str] = msgpack.load(stream, strict_map_key=False)
    return table


def _wordfreq_bands(size: str, language: str) -> Iterator[list[str]]:
    with gzip.open(_data("wordfreq", "data") / f"{size}_{language}.msgpack.gz") as stream:
        unpacker = msgpack.Unpacker(stream, read_size=16_384)
        unpacker.read_array_header()
        yield from islice(unpacker, 1, None)


def _thai_bands() -> list[list[str]]:
    """From the word counts of the Thai National Corpus."""
    lines = (_data("pythainlp", "corpus") / "tnc_freq.txt").read_text("utf-8").splitlines()
    rows = [line.rpartition("\t") for line in lines]
    total = sum(int(count) for _, _, count in rows)
    found: list[list[str]] = [[] for _ in range(round(100 * math.log10(total)) + 1)]
    for word, _, count in rows:
        found[round(100 * math.log10(total / int(count)))].append(word)
    return found


def _in_cyrillic(words: list[str]) -> list[str]:
    text = " ".join(words)
    for digraph, letter in _SERBIAN_DIGRAPHS.items():
        text = text.replace(digraph, letter)
    return text.translate(_SERBIAN_LETTERS).split()


def _data(package: str, folder: str) -> Path:
    found = find_spec(package)
    assert found and found.origin
    return Path(found.origin).with_name(folder)
