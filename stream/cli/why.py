"""`namedis why`: the decisions that put a document where it is, or keep two together or apart."""

import argparse
import math
from collections.abc import Iterator

from namedis.clusters.explain import Explanation, Reason
from namedis.errors import Rejected
from namedis.methods.interface import LINKED, Comparison
from namedis.persons.reading import explain_across
from namedis.text.folding import well_formed
from stream.cli.options.servers import add_view_options, open_store
from stream.cli.view_output import ago, clipped, facts, join_lines, print_view, table, watch_list
from stream.errors import Failure, WrongUsage
from stream.inspection import views
from stream.inspection.catalog import Catalog, normal_name
from stream.terminal import percent


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("id", metavar="ID", help="a document's id, as `namedis show` prints it")
    parser.add_argument("other", nargs="?", metavar="ID", help="a second document")
    parser.add_argument("--other-name", metavar="NAME", help="the second document's name")
    add_view_options(parser)


def run(arguments: argparse.Namespace) -> int:
    catalog = Catalog(open_store(arguments))
    names = normal_name(arguments.name), normal_name(arguments.other_name or arguments.name)
    if names[0] != names[1]:
        if not arguments.other:
            raise WrongUsage("--other-name needs the id of a second document.")
        ids = well_formed(arguments.id), well_formed(arguments.other)
        try:
            found = explain_across(catalog.store.resolver(), names, ids)
        except Rejected as error:
            raise Failure(error.detail) from None
        print_view(found, _across, arguments.json)
        return 0
    print_view(catalog.why(arguments.name, arguments.id, arguments.other), _lines, arguments.json)
    return 0


def _across(why: Explanation) -> Iterator[str]:
    yield why.summary
    for join in why.joins:
        yield from ("", *join_lines(join))


def _lines(why: views.Why) -> Iterator[str]:
    yield from filter(None, (why.summary, why.threshold_reason))
    pages = {page.id: page for page in why.documents}
    people = {person.id: person for person in why.people}
    for id in why.ids:
        yield from ("", *_document(pages[id], people[pages[id].cluster]))
    if now := why.comparison:
        yield from ("", f"Side by side now: {_against(now)}")
        shared = ", ".join(now.evidence) or "nothing that counts"
        yield from facts(("Veto", now.veto), ("Shared", shared), indent="  ")
    if why.judgements:
        judged = [(j.verdict, *j.ids, j.by, ago(j.at)) for j in why.judgements]
        yield from ("", "Judgements", *table(("Verdict", "Id", "Id", "By", "When"), judged))
    for link in why.links:
        stage = "in a refit" if link.stage == "refit" else "on arrival"
        yield from ("", f"{link.verdict.capitalize()}: {_against(link)}, decided {stage}")
        ends = [id for id in link.ids if len(why.ids) == 2 or id not in why.ids]
        labels = ("Between", "and") if len(ends) == 2 else ("With",)
        shared = ", ".join(link.evidence)
        details = (("Shared", shared), ("Reason", link.meaning if link.verdict != LINKED else ""))
        yield from facts(*zip(labels, ends, strict=False), *details, indent="  ")
    if why.sampled:
        yield from ("", "Shared evidence was weighed on a sample of this large name.")


def _document(page: views.PageView, person: views.PersonCard) -> Iterator[str]:
    yield page.id
    yield from facts(
        ("Document", clipped(page.title or page.excerpt)),
        ("Person", f"{person.profile.label} ({person.id})"),
        ("Confidence", percent(page.confidence)),
        ("Watches", watch_list(person)),
        ("Copy of", page.copy_of or ""),
        ("Published", page.published or ""),
        ("States", "; ".join(f"{kind} {', '.join(said)}" for kind, said in page.facts.items())),
        indent="  ",
    )


def _against(decided: Reason | Comparison) -> str:
    score, threshold = (
        f"{number:.3g}" if math.isfinite(number) else "unbounded"
        for number in (decided.score, decided.threshold)
    )
    return f"score {score}, threshold {threshold}"
