"""The normal form of a name. It keys everything that is stored, so a change needs a migration."""

import hashlib
import re
from functools import lru_cache

from namedis.errors import Rejected
from namedis.names.spelling import QUOTES, folded
from namedis.names.words import (
    PARTICLES,
    SUFFIXES,
    SUFFIXES_LIKE_INITIALS,
    SUFFIXES_LIKE_NAMES,
    TITLES,
    listed,
)

MAX_NAME_CHARACTERS = 200

_CJK = "[\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af]"
_SPACE_IN_CJK = re.compile(f"(?<={_CJK}) (?={_CJK})")
_ERA = r"(?:(?:b|d|fl|ca|c|born|died|active|approximately|circa|geb|gest)\.? ?)"
_YEAR = rf"(?:{_ERA}*(?:\d{{3,4}}(?: or \d{{1,4}})?\??|\d\d?(?:st|nd|rd|th) cent(?:ury|\.)))"
_SPAN = rf"(?:{_YEAR}(?: ?- ?(?:{_YEAR}|\.{{3,4}})?)?|-{_YEAR})"
_YEARS = re.compile(rf"(?:, ?| ?\(|(?<!\S)(?=\d{{4}}-(?:\d{{4}})?(?:\W|$))){_SPAN}\)?\.?(?=,| |$)")
_ROLES = listed("suffixes", "roles")
_OTHER_NAME = tuple(
    f"{word.replace('_', ' ')}{mark} "
    for word in (*listed("titles", "aliases"), "a.k.a", "a. k. a", "nee", "geb")
    for mark in ("", ".", ":")
)
"""After a comma these open an alias, and no given name."""
_FULLER_FORM = re.compile(r"((?:\w+[ -])?(?:\w\.[ -]?)+\w*) ?\(([\w' -]+)\)\.?")
_FULL_STOP = re.compile(r"(?<![\w.])([^\W\d]{3,})\.(?= |,|$)")
_SHORTENED = TITLES | SUFFIXES | listed("titles", "maiden names")
_CLOSE_INITIAL = re.compile(r"(?<!\w)([^\W\d]\.)(?=[^\W\d])")
_DOTTED_INITIALS = re.compile(r"(?:\w\. ?)+\w?")
_NO_VOWEL = re.compile(r"[bcdfghj-np-tv-xz]{3,6}(?:-[a-z]{1,3})?")
"""No given name looks like this, so after a full name it is a credential that is not listed."""
ALWAYS_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv", "phd", "md", "esq"})
"""These are a suffix however they are dotted."""


@lru_cache(maxsize=1024)
def normalise_name(name: str) -> str:
    """The form under which a name is stored and published.

    NFKC, case folded, spaces collapsed, outer quotes and invisible characters dropped, one kind of
    apostrophe and hyphen, "Surname, Given" turned round, accents dropped from Latin letters only,
    no space inside a Chinese, Japanese or Korean name, a space between initials, and none of the
    years and roles of a library heading.

    >>> normalise_name("Vorneth, I.M. (Ilka Maria), 1921-1990, author.")
    'ilka maria vorneth'
    >>> normalise_name('"Novák,  María"')
    'maria novak'
    >>> normalise_name("Maria Novak, RN")
    'maria novak, rn'
    >>> normalise_name("Андрей Йорданов")
    'андрей йорданов'
    """
    normal = folded(name)
    # Dropping one part can lay another bare, as the full stop of "Vorneth, Ilka., author".
    while (plainer := _plainer(normal)) != normal:
        normal = plainer
    return normal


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


def is_suffix(text: str) -> bool:
    """Whether normalised text is only suffixes and credentials: "jr.", "ph. d.", "rn bsn"."""
    words = text.replace("/", " ").split()
    if len(words) > 1:
        return _bare(text) in SUFFIXES or all(map(is_suffix, words))
    return _bare(text) in SUFFIXES or bool(_NO_VOWEL.fullmatch(text))


def _plainer(name: str) -> str:
    name = _unquoted(" ".join(name.split()))
    if name.isascii() and name.replace(" ", "").isalpha():
        return name
    name = _unquoted(_turned(_without_heading(name)))
    name = _FULL_STOP.sub(lambda found: found[0] if found[1] in _SHORTENED else found[1], name)
    head, comma, tail = name.partition(",")
    words = head.split(" ")
    end = len(words) - (len(words) > 2 and is_suffix(words[-1]))
    head = " ".join([_CLOSE_INITIAL.sub(r"\1 ", " ".join(words[:end])), *words[end:]])
    return _SPACE_IN_CJK.sub("", head + comma + tail)


def _without_heading(name: str) -> str:
    """Drop what a library adds to a name: years, roles, and initials that it also spells out."""
    role, stop, rest = name.partition(". ")
    name = rest if stop and _is_role(role) else name
    parts = [part.strip() for part in _YEARS.sub("", name).split(",")]
    kept = [parts[0], *(part for part in parts[1:] if part.strip(" .") and not _is_role(part))]
    if len(kept) > 2 and kept[-1].rstrip(".") in TITLES - SUFFIXES and not is_suffix(kept[1]):
        title = kept.pop()
        kept[1] = f"{title} {kept[1]}"
    if len(kept) > 1 and (fuller := _FULLER_FORM.fullmatch(kept[1])):
        kept[1] = fuller[2] if fuller[1][0] == fuller[2][0] else kept[1]
    return ", ".join(kept) if kept[0] else name


def _is_role(text: str) -> bool:
    return text.rstrip(".").replace(" ", "_") in _ROLES


def _unquoted(name: str) -> str:
    """Drop quotes that enclose the name, but not those of a nickname at one end."""
    while len(name) > 1 and name[0] in QUOTES and name[-1] in QUOTES:
        name = name[1:-1].strip()
    return name


def _turned(name: str) -> str:
    surname, *rest = (part.strip() for part in name.split(","))
    if not rest or not surname or not rest[0] or ends_name(rest[0], surname):
        return name
    given, *suffixes = rest
    if given.startswith(_OTHER_NAME):
        return name
    if not all(map(is_suffix, suffixes)):
        return name
    before, _, last = given.rpartition(" ")
    if before and is_plain_suffix(last):
        given, suffixes = before, [last, *suffixes]
    return ", ".join([f"{given} {surname}", *suffixes])


def ends_name(text: str, before: str) -> bool:
    """Whether what follows a comma is a suffix. After a lone surname it may be a given name."""
    if not is_suffix(text):
        return False
    if _bare(text) in ALWAYS_SUFFIXES or sum(w not in PARTICLES for w in before.split()) > 1:
        return True
    return is_plain_suffix(text)


def is_plain_suffix(text: str) -> bool:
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
