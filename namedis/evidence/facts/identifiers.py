"""Identifiers in one normal form, however they are written."""

import re
from hashlib import blake2b
from urllib.parse import unquote

from namedis.claims import EMAIL, IDENTIFIER, TELEPHONE, Claim

ORCID = "https://orcid.org/"
WIKIDATA = "https://www.wikidata.org/wiki/"
REGISTERS = {ORCID: "ORCIDs", WIKIDATA: "Wikidata ids"}
"""Registers that give a person just one identifier, so that two of them mean two people."""

MAX_URL = 200
_ORCID = re.compile(r"(?i)(?:.*orcid\W*(?:org/)?)?((?:\d{4}-){3}\d{3}[\dX])/?(?:[?#].*)?")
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


def identifier(text: str) -> Claim | None:
    """An address, a number or a register's id, however it is written.

    >>> identifier("http://orcid.org/0000-0002-1825-0097/").value
    'https://orcid.org/0000-0002-1825-0097'
    >>> identifier("mailto:Ilka@Verna.example") == identifier("ilka@verna.example")
    True
    """
    if len(text := unquote(text.strip())) > MAX_URL:
        return None
    if found := _ORCID.fullmatch(text):
        return Claim(IDENTIFIER, ORCID + found[1].upper())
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
        return Claim(IDENTIFIER, url.lower() if not query and PROFILE.fullmatch(url) else url)
    return None


def register(value: str) -> str:
    """The key in `REGISTERS` of an identifier, or ""."""
    return next((prefix for prefix in REGISTERS if value.startswith(prefix)), "")


def _hashed(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
