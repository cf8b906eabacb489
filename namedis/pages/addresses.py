"""Which URLs are spellings of one address."""

import re
from urllib.parse import unquote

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


def plain_address(url: str) -> tuple[str, str]:
    """A web address's host, and its path and query, without what does not choose the page.

    >>> plain_address("https://www.Example.org/staff/index.html?utm_source=mail&id=7#top")
    ('example.org', '/staff?id=7')
    """
    if not (parts := _URL.match(url[:2048])):
        return "", ""
    host, path, query, route = parts.groups("")
    kept = sorted(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    rest = _SAME_PATH.sub("", path) + (f"?{'&'.join(kept)}" if kept else "") + route
    return host.lower(), unquote(rest)


def site_of(host: str) -> str:
    """Roughly the domain that a host's owner registered.

    >>> site_of("news.example.org"), site_of("news.example.co.uk")
    ('example.org', 'example.co.uk')
    """
    labels = host.split(".")
    under_country = len(labels) > 2 and len(labels[-1]) == 2 and len(labels[-2]) <= 3
    return ".".join(labels[-3 if under_country else -2 :])
