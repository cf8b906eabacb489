"""The normal form of a name. It keys everything that is stored, so a change needs a migration."""

import hashlib
import re
import unicodedata

from namedis.errors import Rejected
from namedis.names.words import PARTICLES, SUFFIXES, SUFFIXES_LIKE_INITIALS, SUFFIXES_LIKE_NAMES
from namedis.text.folding import base_letter, nfkc
from namedis.text.surrogates import well_formed

MAX_NAME_CHARACTERS = 200

_QUOTES = "\"'“”„‟‚«»‹›「」『』"
_LOOKALIKES = str.maketrans(
    dict.fromkeys("`‘’‛ʼʻʽʹʾʿ′ꞌ׳", "'")
    | dict.fromkeys("‐‒–—―−⁃־֊", "-")
    | {"æ": "ae", "œ": "oe", "þ": "th", "ð": "d"}
)
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u180b-\u180d\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
"""Characters that show nothing, besides Unicode's control and format characters."""
_LONE_ACUTE = re.compile(f"(?:^| |(?<=[,{_QUOTES}]))\u0301+")
"""What NFKC makes of an acute accent that was typed for an apostrophe."""
_CJK = "[\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af]"
_SPACE_IN_CJK = re.compile(f"(?<={_CJK}) (?={_CJK})")
_DOTTED_INITIALS = re.compile(r"(?:\w\. ?)+\w?")
_NO_VOWEL = re.compile(r"[bcdfghj-np-tv-xz]{3,6}(?:-[a-z]{1,3})?")
"""No given name looks like this, so after a full name it is a credential that is not listed."""
_ALWAYS_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd", "md", "esq"})
"""These are a suffix however they are dotted, and were the only ones in version 1.0."""


def normalise_name(name: str) -> str:
    """The form under which a name is stored and published.

    NFKC, case folded, spaces collapsed, outer quotes and invisible characters dropped, one kind of
    apostrophe and hyphen, "Surname, Given" turned round, accents dropped from Latin letters only,
    and no space inside a Chinese, Japanese or Korean name.

    >>> normalise_name('"Novák,  María"')
    'maria novak'
    >>> normalise_name("Maria Novak, RN")
    'maria novak, rn'
    >>> normalise_name("Андрей Йорданов")
    'андрей йорданов'
    """
    plain = name.isascii() and name.isprintable()
    folded = name.lower().replace("`", "'") if plain else _folded(name)
    normal = _unquoted(_turned(_unquoted(" ".join(folded.split()))))
    return normal if plain else _SPACE_IN_CJK.sub("", normal)


def checked_name(name: str) -> str:
    """The normal form of a name that is fit for use."""
    if len(name) > MAX_NAME_CHARACTERS:
        raise Rejected("name_too_long", f"The name is over {MAX_NAME_CHARACTERS} characters.")
    normal = normalise_name(name)
    if not normal:
        raise Rejected("missing_name", "The name is missing or empty.")
    if len(normal) > MAX_NAME_CHARACTERS:
        raise Rejected("name_too_long", f"The name is over {MAX_NAME_CHARACTERS} characters.")
    return normal


def migrated_name(stored: str) -> str:
    """Today's normal form of a name that version 1.0 stored.

    That version took most suffixes for given names, and moved them to the front. They go back,
    unless they are also common as given names.

    >>> migrated_name("rn ilka brandvold"), migrated_name("ma ying jeou")
    ('ilka brandvold, rn', 'ma ying jeou')
    """
    name = normalise_name(stored)
    head, *tail = name.split(", ")
    words = head.split()
    for cut in range(len(words) - 1, 0, -1):
        front, rest = " ".join(words[:cut]), " ".join(words[cut:])
        misread = _bare(front) not in _ALWAYS_SUFFIXES | SUFFIXES_LIKE_NAMES
        if misread and _ends_name(front, rest):
            return ", ".join([rest, front, *tail])
    for place, word in enumerate(words[1:-1], 1):
        if _is_plain_suffix(word) and not is_suffix(words[-1]):
            return ", ".join([" ".join(words[:place] + words[place + 1 :]), word, *tail])
    return name or stored


def is_suffix(text: str) -> bool:
    """Whether normalised text is only suffixes and credentials: "jr.", "ph. d.", "rn bsn"."""
    words = text.replace("/", " ").split()
    if len(words) > 1:
        return _bare(text) in SUFFIXES or all(map(is_suffix, words))
    return _bare(text) in SUFFIXES or bool(_NO_VOWEL.fullmatch(text))


def _folded(name: str) -> str:
    visible = "".join(
        character
        for character in _BLANK.sub("", well_formed(name))
        if character.isspace() or unicodedata.category(character) not in ("Cc", "Cf")
    )
    folded = nfkc(visible).casefold()
    kept = []
    latin = False
    for character in unicodedata.normalize("NFKD", folded):
        if not unicodedata.combining(character):
            latin = unicodedata.name(character, "").startswith("LATIN")
        elif latin:
            continue
        kept.append(base_letter(character))
    composed = unicodedata.normalize("NFC", "".join(kept)).translate(_LOOKALIKES)
    return _LONE_ACUTE.sub("'", composed)


def _unquoted(name: str) -> str:
    """Drop quotes that enclose the name, but not those of a nickname at one end."""
    while len(name) > 1 and name[0] in _QUOTES and name[-1] in _QUOTES:
        name = name[1:-1].strip()
    return name


def _turned(name: str) -> str:
    surname, *rest = (part.strip() for part in name.split(","))
    if not rest or not surname or not rest[0] or _ends_name(rest[0], surname):
        return name
    given, *suffixes = rest
    if not all(map(is_suffix, suffixes)):
        return name
    before, _, last = given.rpartition(" ")
    if before and _is_plain_suffix(last):
        given, suffixes = before, [last, *suffixes]
    return ", ".join([f"{given} {surname}", *suffixes])


def _ends_name(text: str, before: str) -> bool:
    """Whether what follows a comma is a suffix. After a lone surname it may be a given name."""
    if not is_suffix(text):
        return False
    if _bare(text) in _ALWAYS_SUFFIXES or sum(w not in PARTICLES for w in before.split()) > 1:
        return True
    return _is_plain_suffix(text)


def _is_plain_suffix(text: str) -> bool:
    """Whether this is a suffix that cannot be read as initials or as a given name."""
    bare = _bare(text)
    doubtful = bare in SUFFIXES_LIKE_INITIALS or bare in SUFFIXES_LIKE_NAMES
    doubtful |= bare not in SUFFIXES and bool(_NO_VOWEL.fullmatch(text))
    return is_suffix(text) and not doubtful and not _DOTTED_INITIALS.fullmatch(text)


def _bare(text: str) -> str:
    return text.replace(".", "").replace(" ", "")


def name_hash(name: str) -> str:
    """What stands for a normalised name once it is forgotten."""
    return hashlib.sha256(name.encode()).hexdigest()[:32]
