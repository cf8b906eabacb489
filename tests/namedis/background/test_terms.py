import numpy as np

from namedis import Document
from namedis.background.terms import TermCounts
from namedis.evidence.analysis import extract
from namedis.text.tokens import term_hash


def share(text, copies):
    return TermCounts.share([extract(Document("A B", id="1", text=text))] * copies)


def elsewhere(counts, word):
    return int(counts.elsewhere(np.array([term_hash(word)], np.uint32))[0])


def test_it_takes_several_names_to_make_a_term_common():
    shares = [share("glacier newsroom", 200), share("cello newsroom", 2), share("oar newsroom", 1)]
    counts = TermCounts().updated([], shares)
    assert (counts.documents, counts.names) == (203, 3)
    assert (elsewhere(counts, "glacier"), elsewhere(counts, "newsroom")) == (0, 3)


def test_a_removed_share_leaves_no_trace():
    kept, removed = share("glacier newsroom", 3), share("cello newsroom", 2)
    counts = TermCounts.unpack(TermCounts().updated([], [removed, kept]).pack())
    assert counts.updated([removed], []).pack() == TermCounts().updated([], [kept]).pack()
    assert counts.updated([kept, removed], []) == TermCounts()
