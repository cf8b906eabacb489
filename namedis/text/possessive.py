"""Regular expressions whose possessive groups work on every Python 3.11.

Before 3.11.5, which Debian 12 does not have, a possessive group keeps the characters that its
failed last attempt had read. A last alternative that matches nothing puts the position back.
"""

import re
from typing import AnyStr

_GROUP_END = r"(?<!\\)(?=\)(?:[*+?]|\{[\d,]+\})\+)"


def compile_possessive(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """As `re.compile`.

    >>> compile_possessive(r"a(?:\\.b++)*+").match("a.b.").group()
    'a.b'
    """
    if isinstance(pattern, bytes):
        return re.compile(re.sub(_GROUP_END.encode(), b"|(?!)", pattern), flags)
    return re.compile(re.sub(_GROUP_END, "|(?!)", pattern), flags)
