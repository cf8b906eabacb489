"""Web addresses: which URLs are spellings of one address, and whose site it is."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from urllib.parse import unquote

from publicsuffixlist import PublicSuffixList

_URL = re.compile(
    r"(?:https?://web\.archive\.org/web/\w+/)?(?:https?:)?//(?:[^/?#@]*@)?"
    r"(?:(?:www\d*|m|mobile|amp)\.)?([^/?#:\s]++)(?::(?:80|443)\b)?([^?#]*+)\??([^#]*+)(#[!/].*)?",
    re.IGNORECASE,
)
_SAME_PATH = re.compile(
    r"(?:;jsessionid=[^/]*|/(?:index|default)\.\w{3,4}|/amp/?|/)$", re.IGNORECASE
)
_TRACKING = re.compile(
    r"(?:utm_\w*|mc_[ce]id|_ga|_gl|_hs\w+|hsa_\w+|pk_\w+|mtm_\w+|at_\w+|ns_\w+|\w*clid|[gw]braid"
    r"|igshid|mkt_tok|ref|ref_src|referrer|cmpid|ncid|ocid|smid|xtor|wt\.\w+|spm|trk"
    r"|phpsessid|jsessionid|sessionid|amp|outputtype|print)(?:=|$)",
    re.IGNORECASE,
)
_BARE_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}(?::\d+)?(?:[/?#]|$)")
_AS_SERVED = re.compile(
    r"(?:[a-z][a-z0-9+.-]*:)?//(?:[^/?#@]*@)?(?:www\d*\.)?([^/?#:\s]{1,253})(.{0,200})"
)


def canonical_url(url: str) -> str:
    """The one form of all the spellings of an address. It is a key, not a link to follow.

    Scheme, "www.", the host's case, percent-encoding, tracking parameters, the order of the query
    and the fragment do not count. Text that is no web address is only stripped of spaces.
    The service stores hashes of this form, so a change to it needs a migration.

    >>> canonical_url("https://WWW.xn--zrich-kva.example/caf%C3%A9/?utm_source=rss#top")
    'zürich.example/café'
    >>> canonical_url("zürich.example/café"), canonical_url("urn:isbn:0451450523")
    ('zürich.example/café', 'urn:isbn:0451450523')
    """
    url = url.strip()
    return "".join(plain_address(f"//{url}" if _BARE_HOST.match(url[:300]) else url)) or url


@lru_cache(maxsize=4)
def plain_address(url: str) -> tuple[str, str]:
    """A web address's host, and its path and query, without what does not choose the page.

    >>> plain_address("https://www.Example.org/staff/index.html?utm_source=mail&id=7#top")
    ('example.org', '/staff?id=7')
    """
    if not (parts := _URL.match(url[:2048])):
        return "", ""
    host, path, query, route = parts.groups("")
    pairs = (unquote(pair.removeprefix("amp;")) for pair in query.split("&"))
    kept = sorted(pair for pair in pairs if pair and not _TRACKING.match(pair))
    rest = _SAME_PATH.sub("", unquote(path)) + (f"?{'&'.join(kept)}" if kept else "")
    host = host.lower().rstrip(".")
    if "xn--" in host:
        with suppress(UnicodeError):
            host = host.encode().decode("idna")
    return host, rest + unquote(route)


@lru_cache(maxsize=4)
def host_and_path(url: str) -> tuple[str, str]:
    """A URL's host without "www.", and the start of its path, in lower case, to read as words."""
    parts = _AS_SERVED.match(url.lower())
    return (parts[1], unquote(parts[2])) if parts else ("", "")


@lru_cache(maxsize=4096)
def site_of(host: str) -> str:
    """The domain that a host's owner registered, by the Public Suffix List.

    >>> site_of("news.example.co.uk"), site_of("heute.zdf.de"), site_of("ilka.github.io")
    ('example.co.uk', 'zdf.de', 'ilka.github.io')
    """
    if host.rpartition(".")[2].isdecimal():
        return host
    return str(_suffixes().privatesuffix(host) or host)


@cache
def _suffixes() -> PublicSuffixList:
    return PublicSuffixList()
