"""Set a roster beside a dossier: how strongly each signal speaks for or against each person."""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from namedis import claims
from namedis.claims import AFFILIATION, BORN, COUNTRY, IDENTIFIER, OCCUPATION, OTHERS, register
from namedis.dates import agree, differ, is_span, years
from namedis.names.forms import confirms, differs
from namedis.watches import clues
from namedis.watches.clues import ARTICLE, CLOSENESS, COMPETITOR, FORM, FULL, PAGE, WEB_PAGE, YEAR
from namedis.watches.dossier import Dossier
from namedis.watches.odds import SIGNALS
from namedis.watches.roster import Roster
from namedis.watches.subjects import BUSINESS, CRIME, POLITICS, PUBLIC, SUBJECTS

Column = NDArray[np.float64]

_MOST = 1.5
"""A second job, employer or town that agrees adds half as much, and a third nothing."""
_DOUBT = 0.5
"""Added to the pages that tell a field of work, so that one page is less sure than many."""
_ENOUGH = 3
"""A field, a date or a form is the person's own once one part in so many of the pages give it."""
_SILENT_PAGES = {"": 2, WEB_PAGE: 2, ARTICLE: 5}
"""So many pages that leave a job or an employer unsaid count as one that states another. News
has less room for them than a page with no date."""
_MOST_UNSAID = 2.2
_MISSED = (0.4, 0.9)
"""How unsaid a job is on one page that tells little, and on a few that tell other jobs."""
_NAMED, _TOWN_NAMED = (0.15, 0.4), (0.05, 0.3)
"""The agreements between which an employer, and a town, go from never named to named."""
_SAME_EMPLOYER = (0.35, 0.55)
"""Those between which it goes from sharing a word to being the same."""
_WHOLE_DATE, _YEAR, _NEAR_MISS = 2.0, 0.8, 0.5
"""The strengths of a date that agrees."""
_COMPARED_VALUES = 4
_STRAY_COUNTRY = 0.25
"""So much of a page may name a country and tell nothing of the person."""
_FEWEST = 2
"""However rare a name looks, a relative may bear it."""
_MANY_WATCHED, _MANY_CLUSTERS, _MOST_NAMESAKES, _WELL_KNOWN = 16, 32, 3, 4
_OUTSHONE = 1.5
"""The namesakes that a well-known bearer in another field counts as, for a smaller cluster."""
_COMMON_NAME = np.log((10, 300))
"""The bearers between which a name comes to be shared by people of every everyday job."""
_SHARED, _SHARED_COUNTRY = 0.8, 0.6
"""What such a job and its field then lose, and what a country loses that alone agrees."""
_YOUNGEST = 12
"""A page about somebody's doings is not about a person who was younger than this."""
_SENIOR, _LEADER, _RETIRED, _YEARS = 32, 44, 36, 12
"""The ages from which it is usual to be in the news for politics or business, to be much reported
for them, and to have left a sport. `_YEARS` on the wrong side make a plain conflict."""
_PUBLIC = np.array([subject in PUBLIC for subject in SUBJECTS])
_OF_SENIORS = np.array([subject in (POLITICS, BUSINESS) for subject in SUBJECTS])


class Crowd(NamedTuple):
    """What a deployment shows of a name's bearers, whatever the tables say.

    Every confidence of the name rests on it, so it goes in coarse steps that seldom change.
    """

    pinned: int
    """The bearers by an operator's pin, or 0."""
    bearers: int
    """The least that there are. A list holds few of them, so many on it prove far more."""
    namesakes: int
    """1 for each calling after the first, or else for 32 even clusters and for each doubling."""
    subjects: frozenset[str]
    """What the name's best-known bearer is known for."""

    @classmethod
    def of(cls, pinned: int, watched: int, clusters: int, largest: Sequence[Dossier]) -> Self:
        """From the people watched, the effective number of clusters, and the largest of them.

        One person's stories may well fall into a dozen clusters, but seldom into two callings.

        >>> Crowd.of(0, 15, 31, [])[1:3], Crowd.of(0, 1000, 64, [])[1:3]
        ((0, 0), (262144, 2))
        """
        bearers = 4 * 16 ** ((watched.bit_length() - 1) // 2) if watched >= _MANY_WATCHED else 0
        callings = {each.calling for each in largest} - {""}
        namesakes = max(len(callings) - 1, (clusters // _MANY_CLUSTERS).bit_length())
        subjects = set()
        if largest and (first := largest[0]).pages >= _WELL_KNOWN and first.subjects.any():
            subjects = {first.calling, SUBJECTS[first.subjects.argmax()]} - {"", CRIME}
        return cls(pinned, bearers, min(namesakes, _MOST_NAMESAKES), frozenset(subjects))


def compare(roster: Roster, dossier: Dossier, crowd: Crowd) -> NDArray[np.float64]:
    """A row of `SIGNALS` for each person on the roster."""
    signals = roster.signals(roster.agreement(dossier.strength(roster.keys)))
    np.minimum(signals, _MOST, out=signals)
    found = dict(zip(SIGNALS, signals.T, strict=True))
    _country(found, roster, dossier)
    _bearers(found, roster, dossier, crowd)
    _name(found, roster, dossier)
    _work(found, roster, dossier)
    if dossier.pages <= 1:
        _bystanders(found, roster, dossier)
    _unsaid(found, roster, dossier)
    _dates(found, roster, dossier)
    _age(found, roster, dossier)
    _one_of_many(found, roster)
    for written in dossier.noted(IDENTIFIER):
        if (owners := roster.registers.get(register(written))) is not None:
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


def _country(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    """Pages are about another country as far as they name it, and hardly the person's own."""
    if not roster.countries or not (named := dossier.noted(COUNTRY)):
        return
    own, most = np.zeros(len(roster.people)), max(named.values()) / FULL
    for code, owners in roster.countries.items():
        own[owners] += named.get(code, 0) / FULL
        found["other_country"][owners] = 1 / (most + _DOUBT)
    found["other_country"] *= np.maximum(most - _STRAY_COUNTRY - _ENOUGH * own, 0)
    found["country"][:] = np.minimum(own / dossier.chance, 1) * (1 - found["other_country"])


def _bearers(found: dict[str, Column], roster: Roster, dossier: Dossier, crowd: Crowd) -> None:
    """In pages about another country, the bearers of every country are the person's rivals."""
    there, anywhere = roster.log_bearers
    counted = there + found["other_country"] * np.maximum(anywhere - there, 0)
    least = np.log1p(max(crowd.bearers, _FEWEST))
    found["base"][:] = 1
    found["bearers"][:] = np.maximum(np.log(crowd.pinned) if crowd.pinned else counted, least)
    # Of the people in the documents, those with most pages are the likeliest to be sought.
    found["namesakes"][:] = crowd.namesakes / min(_few(dossier), 2)
    if crowd.subjects and dossier.pages < _WELL_KNOWN:
        outshone = np.where(roster.has_work, _OUTSHONE / _few(dossier), 0)
        for subject in crowd.subjects & roster.spheres.keys():
            outshone[roster.spheres[subject]] = 0
        np.maximum(found["namesakes"], outshone, out=found["namesakes"])


def _name(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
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
    if dossier.pages >= _WELL_KNOWN:
        # A well-known person's pages also tell of an earlier or a second career.
        unexplained *= np.maximum(1 - 2 * found["job"], 0)
    found["other_field"][:] = roster.other_fields @ stated * unexplained
    public = subjects * _PUBLIC
    found["other_subject"][:] = (public.sum() - roster.subjects @ public) * roster.has_work
    found["other_subject"] *= unexplained * (1 - np.minimum(_ENOUGH * by_subject, 1))


def _bystanders(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    """A page may give the person's job or employer to somebody else.

    If it puts its own person in another field, all the words near the name are somebody else's.
    """
    if found["other_field"].any():
        strengths = dossier.strength(roster.keys) * (clues.kind_of(roster.keys) != clues.WORD)
        stated = dict(zip(SIGNALS, roster.signals(roster.agreement(strengths)).T, strict=True))
        for signal in ("job", "employer", "topic"):
            found[signal] -= found["other_field"] * np.maximum(found[signal] - stated[signal], 0)
    if dossier.noted(OTHERS):
        theirs = roster.signals(roster.agreement(dossier.strength(roster.keys | clues.DISOWNED)))
        given = theirs[:, [SIGNALS.index("job"), SIGNALS.index("employer")]].sum(axis=1)
        found["other_person"][:] = np.clip(
            _ENOUGH * (given - found["job"] - found["employer"]), 0, 1
        )


def _unsaid(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    """An employer, a job or a town that no page has counts against, if pages would have had it.

    Namesakes and relatives share towns, so a town and a country lose what the work conflicts.
    """
    pages = dossier.noted(PAGE)
    silent = sum(pages.get(sort, 0) / FULL / count for sort, count in _SILENT_PAGES.items())
    stated = np.array([dossier.total(AFFILIATION), dossier.total(OCCUPATION)])
    for_employer, for_job = np.minimum(np.log1p(silent + stated), _MOST_UNSAID)
    lacking = np.interp(found["employer"], _NAMED, (1, 0))
    found["other_employer"][:] = roster.employers * lacking * for_employer
    said = found["job"] + found["topic"]
    job = roster.jobs * (1 - found["field"]) * (1 - 2 * said)
    found["other_job"][:] = np.maximum(job, 0) * lacking * for_job
    # A job in a near field spares the person `other_job`, but is still not theirs.
    unstated = (roster.jobs > 0) * (1 - _ENOUGH * said) * lacking * np.log1p(dossier.fields.sum())
    kept = np.interp(np.maximum(found["other_job"], unstated), _MISSED, (1, 0))
    kept *= 1 - np.maximum(found["other_field"], found["other_subject"])
    # News and short texts seldom say where somebody lives, and a rare name needs no town.
    if WEB_PAGE in pages:
        elsewhere = roster.has_town * np.interp(found["place"], _TOWN_NAMED, (1, 0))
        found["other_place"][:] = elsewhere * lacking * _commonness(found)
    # A town that agrees has said what its country would, and a job what its field would.
    town = np.minimum(found["place"], 1)
    found["place"][:] = town * kept
    found["country"] *= (1 - town) * (1 - found["other_place"]) * kept
    found["field"] *= 1 - np.minimum(found["job"], 1)


def _dates(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    """A person may have any of several dates, and agrees with a page as the best of them does."""
    for kind, lives in roster.lives.items():
        if not lives.values or not (dates := dossier.noted(kind)):
            continue
        fitting, clashing, agreeing = np.zeros((3, len(roster.people)))
        for weight, written in nlargest(_COMPARED_VALUES, ((n, d) for d, n in dates.items())):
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
        found["other_life"] += _outweighs(clashing, fitting, dossier) * (1 - found["other_life"])


def _age(found: dict[str, Column], roster: Roster, dossier: Dossier) -> None:
    births = roster.lives[BORN]
    if not births.values or (year := active_year(dossier)) is None:
        return
    oldest = np.full(len(roster.people), np.inf)
    oldest[births.owners] = -np.inf
    np.maximum.at(oldest, births.owners, year - births.first_years)
    # An obituary or a birth notice that gives the right date may be about a child.
    found["other_life"][(oldest < _YOUNGEST) & (found["date"] == 0)] = 1
    senior = dossier.subjects @ _OF_SENIORS / (dossier.subjects.sum() + _DOUBT)
    usual = np.interp(_few(dossier), (1, 2.5), (_SENIOR, _LEADER))
    early = senior * np.clip((usual - oldest) / _YEARS, 0, _MOST)
    late = np.clip((oldest - _RETIRED) / _YEARS, 0, _MOST) * np.isfinite(oldest)
    late *= min(dossier.total(COMPETITOR) / dossier.chance, 1)
    # No age is unlikely for the work that the person is known to do.
    explained = np.minimum(found["job"] + found["field"] + (found["date"] > 0), 1)
    found["other_age"][:] = (early + late) * (1 - explained)


def _one_of_many(found: dict[str, Column], roster: Roster) -> None:
    """A country has many nurses of a common name, and few of them are ever in the news.

    So the job and the country single one out only together with something more particular. And
    what singles a cluster out makes its rivals matter less, or not at all.
    """
    employer = np.interp(found["employer"], _SAME_EMPLOYER, (0, 1))
    particular = employer + 2 * found["date"] + found["place"] + found["topic"]
    common = _commonness(found) * np.maximum(1 - particular, 0)
    found["one_of_many"][:] = roster.everyday * common
    for signal in ("job", "field"):
        found[signal] *= 1 - _SHARED * found["one_of_many"]
    alone = np.maximum(1 - found["job"] - found["field"], 0)
    found["country"] *= 1 - _SHARED_COUNTRY * common * alone
    own = employer + found["date"] + found["topic"]
    own += 1.5 * (found["job"] + found["field"] * found["place"])
    found["namesakes"] *= np.maximum(1 - own, 0)


def _commonness(found: dict[str, Column]) -> Column:
    return np.interp(found["bearers"], _COMMON_NAME, (0, 1))


def _outweighs(clashing: Column | int, fitting: Column | int, dossier: Dossier) -> Column:
    """From 1 if only claims that clash are known, to 0 once enough fit."""
    sure = np.minimum(clashing / (claims.MIN_WEIGHT * _few(dossier)), 1) ** 2
    share = fitting / np.maximum(fitting + clashing, 1)
    outweighs: Column = sure * (1 - np.minimum(_ENOUGH * share, 1))
    return outweighs


def _few(dossier: Dossier) -> float:
    """Among many pages some are bound to be misread or misplaced, so it takes more to count."""
    return float(max(dossier.pages, 1) ** 0.5)
