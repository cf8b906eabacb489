"""Make text fit for UTF-8."""

import re

_SURROGATE = re.compile("[\ud800-\udfff]")


def well_formed(text: str) -> str:
    """Replace each lone surrogate, which is what remains of a character that was cut in two."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
