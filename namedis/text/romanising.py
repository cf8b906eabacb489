"""One plain Latin spelling for a word in any script, so that tables need one entry for it."""

import re

from anyascii import anyascii

_DIGRAPHS = (("kh", "h"), ("ph", "f"), ("x", "ks"), ("ck", "k"), ("'", ""), ("`", ""))
_LETTERS = str.maketrans("yjw", "iiv")
_DOUBLED = re.compile(r"([a-z])\1+")


class _Latin(dict[int, str]):
    """A table for `str.translate`, which is many times quicker than `anyascii` on long text."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, anyascii(chr(code)).lower().replace(" ", ""))


_LATIN = _Latin({ord(" "): " ", ord("\n"): "\n", ord("ъ"): "a"})


def romanised(text: str) -> str:
    """Text in small Latin letters, without what romanisations most often differ in.

    This is much stricter than the comparison of names, which also knows how letters sound.

    >>> romanised("Дмитрий Кузьмин"), romanised("Dmitriy Kuz'min"), romanised("Szymański")
    ('dmitri kuzmin', 'dmitri kuzmin', 'szimanski')
    """
    text = text.replace("ου", "ou").replace("ού", "ou").translate(_LATIN)
    for digraph, plain in _DIGRAPHS:
        text = text.replace(digraph, plain)
    return _DOUBLED.sub(lambda found: found[1], text.translate(_LETTERS))
