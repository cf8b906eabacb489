import random

from namedis.background.model import Model
from namedis.evidence.analysis import extract
from namedis.methods.interface import Context
from namedis.methods.linked import Linked, postings
from tests.namedis.methods.linked.crowd import crowd


def test_an_index_answers_alike_however_it_came_to_hold_its_documents(monkeypatch):
    # A short buffer makes the postings merge many times within a small test.
    monkeypatch.setattr(postings, "_RECENT", 200)
    pages = [extract(document) for document in crowd(4, 70)]
    context = Context("maria novak", Model.counted({"a": pages[:50], "b": pages[50:]}), None)
    live, held, chance = Linked().index(context, {}, {}), {}, random.Random(0)
    clusters = {number: page.id.split("-")[0] for number, page in enumerate(pages)}
    waiting = list(range(len(pages)))[::-1]
    for step in range(330):
        number = waiting.pop()
        if step in (1, 50, 100):
            names = {"a": pages[: step // 2], "b": pages[step // 2 :]}
            context = Context("maria novak", Model.counted(names, step), None)
            assert live.adopt(context)
        live.match(chance.choice(pages))
        decision = live.match(pages[number])
        live.insert(number, pages[number])
        if step % 15 == 0:
            built = Linked().index(context, held.items(), clusters)
            assert built.match(pages[number]) == decision
        live.move(number, clusters[number])
        held[number] = pages[number]
        if step % 5 == 4:
            gone = chance.choice(sorted(held)[-30:])
            live.remove(gone)
            del held[gone]
            waiting.insert(chance.randrange(len(waiting)), gone)
    assert len(held) > 2 * postings.CANDIDATES
    assert decision.links
    # A large name keeps its weights, and is built afresh once the background has doubled.
    assert live.adopt(Context("maria novak", Model.counted({"a": pages, "b": pages[:9]}), None))
    doubled = Model.counted(dict.fromkeys("abc", pages))
    assert not live.adopt(Context("maria novak", doubled, None))
