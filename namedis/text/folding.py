"""Make text regular: fit for UTF-8, in form NFKC, in lower case, or without accents."""

import re
import sys
import unicodedata

_PIECE = re.compile(r".{1,200}\S{0,48}[^\w\s]{0,8}", re.DOTALL)
"""A few hundred characters. In real text they end at a space, or after a letter's marks."""
_LATIN_LETTER = re.compile(r"LATIN SMALL LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?$")
_SURROGATE = re.compile("[\ud800-\udfff]")


def well_formed(text: str) -> str:
    """Replace each lone surrogate, which is what remains of a character that was cut in two."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def nfkc(text: str, longest: int = sys.maxsize) -> str:
    """Unicode's form NFKC. Use this for text of any length that a stranger wrote.

    `unicodedata.normalize` sorts a run of combining marks in quadratic time, so it gets pieces.
    One character can become eighteen, so this stops soon after `longest` of them.

    >>> nfkc("ﬁrn Nova\\u0301k")
    'firn Novák'
    """
    pieces = []
    for piece in _PIECE.findall(text):
        pieces.append(unicodedata.normalize("NFKC", piece))
        if (longest := longest - len(pieces[-1])) < 0:
            break
    return "".join(pieces)


def base_letter(letter: str) -> str:
    """A small Latin letter without its accent, stroke or hook. Any other character is kept.

    >>> "".join(map(base_letter, "łódź ørsted ılgaz йод"))
    'lodz orsted ilgaz йод'
    """
    latin = _LATIN_LETTER.match(unicodedata.name(letter, ""))
    return latin[1].lower() if latin else letter


def lowered(text: str) -> str:
    """Lower case for display. `str.lower` would give the Turkish "İ" a second dot.

    >>> lowered("İzmir")
    'izmir'
    """
    return text.replace("İ", "i").lower()
