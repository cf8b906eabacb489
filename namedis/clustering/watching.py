"""Keep a name's watches, and the judgements on them. None of this changes a cluster."""

from collections.abc import Container
from dataclasses import replace

from namedis.clustering.edit import Edit
from namedis.clustering.inputs import Unwatch, Watch, WatchJudgement
from namedis.clustering.records import Watching
from namedis.clustering.state import NameState
from namedis.errors import Rejected


def check(state: NameState, judgement: WatchJudgement) -> None:
    """Raises `Rejected` unless the name has the watch."""
    if judgement.watch not in state.watches:
        raise Rejected("unknown_watch", f"The name has no watch with the id {judgement.watch!r}.")


def apply(edit: Edit, given: Watch | Unwatch | WatchJudgement) -> None:
    """Set, remove or judge a watch. One that is sent again keeps its judgements."""
    id = given.watch if isinstance(given, WatchJudgement) else given.id
    old = edit.state.watches.get(id)
    if isinstance(given, Watch):
        edit.watch(id, Watching(given, old.judgements if old else ()))
    elif isinstance(given, Unwatch):
        edit.watch(id, None)
    elif old:
        others = tuple(each for each in old.judgements if each.document != given.document)
        judgements = others if given.verdict == "unsure" else (*others, given)
        edit.watch(id, replace(old, judgements=judgements))


def drop_judgements(edit: Edit, ids: Container[str]) -> None:
    """End the watches' judgements on documents that are being removed."""
    for id, watching in list(edit.state.watches.items()):
        kept = tuple(each for each in watching.judgements if each.document not in ids)
        edit.watch(id, replace(watching, judgements=kept))
