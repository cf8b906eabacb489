"""Check the fields of a command, whether they come from a message or from a call."""

from collections.abc import Mapping
from datetime import date
from typing import Final

from namedis import fields
from namedis.claims import read_facts
from namedis.clusters.inputs import (
    Allow,
    Command,
    CrossJudgement,
    Decide,
    Delete,
    Forget,
    ForgetPerson,
    Judgement,
    Unwatch,
    Verdict,
    Watch,
    WatchJudgement,
)
from namedis.dates import iso_time
from namedis.errors import Rejected
from namedis.names.normal import checked_name
from namedis.text.folding import well_formed
from namedis.watches.alerts import STATUSES
from namedis.watches.descriptions import Description

MAX_BY_CHARACTERS = 200
MAX_DESCRIPTION_CHARACTERS = MAX_NOTE_CHARACTERS = 2_000
MAX_NAMES_OF_WATCH = MAX_IDENTIFIERS = 20
VERDICTS: Final[tuple[Verdict, ...]] = ("same", "different", "unsure")
OPS_OF_A_WATCH = ("watch", "unwatch", "decide")
"""These have no name."""
OPS = ("delete", "forget", "allow", *VERDICTS, *OPS_OF_A_WATCH)

Fields = Mapping[str, object]


def checked_command(op: str, given: Fields, at: int = 0) -> Command:
    """The command for one of `OPS`, given at this time in milliseconds. Raises `Rejected`."""
    match op:
        case "delete":
            return _delete(given)
        case "forget":
            return _forget(given)
        case "allow":
            return Allow()
        case "watch":
            return checked_watch(given)
        case "unwatch":
            return Unwatch(_watch_id(given))
        case "decide":
            return checked_decision(given, at)
    return _judgement(VERDICTS[VERDICTS.index(op)], given, at)


def checked_across(op: str, given: Fields, at: int = 0) -> CrossJudgement:
    """A judgement with `names` in place of `name`. Raises `Rejected`.

    The two names may be one, and then it is to be taken as a `Judgement` under that name.
    """
    names, ids = given.get("names"), _ids(given)
    if not isinstance(names, list | tuple) or [type(name) for name in names] != [str, str]:
        raise fields.invalid("names", "must be an array of two names")
    if len(ids) != 2 or not all(ids) or given.get("watch"):
        raise fields.invalid("ids", "must be an array of two document ids, one for each name")
    both, by = (
        (checked_name(names[0]), checked_name(names[1])),
        _limited("by", given, MAX_BY_CHARACTERS),
    )
    return CrossJudgement(VERDICTS[VERDICTS.index(op)], both, (ids[0], ids[1]), by, at)


def checked_watch(given: Fields) -> Watch:
    """A watch with its names normalised. Raises `Rejected`."""
    id = _watch_id(given)
    written = tuple(dict.fromkeys(_texts("names", given, MAX_NAMES_OF_WATCH)))
    if not (names := tuple(dict.fromkeys(map(checked_name, written)))):
        raise Rejected("missing_name", "A watch needs at least one name in the field names.")
    about = checked_description(given)
    return Watch(id, names, about.text, about.born, about.identifiers, about.facts, written)


def watch_fields(watch: Watch) -> dict[str, object]:
    """The fields from which `checked_watch` makes this watch again."""
    about = {"description": watch.description, "born": watch.born, "facts": watch.facts}
    names = watch.written or watch.sent_names
    return {"id": watch.id, "names": names, "identifiers": watch.identifiers, **about}


def checked_description(given: Fields) -> Description:
    """The `description`, `born`, `identifiers` and `facts` of a watch or a match.

    An unusable value among the facts is left out. Any other fault raises `Rejected`.
    """
    description = _limited("description", given, MAX_DESCRIPTION_CHARACTERS)
    born = "" if fields.is_absent(given.get("born")) else iso_time(given["born"])
    if born is None:
        cause = f"must be written as 1971, 1971-07 or 1971-07-07, not {fields.shown(given['born'])}"
        raise fields.invalid("born", cause)
    if born[:4] > str(date.today().year):
        raise fields.invalid("born", f"lies in the future: {born[:10]}")
    identifiers = _texts("identifiers", given, MAX_IDENTIFIERS)
    return Description(description, born[:10], identifiers, read_facts(given.get("facts")).usable)


def checked_decision(given: Fields, at: int) -> Decide:
    """A decision on an alert, made at this time in milliseconds. Raises `Rejected`."""
    watch, document = (fields.identifier(key, given.get(key)) for key in ("watch", "document"))
    if not (watch and document):
        raise Rejected("missing_id", "A decide needs the fields watch and document.")
    word = fields.text("decision", given.get("decision")).strip().lower()
    decision = next((each for each in STATUSES if each == word), None)
    if decision is None:
        cause = f"must be confirmed, dismissed or open, not {fields.shown(given.get('decision'))}"
        raise fields.invalid("decision", cause)
    version = given.get("version") or 0
    if type(version) is not int or not 0 <= version < 2**63:
        raise fields.invalid("version", f"must be an alert's version, not {fields.shown(version)}")
    by = _limited("by", given, MAX_BY_CHARACTERS)
    note = _limited("note", given, MAX_NOTE_CHARACTERS)
    return Decide(well_formed(watch), well_formed(document), decision, by, note, at, version)


def _delete(given: Fields) -> Delete:
    if id := fields.identifier("id", given.get("id")):
        return Delete(id=id)
    if url := fields.text("url", given.get("url")):
        return Delete(url=url)
    raise Rejected("missing_id", "A delete needs the field id or url.")


def _forget(given: Fields) -> Forget | ForgetPerson:
    refuse = given.get("refuse") or False
    if not isinstance(refuse, bool):
        raise fields.invalid("refuse", f"must be true or false, not {fields.shown(refuse)}")
    if given.get("cluster") is None:
        return Forget(refuse) if given.get("ids") is None else ForgetPerson("", _ids(given), refuse)
    # An empty id must not turn the removal of one person into that of all their namesakes.
    if not (cluster := fields.identifier("cluster", given["cluster"]).strip()):
        raise fields.invalid("cluster", "is empty; leave it out to forget the whole name")
    return ForgetPerson(cluster, _ids(given) if given.get("ids") else (), refuse)


def _judgement(verdict: Verdict, given: Fields, at: int) -> Judgement | WatchJudgement:
    ids, by = _ids(given), _limited("by", given, MAX_BY_CHARACTERS)
    watch = fields.identifier("watch", given.get("watch"))
    if watch and len(ids) == 1 and ids[0]:
        return WatchJudgement(verdict, watch, ids[0], by, at)
    if watch:
        raise fields.invalid("ids", "must be an array of one document id, if watch is given")
    if len(ids) != 2:
        raise fields.invalid("ids", "must be an array of two document ids")
    if not all(ids) or ids[0] == ids[1]:
        raise fields.invalid("ids", "must name two different documents")
    return Judgement(verdict, (ids[0], ids[1]), by, at)


def _watch_id(given: Fields) -> str:
    if not (id := fields.identifier("id", given.get("id"))):
        raise Rejected("missing_id", "A watch needs the field id.")
    return well_formed(id)


def _ids(given: Fields) -> tuple[str, ...]:
    ids = given.get("ids")
    if not isinstance(ids, list | tuple):
        raise fields.invalid("ids", "must be an array of document ids")
    return tuple(fields.identifier("ids", value) for value in ids)


def _limited(field: str, given: Fields, characters: int) -> str:
    text = fields.joined(field, given.get(field))
    if len(text) > characters:
        raise fields.invalid(field, f"is over {characters:,} characters")
    return well_formed(text)


def _texts(field: str, given: Fields, most: int) -> tuple[str, ...]:
    """The values of an array, or one value that stands for an array of itself."""
    value = given.get(field)
    values = value if isinstance(value, list | tuple) else [value]
    if len(values) > most:
        raise fields.invalid(field, f"has over {most} values")
    texts = (well_formed(fields.text(field, each)).strip() for each in values)
    found = tuple(filter(None, texts))
    if any(len(text) > fields.MAX_ID_BYTES for text in found):
        raise fields.invalid(field, "has a value of over 2,048 characters")
    return found
