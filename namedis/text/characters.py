"""What each character is, and what it counts as, in tables that fill as characters are met."""

import re
import unicodedata

import numpy as np
import xxhash
from numpy.typing import NDArray

from namedis.text.folding import base_letter, nfkc

UNSEEN, SPACE, PUNCTUATION, BREAK, IRREGULAR, UNSPACED, DIGIT, LOWER, UPPER = range(9)
"""Kinds of character. Those from `UNSPACED` on make words."""

_KINDS = np.zeros(0x110000, np.uint8)
_VALUES = np.zeros(0x110000, np.uint32)

_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR")
_SILENT = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff]"
)
"""Accents, vowel points and invisible marks, which writers may use or leave out."""


def classify(text: str) -> tuple[str, NDArray[np.intp], NDArray[np.uint8], NDArray[np.uint32]]:
    """The text in regular form, and each character's code, kind and value, which ignores case."""
    kinds = _kinds(codes := code_points(text))
    if not text.isascii() and IRREGULAR in kinds.tobytes():
        text = _SILENT.sub("", nfkc(text.replace("™", " ")))
        kinds = _kinds(codes := code_points(text))
    return text, codes, kinds, _VALUES.take(codes)


def code_points(text: str) -> NDArray[np.intp]:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32).astype(np.intp)


def _kinds(codes: NDArray[np.intp]) -> NDArray[np.uint8]:
    kinds = _KINDS.take(codes)
    if UNSEEN not in kinds.tobytes():
        return kinds
    for code in np.unique(codes[kinds == UNSEEN]).tolist():
        _VALUES[code] = xxhash.xxh32_intdigest(_folded(chr(code)).encode()) | 1
        _KINDS[code] = _kind(chr(code))
    return _KINDS.take(codes)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character == "\f":
        return BREAK
    if character.isspace():
        return SPACE
    if _SILENT.match(character):
        return IRREGULAR
    if category[0] not in "LM" and category != "Nd":
        return PUNCTUATION
    if unicodedata.normalize("NFKC", character) != character:
        return IRREGULAR
    if category == "Nd":
        return DIGIT
    if unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS):
        return UNSPACED
    return UPPER if category in ("Lu", "Lt") else LOWER


def _folded(character: str) -> str:
    lower = base_letter(character.casefold()[0])
    # Russian and Arabic writers commonly leave out these marks.
    return {"ё": "е", "أ": "ا", "إ": "ا", "آ": "ا"}.get(lower, lower)
