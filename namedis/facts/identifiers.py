"""Identifiers in one normal form, and which of them are a person's own."""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from urllib.parse import unquote

from namedis.facts.record import EMAIL, IDENTIFIER, TELEPHONE, Claim
from namedis.names.normal import normalise_name
from namedis.pages.page import Hyperlink

ORCID = "https://orcid.org/"
WIKIDATA = "https://www.wikidata.org/wiki/"
REGISTERS = {ORCID: "ORCIDs", WIKIDATA: "Wikidata ids"}
"""Registers that give a person just one identifier, so that two of them mean two people."""

_MAX_URL = 200
_ORCID = re.compile(r"(?i)(?:.*orcid\W*(?:org/)?)?((?:\d{4}-){3}\d{3}[\dX])/?(?:[?#].*)?")
_WIKIDATA = re.compile(r"(?i)(?:.*wikidata\.org/(?:wiki|entity)/)?(Q\d+)/?")
_EMAIL = re.compile(r"(?i)(?:mailto:)?([^\s@/:]+@[^\s@/?]+\.\w+)(?:\?.*)?")
_TELEPHONE = re.compile(r"(?i)(?:tel:)?\+?[\d\s().-]{7,24}")
_URL = re.compile(r"(?i)(?:https?://)?(?:www\.|m\.)?([\w-]+(?:\.[\w-]+)+)(/[^?#\s]*)?(\?[^#\s]*)?")
_ACCOUNT_IN_QUERY = re.compile(r"[?&]((?:user|id|authorId)=[\w-]+)")
_PROFILE = re.compile(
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
    if len(text := unquote(text.strip())) > _MAX_URL:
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
    if found := _URL.match(text):
        host = found[1].lower()
        account = _ACCOUNT_IN_QUERY.search(found[3] or "")
        query = f"?{account[1]}" if account else found[3] or ""
        path = (found[2] or "").rstrip("/")
        url = f"https://{'x.com' if host == 'twitter.com' else host}{path}{query}"
        return Claim(IDENTIFIER, url.lower() if not query and _PROFILE.fullmatch(url) else url)
    return None


def register(value: str) -> str:
    """The key in `REGISTERS` of an identifier, or ""."""
    return next((prefix for prefix in REGISTERS if value.startswith(prefix)), "")


def is_own_mailbox(address: str, name: Sequence[str]) -> bool:
    """Whether the part before the @ is made from the words of the name.

    >>> [is_own_mailbox(f"{box}@a.example", ["ilka", "brandvold"]) for box in ("ibrand", "jo")]
    [True, False]
    """
    box = re.sub(r"[\W\d_]", "", address.lower().removeprefix("mailto:").partition("@")[0])
    given, surname = name[0], name[-1]
    if surname in box:
        rest = box.replace(surname, "")
        return not rest or rest[0] == given[0]
    initials = len(box) in (2, 3) and box[0] + box[-1] == given[0] + surname[0]
    return initials or box in (given, given + surname[0]) or box.startswith(given[0] + surname[:4])


def own_site(url: str, name: Sequence[str]) -> Iterator[Claim]:
    """The site of a URL, if its host is called after the person."""
    found = _URL.match(url[:_MAX_URL])
    host = found[1].lower() if found else ""
    if name[-1] in host and len(name) > 1:
        label = host.partition(".")[0].replace("-", "")
        if re.fullmatch(f"(?:dr)?{re.escape(name[0])}.?{re.escape(name[-1])}", label):
            yield Claim(IDENTIFIER, f"https://{host}", 8)


def linked(links: Sequence[Hyperlink], name: Sequence[str], own_page: bool) -> Iterator[Claim]:
    """The identifiers among a page's links that are this person's, not the site's or another's."""
    for link in links:
        url = link.url[:_MAX_URL].lower()
        me = own_page and "me" in link.rel.split()
        spelt = name[-1] in url
        titled = name[-1] in link.text.lower() and normalise_name(link.text).split() == list(name)
        if url.startswith("mailto:"):
            mine = titled or is_own_mailbox(url, name)
            if mine and (claim := identifier(link.url)):
                yield claim._replace(weight=8)
        elif me or spelt or titled or (own_page and "orcid.org/" in url):
            claim = identifier(link.url)
            if not claim or claim.kind != IDENTIFIER:
                continue
            called = spelt and name[0] in url
            profile = _PROFILE.fullmatch(claim.value) and (titled or called)
            if register(claim.value) or profile or (me and spelt):
                yield claim._replace(weight=9 if me else 8)
            elif own_page or titled:
                yield from own_site(url, name)


def _hashed(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
