"""What may be converted on the worker's loop, and what goes to another thread."""

from types import SimpleNamespace

import orjson
import pytest

from namedis.evidence import analysis
from namedis.pages.reading import read_page
from stream.messages.converting import Converter, advance, finish
from stream.recovery.rebuild.routes import EverWatched
from stream.store.keys import Keys

NAMES = [f"ilse {a}or{b}ani" for a in "bdfgkrst" for b in "lmnpt"]


@pytest.mark.parametrize(("count", "is_quick"), [(2, True), (40, False)])
def test_an_article_about_many_names_leaves_the_loop_and_is_still_read_once(
    count, is_quick, monkeypatch
):
    readings = []
    monkeypatch.setattr(analysis, "read_page", lambda it: readings.append(it) or read_page(it))
    text = " ".join(f"{name.title()} spoke at the glacier meeting." for name in NAMES[:count])
    value = orjson.dumps({"id": "minutes", "text": text})
    record = SimpleNamespace(topic="t", partition=0, offset=0, timestamp=0, value=value, headers=[])
    audience = EverWatched(frozenset(NAMES), discover=False)
    steps = Converter(Keys("p", 1), 1 << 20, None, audience).steps(record)

    quick = advance(steps)

    assert bool(quick) == is_quick
    assert set((quick or finish(steps)).names) >= set(NAMES[:count])
    assert len(readings) == 1
