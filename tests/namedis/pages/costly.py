"""Pages within the size limit that are made to be slow: `python -m tests.namedis.pages.costly`."""

import random
import time
from contextlib import suppress

from namedis import Disambiguator, Document, Rejected
from namedis.evidence.analysis import Analysis
from namedis.names.watchlist import Watchlist

SIZE = 8_000_000
LD = '<script type="application/ld+json">'
PERSON = '<p itemscope itemtype="schema.org/Person">'
REPEATED = [
    *("<div>", "<a ", "<a x='", '<a x="', "<>", "<", ">", "<title>", "<!--", "<script>", "<b>a"),
    *("<nav>a</nav>", '<div class="ad nav menu side">twelve bytes</div>', "<h1>a</h1>", "<p>a"),
    *("<a href=http://a.test/>x</a>", "<a rel=me href=a>", "<meta name=date content=1>", "a</b>B"),
    *(f"{LD}[{'[],' * 999}1]</script>", f"{LD}{'[' * 9999}</script>", "<script></script>"),
    *(PERSON + "<b itemprop=a itemscope>" * 50 + "</b>" * 50 + "</p>", "schema.org/Person "),
    *(
        "&",
        "&a",
        "&#1",
        "&amp;",
        "a\u0301\u0323",
        "\u0301\u0323",
        "ﷺ",
        "ß",
        "a ",
        "Ana Ruiz ",
        "\n",
    ),
    *(
        "Ruiz, ",
        "Ana Ruiz, born 1971, is a ",
        "李明",
        "We use cookies. ",
        "cookie\n\n",
        "a | ",
        "“",
    ),
    *("password ", "'a ", "Aaaaaaaaaaaaaaa", ". ", "<a>home</a><p>", "Ana Ruiz a@b.test "),
]


def costly_pages():
    for unit in REPEATED:
        body = "Ana Ruiz " + unit * (SIZE // len(unit.encode()))
        yield f"html {unit[:30]!r}", {"html": body}
        if "<" not in unit:
            yield (
                f"text {unit[:30]!r}",
                {"text": body, "title": body[:9999], "snippet": body[:9999]},
            )
    high = bytes([*range(0xC0, 0x100), 32, 32, 32, 32]) * 4
    yield "no known encoding", {"html": random.Random(0).randbytes(6 << 20).translate(high[:256])}
    chance = random.Random(0)
    stems = ("".join(chance.choices("абвгдеиклмнопрст", k=6)).title() for _ in range(90_000))
    yield "Russian names", {"text": " ".join(f"у Ивана {stem}ова и" for stem in stems)}
    yield "every character", {"text": "Ana Ruiz " + "".join(map(chr, range(0xE000, 0x110000)))}


def cpu_seconds(work, document):
    started = time.process_time()
    with suppress(Rejected):
        work(document)
    return time.process_time() - started


def main():
    people, watchlist, costs = Disambiguator(), Watchlist(["ana ruiz", "李明"]), []
    people.add(Document("Ana Ruiz", id="0", text="Ana Ruiz loads the word lists."))
    for label, fields in costly_pages():
        document = Document("Ana Ruiz", id="1", **fields)
        search = cpu_seconds(lambda one: watchlist.mentioned(Analysis(one).layout), document)
        costs.append((cpu_seconds(people.add, document), search, label))
    print(
        f"The costliest of {len(costs)} pages. CPU seconds to add one, and to search it for names:"
    )
    for add, search, label in sorted(costs, key=lambda cost: -max(cost[:2]))[:25]:
        print(f"{add:6.2f} {search:6.2f}  {label}")


if __name__ == "__main__":
    main()
