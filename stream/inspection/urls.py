"""The ways in which one web address is written. The store knows each URL only as it was sent."""

import re
from contextlib import suppress
from itertools import product
from urllib.parse import quote, unquote

_PARTS = re.compile(r"(?:https?://)?(?:www\.)?([^/?#]*)([^?#]*)(\?[^#]*)?(#.*)?", re.I | re.S)
_RESERVED = "%/?#=&:@!$'()*+,;[]~"


def spellings(url: str) -> list[str]:
    """The URL as given, then with another scheme, `www`, fragment, last slash or encoding.

    >>> "http://www.zürich.example/café/" in spellings("https://xn--zrich-kva.example/caf%C3%A9#top")
    True
    """
    parts = _PARTS.fullmatch(url.strip())
    assert parts, "every part is optional"
    host, path, query, fragment = parts.groups("")
    rests = [
        path.rstrip("/") + slash + query + end for slash in ("", "/") for end in ("", fragment)
    ]
    written = [form for rest in rests for form in (rest, unquote(rest), quote(rest, _RESERVED))]
    forms = product(("https://", "http://", ""), ("", "www."), _hosts(host), written)
    return list(dict.fromkeys([url, *map("".join, forms)]))


def _hosts(host: str) -> list[str]:
    hosts = [host, host.lower()]
    with suppress(UnicodeError):
        encoded = host.lower().encode("idna")
        hosts += [encoded.decode(), encoded.decode("idna")]
    return hosts
