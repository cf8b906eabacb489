"""Measure the finder of people: `python -m benchmarks.people LABELS`, after `teacher.py`.

Each story of the Slavic news is scored with weights fitted without it, and without one section of
the BBC's news, which is scored against the teacher.
"""

import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from benchmarks.people.corpora import Article, english, rows, slavic, word_spans
from benchmarks.people.fit import examples, fit_spans
from namedis.names.normal import normalise_name
from namedis.names.people import NamedPerson, gather_people
from namedis.names.recogniser import Tables, find_runs, recognise, shipped_tables, widened
from namedis.pages.layout import Layout


def left_out(articles: list[Article]) -> Iterator[tuple[Article, Layout, tuple[NamedPerson, ...]]]:
    """Each article with its people, as weights that never saw its topic find them."""
    words = shipped_tables().words
    everything = examples(articles, words)
    stories = sorted({one.topic for one in articles if one.language != "en"})
    sections = sorted({one.topic for one in articles if one.language == "en"})
    for topics in zip_longest(stories, sections):
        spans = fit_spans([one for one in everything if one.topic not in topics])
        for article in (one for one in articles if one.topic in topics):
            layout = article.layout()
            found = recognise(layout, find_runs(layout), Tables(words, widened(spans)))
            yield article, layout, gather_people(layout, found)


def tally(article: Article, layout: Layout, people: tuple[NamedPerson, ...]) -> Counter:
    """A row is right if its mention overlaps a labelled one. So a labelled person is recalled."""
    labelled = word_spans(article, layout)
    owners = {place: person for first, end, person in labelled for place in range(first, end)}
    full = {
        one.person
        for one in article.mentions
        if one.person and len(article.text[one.start : one.end].split()) > 1
    }
    found = {owners.get(at) for one in people for span in one.spans for at in range(*span)}
    return Counter(
        rows=len(people),
        right=sum(any(place in owners for place in range(*one.spans[0])) for one in people),
        full=len(full),
        recalled=len(full & found),
    )


def accuracy(articles: list[Article]) -> Iterator[str]:
    totals, names = defaultdict[str, Counter](Counter), defaultdict[tuple, list](list)
    for article, layout, people in left_out(articles):
        counts = tally(article, layout, people)
        totals[article.language] += counts
        if article.language != "en":
            totals["Slavic"] += counts
            owners = {end: person for _, end, person in word_spans(article, layout)}
            for one in people:
                if person := owners.get(one.spans[0][1]):
                    names[article.language, person].append((one.mention, one.name))
    yield "| News | People | Precision | Recall |\n|---|---|---|---|"
    for label, counts in sorted(totals.items()):
        precision, recall = counts["right"] / counts["rows"], counts["recalled"] / counts["full"]
        yield f"| {label} | {counts['full']:,} | {precision:.3f} | {recall:.3f} |"
    for column, label in enumerate(("first mention", "base form")):
        forms = [Counter(normalise_name(row[column]) for row in one) for one in names.values()]
        forms = [one for one in forms if one.total() > 1]
        share = sum(max(one.values()) for one in forms) / sum(one.total() for one in forms)
        yield f"Rows whose {label} is their person's commonest in the language: {share:.3f}"


def speed(articles: list[Article]) -> float:
    """Milliseconds of CPU for 500 words that are already tokenised."""
    seconds = words = 0.0
    for number, layout in enumerate(map(Article.layout, articles[::7] + articles[1::7])):
        started = time.process_time()
        gather_people(layout, recognise(layout, find_runs(layout)))
        # The first half loads the dictionaries.
        if number > len(articles) // 7:
            seconds, words = seconds + time.process_time() - started, words + layout.words
    return 500_000 * seconds / words


def main(folder: Path, labels: Path) -> None:
    news, taught = slavic(folder), english(folder, labels)
    print(*accuracy(news + taught), sep="\n")
    words = sum(article.layout().words for article in taught)
    teacher = 500_000 * sum(row["seconds"] for row in rows(labels)) / words
    print(f"For 500 words: Slavic {speed(news):.2f} ms, English {speed(taught):.2f} ms,", end=" ")
    print(f"the teacher {teacher:.0f} ms")


if __name__ == "__main__":
    main(Path(os.environ["NAMEDIS_CORPORA"]), Path(sys.argv[1]))
