"""Set a roster beside a dossier: how strongly each signal speaks for or against each person."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from namedis.claims import BORN, IDENTIFIER, MIN_WEIGHT, register
from namedis.dates import agree, differ, is_span, years
from namedis.names.forms import confirms, differs
from namedis.watches.dossier import CLOSENESS, EMPLOYER, FORM, JOB, WORD, YEAR, Dossier
from namedis.watches.odds import SIGNALS
from namedis.watches.roster import Roster
from namedis.watches.subjects import BUSINESS, POLITICS, PUBLIC, SUBJECTS

Column = NDArray[np.float64]

_MOST = 1.5
"""A second job, employer or town that agrees adds half as much, and a third nothing."""
_DOUBT = 0.5
"""Added to the pages that tell a field of work, so that one page is less sure than many."""
_ENOUGH = 3
"""A field, a date or a form is the person's own once one part in so many of the pages give it."""
_SILENT_PAGES = 2
"""So many pages that leave a job or an employer unsaid count as one that states another."""
_MOST_UNSAID = 2.2
_MISSED = (0.4, 0.9)
"""How unsaid a job is on one page that tells little, and on a few that tell other jobs."""
_NAMED = (0.15, 0.4)
"""The agreements between which an employer goes from never named to named."""
_SAME_EMPLOYER = (0.3, 0.5)
"""Those between which it goes from sharing a word to being the same."""
_WHOLE_DATE, _YEAR, _NEAR_MISS = 2.0, 0.8, 0.5
"""The strengths of a date that agrees."""
_COMPARED_VALUES = 4
_FEWEST = 2
"""However rare a name looks, a relative may bear it."""
_MANY_WATCHED, _MANY_CLUSTERS, _MOST_NAMESAKES = 16, 32, 3
_COMMON_NAME = np.log((10, 300))
"""The bearers between which a name comes to be shared by people of every everyday job."""
_SHARED = 0.8
"""What such a job, its field and the country then lose."""
_RIVALS_MET = 0.7
"""What the namesakes lose against a cluster that has the job or the employer."""
YOUNGEST = 12
"""A page about somebody's doings is not about a person who was younger than this."""
_SENIOR = (20, 32)
"""The ages between which it becomes plausible to be in the news for politics or business."""
_PUBLIC = np.array([subject in PUBLIC for subject in SUBJECTS])
_OF_SENIORS = np.array([subject in (POLITICS, BUSINESS) for subject in SUBJECTS])


class Crowd(NamedTuple):
    """What a name's own watches and documents show of its bearers, whatever the tables say.

    Both go up in coarse steps from 0, so that they seldom change.
    """

    bearers: int = 0
    """The least that there are. A list holds few of them, so many on it prove far more."""
    namesakes: int = 0
    """1 for each calling after the first, or else for 32 even clusters and for each doubling."""

    @classmethod
    def of(cls, watched: int, clusters: int, callings: int) -> Self:
        """From the people watched, the effective number of clusters, and their different callings.

        One person's stories may well fall into a dozen clusters, but seldom into two callings.

        >>> Crowd.of(15, 31, 1), Crowd.of(1000, 20, 4)
        (Crowd(bearers=0, namesakes=0), Crowd(bearers=262144, namesakes=3))
        """
        bearers = 4 * 16 ** ((watched.bit_length() - 1) // 2) if watched >= _MANY_WATCHED else 0
        namesakes = max(callings - 1, (clusters // _MANY_CLUSTERS).bit_length())
        return cls(bearers, min(namesakes, _MOST_NAMESAKES))


def compare(roster: Roster, dossier: Dossier, crowd: Crowd) -> NDArray[np.float64]:
    """A row of `SIGNALS` for each person on the roster."""
    signals = roster.signals(roster.agreement(dossier.strength(roster.keys)))
    np.minimum(signals, _MOST, out=signals)
    found = dict(zip(SIGNALS, signals.T, strict=True))
    _name(found, roster, dossier, crowd)
    _work(found, roster, dossier)
    _discount_strays(found, roster, dossier)
    _unsaid(found, roster, dossier)
    # A job that agrees has said what its field would.
    found["field"] *= 1 - np.minimum(found["job"], 1)
    _dates(found, roster, dossier)
    _age(found, roster, dossier)
    _one_of_many(found, roster)
    for written in dossier.noted(IDENTIFIER):
        owners = roster.registered.get(register(written), [])
        found["other_identifier"][owners] = found["identifier"][owners] == 0
    return signals


def active_year(dossier: Dossier) -> int | None:
    """The year of the median page."""
    weights = dossier.noted(YEAR)
    left = sum(weights.values()) / 2
    for year in sorted(weights):
        if (left := left - weights[year]) < 0:
            return int(year)
    return None


def date_strength(given: str, found: str) -> float:
    """Positive if two dates agree, -1 if they conflict, and 0 if they are a slip apart.

    Registers put 1 January for an unknown day, and clerks swap day and month.

    >>> [date_strength("1974-04-09", found) for found in ("1974-04-09", "1973/1974", "1974-09-04")]
    [2.0, 0.8, 0.5]
    >>> date_strength("1970-01-01", "1970-08-14"), date_strength("1958-03-12", "1958-11-27")
    (0.5, -1.0)
    """
    whole = len(given) == len(found) == 10 and not is_span(given + found)
    if agree(given, found):
        first, last = years(given)
        return _WHOLE_DATE if whole else _YEAR / (1 + (last - first) / 4)
    if given[:4] == found[:4]:
        swapped = whole and given.split("-")[1:] == found.split("-")[:0:-1]
        if swapped or "-01-01" in (given[4:], found[4:]):
            return _NEAR_MISS
    return -1.0 if differ(given, found) else 0.0


def _name(found: dict[str, Column], roster: Roster, dossier: Dossier, crowd: Crowd) -> None:
    found["base"][:] = 1
    found["bearers"][:] = np.log1p(np.maximum(roster.bearers, max(crowd.bearers, _FEWEST)))
    # Of the people in the documents, those with most pages are the likeliest to be sought.
    found["namesakes"][:] = crowd.namesakes / _few(dossier)
    found["misspelt"][:] = 1 - roster.closeness * float(max(dossier.noted(CLOSENESS), default=1))
    if forms := dossier.noted(FORM):
        for name, owners in roster.full_names.items():
            clashing = sum(weight for form, weight in forms.items() if differs(name, form))
            fitting = sum(weight for form, weight in forms.items() if confirms(name, form))
            found["other_name"][owners] = _outweighs(clashing, fitting, dossier)
            found["middle_name"][owners] = fitting > clashing


def _work(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    """The jobs that pages state tell the field best. Where they state none, their subject does."""
    stated = dossier.fields / (dossier.fields.sum() + _DOUBT / 2 * _few(dossier))
    subjects = dossier.subjects / (dossier.subjects.sum() + _DOUBT)
    by_job, by_subject = roster.fields @ stated, roster.subjects @ subjects
    found["field"][:] = np.maximum(by_job, by_subject)
    unexplained = 1 - np.minimum(_ENOUGH * by_job, 1)
    found["other_field"][:] = roster.other_fields @ stated * unexplained
    public = subjects * _PUBLIC
    found["other_subject"][:] = (public.sum() - roster.subjects @ public) * roster.has_work
    found["other_subject"] *= unexplained * (1 - np.minimum(_ENOUGH * by_subject, 1))


def _discount_strays(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    """Where the pages are about another field, what only a few have is a stray namesake's.

    Even on one page a town says little then, since namesakes and relatives share towns.
    """
    conflict = np.maximum(found["other_field"], found["other_subject"])
    town = np.minimum(found["place"], 1)
    found["place"][:] = town * (1 - conflict)
    # A town that agrees has said what its country would.
    found["country"][:] = np.minimum(found["country"], 1) * (1 - town) * (1 - conflict)
    if conflict.any():
        usual = roster.signals(roster.agreement(dossier.prevalence(roster.keys)))
        for signal in ("job", "employer", "topic"):
            stray = np.maximum(found[signal] - usual[:, SIGNALS.index(signal)], 0)
            found[signal] -= conflict * stray


def _unsaid(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    """An employer or a job that no page has counts against, as far as pages would have had it.

    Once they surely would, the town and the country that they share are a namesake's.
    """
    silent = dossier.totals[WORD] / _SILENT_PAGES
    lacking = np.interp(found["employer"], _NAMED, (1, 0))
    chances = np.minimum(np.log1p(silent + dossier.totals), _MOST_UNSAID)
    found["other_employer"][:] = roster.employers * lacking * chances[EMPLOYER]
    wanted = dict(zip(SIGNALS, roster.wanted.T, strict=True))
    job = np.minimum(wanted["job"] + wanted["topic"], 1) * (1 - found["field"])
    job *= 1 - 2 * (found["job"] + found["topic"])
    speciality = np.minimum(wanted["topic"], 1) / 2 - found["topic"]
    found["other_job"][:] = np.maximum(np.maximum(job, speciality), 0) * lacking * chances[JOB]
    for signal in ("place", "country"):
        found[signal] *= np.interp(found["other_job"], _MISSED, (1, 0))


def _dates(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    """A person may have any of several dates, and agrees with a page as the best of them does."""
    for kind, lives in roster.lives.items():
        if not lives.values or not (dates := dossier.noted(kind)):
            continue
        fitting, clashing, agreeing = np.zeros((3, len(roster.people)))
        for written, weight in list(dates.items())[:_COMPARED_VALUES]:
            first, last = years(written)
            best = np.zeros(len(roster.people))
            best[lives.owners] = -1
            near = (lives.first_years <= last + 1) & (lives.last_years >= first - 1)
            for row in near.nonzero()[0].tolist():
                owner = lives.owners[row]
                best[owner] = max(best[owner], date_strength(lives.values[row], written))
            fitting += weight * (best >= 0)
            clashing += weight * (best < 0)
            agreeing = np.maximum(agreeing, best * min(_ENOUGH * weight / sum(dates.values()), 1))
        np.maximum(found["date"], agreeing, out=found["date"])
        np.maximum(
            found["other_life"], _outweighs(clashing, fitting, dossier), out=found["other_life"]
        )


def _age(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    births = roster.lives[BORN]
    if not births.values or (year := active_year(dossier)) is None:
        return
    oldest = np.full(len(roster.people), np.inf)
    oldest[births.owners] = -np.inf
    np.maximum.at(oldest, births.owners, year - births.first_years)
    # An obituary or a birth notice that gives the right date may be about a child.
    found["other_life"][(oldest < YOUNGEST) & (found["date"] == 0)] = 1
    senior = dossier.subjects @ _OF_SENIORS / (dossier.subjects.sum() + _DOUBT)
    found["too_young"][:] = senior * np.interp(oldest, _SENIOR, (1, 0)) * (found["date"] == 0)


def _one_of_many(found: dict[str, Column], roster: Roster) -> None:
    """A country has many nurses of a common name, and few of them are ever in the news.

    So the job and the country single one out only together with something more particular. And
    what singles a cluster out makes its rivals matter less.
    """
    employer = np.interp(found["employer"], _SAME_EMPLOYER, (0, 1))
    particular = employer + 2 * found["date"] + found["place"] + found["topic"]
    common = np.interp(found["bearers"], _COMMON_NAME, (0, 1))
    found["one_of_many"][:] = roster.everyday * common * np.maximum(1 - particular, 0)
    for signal in ("job", "field", "country"):
        found[signal] *= 1 - _SHARED * found["one_of_many"]
    own = employer + found["date"] + found["topic"] + 1.5 * found["job"]
    own += found["field"] * found["place"]
    found["namesakes"] *= 1 - _RIVALS_MET * np.minimum(own, 1)


def _outweighs(clashing: Column | int, fitting: Column | int, dossier: Dossier) -> Column:
    """From 1 if only claims that clash are known, to 0 once enough fit."""
    sure = np.minimum(clashing / (MIN_WEIGHT * _few(dossier)), 1)
    share = fitting / np.maximum(fitting + clashing, 1)
    outweighs: Column = sure * (1 - np.minimum(_ENOUGH * share, 1))
    return outweighs


def _few(dossier: Dossier) -> float:
    """Among many pages some are bound to be misread or misplaced, so it takes more to count."""
    return float(max(dossier.totals[WORD], 1) ** 0.5)
