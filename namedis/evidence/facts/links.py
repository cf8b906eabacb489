"""Which of a page's links and e-mail addresses are the person's own.

`name` is the words of the normalised name.
"""

import re
from collections.abc import Iterator, Sequence

from anyascii import anyascii

from namedis.claims import IDENTIFIER, MAX_URL, PROFILE, URL, Claim, identifier, register
from namedis.names.normal import normalise_name
from namedis.pages.page import Hyperlink

_ADDRESSES = 20
_SHORT_SURNAME = 3
"""With an initial, a surname of this length or less spells too many other words."""
_MAILBOX = re.compile(r"(?<![\w.+-])[\w.+-]{1,40}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5}")


def own_identifiers(
    links: Sequence[Hyperlink], url: str, name: Sequence[str], own_page: bool
) -> list[Claim]:
    """`own_page` says that the person speaks in the page, or is its whole subject."""
    sites = list(_own_site(url, name))
    return [*sites, *_linked(links, name, own_page or bool(sites))]


def is_called_after(url: str, name: Sequence[str]) -> bool:
    """Whether a URL spells the name, as a person's own page or handle does.

    >>> urls = ("https://x.com/WeiLi88", "https://a.example/li-wei", "https://linkedin.com/li")
    >>> [is_called_after(url, ["wei", "li"]) for url in urls]
    [True, True, False]
    """
    given, surname = (re.escape(_letters(word)) for word in (name[0], name[-1]))
    if not (given and surname) or _letters(name[-1]) not in _letters(url):
        return False
    initial = given[0] if len(surname) > _SHORT_SURNAME else given
    between = r"(?:[-_.+ ]?[a-z]|[-_.+ ][a-z]+)?[-_.+, ]{0,2}"
    forms = f"(?:dr)?(?:{given}{between}|{initial}[-_.]?){surname}|{surname}[-_.+, ]{{0,2}}{given}"
    forms += f"|{surname}[-_.]?{initial}"
    return bool(re.search(f"(?<![a-z])(?:{forms})(?![a-z])", anyascii(url).lower()))


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, anyascii(text).lower()))


def mailboxes(text: str, name: Sequence[str]) -> Iterator[Claim]:
    """The person's e-mail addresses among the first that a text spells out."""
    place = 0
    for _ in range(_ADDRESSES):
        if (place := text.find("@", place + 1)) < 0:
            return
        start = max(text.rfind(" ", max(place - 40, 0), place), place - 40, 0)
        found = _MAILBOX.search(text, start, place + 100)
        if found and _is_own_mailbox(found[0], name) and (claim := identifier(found[0])):
            yield claim._replace(weight=8)


def _is_own_mailbox(address: str, name: Sequence[str]) -> bool:
    """Whether the part before the @ is made from the words of the name.

    >>> [_is_own_mailbox(f"{box}@a.example", ["ilka", "brandvold"]) for box in ("ibrand", "jo")]
    [True, False]
    """
    box = re.sub(r"[\W\d_]", "", address.lower().removeprefix("mailto:").partition("@")[0])
    given, surname = name[0], name[-1]
    if surname in box:
        rest = box.replace(surname, "")
        return not rest or rest[0] == given[0]
    short = (given[0] + surname[0], given, given + surname[0])
    return box in short or box.startswith(given[0] + surname[:4])


def _own_site(url: str, name: Sequence[str]) -> Iterator[Claim]:
    """The site of a URL, if its host is called after the person."""
    if name[-1] in url.lower() and len(name) > 1 and (found := URL.match(url[:MAX_URL])):
        host = found[1].lower()
        label = host.partition(".")[0].replace("-", "")
        if re.fullmatch(f"(?:dr)?{re.escape(name[0])}.?{re.escape(name[-1])}", label):
            yield Claim(IDENTIFIER, f"https://{host}", 8)


def _linked(links: Sequence[Hyperlink], name: Sequence[str], own_page: bool) -> Iterator[Claim]:
    """The identifiers among a page's links that are this person's, not the site's or another's."""
    for link in links:
        url = link.url[:MAX_URL].lower()
        if not (own_page or name[-1] in url or name[-1] in link.text.lower() or "@" in url):
            continue
        me = own_page and "me" in link.rel.split()
        called = name[-1] in url and is_called_after(url, name)
        titled = name[-1] in link.text.lower() and normalise_name(link.text).split() == list(name)
        if url.startswith("mailto:"):
            mine = titled or _is_own_mailbox(url, name)
            if mine and (claim := identifier(link.url)):
                yield claim._replace(weight=8)
        elif me or called or titled or (own_page and "orcid.org/" in url):
            claim = identifier(link.url)
            if not claim or claim.kind != IDENTIFIER:
                continue
            profile = PROFILE.fullmatch(claim.value) and (titled or called)
            if register(claim.value) or profile or (me and called):
                yield claim._replace(weight=9 if me else 8)
            elif own_page or titled:
                yield from _own_site(url, name)
