"""Popescu's Tables 3 to 5 in the paper's own setting: every name that a news archive mentions."""

from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.papers.report import Report
from benchmarks.people.corpora import rows
from namedis import Document
from namedis.evidence.analysis import Analysis
from namedis.names.normal import normalise_name
from namedis.perplexity.classes import (
    FIRST_SHARES,
    LABELS,
    LAST_SHARES,
    NAME_SHARES,
    classify,
    cut,
    paper_rule,
)
from namedis.perplexity.tokens import name_tokens


def tables(corpus: Path, report: Report) -> None:
    """The archive has no labels, so the classes are described and not scored."""
    articles = Counter[tuple[str, ...]]()
    for row in rows(corpus):
        people = Analysis(Document(id=row["id"], text=row["text"])).people
        articles.update({name_tokens(normalise_name(person.name)) for person in people})
    names = [name for name in articles if len(name) == 2]
    firsts, lasts = (Counter(tokens) for tokens in zip(*names, strict=True))
    ranks = []
    for kind, counts, shares in (("First", firsts, FIRST_SHARES), ("Last", lasts, LAST_SHARES)):
        cuts = cut(list(counts.values()), shares)
        ranks.append({token: classify(count, cuts) for token, count in counts.items()})
        classes = [[counts[one] for one in counts if ranks[-1][one] == rank] for rank in range(5)]
        report.table(
            f"{kind} names in the archive: {len(counts):,}, by their completions",
            ("Class", "Share", "Paper", "Least", "Mean", "Most"),
            [
                (label, len(some) / len(counts), share, min(some), float(np.mean(some)), max(some))
                for label, some, share in zip(LABELS, classes, shares, strict=True)
                if some
            ],
        )
    products = [firsts[first] * lasts[last] for first, last in names]
    cuts = cut(products, NAME_SHARES)
    by_product = Counter(classify(product, cuts) for product in products)
    by_paper = Counter(paper_rule(ranks[0][first], ranks[1][last]) for first, last in names)
    report.table(
        f"Names of two tokens in the archive: {len(names):,} of {len(articles):,}",
        ("Class", "Product", "Paper's rule", "Paper"),
        [
            (label, by_product[rank] / len(names), by_paper[rank] / len(names), NAME_SHARES[rank])
            for rank, label in enumerate(LABELS)
        ],
    )
