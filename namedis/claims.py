"""A claim: one thing that a source says about a person.

Prose, structured data, a document's `facts` and a watch all give claims. Their values are:

| Kind | Value |
|---|---|
| `born`, `died` | A date or a span (see `dates`). Several of one source mean "one of these". |
| `country` | An ISO 3166 code of two letters. |
| `identifier` | The normal form that `identifier` gives. |
| `email`, `telephone` | A hash. |
| The others | The words of the source. |
"""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import unquote

import msgspec
import orjson
from stdnum.iso7064 import mod_11_2

from namedis import fields
from namedis.dates import possible_dates, years
from namedis.places import country_code
from namedis.text.folding import well_formed

OCCUPATION, AFFILIATION, PLACE = "occupation", "affiliation", "place"
BORN, DIED, NAME, IDENTIFIER = "born", "died", "name", "identifier"
COUNTRY, ASSOCIATE, TOPIC = "country", "associate", "topic"
EMAIL, TELEPHONE = "email", "telephone"
"""Kinds whose values are hashes. They are evidence, and are never published."""
ACTIVE = "active"
"""A year in which the person did something that only the living do."""
OTHERS = "others"
"""Somebody else's job in a sentence about the person, as written: "nurse at Rivermead Hospital"."""
KINDS = (
    *(OCCUPATION, AFFILIATION, PLACE, BORN, DIED, NAME, IDENTIFIER),
    *(EMAIL, TELEPHONE, ACTIVE, COUNTRY, ASSOCIATE, TOPIC, OTHERS),
)
"""A kind is stored as its place here, so new kinds go at the end."""
PUBLISHED = tuple(kind for kind in KINDS if kind not in (EMAIL, TELEPHONE, ACTIVE, OTHERS))
"""The kinds of fact that a profile shows, which are also the keys of a `facts` mapping."""

CERTAIN = 10
"""The weight of a claim that is given as a field or in structured data."""
MIN_WEIGHT = 5
"""The least summed weight of a value that is shown. Chosen by benchmarks/accuracy/facts.py."""
MAX_VALUES, MAX_VALUE_LENGTH = 100, 200
"""The most values that one key of `facts` may hold, and the most characters of each."""

_MAX_CELL = MAX_VALUES * MAX_VALUE_LENGTH
_CODES = {kind: code for code, kind in enumerate(KINDS)}
_DECODER = msgspec.msgpack.Decoder(list[tuple[int, str, int]])
_SEPARATOR = re.compile(r"[;|\n]")
_CODE = re.compile(r"(?i)(?=.*[1-9])(?!.*(?:orcid|isni|://))[\w:./ -]{4,}")
"""An id of the sender's own, or of a register that has no normal form here: "scopus:7004212771"."""

ORCID = "https://orcid.org/"
WIKIDATA = "https://www.wikidata.org/wiki/"
REGISTERS = {ORCID: "ORCIDs", WIKIDATA: "Wikidata ids"}
"""Registers that give a person just one identifier, so that two of them mean two people."""

MAX_URL = 200
_ISNI = "https://isni.org/isni/"
_CHECKED = re.compile(
    r"(?i)(?:.*(orcid|isni)\W*(?:org/(?:isni/)?)?)?((?:\d{4}[- ]?){3}\d{3}[\dX])/?(?:[?#].*)?"
)
"""An ORCID or an ISNI, which share one form and one check digit."""
_NOBODYS = re.compile(
    r"(?i)[?&](?:q|s|query|search\w*|keywords?|term|name|first_?name|last_?name)="
    r"|/(?:search|results|find|tags?|topics?|dir|directory|intent|sharer?|hashtag)(?:[/?.]|$)"
    r"|disambiguation|facebook\.com/public/|orcid\.org|isni\.org"
    r"|//(?:\w+\.)?(?:linkedin|facebook|instagram|x|github|youtube|wikipedia)\.\w+$"
)
"""A search, a list of namesakes, or a whole site of profiles."""
_WIKIDATA = re.compile(r"(?i)(?:.*wikidata\.org/(?:wiki|entity)/)?(Q\d+)/?")
_EMAIL = re.compile(r"(?i)(?:mailto:)?([^\s@/:]+@[^\s@/?]+\.\w+)(?:\?.*)?")
_TELEPHONE = re.compile(r"(?i)(?:tel:)?\+?[\d\s().-]{7,24}")
URL = re.compile(r"(?i)(?:https?://)?(?:www\.|m\.)?([\w-]+(?:\.[\w-]+)+)(/[^?#\s]*)?(\?[^#\s]*)?")
_ACCOUNT_IN_QUERY = re.compile(r"[?&]((?:user|id|authorId)=[\w-]+)")
PROFILE = re.compile(
    r"https://(?:(?:\w+\.)?linkedin\.com/in/|(?:x|github|gitlab|instagram|facebook)\.com/"
    r"|bsky\.app/profile/|researchgate\.net/profile/|scholar\.google\.[\w.]+/citations\?"
    r"|imdb\.com/name/|viaf\.org/viaf/|isni\.org/isni/|[\w.-]+/@)[^/]+"
)
_OFFICES = re.compile(
    r"(?:info|contact|kontakt|office|admin|mail|hello|support|help|sales|press|media|news|newsroom"
    r"|editors?|editorial|redaktion|webmaster|enquiries|inquiries|reception|secretary|team|jobs"
    r"|service|booking|tips|letters|no-?reply)@"
)


class Claim(NamedTuple):
    """One typed value. `weight` is about how many times in ten such a claim is right."""

    kind: str
    value: str
    weight: int = CERTAIN


class GivenFacts(NamedTuple):
    """What `read_facts` makes of a `facts` mapping."""

    claims: tuple[Claim, ...]
    usable: dict[str, tuple[str, ...]]
    """The values that gave claims, to store or send on. Read again, they give the same claims."""
    unusable: tuple[str, ...]
    """The fields of which a value was left out: "facts.born", "facts.other" for any unknown key,
    or "facts" if it is no mapping. They are few, so they can name counters."""


def read_facts(facts: object, day_first: bool | None = None) -> GivenFacts:
    """The claims of a `facts` mapping, whose values are texts or lists. It never raises.

    `day_first` is the order of day and month in dates such as 05/06/1980, if it is known.

    >>> given = read_facts({"country": "Slovenia", "born": ["circa 1971", "soon"], "shoe": 38})
    >>> [claim[:2] for claim in given.claims], given.unusable
    ([('country', 'SI'), ('born', '1968/1974')], ('facts.born', 'facts.other'))
    """
    if fields.is_absent(facts):
        return GivenFacts((), {}, ())
    if not isinstance(facts := _from_cell(facts), Mapping):
        return GivenFacts((), {}, ("facts",))
    found: dict[str, dict[Claim, str]] = {}
    unusable = []
    for key, given in facts.items():
        kind = str(key).strip().lower()
        for value in _listed(kind, given)[: 2 * MAX_VALUES]:
            read = _read(kind, value, day_first) if kind in PUBLISHED else {}
            if read and len(found.setdefault(kind, {})) + len(read) <= MAX_VALUES:
                found[kind] |= read
            else:
                unusable.append(f"facts.{kind if kind in PUBLISHED else 'other'}")
    claims = tuple(claim for read in found.values() for claim in read)
    usable = {kind: tuple(read.values()) for kind, read in found.items() if read}
    return GivenFacts(claims, usable, tuple(dict.fromkeys(unusable)))


def pack_claims(claims: Iterable[Claim]) -> bytes:
    """The form of `Features.packed_facts`. No claims take no bytes."""
    rows = [(_CODES[kind], value, weight) for kind, value, weight in claims]
    return msgspec.msgpack.encode(rows) if rows else b""


@lru_cache(maxsize=256)
def unpack_claims(packed: bytes) -> list[Claim]:
    """The claims, the best of each kind first. Kinds that a later release added are left out.

    The list is shared among callers, who must not change it.
    """
    rows = _DECODER.decode(packed) if packed else ()
    return [Claim(KINDS[code], value, weight) for code, value, weight in rows if code < len(KINDS)]


def identifier(text: str) -> Claim | None:
    """An address, a number or a register's id, however it is written.

    >>> identifier("http://orcid.org/0000-0002-1825-0097/").value
    'https://orcid.org/0000-0002-1825-0097'
    >>> identifier("mailto:Ilka@Verna.example") == identifier("ilka@verna.example")
    True
    """
    if len(text := unquote(text.strip())) > MAX_URL:
        return None
    if found := _CHECKED.fullmatch(text):
        return _orcid_or_isni(found[2].upper(), (found[1] or "").lower())
    if found := _WIKIDATA.fullmatch(text):
        return Claim(IDENTIFIER, WIKIDATA + found[1].upper())
    if found := _EMAIL.fullmatch(text):
        address = found[1].lower()
        return None if _OFFICES.match(address) else Claim(EMAIL, _hashed(address))
    if _TELEPHONE.fullmatch(text):
        # The last nine digits are the same with and without a country's code.
        digits = "".join(filter(str.isdecimal, text))[-9:]
        return Claim(TELEPHONE, _hashed(digits)) if len(digits) >= 7 else None
    if found := URL.match(text):
        host = found[1].lower()
        account = _ACCOUNT_IN_QUERY.search(found[3] or "")
        query = f"?{account[1]}" if account else found[3] or ""
        path = (found[2] or "").rstrip("/")
        url = f"https://{'x.com' if host == 'twitter.com' else host}{path}{query}"
        if _NOBODYS.search(url):
            return None
        return Claim(IDENTIFIER, url.lower() if not query and PROFILE.fullmatch(url) else url)
    return None


def register(value: str) -> str:
    """The key in `REGISTERS` of an identifier, or ""."""
    return next((prefix for prefix in REGISTERS if value.startswith(prefix)), "")


def _orcid_or_isni(written: str, label: str) -> Claim | None:
    """A mistyped one would part a person's pages, and a row of zeros would join strangers'."""
    digits = written.replace("-", "").replace(" ", "")
    if not digits.isascii() or digits.startswith("0" * 12) or not mod_11_2.is_valid(digits):
        return None
    if label == "isni" or (not label and " " in written):
        return Claim(IDENTIFIER, _ISNI + digits)
    return Claim(IDENTIFIER, ORCID + "-".join(digits[at : at + 4] for at in range(0, 16, 4)))


def _hashed(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def _from_cell(value: object) -> object:
    """The array or object that a table's cell holds as JSON, or else the value."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return orjson.loads(value)
        except orjson.JSONDecodeError:
            return value
    return value


def _listed(kind: str, given: object) -> list[object]:
    """A key's values. One text may hold several, as a table's cell does."""
    given = _from_cell(given)
    if isinstance(given, str):
        given = [
            each
            for part in _SEPARATOR.split(given[:_MAX_CELL])
            for each in _parted(kind, part.strip())
        ]
    elif isinstance(given, set | frozenset):
        given = sorted(given, key=str)
    values = given if isinstance(given, list | tuple) else [given]
    # "NA" is a table's empty cell, but among countries it is Namibia.
    return [
        each for each in values if not fields.is_absent(each) or (kind, each) == (COUNTRY, "NA")
    ]


def _parted(kind: str, text: str) -> list[str]:
    """Commas part countries, identifiers and whole names, but not "Vorneth, Ilka"."""
    if kind == ASSOCIATE:
        names = []
        for part in re.split(r",? (?:and|&) ", text):
            listed = [name.strip() for name in part.split(",")]
            names += listed if all(" " in name.rstrip(".") for name in listed) else [part]
        return names
    if kind == IDENTIFIER:
        return text.split(", ")
    return text.split(",") if kind == COUNTRY and not country_code(text[:80]) else [text]


def _read(kind: str, value: object, day_first: bool | None) -> dict[Claim, str]:
    """The claims of one value, each with a text that gives it."""
    if kind in (BORN, DIED):
        dates = possible_dates(value, day_first)
        return {Claim(kind, each): each for each in dates if years(each)[0] <= date.today().year}
    if isinstance(value, float) and value.is_integer() and value < 2**53:
        value = int(value)
    if not isinstance(value, str) and (type(value) is not int or kind != IDENTIFIER):
        return {}
    if len(text := well_formed(" ".join(str(value).split()))) > MAX_VALUE_LENGTH:
        return {}
    if kind == IDENTIFIER:
        checked = _CHECKED.fullmatch(text) and text.startswith("000")
        # Here a plain number is an id, and only one with a country's code is a telephone's.
        claim = None if text[:1].isdecimal() and _TELEPHONE.fullmatch(text) else identifier(text)
        if checked:
            claim = identifier(text)
        elif not claim and _CODE.fullmatch(text):
            claim = Claim(kind, text.lower())
        return {claim: text} if claim else {}
    text = country_code(text) if kind == COUNTRY else text
    return {Claim(kind, text): text} if any(map(str.isalpha, text)) else {}
