"""A caption that tells a stranger who a cluster is."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice

from more_itertools import unique_everseen

from namedis.claims import AFFILIATION, BORN, DIED, OCCUPATION, PLACE
from namedis.clusters.updates import Fact
from namedis.evidence.facts.grammar import grammar
from namedis.evidence.facts.lexicon import ANY_FIELD, lexicon
from namedis.evidence.facts.tags import joined, tagger
from namedis.evidence.features import Features
from namedis.names.given import is_given_name
from namedis.text.lexicon import UNLISTED, rarity
from namedis.text.tokens import tokenise

_PARTS, _CANDIDATES, _STRAY, _LONG = 3, 6, 10, 7
_ROOT = 5
"""Words that start with this many of the same letters would say one thing twice."""
_WORD = re.compile(r"[^\W\d_]{4,}")
_TOPICAL = frozenset(
    {None, "job", "plural", "homonym", "modifier", "domain", "institution", "org", "book"}
)
"""The classes of words that can say what a page is about. Most such words are in no list."""


def label(facts: Mapping[str, Sequence[Fact]], words: Sequence[str], host: str = "") -> str:
    """The leading facts, filled up with telling words, or the pages' `host`, where they are few.

    >>> said = {"occupation": "composer", "born": "1921-05-03", "died": "1990"}
    >>> label({kind: [Fact(value, 1, "a")] for kind, value in said.items()}, ["oboe"])
    'composer (1921–1990)'
    """
    # What only a stray page of many says is in the facts, but is no part of a caption.
    least = facts[OCCUPATION][0].documents / _STRAY if OCCUPATION in facts else 0
    first = {kind: each[0].value for kind, each in facts.items() if each[0].documents >= least}
    who = _occupations(facts.get(OCCUPATION, ()))
    who += [first[AFFILIATION]] if AFFILIATION in first else []
    where = [first[PLACE]] if PLACE in first and first[PLACE] not in "".join(who) else []
    life = _life(first.get(BORN, "")[:4], first.get(DIED, "")[:4])
    if host and not who:
        who = [f"named by {host}"]
    elif not who or len(who + where) + bool(life) < 2:
        said = " ".join(who + where).casefold()
        fresh = [word for word in words if word.casefold()[:_ROOT] not in said]
        who += fresh[: _PARTS - len(who + where)]
    return f"{', '.join(who + where)} {life}".strip()


def hosting_institution(sample: Sequence[Features]) -> str:
    """The institution that the pages' titles name most, which is all that a list may tell."""
    named: Counter[str] = Counter()
    for features in sample:
        words = tagger().split(features.title)
        if found := grammar().values["institution"].search(tagger().tag(words)):
            named[joined(words[found.start() : found.end()])] += 1
    return next((name for name, pages in named.most_common(1) if 2 * pages >= len(sample)), "")


def telling_words(sample: Sequence[Features]) -> tuple[str, ...]:
    """Words that say what the pages are about, and are nobody's name."""
    weights: Counter[str] = Counter()
    for features in sample:
        said = f"{features.excerpt} {features.title.lower()}"
        # Extractor 1 kept no capitals, so its proper names must be told by other means.
        for place, word in enumerate(features.packed_keywords.split()):
            weights[word] += 16 - place // 2 + 8 * (word in said)
    ranked = [word for word, _ in weights.most_common()]
    texts = [f"{each.excerpt} {each.title} {each.packed_phrases}" for each in sample]
    sites = " ".join(features.site for features in sample)
    common = list(islice(_common_words(ranked, " ".join(texts), sites), _CANDIDATES))
    if len(common) < _PARTS:
        nouns = (word for word in ranked if word != word.lower() and _is_noun(word, sample))
        roots = {word[:_ROOT] for word in common}
        for noun in unique_everseen(nouns, lambda noun: noun.lower()[:_ROOT]):
            if noun.lower()[:_ROOT] not in roots and _is_topical(noun.lower(), sites):
                common.append(noun if sample[0].language == "de" else noun.lower())
    if not common:
        quoted = dict.fromkeys(_WORD.findall(sample[0].excerpt))
        longest = sorted(quoted, key=len, reverse=True)
        common += (word for word in _common_words(longest, "", sites) if len(word) >= _LONG)
    return tuple(common[:_CANDIDATES])


def _common_words(ranked: Sequence[str], text: str, sites: str) -> Iterator[str]:
    roots = set()
    for word in ranked:
        if word != word.lower() or word[:_ROOT] in roots or not _is_topical(word, sites):
            continue
        if word in text or lexicon().job(word) or (word.title() not in text and _is_known(word)):
            roots.add(word[:_ROOT])
            yield word


def _is_noun(word: str, sample: Sequence[Features]) -> bool:
    """Whether a capitalised word is plainly not a name. German capitalises every noun."""
    if sample[0].language == "de":
        return not any(word in features.packed_phrases for features in sample)
    lower, words = word.lower(), lexicon()
    listed = words.classes.get(lower) in ("job", "plural", "modifier", "domain")
    if listed or len(word) < _LONG or not lower.endswith(words.abstract_endings):
        return listed
    return _is_known(lower)


@lru_cache(4096)
def _is_known(word: str) -> bool:
    """Whether a word is in the language's list, as user names and codes are not."""
    return not word.isascii() or bool((rarity(tokenise(word).terms) < UNLISTED).all())


def _is_topical(word: str, sites: str) -> bool:
    if word.isascii() and not _WORD.fullmatch(word):
        return False
    site_name = f"{word}." in sites
    return lexicon().classes.get(word) in _TOPICAL and not is_given_name(word) and not site_name


def _occupations(values: Sequence[Fact]) -> list[str]:
    """A calling says more than a post such as "director", unless far fewer pages give it."""
    if not values:
        return []
    least = values[0].documents / 3
    callings = (fact for fact in values if fact.documents >= least and not _is_post(fact.value))
    return [lexicon().written_out(next(callings, values[0]).value)]


def _is_post(occupation: str) -> bool:
    job = lexicon().job(occupation.lower().rpartition(" ")[2])
    return job is not None and job.field == ANY_FIELD


def _life(born: str, died: str) -> str:
    if born and died:
        return f"({born}–{died})"
    return f"(born {born})" if born else f"(died {died})" if died else ""
