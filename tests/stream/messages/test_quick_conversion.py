"""What may be converted on the worker's loop, and what goes to another thread."""

from types import SimpleNamespace

import orjson
import pytest

from namedis.names.watchlist import Watchlist
from stream.messages.converting import Converter
from stream.store.keys import Keys

NAMES = [f"ilse {a}or{b}ani" for a in "bdfgk" for b in "lmnpt"]


class Watched(Watchlist):
    def exist(self):
        return True


@pytest.mark.parametrize(("count", "is_quick"), [(2, True), (25, False)])
def test_an_article_about_many_watched_names_does_not_hold_the_loop(count, is_quick):
    text = " ".join(f"{name.title()} spoke at the glacier meeting." for name in NAMES[:count])
    value = orjson.dumps({"id": "minutes", "text": text})
    record = SimpleNamespace(topic="t", partition=0, offset=0, timestamp=0, value=value, headers=[])
    converter = Converter(Keys("p", 1), 1 << 20, watched=Watched(NAMES))

    forward = converter.convert(record)

    assert all(name.encode() in forward[1][1] for name in NAMES[:count])
    assert converter.convert_if_quick(record, lambda: True) == (forward if is_quick else None)
